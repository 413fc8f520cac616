"""Tables for grants of free bets and what their rounds came to, and the free bet of each round."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, TOTAL, WHOLE
from blackjack.archive.migrations.versions.protections_and_adjustments import create_with_set_aside

revision = "16"
down_revision = "15"


def upgrade() -> None:
    for table in ("rounds", "set_aside_rounds"):
        op.add_column(table, sa.Column("free_bet", ID))
        op.add_column(table, sa.Column("free_bet_won", WHOLE))
        op.add_column(table, sa.Column("free_bet_used", sa.Boolean()))
    _create_partial_index("rounds_by_free_bet", "rounds", ["book", "free_bet"], "free_bet IS NOT NULL")

    create_with_set_aside(
        "free_bets",
        ("book", "reference"),
        {
            **dict.fromkeys(("book", "reference"), ID),
            **dict.fromkeys(("source", "entry", "player"), WHOLE),
            **dict.fromkeys(("promotion", "game", "currency"), ID),
            **dict.fromkeys(("amount", "bets", "used", "in_play", "cost"), WHOLE),
            "open_rounds": sa.Text(),
            "lost_rounds": sa.Text(),
            **dict.fromkeys(("created_at", "changed_at", "expires_at", "revoked_at"), WHOLE),
        },
        nullable=("promotion", "open_rounds", "lost_rounds", "revoked_at"),
    )
    for name, first in (("time", ["book"]), ("player", ["player"]), ("promotion", ["book", "promotion"])):
        op.create_index(f"free_bets_by_{name}", "free_bets", [*first, "created_at", "reference"])

    key = {"book": ID, "quarter": WHOLE, **dict.fromkeys(("currency", "game", "ruleset"), ID)}
    columns: dict[str, Any] = {**key, "rounds": WHOLE, **dict.fromkeys(("staked", "returned", "cost"), TOTAL)}
    op.create_table(
        "free_bet_quarters",
        *(sa.Column(name, type, nullable=False, autoincrement=False) for name, type in columns.items()),
        sa.PrimaryKeyConstraint(*key, name="free_bet_quarters_key"),
        sqlite_with_rowid=False,
    )


def _create_partial_index(name: str, table: str, columns: list[str], condition: str) -> None:
    only = sa.text(condition)
    op.create_index(name, table, columns, postgresql_where=only, sqlite_where=only)
