"""Finds the game that a new round or table is for, and checks the request against it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.table.state import Table
from blackjack.service.core.caller import Caller
from blackjack.service.core.presenting import readable_table
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.store import keys
from blackjack.store.format.games import Game, owner_of
from blackjack.store.snapshot import Snapshot


class GameChoice(NamedTuple):
    """What a request says of its game. A field is None if it was left out."""

    game: str | None = None
    ruleset: str | None = None
    """The rule set that the client showed."""
    currency: str | None = None
    bank: str | None = None

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "GameChoice":
        return cls(*map(fields.get, cls._fields))


NO_CHOICE = GameChoice()


def settle_choice(caller: Caller, choice: GameChoice) -> GameChoice:
    """Fills in the game of a token that has only one, and refuses what can be refused without a read."""
    games = caller.token.games if caller.token else None
    if choice.game is None and games is not None:
        if len(games) == 1:
            choice = choice._replace(game=games[0])
        elif games and choice == NO_CHOICE:
            raise invalid([Flaw("/game", "This token is for several games. Name one, from GET /v1/games.")])
    if choice.game:
        caller.require_game_listed(choice.game)
    elif choice.ruleset and (owner := owner_of(choice.ruleset)):
        raise invalid([Flaw("/ruleset", f"Only the game {owner} plays this rule set. Send game too.")])
    return choice


def document_to_play(choice: GameChoice, ruleset: str) -> str:
    """The name of the document that gives a new round or table its rules: its game, or else its rule set."""
    return keys.game(choice.game) if choice.game else keys.ruleset(ruleset)


def chosen_game(snapshot: Snapshot, caller: Caller, choice: GameChoice) -> Game:
    """The game that the request names.

    Refuses if the caller may not play it, or if the request gives another currency, bank or rule set. The
    commit then depends on the game, so a change that lands first makes the request decide again.
    """
    game = snapshot.game(choice.game or "")
    if game is None:
        raise not_found("game")
    caller.require_may_play(game)
    for field, given, fixed in (
        ("currency", choice.currency, game.currency),
        ("bank", choice.bank, game.bank),
    ):
        if given not in (None, fixed):
            raise invalid([Flaw(f"/{field}", f"This game's {field} is {fixed}. Leave it out.")])
    _require_same_ruleset(choice, game.ruleset)
    return game


def table_of_choice(snapshot: Snapshot, caller: Caller, id: str, choice: GameChoice) -> Table:
    """The table at which to open or join a round. Refuses if the request gives another game or rule set."""
    try:
        table = readable_table(snapshot, caller, id)
    except Refusal:
        _refuse_ruleset_alone(choice)
        raise
    if choice.game not in (None, table.settings.game):
        raise invalid([Flaw("/game", "This table is not of that game. Leave it out.")])
    if table.settings.game:
        # The table's rule set is that of its open round, or between rounds the game's.
        _require_same_ruleset(choice, table.settings.ruleset)
    else:
        _refuse_ruleset_alone(choice)
    return table


def _refuse_ruleset_alone(choice: GameChoice) -> None:
    if choice.ruleset and not choice.game:
        raise invalid([Flaw("/ruleset", "A table has its own ruleset. Give one or the other.")])


def _require_same_ruleset(choice: GameChoice, ruleset: str) -> None:
    if choice.ruleset not in (None, ruleset):
        detail = f"The game is now played under {ruleset}. Show the player those rules, and send that."
        raise ServiceRefusal("game_changed", detail, ruleset=ruleset)
