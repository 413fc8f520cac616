"""SQL queries for the leaderboard. A stored board answers if there is one; otherwise totals are added up."""

from collections.abc import Collection

from blackjack.archive.leaderboard_pages import Page, Window
from blackjack.archive.queries.history import History
from blackjack.archive.queries.leaderboard import stored, summed
from blackjack.archive.ranking.boards import EVERY_GAME, Board, stored_period
from blackjack.store.history.periods import Search


class Leaderboard(History):
    def page(self, by: str, search: Search, among: Collection[str] | None, window: Window, now: int) -> Page:
        """`search` must name one currency. With `among`, only those players are ranked."""
        book, found = self._book, None
        if among is None and (board := _board_for(search, now)):
            found = self._ask(lambda each: stored.page(each, book, by, board, window, now), snapshot=True)
        if found:
            return found
        # A few players are quick to add up, so they do not queue behind the reports.
        return self._ask(
            lambda each: summed.page(each, book, by, search, among, window, now), report=among is None
        )


def _board_for(search: Search, now: int) -> Board | None:
    period = stored_period(search.period, now)
    if period is None or search.rulesets is not None:
        return None
    [currency], [game] = search.currencies or (), search.games or [EVERY_GAME]
    return Board(currency, game, *period)
