"""Audits the stored leaderboards of a large book."""

from collections.abc import Iterator
from functools import partial

from blackjack.archive.ledger_entries import IN_THE_ARCHIVE
from blackjack.archive.ranking import checking
from blackjack.archive.ranking.boards import Board
from blackjack.engine.views.times import utc_day
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store.history import inspection
from blackjack.store.history.periods import Period
from blackjack.store.snapshot import load


def check_leaderboards(scope: Scope) -> Iterator[Finding]:
    """Checks the stored leaderboards. Any that are still being built are not in use, and are skipped."""
    database, book = scope.database, scope.book.id
    if not (database and database.ask(partial(checking.is_built, book=book))):
        return

    def clock() -> int:
        return int(load(scope.redis, scope.book, []).now)

    for player in checking.wrongly_ranked(database, book, clock, inspection.PAGE):
        yield scope.fault(f"standings {IN_THE_ARCHIVE}", f"does not agree with the totals of {player}")
    for board, measure in checking.wrong_counts(database, book, clock()):
        yield scope.fault(
            f"standing_bands {IN_THE_ARCHIVE}", f"gives wrong ranks by {measure} {_describe_board(board)}"
        )


def _describe_board(board: Board) -> str:
    is_all_time = Period(board.since, board.until) == Period()
    when = "for all time" if is_all_time else f"from {utc_day(board.since)} to {utc_day(board.until)}"
    return f"in {board.currency} {board.game}".rstrip() + f" {when}"
