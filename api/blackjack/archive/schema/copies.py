"""Copies of documents that stay in Redis and change. `writing/lasting.py` keeps them up to date."""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Whole, column, metadata, only_where, wholes

FOREVER = 2**53
"""A time later than any other, at which a suspension with no end is said to end."""

# A player with nothing to record has no row. A suspension or an exclusion holds while its end is in the
# future, and its row does not change when it ends by time.
protections = sa.Table(
    "protections",
    metadata,
    column("book", Id, key=True),
    column("player", Whole, key=True),
    *wholes("source", "entry"),
    column("suspended_until", Whole, null=True),
    column("excluded_until", Whole, null=True),
    # The row is deleted once the erasure is done.
    column("erasure_asked_at", Whole, null=True),
    column("document", sa.LargeBinary),
    sa.Index("protections_by_entry", "source", "entry"),
    sa.Index(
        "suspended_players", "book", "player", "suspended_until", **only_where("suspended_until IS NOT NULL")
    ),
    sa.Index(
        "excluded_players", "book", "player", "excluded_until", **only_where("excluded_until IS NOT NULL")
    ),
    sa.Index("players_being_erased", "book", "player", **only_where("erasure_asked_at IS NOT NULL")),
)

# Erasures that are done, so that they can be repeated in a Redis that has gone back. `id_digits` is a 16-bit
# hash of the former id: too short to name anyone, but enough to pick them out of the few ids that such a
# Redis has and the database lacks.
erasures = sa.Table(
    "erasures",
    metadata,
    column("book", Id, key=True),
    column("player", Whole, key=True),
    *wholes("source", "entry", "erased_at", "id_digits"),
    sa.Index("erasures_by_entry", "source", "entry"),
)

# `digest` is the SHA-256 of the key's secret. These rows are never set aside, and never expire.
api_keys = sa.Table(
    "api_keys",
    metadata,
    column("digest", Id, key=True),
    column("book", Id),
    column("id", Id),
    column("name", sa.Text, null=True),
    column("created_at", Whole),
    column("expires_at", Whole, null=True),
    column("revoked_at", Whole, null=True),
    column("document", sa.LargeBinary),
    sa.Index("api_keys_by_book", "book"),
)

# An operator's rule sets, and those made for its games. A built-in one has a row once it has been archived.
rulesets = sa.Table(
    "rulesets",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("source", "entry"),
    column("archived", sa.Boolean),
    # The options as JSON. Null for a built-in rule set.
    column("rules", sa.Text, null=True),
    sa.Index("rulesets_by_entry", "source", "entry"),
)

# A game as it is now is its row with the highest `version`.
game_versions = sa.Table(
    "game_versions",
    metadata,
    column("book", Id, key=True),
    # The version, a colon and the game.
    column("id", Id, key=True),
    *wholes("source", "entry"),
    column("game", Id),
    column("version", Whole),
    column("ruleset", Id),
    column("currency", Id),
    column("bank", Id),
    column("enabled", sa.Boolean),
    column("updated_at", Whole),
    column("document", sa.LargeBinary),
    sa.Index("game_versions_by_entry", "source", "entry"),
    sa.Index("game_versions_by_game", "book", "game", "version"),
)

# A book's pause, and its webhooks without their secrets and headers. `id` is the document's name.
book_settings = sa.Table(
    "book_settings",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("source", "entry"),
    column("document", sa.LargeBinary),
    sa.Index("book_settings_by_entry", "source", "entry"),
)

# A table is open until it has a row in `closed_tables`. `owner` is the player who created it, if one did.
table_settings = sa.Table(
    "table_settings",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("source", "entry"),
    column("owner", Whole, null=True),
    column("document", sa.LargeBinary),
    sa.Index("table_settings_by_entry", "source", "entry"),
)
