"""An index of the players in each round that has a void reason, so that an erasure can find those rounds."""

from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

from blackjack.archive.documents import WholeRound
from blackjack.archive.migrations.versions.first import ID, WHOLE
from blackjack.archive.statements import upsert
from blackjack.archive.writing import vacuuming
from blackjack.store.format import codec
from blackjack.store.format.renaming import Names

revision = "3"
down_revision = "2"

ROUNDS_AT_ONCE = 1000


def upgrade() -> None:
    index = op.create_table(
        "void_reason_players",
        sa.Column("book", ID, nullable=False),
        sa.Column("round_id", ID, nullable=False),
        sa.Column("player", WHOLE, nullable=False, autoincrement=False),
        sa.PrimaryKeyConstraint("book", "round_id", "player", name="void_reason_players_key"),
        sqlite_with_rowid=False,
    )
    op.create_index("void_reason_players_by_player", "void_reason_players", ["player"])
    connection = op.get_bind()
    # Players who are erased already are indexed too. The archiver then removes their rounds' reasons.
    for name in ("rounds", "set_aside_rounds"):
        for rows in filter(None, _index_rows(_table(name))):
            connection.execute(upsert(connection.dialect.name, index).on_conflict_do_nothing(), rows)
    if connection.scalar(sa.select(sa.exists().where(_table("players").c.erased_at.is_not(None)))):
        vacuuming.note_erasure(connection)


def _table(name: str) -> sa.Table:
    """The table as the database has it now. `schema` may already describe a later revision."""
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _index_rows(rounds: sa.Table) -> Iterator[list[dict[str, object]]]:
    """Pages of rows for the index: one for each player of each round that has a void reason."""
    connection, key = op.get_bind(), [*rounds.primary_key]
    voided = sa.select(*key, rounds.c.document).where(rounds.c.status == "voided")
    rest = first = voided.order_by(*key).limit(ROUNDS_AT_ONCE)
    while page := connection.execute(rest).all():
        yield [
            {"book": row.book, "round_id": row.id, "player": number}
            for row in page
            for number in _players_if_it_has_a_reason(row.id, row.document)
        ]
        rest = first.where(sa.tuple_(*key) > tuple(page[-1][: len(key)]))


def _players_if_it_has_a_reason(id: str, document: bytes) -> list[int]:
    try:
        whole = codec.unpack_document(id, document, WholeRound)
    except codec.Unreadable:
        return []  # The audit reports a damaged round, which must not stop an upgrade.
    return [] if whole.round.void_reason is None else [int(number) for number in Names([whole]).ids]
