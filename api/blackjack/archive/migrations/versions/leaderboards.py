"""Tables for the stored leaderboards of large books. The archiver fills them from the players' totals."""

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, SERIAL, WHOLE

revision = "7"
down_revision = "6"

MEASURES = ("net", "rounds", "best_round")


def upgrade() -> None:
    op.create_table(
        "ranked_books",
        sa.Column("book", ID, nullable=False),
        sa.Column("built_to", WHOLE),
        sa.PrimaryKeyConstraint("book", name="ranked_books_key"),
    )
    op.create_table(
        "boards",
        sa.Column("number", SERIAL, nullable=False),
        *(sa.Column(name, ID, nullable=False) for name in ("book", "currency", "game")),
        *_wholes("since", "until"),
        sa.PrimaryKeyConstraint("number", name="boards_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("boards_by_book", "boards", ["book", "game", "currency", "since", "until"], unique=True)
    op.create_table(
        "standings",
        *_wholes("player", "board"),
        sa.Column("id", ID, nullable=False),
        *_wholes(*(f"minus_{measure}" for measure in MEASURES)),
        sa.PrimaryKeyConstraint("player", "board", name="standings_key"),
        sqlite_with_rowid=False,
    )
    for measure in MEASURES:
        op.create_index(f"standings_by_{measure}", "standings", ["board", f"minus_{measure}", "id"])
    op.create_table(
        "standing_bands",
        *_wholes("board"),
        sa.Column("measure", ID, nullable=False),
        *_wholes("band", "players"),
        sa.PrimaryKeyConstraint("board", "measure", "band", name="standing_bands_key"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "standings_due",
        sa.Column("number", SERIAL, nullable=False),
        sa.Column("book", ID, nullable=False),
        *_wholes("player", "due_at"),
        sa.PrimaryKeyConstraint("number", name="standings_due_key"),
    )
    op.create_index("standings_due_by_time", "standings_due", ["book", "due_at"])
    op.create_index("standings_due_by_player", "standings_due", ["player"])


def _wholes(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, WHOLE, nullable=False, autoincrement=False) for name in names]
