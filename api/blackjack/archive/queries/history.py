"""The base class of the queries about one book, which checks that the database has not lost history."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import sqlalchemy as sa

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.schema import entries
from blackjack.store.keys import Book
from blackjack.store.outbox.link import Link

T = TypeVar("T")

_TOKEN = sa.select(entries.c.token).where(
    entries.c.source == sa.bindparam("source"), entries.c.entry == sa.bindparam("entry")
)


class History:
    """Runs a query only if the database has the outbox entry at the link's mark, and so all earlier ones."""

    def __init__(self, database: Database, book: Book, link: Link) -> None:
        self._database = database
        self._book = book.id
        self.link = link

    def _ask(self, query: Callable[[sa.Connection], T], *, report: bool = False, snapshot: bool = False) -> T:
        link = self.link

        def checked(connection: sa.Connection) -> T:
            # Without this check, history that a restored database has lost would be left out silently.
            if connection.scalar(_TOKEN, {"source": link.source, "entry": link.mark}) != link.mark_token:
                raise ArchiveUnavailable(f"The database lacks what book {self._book} has trimmed.")
            return query(connection)

        return self._database.ask(checked, report=report, snapshot=snapshot)

    def _all(self, query: sa.Executable) -> Sequence[Any]:
        return self._ask(lambda connection: connection.execute(query).all())
