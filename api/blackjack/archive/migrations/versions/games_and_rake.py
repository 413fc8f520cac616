"""The game and the rake of each round, and of the totals. Earlier rounds had neither."""

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, TOTAL, WHOLE

revision = "4"
down_revision = "3"


def upgrade() -> None:
    for prefix in ("", "set_aside_"):
        op.add_column(f"{prefix}rounds", sa.Column("game", ID))
        for name in ("rounds", "round_players"):
            op.add_column(prefix + name, sa.Column("rake", WHOLE, nullable=False, server_default="0"))
    has_game = sa.text("game IS NOT NULL")
    op.create_index(
        "rounds_by_game", "rounds", ["book", "game", "id"], postgresql_where=has_game, sqlite_where=has_game
    )
    for time in ("day", "quarter"):
        op.add_column(f"player_{time}s", sa.Column("rake", TOTAL, nullable=False, server_default="0"))
        _add_game_to_key(f"player_{time}s", ["player", "currency", time, "ruleset", "bot"], with_rowid=False)
        _add_game_to_key(f"house_{time}s", ["book", time, "currency", "ruleset"], with_rowid=True)


def _add_game_to_key(name: str, key: list[str], with_rowid: bool) -> None:
    """Adds `game` to a table's primary key. SQLite cannot change a key, so Alembic copies the table."""
    op.add_column(name, sa.Column("game", ID, nullable=False, server_default=""))
    with op.batch_alter_table(name, table_kwargs={"sqlite_with_rowid": with_rowid}) as table:
        table.drop_constraint(f"{name}_key", type_="primary")
        table.create_primary_key(f"{name}_key", [*key, "game"])
