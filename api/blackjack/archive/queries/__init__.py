"""What requests and the audit ask of the database."""

from blackjack.archive.database import Database
from blackjack.archive.progress import Progress
from blackjack.archive.queries import feed
from blackjack.archive.queries.player_and_transfer_lists import Registers
from blackjack.archive.queries.statistics import Statistics
from blackjack.archive.queries.summary import Summary
from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.writing import deliveries
from blackjack.archive.writing.sources import Position, sources_of
from blackjack.store.keys import Book
from blackjack.store.outbox.link import Link


class Archive:
    def __init__(self, database: Database) -> None:
        self.database = database

    def trimmed(self, book: Book, link: Link) -> TrimmedHistory:
        return TrimmedHistory(self.database, book, link)

    def statistics(self, book: Book, link: Link) -> Statistics:
        return Statistics(self.database, book, link)

    def summary(self, book: Book, link: Link) -> Summary:
        return Summary(self.database, book, link)

    def registers(self, book: Book, link: Link) -> Registers:
        return Registers(self.database, book, link)

    def last_seq(self, book: Book) -> int:
        """Of its feed."""
        return self.database.ask(lambda connection: feed.heads(connection, [book.id])).get(book.id, 0)

    def deliveries(self, book: Book) -> dict[str, Progress]:
        """By webhook."""
        return self.database.ask(lambda connection: deliveries.read(connection, book))

    def positions(self, book: Book) -> dict[int, Position]:
        """How far it has followed each source whose history counts."""
        sources = self.database.ask(lambda connection: sources_of(connection, book))
        return {source.id: source.position for source in sources if not source.retired}
