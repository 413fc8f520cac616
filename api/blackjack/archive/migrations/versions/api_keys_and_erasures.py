"""Tables for the copies of API keys, and for erasures that are done.

The keys are in Redis, so the archiver fills their table when it starts.
"""

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, WHOLE
from blackjack.archive.migrations.versions.protections_and_adjustments import create_with_set_aside

revision = "12"
down_revision = "11"


def upgrade() -> None:
    op.create_table(
        "api_keys",
        *(sa.Column(name, ID, nullable=False) for name in ("digest", "book", "id")),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("created_at", WHOLE, nullable=False),
        *(sa.Column(name, WHOLE, nullable=True) for name in ("expires_at", "revoked_at")),
        sa.Column("document", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="api_keys_key"),
    )
    op.create_index("api_keys_by_book", "api_keys", ["book"])

    create_with_set_aside(
        "erasures",
        ("book", "player"),
        {"book": ID, **dict.fromkeys(("player", "source", "entry", "erased_at", "id_digits"), WHOLE)},
        nullable=(),
    )
