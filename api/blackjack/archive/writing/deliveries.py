"""Storing each webhook's delivery progress. It is in SQL so that a restore takes it back with the feed."""

import sqlalchemy as sa

from blackjack.archive.progress import Progress
from blackjack.archive.schema import deliveries
from blackjack.archive.statements import upsert
from blackjack.store.keys import Book

_OF_A_BOOK = sa.select(deliveries.c.webhook, *(deliveries.c[name] for name in Progress._fields)).where(
    deliveries.c.book == sa.bindparam("book")
)


def read(connection: sa.Connection, book: Book) -> dict[str, Progress]:
    return {id: Progress(*rest) for id, *rest in connection.execute(_OF_A_BOOK, {"book": book.id})}


def save(connection: sa.Connection, book: Book, webhook: str, progress: Progress) -> None:
    values = progress._asdict()
    insert = upsert(connection.dialect.name, deliveries).values(book=book.id, webhook=webhook, **values)
    connection.execute(insert.on_conflict_do_update(index_elements=["book", "webhook"], set_=values))


def forget(connection: sa.Connection, book: Book, webhook: str) -> None:
    connection.execute(
        deliveries.delete().where(deliveries.c.book == book.id, deliveries.c.webhook == webhook)
    )
