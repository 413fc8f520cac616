"""The SQL queries that requests and the audit make. Requests reach them through `Archive`."""

from typing import NamedTuple

from blackjack.archive.database import Database
from blackjack.archive.progress import Progress
from blackjack.archive.queries import feed
from blackjack.archive.queries.finance import Finance
from blackjack.archive.queries.leaderboard import Leaderboard
from blackjack.archive.queries.player_and_transfer_lists import PlayerAndTransferLists
from blackjack.archive.queries.statistics import Statistics
from blackjack.archive.queries.summary import Summary
from blackjack.archive.queries.tournaments import Tournaments
from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.queries.wallet_calls import WalletCalls
from blackjack.archive.writing import deliveries
from blackjack.archive.writing.sources import Position, sources_of
from blackjack.store.keys import Book
from blackjack.store.outbox.link import Link


class BookQueries(NamedTuple):
    """The queries about one book. Each fails unless the database has all history up to the link's mark."""

    database: Database
    book: Book
    link: Link

    @property
    def trimmed(self) -> TrimmedHistory:
        return TrimmedHistory(*self)

    @property
    def statistics(self) -> Statistics:
        return Statistics(*self)

    @property
    def leaderboard(self) -> Leaderboard:
        return Leaderboard(*self)

    @property
    def summary(self) -> Summary:
        return Summary(*self)

    @property
    def finance(self) -> Finance:
        return Finance(*self)

    @property
    def tournaments(self) -> Tournaments:
        return Tournaments(*self)

    @property
    def wallet_calls(self) -> WalletCalls:
        return WalletCalls(*self)

    @property
    def lists(self) -> PlayerAndTransferLists:
        return PlayerAndTransferLists(*self)


class Archive:
    def __init__(self, database: Database) -> None:
        self.database = database

    def of_book(self, book: Book, link: Link) -> BookQueries:
        return BookQueries(self.database, book, link)

    def last_seq(self, book: Book) -> int:
        """The seq of the last event in the book's feed, or 0."""
        return self.database.ask(lambda connection: feed.heads(connection, [book.id])).get(book.id, 0)

    def deliveries(self, book: Book) -> dict[str, Progress]:
        """How far delivery to each of the book's webhooks has come, by webhook id."""
        return self.database.ask(lambda connection: deliveries.read(connection, book))

    def positions(self, book: Book) -> dict[int, Position]:
        """The last outbox entry that has been copied from each of the book's sources, except retired ones."""
        sources = self.database.ask(lambda connection: sources_of(connection, book))
        return {source.id: source.position for source in sources if not source.retired}
