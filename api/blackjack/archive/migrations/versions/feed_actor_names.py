"""The name of the person who caused an event from the console, and an index of the feed by it."""

import sqlalchemy as sa
from alembic import op

revision = "11"
down_revision = "10"

ID = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("feed", sa.Column("actor_name", ID, nullable=True))
    named = sa.text("actor_name IS NOT NULL")
    op.create_index(
        "feed_by_actor_name",
        "feed",
        ["book", "actor_name", "seq"],
        postgresql_where=named,
        sqlite_where=named,
    )
