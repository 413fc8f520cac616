"""Erasing void reasons. An operator's reason may name anyone in the round, so it goes when any is erased."""

from collections.abc import Collection, Iterable
from contextlib import suppress

import sqlalchemy as sa

from blackjack.archive.documents import WholeRound
from blackjack.archive.schema import SET_ASIDE, players, rewinds, rounds, void_reason_players
from blackjack.archive.statements import in_slices, insert_rows
from blackjack.archive.writing import vacuuming
from blackjack.store.format import codec
from blackjack.store.format.renaming import Names

_INDEX = void_reason_players.c


def add(connection: sa.Connection, book: str, archived: Iterable[WholeRound]) -> None:
    """Indexes the players of rounds that have a void reason. The rounds must already name them by number."""
    rows = [
        (book, whole.round.id, int(number))
        for whole in archived
        if whole.round.void_reason is not None
        for number in Names([whole]).ids
    ]
    insert_rows(connection, void_reason_players, rows, skip_repeats=True)


def rounds_of(connection: sa.Connection, player: int) -> list[str]:
    return list(connection.scalars(sa.select(_INDEX.round_id).where(_INDEX.player == player)))


def rounds_of_the_erased(connection: sa.Connection, book: str, count: int) -> list[str]:
    """Rounds that still have a reason, though one of their players has been erased."""
    erased_at = sa.select(players.c.erased_at).where(players.c.number == _INDEX.player).scalar_subquery()
    query = sa.select(_INDEX.round_id).where(_INDEX.book == book, erased_at.is_not(None))
    return list(connection.scalars(query.distinct().limit(count)))


def forget(connection: sa.Connection, book: str, ids: Collection[str]) -> None:
    """Removes the reason from each of these rounds, and from any copy that is set aside."""
    aside = SET_ASIDE[rounds]
    of_this_book = aside.c.rewind.in_(sa.select(rewinds.c.number).where(rewinds.c.book == book))
    for some in in_slices(ids):
        for table, near in ((rounds, sa.true()), (aside, of_this_book)):
            query = sa.select(*table.primary_key, table.c.document)
            found = connection.execute(query.where(near, table.c.book == book, table.c.id.in_(some))).all()
            for row in found:
                its_row = (column == getattr(row, column.name) for column in table.primary_key)
                # The audit reports a damaged round, which must not hold up the rest of an erasure.
                with suppress(codec.Unreadable):
                    document = _without_reason(row.id, row.document)
                    connection.execute(table.update().where(*its_row).values(document=document))
        connection.execute(void_reason_players.delete().where(_INDEX.book == book, _INDEX.round_id.in_(some)))
        vacuuming.note_erasure(connection)


def _without_reason(id: str, document: bytes) -> bytes:
    whole = codec.unpack_document(id, document, WholeRound)
    whole.round.void_reason = None
    return codec.pack_document(whole, replacing=document)
