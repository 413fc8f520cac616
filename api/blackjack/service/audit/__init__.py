"""The audit: checking that a book's money and history add up, while play and trimming go on.

Each check reads a page at a time. Ledger entries and ended rounds never change, and anything that does
change is read in one script with the ledger position that it should agree with. A missing record is a
fault only if a later read shows that it has not been trimmed. If the book has an archive, each check also
reads the archive, and compares the records that both stores have.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from blackjack.archive.database import Database
from blackjack.redis_client import Redis
from blackjack.service.audit.archive import check_database, check_transfers, lost_books, scope_of
from blackjack.service.audit.documents import check_documents
from blackjack.service.audit.leaderboards import check_leaderboards
from blackjack.service.audit.money.free_bets import check_grants
from blackjack.service.audit.money.ledger import check_ledger
from blackjack.service.audit.money.lost_stakes import check_lost_stakes
from blackjack.service.audit.money.wallets import check_wallets
from blackjack.service.audit.play.games import check_games
from blackjack.service.audit.play.rounds import check_rounds
from blackjack.service.audit.play.tables import check_tables
from blackjack.service.audit.play.tournaments import check_tournaments
from blackjack.service.audit.protections import check_protections
from blackjack.service.audit.scope import Finding
from blackjack.store.external_wallets.wallets import currencies_of
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book

__all__ = ["Finding", "audit", "lost_books"]


def audit(
    redis: Redis, books: Sequence[Book], checked: Counter[str] | None = None, database: Database | None = None
) -> Iterator[Finding]:
    """Yields each fault as it is found, and counts in `checked` the records of each kind that it has read.

    Raises `ArchiveUnavailable` if the database stops answering or loses history during the audit.
    """
    checked = Counter() if checked is None else checked
    for book in books:
        scope, out_of_reach = scope_of(redis, database, book, checked)
        if out_of_reach:
            yield out_of_reach
        try:
            scope = scope._replace(external_currencies=currencies_of(redis, book))
        except Unreadable as error:
            yield scope.unreadable(error)
        yield from scope.guarded("ledger", check_ledger(scope))
        yield from scope.guarded("players", check_wallets(scope))
        yield from scope.guarded("games", check_games(scope))
        yield from scope.guarded("rounds", check_rounds(scope))
        yield from scope.guarded("tournaments", check_tournaments(scope))
        yield from scope.guarded("free bets", check_grants(scope))
        if scope.database:
            yield from scope.guarded("transfers", check_transfers(scope))
            yield from scope.guarded("lost stakes", check_lost_stakes(scope))
            yield from scope.guarded("tables", check_tables(scope))
            yield from scope.guarded("protections", check_protections(scope))
            yield from scope.guarded("totals", check_database(scope))
            yield from scope.guarded("leaderboards", check_leaderboards(scope))
    yield from check_documents(redis, books, checked)
