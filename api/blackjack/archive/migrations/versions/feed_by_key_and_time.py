"""Indexes of the feed by the key that caused an event, and by when it happened."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    has_key = sa.text("actor_key IS NOT NULL")
    op.create_index(
        "feed_by_key", "feed", ["book", "actor_key", "seq"], postgresql_where=has_key, sqlite_where=has_key
    )
    op.create_index("feed_by_time", "feed", ["book", "at", "seq"])
    is_late = sa.text("abs(seq / 1000 - at) > 10000")
    op.create_index(
        "late_events", "feed", ["book", "at", "seq"], postgresql_where=is_late, sqlite_where=is_late
    )
