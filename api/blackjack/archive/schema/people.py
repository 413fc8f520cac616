"""Players and their display names."""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Serial, Whole, column, metadata

players = sa.Table(
    "players",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    column("book", Id),
    column("id", Id),
    column("erased_at", Whole, null=True),
    sa.Index("players_by_id", "book", "id", unique=True),
    sa.Index("players_by_book", "book", "number"),
    sqlite_autoincrement=True,
)

display_names = sa.Table(
    "display_names",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    column("player", Whole),
    # As JSON, like metadata, since PostgreSQL's text cannot hold every character.
    column("name", Id),
    sa.Index("display_names_by_player", "player", "name", unique=True),
    sqlite_autoincrement=True,
)
