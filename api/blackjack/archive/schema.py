"""The archive's SQL tables. A change here needs a migration.

Times are milliseconds since 1970, and a player is a number: only `players` and `display_names` say who.
`standings` also has ids, and loses a player when they are erased.
"""

from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData(naming_convention={"pk": "%(table_name)s_key"})

# Ids sort by their bytes, as in Redis, whatever the locale.
Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Whole = sa.BigInteger()
# SQLite numbers rows only in a column of this very type.
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# A sum over many rounds can pass 64 bits.
Total = sa.BigInteger().with_variant(sa.Numeric(38, 0), "postgresql")

LONG_ROUND_MS = 10 * 60 * 1000
FOREVER = 2**53
"""A time later than any other, at which a suspension with no end is said to end."""
NO_GAME = ""
"""The `game` of a total whose rounds named only a rule set. A key cannot be null."""


def _column(name: str, type: Any, *, key: bool = False, null: bool = False) -> sa.Column[Any]:
    return sa.Column(name, type, primary_key=key, nullable=null, autoincrement=False)


def _wholes(*names: str) -> list[sa.Column[Any]]:
    return [_column(name, Whole) for name in names]


def _only(condition: str) -> dict[str, Any]:
    return {"postgresql_where": sa.text(condition), "sqlite_where": sa.text(condition)}


# Where history comes from.

identity = sa.Table("identity", metadata, _column("id", Id, key=True))

books = sa.Table(
    "books",
    metadata,
    _column("id", Id, key=True),
    _column("operator", sa.Text),
    _column("live", sa.Boolean),
    # It is null until a scan has copied all that a rebuild needs.
    _column("cursor_salt", sa.LargeBinary, null=True),
)

sources = sa.Table(
    "sources",
    metadata,
    _column("id", Whole, key=True),
    _column("book", Id),
    # The last outbox entry and the last ledger row that have been copied.
    _column("position", Whole),
    _column("token", sa.LargeBinary),
    _column("ledger_seq", Whole),
    # The Redis that this source was last copied from.
    _column("epoch", sa.Text),
    _column("address", sa.Text),
    # `challenge` is a probe that asks whether that Redis is still running. An archiver that sees it copies
    # the number to `answer`.
    _column("challenge", Whole, null=True),
    _column("answer", Whole, null=True),
    # In test mode, the last ledger row to have expired.
    *_wholes("expired_seq", "expired_at"),
    _column("retired", sa.Boolean),
    sa.Index("sources_by_book", "book"),
)

past_epochs = sa.Table(
    "past_epochs", metadata, _column("source", Whole, key=True), _column("epoch", sa.Text, key=True)
)

entries = sa.Table(
    "entries",
    metadata,
    _column("source", Whole, key=True),
    _column("entry", Whole, key=True),
    _column("token", sa.LargeBinary),
    *_wholes("ledger_seq", "archived_at"),
    sqlite_with_rowid=False,
)

rewinds = sa.Table(
    "rewinds",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    _column("book", Id),
    *_wholes("source", "at"),
    # The last entry before the rows that were set aside.
    _column("entry", Whole),
    _column("token", sa.LargeBinary),
    _column("ledger_seq", Whole),
    # True until `recovered_calls` has what the rewind leaves owing to external wallets.
    _column("awaits_refunds", sa.Boolean, null=True),
    # The earliest time in the book's `wallet_backlogs` then, which holds again if the rows are brought back.
    _column("pending_since", Whole, null=True),
    sqlite_autoincrement=True,
)

# Players and their names.

players = sa.Table(
    "players",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    _column("book", Id),
    _column("id", Id),
    _column("erased_at", Whole, null=True),
    sa.Index("players_by_id", "book", "id", unique=True),
    sa.Index("players_by_book", "book", "number"),
    sqlite_autoincrement=True,
)

display_names = sa.Table(
    "display_names",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    _column("player", Whole),
    # As JSON, like metadata, since PostgreSQL's text cannot hold every character.
    _column("name", Id),
    sa.Index("display_names_by_player", "player", "name", unique=True),
    sqlite_autoincrement=True,
)

# What happened. `source` and `entry` say which outbox entry brought a row.

rounds = sa.Table(
    "rounds",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    _column("table_id", Id, null=True),
    _column("ruleset", Id),
    _column("currency", Id),
    _column("status", sa.Text),
    _column("end_reason", sa.Text),
    _column("banker", Whole, null=True),
    *_wholes("created_at", "ended_at"),
    _column("ended_on", Id),
    *_wholes("initial_bets", "hands_net"),
    _column("game", Id, null=True),
    _column("rake", Whole),
    _column("tournament", Id, null=True),
    # All three are null unless the main bet was a free bet. The first is its grant's reference.
    _column("free_bet", Id, null=True),
    _column("free_bet_won", Whole, null=True),
    _column("free_bet_used", sa.Boolean, null=True),
    _column("metadata", sa.Text, null=True),
    _column("document", sa.LargeBinary),
    sa.Index("rounds_by_entry", "source", "entry"),
    sa.Index("rounds_by_tournament", "book", "tournament", "id", **_only("tournament IS NOT NULL")),
    sa.Index("rounds_by_free_bet", "book", "free_bet", **_only("free_bet IS NOT NULL")),
    sa.Index("rounds_by_table", "book", "table_id", "id", **_only("table_id IS NOT NULL")),
    sa.Index("rounds_by_ruleset", "book", "ruleset", "id"),
    sa.Index("rounds_by_game", "book", "game", "id", **_only("game IS NOT NULL")),
    sa.Index("rounds_by_currency", "book", "currency", "id"),
    sa.Index("rounds_by_end_reason", "book", "end_reason", "id", **_only("end_reason <> 'played'")),
    sa.Index("long_rounds", "book", "ended_at", **_only(f"ended_at - created_at > {LONG_ROUND_MS}")),
)

round_players = sa.Table(
    "round_players",
    metadata,
    _column("book", Id, key=True),
    _column("round_id", Id, key=True),
    _column("player", Whole, key=True),
    _column("banked", sa.Boolean),
    _column("bot", sa.Boolean),
    *_wholes("hands", "wins", "blackjacks", "pushes", "losses", "initial_bet", "staked", "returned", "net"),
    _column("rake", Whole),
    sa.Index("round_players_by_player", "player", "round_id"),
    sa.Index("round_players_by_stake", "book", "staked", "round_id", **_only("staked > 0")),
    sa.Index("round_players_by_win", "book", "net", "round_id", **_only("net > 0")),
    sqlite_with_rowid=False,
)

# A digest of each key and value in a round's metadata.
round_metadata = sa.Table(
    "round_metadata",
    metadata,
    _column("book", Id, key=True),
    _column("round_id", Id, key=True),
    _column("digest", Whole, key=True),
    sa.Index("round_metadata_by_digest", "book", "digest", "round_id"),
    sqlite_with_rowid=False,
)

# The players of each round that has a void reason, so that an erasure can find the round. Its rows are never
# set aside, and lead to the round's copies that are.
void_reason_players = sa.Table(
    "void_reason_players",
    metadata,
    _column("book", Id, key=True),
    _column("round_id", Id, key=True),
    _column("player", Whole, key=True),
    sa.Index("void_reason_players_by_player", "player"),
    sqlite_with_rowid=False,
)

ledger_rows = sa.Table(
    "ledger_rows",
    metadata,
    _column("source", Whole, key=True),
    _column("seq", Whole, key=True),
    _column("book", Id),
    *_wholes("commit_seq", "at"),
    _column("kind", sa.Text),
    _column("player", Whole, null=True),
    _column("amount", Whole),
    _column("currency", Id),
    _column("balance_after", Whole, null=True),
    _column("round_id", Id, null=True),
    _column("reference", Id, null=True),
    sa.Index("ledger_rows_by_time", "source", "at", "seq"),
    sa.Index("ledger_rows_by_player", "player", "source", "seq", **_only("player IS NOT NULL")),
    sa.Index("ledger_rows_by_call", "reference", **_only("round_id IS NOT NULL AND reference IS NOT NULL")),
    sa.Index("ledger_rows_by_round", "round_id", **_only("round_id IS NOT NULL")),
    sqlite_with_rowid=False,
)

transfers = sa.Table(
    "transfers",
    metadata,
    _column("book", Id, key=True),
    _column("reference", Id, key=True),
    *_wholes("source", "entry", "ledger_seq", "player"),
    _column("direction", sa.Text),
    _column("amount", Whole),
    _column("currency", Id),
    _column("metadata", sa.Text, null=True),
    *_wholes("balance_after", "created_at"),
    sa.Index("transfers_by_entry", "source", "entry"),
    sa.Index("transfers_by_time", "book", "created_at", "ledger_seq"),
    sa.Index("transfers_by_direction", "book", "direction", "created_at", "ledger_seq"),
    sa.Index("transfers_by_currency", "book", "currency", "created_at", "ledger_seq"),
    sa.Index("transfers_by_player", "player", "created_at", "ledger_seq"),
)

# What the house paid a player after a round. `ruleset`, `game` and `bot` are as they were in that round.
adjustments = sa.Table(
    "adjustments",
    metadata,
    _column("book", Id, key=True),
    _column("reference", Id, key=True),
    *_wholes("source", "entry", "ledger_seq", "player"),
    _column("bot", sa.Boolean),
    _column("round_id", Id),
    _column("ruleset", Id),
    _column("game", Id, null=True),
    _column("amount", Whole),
    _column("currency", Id),
    # As JSON. An erasure clears it.
    _column("reason", sa.Text, null=True),
    *_wholes("balance_after", "created_at"),
    sa.Index("adjustments_by_entry", "source", "entry"),
    sa.Index("adjustments_by_time", "book", "created_at", "ledger_seq"),
    sa.Index("adjustments_by_currency", "book", "currency", "created_at", "ledger_seq"),
    sa.Index("adjustments_by_player", "player", "created_at", "ledger_seq"),
    sa.Index("adjustments_by_round", "book", "round_id"),
)

table_steps = sa.Table(
    "table_steps",
    metadata,
    _column("book", Id, key=True),
    _column("table_id", Id, key=True),
    _column("last_seq", Whole, key=True),
    *_wholes("source", "entry", "at"),
    _column("step", sa.LargeBinary),
    sa.Index("table_steps_by_entry", "source", "entry"),
)

closed_tables = sa.Table(
    "closed_tables",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    _column("ruleset", Id),
    _column("document", sa.LargeBinary),
    _column("game", Id, null=True),
    sa.Index("closed_tables_by_entry", "source", "entry"),
)

# Copies of documents that stay in Redis and change. `writing/lasting.py` keeps them up to date.

# A player with nothing to record has no row. A suspension or an exclusion holds while its end is in the
# future, and its row does not change when it ends by time.
protections = sa.Table(
    "protections",
    metadata,
    _column("book", Id, key=True),
    _column("player", Whole, key=True),
    *_wholes("source", "entry"),
    _column("suspended_until", Whole, null=True),
    _column("excluded_until", Whole, null=True),
    # The row is deleted once the erasure is done.
    _column("erasure_asked_at", Whole, null=True),
    _column("document", sa.LargeBinary),
    sa.Index("protections_by_entry", "source", "entry"),
    sa.Index(
        "suspended_players", "book", "player", "suspended_until", **_only("suspended_until IS NOT NULL")
    ),
    sa.Index("excluded_players", "book", "player", "excluded_until", **_only("excluded_until IS NOT NULL")),
    sa.Index("players_being_erased", "book", "player", **_only("erasure_asked_at IS NOT NULL")),
)

# Erasures that are done, so that they can be repeated in a Redis that has gone back. `id_digits` is a 16-bit
# hash of the former id: too short to name anyone, but enough to pick them out of the few ids that such a
# Redis has and the database lacks.
erasures = sa.Table(
    "erasures",
    metadata,
    _column("book", Id, key=True),
    _column("player", Whole, key=True),
    *_wholes("source", "entry", "erased_at", "id_digits"),
    sa.Index("erasures_by_entry", "source", "entry"),
)

# `digest` is the SHA-256 of the key's secret. These rows are never set aside, and never expire.
api_keys = sa.Table(
    "api_keys",
    metadata,
    _column("digest", Id, key=True),
    _column("book", Id),
    _column("id", Id),
    _column("name", sa.Text, null=True),
    _column("created_at", Whole),
    _column("expires_at", Whole, null=True),
    _column("revoked_at", Whole, null=True),
    _column("document", sa.LargeBinary),
    sa.Index("api_keys_by_book", "book"),
)

# An operator's rule sets, and those made for its games. A built-in one has a row once it has been archived.
rulesets = sa.Table(
    "rulesets",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    _column("archived", sa.Boolean),
    # The options as JSON. Null for a built-in rule set.
    _column("rules", sa.Text, null=True),
    sa.Index("rulesets_by_entry", "source", "entry"),
)

# A game as it is now is its row with the highest `version`.
game_versions = sa.Table(
    "game_versions",
    metadata,
    _column("book", Id, key=True),
    # The version, a colon and the game.
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    _column("game", Id),
    _column("version", Whole),
    _column("ruleset", Id),
    _column("currency", Id),
    _column("bank", Id),
    _column("enabled", sa.Boolean),
    _column("updated_at", Whole),
    _column("document", sa.LargeBinary),
    sa.Index("game_versions_by_entry", "source", "entry"),
    sa.Index("game_versions_by_game", "book", "game", "version"),
)

# External wallets, with no signing secret and no header's value.
wallets = sa.Table(
    "wallets",
    metadata,
    _column("book", Id, key=True),
    _column("currency", Id, key=True),
    *_wholes("source", "entry"),
    _column("url", sa.Text),
    # A JSON list.
    _column("header_names", sa.Text),
    _column("detached", sa.Boolean),
    _column("created_at", Whole),
)

# The key of the hash that makes the ids of a book's closing credits. A book has one, and its `id` is empty.
wallet_keys = sa.Table(
    "wallet_keys",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    _column("credit_key", sa.LargeBinary),
)

# Each wallet has accepted every credit and rollback that SQL has from before `pending_since`.
wallet_backlogs = sa.Table(
    "wallet_backlogs",
    metadata,
    _column("book", Id, key=True),
    _column("currency", Id, key=True),
    _column("pending_since", Whole),
)

# Credits and rollbacks that are sent because Redis lost data. They are in no ledger, and are never set aside.
recovered_calls = sa.Table(
    "recovered_calls",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("player", "amount"),
    _column("currency", Id),
    _column("round_id", Id),
    _column("table_id", Id, null=True),
    _column("closes_round", sa.Boolean),
    # As JSON.
    _column("purpose", sa.Text, null=True),
    # True if it returns a lost stake, and false if it repeats a call that may not have been delivered.
    _column("is_refund", sa.Boolean),
    _column("created_at", Whole),
    # The epoch in which it was last given to Redis to send.
    _column("queued_in", sa.Text, null=True),
    _column("done_at", Whole, null=True),
    sa.Index("recovered_calls_due", "book", "id", **_only("done_at IS NULL")),
    sa.Index("recovered_calls_by_round", "round_id"),
)

# Tournaments and their entries, as they last were. `writing/tournaments.py` keeps them up to date.

tournaments = sa.Table(
    "tournaments",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    # As JSON.
    _column("name", sa.Text),
    *(_column(name, Id) for name in ("game", "ruleset", "currency")),
    *_wholes("buy_in", "stack", "rounds", "starts_at", "ends_at", "created_at"),
    _column("stage", sa.Text),
    _column("over_at", Whole, null=True),
    _column("document", sa.LargeBinary),
    sa.Index("tournaments_by_entry", "source", "entry"),
    sa.Index("tournaments_by_time", "book", "created_at", "id"),
)

# `entry` is the outbox's, as in every other table. `game`, `ruleset`, `currency` and `buy_in` are the
# tournament's.
tournament_entries = sa.Table(
    "tournament_entries",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    _column("tournament", Id),
    _column("player", Whole),
    # A number in `display_names`.
    _column("display_name", Whole, null=True),
    *(_column(name, Id) for name in ("game", "ruleset", "currency")),
    *_wholes("buy_in", "joined_at", "chips", "rounds_played"),
    _column("barred", sa.Text, null=True),
    # As JSON. An erasure clears it.
    _column("reason", sa.Text, null=True),
    _column("settled_at", Whole, null=True),
    _column("rank", Whole, null=True),
    # `score` orders the standings, as it does in Redis.
    *_wholes("prize", "refund", "score"),
    # The last ledger row of the commit that joined, and of the one that settled. Null if no money moved.
    _column("joined_seq", Whole, null=True),
    _column("settled_seq", Whole, null=True),
    _column("next_seed_hash", sa.LargeBinary),
    sa.Index("tournament_entries_by_entry", "source", "entry"),
    sa.Index("tournament_standings", "book", "tournament", "score", "id"),
    sa.Index("tournament_entries_by_player", "player", "tournament"),
)

# Entries added up by when they were settled. `buy_ins` leaves out those that were refunded.
tournament_quarters = sa.Table(
    "tournament_quarters",
    metadata,
    _column("book", Id, key=True),
    _column("quarter", Whole, key=True),
    *(_column(name, Id, key=True) for name in ("tournament", "currency", "game", "ruleset")),
    _column("entries", Whole),
    *(_column(name, Total) for name in ("buy_ins", "prizes", "refunds")),
    sa.Index("tournament_quarters_by_tournament", "book", "tournament"),
    sqlite_with_rowid=False,
)

# A grant's row stays once the grant has left Redis. It does not change when the grant expires.
free_bets = sa.Table(
    "free_bets",
    metadata,
    _column("book", Id, key=True),
    _column("reference", Id, key=True),
    *_wholes("source", "entry", "player"),
    _column("promotion", Id, null=True),
    *(_column(name, Id) for name in ("game", "currency")),
    *_wholes("amount", "bets", "used", "in_play", "cost"),
    # The ids of the `in_play` rounds, with spaces between.
    _column("open_rounds", sa.Text, null=True),
    # In the same form, the rounds that used a bet and whose end Redis lost.
    _column("lost_rounds", sa.Text, null=True),
    *_wholes("created_at", "changed_at", "expires_at"),
    _column("revoked_at", Whole, null=True),
    sa.Index("free_bets_by_entry", "source", "entry"),
    sa.Index("free_bets_by_time", "book", "created_at", "reference"),
    sa.Index("free_bets_by_player", "player", "created_at", "reference"),
    sa.Index("free_bets_by_promotion", "book", "promotion", "created_at", "reference"),
)

# Settled rounds of free bets, which are in no other total. `staked` and `returned` are of what players added
# with their own money, and `cost` is what the free stakes won.
free_bet_quarters = sa.Table(
    "free_bet_quarters",
    metadata,
    _column("book", Id, key=True),
    _column("quarter", Whole, key=True),
    *(_column(name, Id, key=True) for name in ("currency", "game", "ruleset")),
    _column("rounds", Whole),
    *(_column(name, Total) for name in ("staked", "returned", "cost")),
    sqlite_with_rowid=False,
)

# A book's pause, and its webhooks without their secrets and headers. `id` is the document's name.
book_settings = sa.Table(
    "book_settings",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    _column("document", sa.LargeBinary),
    sa.Index("book_settings_by_entry", "source", "entry"),
)

# A table is open until it has a row in `closed_tables`. `owner` is the player who created it, if one did.
table_settings = sa.Table(
    "table_settings",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    *_wholes("source", "entry"),
    _column("owner", Whole, null=True),
    _column("document", sa.LargeBinary),
    sa.Index("table_settings_by_entry", "source", "entry"),
)

# What leads a rebuild into the ledger. These rows are never set aside, and may name more than it has.

player_currencies = sa.Table(
    "player_currencies",
    metadata,
    _column("player", Whole, key=True),
    _column("currency", Id, key=True),
    _column("source", Whole, key=True),
    # Their balance after the ledger rows that have expired, or that this database never had.
    _column("earlier_balance", Whole, null=True),
    sqlite_with_rowid=False,
)

# An outline of each round that has a stake and has not ended. `player` is set for a solo round.
open_rounds = sa.Table(
    "open_rounds",
    metadata,
    _column("book", Id, key=True),
    _column("id", Id, key=True),
    _column("player", Whole, null=True),
    _column("metadata", sa.Text, null=True),
    _column("document", sa.LargeBinary, null=True),
)

# Settled rounds added up by when they ended, so that a question costs the same for a busy day. A `day` is a
# UTC date, and a `quarter` is a time as `periods.quarter_of` gives it.


def _player_totals(time: str, type: Any) -> sa.Table:
    return sa.Table(
        f"player_{time}s",
        metadata,
        _column("player", Whole, key=True),
        _column("currency", Id, key=True),
        _column(time, type, key=True),
        _column("ruleset", Id, key=True),
        _column("bot", sa.Boolean, key=True),
        _column("game", Id, key=True),
        _column("book", Id),
        *_wholes("rounds", "rounds_banked", "hands", "wins", "blackjacks", "pushes", "losses"),
        *(_column(name, Total) for name in ("staked", "returned", "net", "rake")),
        _column("best_round", Whole),
        sa.Index(f"player_{time}s_by_{time}", "book", "currency", time),
        sqlite_with_rowid=False,
    )


def _house_totals(time: str, type: Any) -> sa.Table:
    return sa.Table(
        f"house_{time}s",
        metadata,
        _column("book", Id, key=True),
        _column(time, type, key=True),
        _column("currency", Id, key=True),
        _column("ruleset", Id, key=True),
        _column("game", Id, key=True),
        _column("rounds", Whole),
        _column("initial_bets", Total),
        _column("hands_net", Total),
        # Sums of products, for the variance of the edge.
        *(_column(name, sa.Double) for name in ("bets_squared", "bets_by_net", "net_squared")),
    )


player_days, player_quarters = _player_totals("day", Id), _player_totals("quarter", Whole)
house_days, house_quarters = _house_totals("day", Id), _house_totals("quarter", Whole)
PLAYER_TOTALS, HOUSE_TOTALS = (player_days, player_quarters), (house_days, house_quarters)

# What people, and apart from them bots, came to in settled rounds.
revenue_quarters = sa.Table(
    "revenue_quarters",
    metadata,
    _column("book", Id, key=True),
    _column("quarter", Whole, key=True),
    _column("currency", Id, key=True),
    _column("game", Id, key=True),
    _column("bot", sa.Boolean, key=True),
    _column("rounds", Whole),
    *(_column(name, Total) for name in ("staked", "returned", "rake", "net", "house_net")),
    sqlite_with_rowid=False,
)

# The ledger rows that change how much players hold, by their own time. These totals never expire.
ledger_quarters = sa.Table(
    "ledger_quarters",
    metadata,
    _column("book", Id, key=True),
    _column("quarter", Whole, key=True),
    _column("currency", Id, key=True),
    _column("kind", Id, key=True),
    _column("of_round", sa.Boolean, key=True),
    _column("postings", Whole),
    _column("amount", Total),
    sqlite_with_rowid=False,
)

# The stored leaderboards of large books. `archive/ranking/` derives them from `player_days`.

ranked_books = sa.Table(
    "ranked_books",
    metadata,
    _column("book", Id, key=True),
    # The number of the last player that the first build has reached. It is null once that build is done.
    _column("built_to", Whole, null=True),
)

boards = sa.Table(
    "boards",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    # An empty `game` means all of the currency's rounds.
    *(_column(name, Id) for name in ("book", "currency", "game")),
    *_wholes("since", "until"),
    sa.Index("boards_by_book", "book", "game", "currency", "since", "until", unique=True),
    sqlite_autoincrement=True,
)

# A board lists the highest value first, and ties by id. Values are negated and the id is copied here so that
# one ascending index has that order, and a page can start anywhere in it.
standings = sa.Table(
    "standings",
    metadata,
    _column("player", Whole, key=True),
    _column("board", Whole, key=True),
    _column("id", Id),
    *_wholes("minus_net", "minus_rounds", "minus_best_round"),
    *(
        sa.Index(f"standings_by_{measure}", "board", f"minus_{measure}", "id")
        for measure in ("net", "rounds", "best_round")
    ),
    sqlite_with_rowid=False,
)

# How many of a board's players have a value in each narrow range.
standing_bands = sa.Table(
    "standing_bands",
    metadata,
    _column("board", Whole, key=True),
    _column("measure", Id, key=True),
    _column("band", Whole, key=True),
    _column("players", Whole),
    sqlite_with_rowid=False,
)

standings_due = sa.Table(
    "standings_due",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    _column("book", Id),
    *_wholes("player", "due_at"),
    sa.Index("standings_due_by_time", "book", "due_at"),
    sa.Index("standings_due_by_player", "player"),
)

# The feed. Its rows are never set aside, since a follower may have read them.

LATE_AFTER_MS = 10_000
IS_LATE = f"abs(seq / 1000 - at) > {LATE_AFTER_MS}"
"""Whether an event reached the feed long after it happened, or before if the clock went back.

Its `seq` is about the time at which it arrived, in microseconds.
"""

feed = sa.Table(
    "feed",
    metadata,
    _column("book", Id, key=True),
    _column("seq", Whole, key=True),
    _column("id", sa.LargeBinary),
    _column("type", Id),
    _column("at", Whole),
    # A round's id, a transfer's or an adjustment's reference, a key's id, or the id of a rolled back debit.
    _column("subject", Id, null=True),
    # The numbers of the players whom the event is about, with spaces between.
    _column("players", sa.Text, null=True),
    _column("actor", sa.Text),
    _column("actor_key", Id, null=True),
    _column("actor_player", Whole, null=True),
    _column("request_id", sa.LargeBinary, null=True),
    _column("actor_name", Id, null=True),
    # All that a round's event has beyond the round itself.
    _column("next_seed_hash", sa.LargeBinary, null=True),
    # Both are JSON. An erasure clears `personal`.
    _column("data", sa.Text, null=True),
    _column("personal", sa.Text, null=True),
    sa.Index("feed_by_rolled_back_debit", "subject", **_only("type = 'wallet.rolled_back'")),
    sa.Index("feed_by_type", "book", "type", "seq"),
    sa.Index("feed_by_key", "book", "actor_key", "seq", **_only("actor_key IS NOT NULL")),
    sa.Index("feed_by_actor_name", "book", "actor_name", "seq", **_only("actor_name IS NOT NULL")),
    sa.Index("feed_by_time", "book", "at", "seq"),
    sa.Index("late_events", "book", "at", "seq", **_only(IS_LATE)),
    sqlite_with_rowid=False,
)

feed_players = sa.Table(
    "feed_players",
    metadata,
    _column("player", Whole, key=True),
    _column("seq", Whole, key=True),
    sqlite_with_rowid=False,
)

feed_heads = sa.Table("feed_heads", metadata, _column("book", Id, key=True), _column("seq", Whole))

# The rounds and transfers that a `book.rewound` event reported as lost, and that have not come back.
feed_losses = sa.Table(
    "feed_losses",
    metadata,
    *(_column(name, Id, key=True) for name in ("book", "type", "subject")),
    _column("at", Whole, key=True),
    _column("told_in", sa.LargeBinary),  # The id of the `book.rewound` event.
)

# How far each webhook has come: the fields of `Progress`.
deliveries = sa.Table(
    "deliveries",
    metadata,
    _column("book", Id, key=True),
    _column("webhook", Id, key=True),
    *_wholes("after", "resumed_us", "batch", "failures"),
    _column("failing_since", Whole, null=True),
    _column("next_try_at", Whole, null=True),
    _column("last_error", sa.Text, null=True),
)


def _aside(table: sa.Table) -> sa.Table:
    columns = [
        _column(each.name, each.type, key=each.primary_key, null=bool(each.nullable)) for each in table.c
    ]
    return sa.Table(f"set_aside_{table.name}", metadata, _column("rewind", Whole, key=True), *columns)


PARTS_OF_ROUNDS = (round_players, round_metadata)
"""The tables whose rows have no outbox entry of their own, and go wherever their round does."""

SET_ASIDE = {
    table: _aside(table)
    for table in (
        *PARTS_OF_ROUNDS,
        rounds,
        ledger_rows,
        transfers,
        adjustments,
        table_steps,
        closed_tables,
        protections,
        erasures,
        rulesets,
        game_versions,
        book_settings,
        table_settings,
        tournaments,
        tournament_entries,
        free_bets,
        wallets,
        wallet_keys,
        entries,
    )
}
"""Where each table's rows go when Redis has lost them. A round's parts come before the round."""

sa.Index("set_aside_rows_by_round", SET_ASIDE[ledger_rows].c.round_id, **_only("round_id IS NOT NULL"))
