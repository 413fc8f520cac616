"""What a rebuild of Redis needs beyond the history: balances, open rounds, tables' and books' settings.

The ledger gives the players' currencies and the open rounds' ids here. The rest is in Redis, so the
archiver's scan after an upgrade fills it in.
"""

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, WHOLE
from blackjack.archive.migrations.versions.protections_and_adjustments import create_with_set_aside

revision = "15"
down_revision = "14"


def upgrade() -> None:
    op.add_column("books", sa.Column("cursor_salt", sa.LargeBinary()))
    copy = {"book": ID, "id": ID, "source": WHOLE, "entry": WHOLE}
    document = {"document": sa.LargeBinary()}
    create_with_set_aside("book_settings", ("book", "id"), copy | document, nullable=())
    create_with_set_aside("table_settings", ("book", "id"), copy | {"owner": WHOLE} | document, ("owner",))

    op.create_table(
        "player_currencies",
        sa.Column("player", WHOLE, nullable=False, autoincrement=False),
        sa.Column("currency", ID, nullable=False),
        sa.Column("source", WHOLE, nullable=False, autoincrement=False),
        sa.Column("earlier_balance", WHOLE),
        sa.PrimaryKeyConstraint("player", "currency", "source", name="player_currencies_key"),
        sqlite_with_rowid=False,
    )
    # Rows that are set aside may come back.
    op.execute(
        "INSERT INTO player_currencies (player, currency, source) "
        "SELECT player, currency, source FROM ledger_rows WHERE player IS NOT NULL "
        "UNION SELECT player, currency, source FROM set_aside_ledger_rows WHERE player IS NOT NULL"
    )

    op.create_table(
        "open_rounds",
        sa.Column("book", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("player", WHOLE),
        sa.Column("metadata", sa.Text()),
        sa.Column("document", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("book", "id", name="open_rounds_key"),
    )
    unended = (
        "SELECT book, round_id FROM {} AS staked WHERE kind = 'stake' AND round_id IS NOT NULL "
        "AND NOT EXISTS (SELECT 1 FROM rounds WHERE book = staked.book AND id = staked.round_id)"
    )
    both = " UNION ".join(map(unended.format, ("ledger_rows", "set_aside_ledger_rows")))
    op.execute(f"INSERT INTO open_rounds (book, id) {both}")
