"""Tables for tournaments, their entries and what those came to, and the tournament of each round."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, TOTAL, WHOLE
from blackjack.archive.migrations.versions.protections_and_adjustments import create_with_set_aside

revision = "14"
down_revision = "13"


def upgrade() -> None:
    for table in ("rounds", "set_aside_rounds"):
        op.add_column(table, sa.Column("tournament", ID))
    only = sa.text("tournament IS NOT NULL")
    op.create_index(
        "rounds_by_tournament",
        "rounds",
        ["book", "tournament", "id"],
        postgresql_where=only,
        sqlite_where=only,
    )

    create_with_set_aside(
        "tournaments",
        ("book", "id"),
        {
            **dict.fromkeys(("book", "id"), ID),
            **dict.fromkeys(("source", "entry"), WHOLE),
            "name": sa.Text(),
            **dict.fromkeys(("game", "ruleset", "currency"), ID),
            **dict.fromkeys(("buy_in", "stack", "rounds", "starts_at", "ends_at", "created_at"), WHOLE),
            "stage": sa.Text(),
            "over_at": WHOLE,
            "document": sa.LargeBinary(),
        },
        nullable=("over_at",),
    )
    op.create_index("tournaments_by_time", "tournaments", ["book", "created_at", "id"])

    create_with_set_aside(
        "tournament_entries",
        ("book", "id"),
        {
            **dict.fromkeys(("book", "id"), ID),
            **dict.fromkeys(("source", "entry"), WHOLE),
            "tournament": ID,
            **dict.fromkeys(("player", "display_name"), WHOLE),
            **dict.fromkeys(("game", "ruleset", "currency"), ID),
            **dict.fromkeys(("buy_in", "joined_at", "chips", "rounds_played"), WHOLE),
            **dict.fromkeys(("barred", "reason"), sa.Text()),
            **dict.fromkeys(("settled_at", "rank", "prize", "refund"), WHOLE),
            **dict.fromkeys(("score", "joined_seq", "settled_seq"), WHOLE),
            "next_seed_hash": sa.LargeBinary(),
        },
        nullable=("display_name", "barred", "reason", "settled_at", "rank", "joined_seq", "settled_seq"),
    )
    op.create_index("tournament_standings", "tournament_entries", ["book", "tournament", "score", "id"])
    op.create_index("tournament_entries_by_player", "tournament_entries", ["player", "tournament"])

    key: dict[str, Any] = {
        "book": ID,
        "quarter": WHOLE,
        **dict.fromkeys(("tournament", "currency", "game", "ruleset"), ID),
    }
    sums = {"entries": WHOLE, **dict.fromkeys(("buy_ins", "prizes", "refunds"), TOTAL)}
    op.create_table(
        "tournament_quarters",
        *(sa.Column(name, type, nullable=False, autoincrement=False) for name, type in (key | sums).items()),
        sa.PrimaryKeyConstraint(*key, name="tournament_quarters_key"),
        sqlite_with_rowid=False,
    )
    op.create_index("tournament_quarters_by_tournament", "tournament_quarters", ["book", "tournament"])
