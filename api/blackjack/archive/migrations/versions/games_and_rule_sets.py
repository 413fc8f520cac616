"""Tables for games and rule sets, and the game of each closed table. Earlier tables had none.

Rule sets are in Redis, so the archiver's scan after an upgrade fills their table.
"""

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, WHOLE
from blackjack.archive.migrations.versions.protections_and_adjustments import create_with_set_aside

revision = "9"
down_revision = "8"


def upgrade() -> None:
    for table in ("closed_tables", "set_aside_closed_tables"):
        op.add_column(table, sa.Column("game", ID))
    copy = {"book": ID, "id": ID, "source": WHOLE, "entry": WHOLE}
    rules = {"archived": sa.Boolean(), "rules": sa.Text()}
    create_with_set_aside("rulesets", ("book", "id"), copy | rules, nullable=("rules",))
    version = {
        "game": ID,
        "version": WHOLE,
        **dict.fromkeys(("ruleset", "currency", "bank"), ID),
        "enabled": sa.Boolean(),
        "updated_at": WHOLE,
        "document": sa.LargeBinary(),
    }
    create_with_set_aside("game_versions", ("book", "id"), copy | version, nullable=())
    op.create_index("game_versions_by_game", "game_versions", ["book", "game", "version"])
