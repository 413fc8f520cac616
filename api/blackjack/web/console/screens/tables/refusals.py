"""Rewords the API's refusals at a table, which speak of fields and units."""

from blackjack.engine.refusal import Refusal
from blackjack.web.console.forms import Form

_BY_WORDS = {
    "banker_decides": "People could beat a bot at this table. In live mode one sits only where the house "
    "banks, or where the banker draws as a dealer must and every round has a fresh shoe.",
    "follows its first table": "This is an overflow table. Make the change at the table that it follows.",
    "Only a private table": "Only a private table has a code.",
}


class TableForm(Form):
    advice = {
        "/game": "Pick a game from the list.",
        "table_closed": "This table has been closed. Open a new one.",
        "table_full": "Every seat is taken. Kick someone, or pick another table.",
        "not_seated": "This player has already left the table. To keep them out, ban them.",
        "game_disabled": "The game is disabled. Enable it first, under Games.",
    }

    def show(self, refusal: Refusal) -> None:
        # These share one code, so only their words tell them apart.
        by_words = (advice for words, advice in _BY_WORDS.items() if words in refusal.detail)
        refusal.detail = next(by_words, refusal.detail)
        super().show(refusal)
