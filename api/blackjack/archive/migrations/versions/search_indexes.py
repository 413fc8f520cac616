"""Indexes for the filters on rounds, transfers and adjustments, and for finding a wallet call by its id."""

from collections.abc import Iterator
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, WHOLE
from blackjack.archive.writing.metadata import digest_of

revision = "10"
down_revision = "9"

ROWS_AT_ONCE = 1000


def upgrade() -> None:
    _index_metadata("rounds", "round_metadata", [])
    _index_metadata("set_aside_rounds", "set_aside_round_metadata", ["rewind"])
    _name_rollbacks(_table("feed"))
    in_order = "created_at ledger_seq"
    for table, name, columns, only in (
        ("round_metadata", "round_metadata_by_digest", "book digest round_id", None),
        ("rounds", "rounds_by_end_reason", "book end_reason id", "end_reason <> 'played'"),
        ("round_players", "round_players_by_stake", "book staked round_id", "staked > 0"),
        ("round_players", "round_players_by_win", "book net round_id", "net > 0"),
        ("transfers", "transfers_by_direction", f"book direction {in_order}", None),
        ("transfers", "transfers_by_currency", f"book currency {in_order}", None),
        ("adjustments", "adjustments_by_currency", f"book currency {in_order}", None),
        ("ledger_rows", "ledger_rows_by_call", "reference", "round_id IS NOT NULL AND reference IS NOT NULL"),
        ("feed", "feed_by_rolled_back_debit", "subject", "type = 'wallet.rolled_back'"),
    ):
        where = None if only is None else sa.text(only)
        op.create_index(name, table, columns.split(), postgresql_where=where, sqlite_where=where)


def _table(name: str) -> sa.Table:
    """The table as the database has it now. `schema` may already describe a later revision."""
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _index_metadata(of_table: str, name: str, first_columns: list[str]) -> None:
    types: dict[str, Any] = dict.fromkeys(first_columns, WHOLE)
    types |= {"book": ID, "round_id": ID, "digest": WHOLE}
    index = op.create_table(
        name,
        *(sa.Column(column, type, nullable=False, autoincrement=False) for column, type in types.items()),
        sa.PrimaryKeyConstraint(*types, name=f"{name}_key"),
        sqlite_with_rowid=bool(first_columns),
    )
    rounds = _table(of_table)
    for page in _pages(rounds.c.metadata, rounds.c.metadata.is_not(None)):
        rows = [
            dict(zip(types, (*key, digest), strict=True))
            for *key, metadata in page
            for digest in {digest_of(*pair) for pair in _object_in(metadata).items()}
        ]
        if rows:
            op.get_bind().execute(index.insert(), rows)


def _name_rollbacks(feed: sa.Table) -> None:
    """Makes the debit's id the subject of each `wallet.rolled_back` event."""
    its_row = feed.update().where(
        feed.c.book == sa.bindparam("of_book"), feed.c.seq == sa.bindparam("of_seq")
    )
    for page in _pages(feed.c.data, feed.c.type == "wallet.rolled_back"):
        named = [
            {"of_book": book, "of_seq": seq, "subject": _object_in(data).get("debit")}
            for book, seq, data in page
        ]
        op.get_bind().execute(its_row, named)


def _pages(column: sa.Column[str], wanted: sa.ColumnElement[bool]) -> Iterator[list[tuple[Any, ...]]]:
    """The primary key and this column of the wanted rows, a page at a time."""
    key = [*column.table.primary_key]
    rest = first = sa.select(*key, column).where(wanted).order_by(*key).limit(ROWS_AT_ONCE)
    while page := [tuple(row) for row in op.get_bind().execute(rest)]:
        yield page
        rest = first.where(sa.tuple_(*key) > page[-1][:-1])


def _object_in(text: str | None) -> dict[str, Any]:
    try:
        return msgspec.json.decode(text or "{}", type=dict[str, Any])
    except msgspec.DecodeError:
        return {}  # The audit reports a damaged row, which must not stop an upgrade.
