"""Tables for players' protections and for adjustments.

Protections are in Redis, so the archiver's scan after an upgrade fills their table.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, WHOLE

revision = "6"
down_revision = "5"


def upgrade() -> None:
    create_with_set_aside(
        "protections",
        ("book", "player"),
        {
            "book": ID,
            **dict.fromkeys(("player", "source", "entry"), WHOLE),
            **dict.fromkeys(("suspended_until", "excluded_until", "erasure_asked_at"), WHOLE),
            "document": sa.LargeBinary(),
        },
        nullable=("suspended_until", "excluded_until", "erasure_asked_at"),
    )
    for name, is_set, columns in (
        ("suspended_players", "suspended_until", ["book", "player", "suspended_until"]),
        ("excluded_players", "excluded_until", ["book", "player", "excluded_until"]),
        ("players_being_erased", "erasure_asked_at", ["book", "player"]),
    ):
        only = sa.text(f"{is_set} IS NOT NULL")
        op.create_index(name, "protections", columns, postgresql_where=only, sqlite_where=only)

    create_with_set_aside(
        "adjustments",
        ("book", "reference"),
        {
            **dict.fromkeys(("book", "reference"), ID),
            **dict.fromkeys(("source", "entry", "ledger_seq", "player"), WHOLE),
            "bot": sa.Boolean(),
            **dict.fromkeys(("round_id", "ruleset", "game"), ID),
            "amount": WHOLE,
            "currency": ID,
            "reason": sa.Text(),
            **dict.fromkeys(("balance_after", "created_at"), WHOLE),
        },
        nullable=("game", "reason"),
    )
    for name, first in (("time", "book"), ("player", "player")):
        op.create_index(f"adjustments_by_{name}", "adjustments", [first, "created_at", "ledger_seq"])
    op.create_index("adjustments_by_round", "adjustments", ["book", "round_id"])


def create_with_set_aside(
    table: str, key: tuple[str, ...], types: dict[str, Any], nullable: tuple[str, ...]
) -> None:
    """Creates a table, its index by outbox entry, and the table that a rewind moves its rows to."""
    for name, more in ((table, {}), (f"set_aside_{table}", {"rewind": WHOLE})):
        op.create_table(
            name,
            *(
                sa.Column(column, type, nullable=column in nullable, autoincrement=False)
                for column, type in (more | types).items()
            ),
            sa.PrimaryKeyConstraint(*more, *key, name=f"{name}_key"),
        )
    op.create_index(f"{table}_by_entry", table, ["source", "entry"])
