"""The `sources` table. A source is one book's outbox, with the position up to which it has been copied."""

import secrets
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive.errors import PositionMoved
from blackjack.archive.schema import books, entries, past_epochs, rewinds, sources
from blackjack.archive.statements import upsert
from blackjack.store.history.ledger import Trimmed
from blackjack.store.keys import Book


class Position(NamedTuple):
    """A place in an outbox. The token is needed because entry numbers are reused after Redis goes back."""

    entry: int
    token: bytes
    ledger_seq: int
    """The last ledger row that was copied with this entry."""


class Source(NamedTuple):
    id: int
    book: Book
    position: Position
    epoch: str
    address: str
    probe: int | None = None
    answered_probe: int | None = None
    retired: bool = False


def sources_of(connection: sa.Connection, book: Book) -> list[Source]:
    return [_source(row) for row in connection.execute(sources.select().where(sources.c.book == book.id))]


def add_source(connection: sa.Connection, source: Source, operator: str, expired: Trimmed, now: int) -> None:
    """Does nothing if the source exists."""
    id, book, start = source.id, source.book, source.position
    for table, values in (
        (books, (book.id, operator, book.live, None)),
        (sources, (id, book.id, *start, source.epoch, source.address, None, None, *expired[:2], False)),
        (entries, (id, *start, now)),
    ):
        connection.execute(upsert(connection.dialect.name, table).values(values).on_conflict_do_nothing())


def keep_cursor_salt(connection: sa.Connection, book: Book, salt: bytes) -> None:
    connection.execute(books.update().where(books.c.id == book.id).values(cursor_salt=salt))


def lacks_early_rows(connection: sa.Connection, source: int) -> bool:
    """Whether ledger rows have expired, or had left Redis before this database was given the book."""
    return bool(connection.scalar(sa.select(sources.c.expired_seq).where(sources.c.id == source)))


def move(connection: sa.Connection, source: Source, to: Position, **changes: Any) -> Source:
    """Sets the source's position. Raises `PositionMoved` if it has changed since `source` was read.

    As a transaction's first write, this also locks other archivers out.
    """
    was = source.position
    moved = connection.execute(
        sources.update()
        .where(sources.c.id == source.id, sources.c.position == was.entry, sources.c.token == was.token)
        .where(sources.c.epoch == source.epoch, sources.c.retired == source.retired)
        .values(position=to.entry, token=to.token, ledger_seq=to.ledger_seq, **changes)
    )
    if moved.rowcount != 1:
        raise PositionMoved
    return source._replace(position=to, **changes)


def switch_redis(connection: sa.Connection, source: Source, epoch: str, address: str) -> Source:
    """Records that the source is now copied from the Redis with this epoch and address."""
    moved = move(connection, source, source.position, epoch=epoch, address=address, retired=False)
    connection.execute(sources.update().where(sources.c.id == source.id).values(challenge=None))
    past = upsert(connection.dialect.name, past_epochs).values(source=source.id, epoch=source.epoch)
    connection.execute(past.on_conflict_do_nothing())
    return moved._replace(probe=None)


def has_left(connection: sa.Connection, source: Source, epoch: str) -> bool:
    """Whether the source was once copied from that epoch, and has since switched to another."""
    query = past_epochs.select().where(past_epochs.c.source == source.id, past_epochs.c.epoch == epoch)
    return epoch != source.epoch and connection.execute(query).first() is not None


def send_probe(connection: sa.Connection, source: Source) -> int:
    """Asks whether the source's Redis is still running. An archiver that sees it writes the number back."""
    number = secrets.randbits(62)
    connection.execute(
        sources.update().where(sources.c.id == source.id).values(challenge=number, answer=None)
    )
    return number


def with_unanswered_probes(connection: sa.Connection) -> list[Source]:
    query = sources.select().where(sources.c.challenge.is_not(None), sources.c.answer.is_(None))
    return [_source(row) for row in connection.execute(query)]


def answer_probe(connection: sa.Connection, source: Source) -> None:
    asked = sa.and_(sources.c.id == source.id, sources.c.challenge == source.probe)
    connection.execute(sources.update().where(asked).values(answer=source.probe))


def progress(connection: sa.Connection) -> int:
    """The sum of all sources' positions. It falls when the database is restored."""
    return int(connection.scalar(sa.select(sa.func.sum(sources.c.position))) or 0)


def count_rewinds(connection: sa.Connection, book: Book) -> int:
    return connection.scalar(sa.select(sa.func.count()).where(rewinds.c.book == book.id)) or 0


def position_at(connection: sa.Connection, source: int, entry: int) -> Position | None:
    row = connection.execute(
        entries.select().where(entries.c.source == source, entries.c.entry == entry)
    ).first()
    return Position(row.entry, row.token, row.ledger_seq) if row else None


def last_archived_by(connection: sa.Connection, source: int, above: int, time: int) -> Position | None:
    """The last entry after `above` such that it and all before it were archived by that time."""
    later = sa.and_(entries.c.source == source, entries.c.entry > above)
    too_new = sa.select(entries.c.entry).where(later, entries.c.archived_at > time)
    first_too_new = connection.scalar(too_new.order_by(entries.c.entry).limit(1))
    query = entries.select().where(
        later, sa.true() if first_too_new is None else entries.c.entry < first_too_new
    )
    row = connection.execute(query.order_by(entries.c.entry.desc()).limit(1)).first()
    return Position(row.entry, row.token, row.ledger_seq) if row else None


def _source(row: sa.Row[Any]) -> Source:
    position = Position(row.position, row.token, row.ledger_seq)
    return Source(
        row.id, Book(row.book), position, row.epoch, row.address, row.challenge, row.answer, row.retired
    )
