"""Copies of external wallets, and the calls that they are owed after Redis has lost data.

The archiver's scan fills the copies. Earlier rewinds await no refunds, since operators were told to return
those stakes themselves.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "13"
down_revision = "12"

ID = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
WHOLE = sa.BigInteger()


def _create(table: str, keys: dict[str, Any], others: dict[str, Any], nullable: tuple[str, ...] = ()) -> None:
    op.create_table(
        table,
        *(
            sa.Column(name, type, nullable=name in nullable, autoincrement=False)
            for name, type in (keys | others).items()
        ),
        sa.PrimaryKeyConstraint(*keys, name=f"{table}_key"),
    )


def _create_copies(table: str, key: str, columns: dict[str, Any]) -> None:
    keys, others = {"book": ID, key: ID}, {"source": WHOLE, "entry": WHOLE} | columns
    _create(table, keys, others)
    _create(f"set_aside_{table}", {"rewind": WHOLE} | keys, others)


def _index(name: str, table: str, columns: list[str], condition: str) -> None:
    only = sa.text(condition)
    op.create_index(name, table, columns, postgresql_where=only, sqlite_where=only)


def upgrade() -> None:
    settings = {"url": sa.Text, "header_names": sa.Text, "detached": sa.Boolean, "created_at": WHOLE}
    _create_copies("wallets", "currency", settings)
    _create_copies("wallet_keys", "id", {"credit_key": sa.LargeBinary})
    _create("wallet_backlogs", {"book": ID, "currency": ID}, {"pending_since": WHOLE})
    _create(
        "recovered_calls",
        {"book": ID, "id": ID},
        {
            "player": WHOLE,
            "amount": WHOLE,
            "currency": ID,
            "round_id": ID,
            "table_id": ID,
            "closes_round": sa.Boolean,
            "purpose": sa.Text,
            "is_refund": sa.Boolean,
            "created_at": WHOLE,
            "queued_in": sa.Text,
            "done_at": WHOLE,
        },
        nullable=("table_id", "purpose", "queued_in", "done_at"),
    )
    _index("recovered_calls_due", "recovered_calls", ["book", "id"], "done_at IS NULL")
    op.create_index("recovered_calls_by_round", "recovered_calls", ["round_id"])
    _index("set_aside_rows_by_round", "set_aside_ledger_rows", ["round_id"], "round_id IS NOT NULL")
    op.add_column("rewinds", sa.Column("awaits_refunds", sa.Boolean, nullable=True))
    op.add_column("rewinds", sa.Column("pending_since", WHOLE, nullable=True))
