"""What happened: rounds, the ledger, transfers, adjustments, and events at tables.

`source` and `entry` say which outbox entry brought a row.
"""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Whole, column, metadata, only_where, wholes

LONG_ROUND_MS = 10 * 60 * 1000

rounds = sa.Table(
    "rounds",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("source", "entry"),
    column("table_id", Id, null=True),
    column("ruleset", Id),
    column("currency", Id),
    column("status", sa.Text),
    column("end_reason", sa.Text),
    column("banker", Whole, null=True),
    *wholes("created_at", "ended_at"),
    column("ended_on", Id),
    *wholes("initial_bets", "hands_net"),
    column("game", Id, null=True),
    column("rake", Whole),
    column("tournament", Id, null=True),
    # All three are null unless the main bet was a free bet. The first is its grant's reference.
    column("free_bet", Id, null=True),
    column("free_bet_won", Whole, null=True),
    column("free_bet_used", sa.Boolean, null=True),
    column("metadata", sa.Text, null=True),
    column("document", sa.LargeBinary),
    sa.Index("rounds_by_entry", "source", "entry"),
    sa.Index("rounds_by_tournament", "book", "tournament", "id", **only_where("tournament IS NOT NULL")),
    sa.Index("rounds_by_free_bet", "book", "free_bet", **only_where("free_bet IS NOT NULL")),
    sa.Index("rounds_by_table", "book", "table_id", "id", **only_where("table_id IS NOT NULL")),
    sa.Index("rounds_by_ruleset", "book", "ruleset", "id"),
    sa.Index("rounds_by_game", "book", "game", "id", **only_where("game IS NOT NULL")),
    sa.Index("rounds_by_currency", "book", "currency", "id"),
    sa.Index("rounds_by_end_reason", "book", "end_reason", "id", **only_where("end_reason <> 'played'")),
    sa.Index("long_rounds", "book", "ended_at", **only_where(f"ended_at - created_at > {LONG_ROUND_MS}")),
)

round_players = sa.Table(
    "round_players",
    metadata,
    column("book", Id, key=True),
    column("round_id", Id, key=True),
    column("player", Whole, key=True),
    column("banked", sa.Boolean),
    column("bot", sa.Boolean),
    *wholes("hands", "wins", "blackjacks", "pushes", "losses", "initial_bet", "staked", "returned", "net"),
    column("rake", Whole),
    sa.Index("round_players_by_player", "player", "round_id"),
    sa.Index("round_players_by_stake", "book", "staked", "round_id", **only_where("staked > 0")),
    sa.Index("round_players_by_win", "book", "net", "round_id", **only_where("net > 0")),
    sqlite_with_rowid=False,
)

# A digest of each key and value in a round's metadata.
round_metadata = sa.Table(
    "round_metadata",
    metadata,
    column("book", Id, key=True),
    column("round_id", Id, key=True),
    column("digest", Whole, key=True),
    sa.Index("round_metadata_by_digest", "book", "digest", "round_id"),
    sqlite_with_rowid=False,
)

# The players of each round that has a void reason, so that an erasure can find the round. These rows are
# never set aside, so they also lead to rounds that have been.
void_reason_players = sa.Table(
    "void_reason_players",
    metadata,
    column("book", Id, key=True),
    column("round_id", Id, key=True),
    column("player", Whole, key=True),
    sa.Index("void_reason_players_by_player", "player"),
    sqlite_with_rowid=False,
)

ledger_rows = sa.Table(
    "ledger_rows",
    metadata,
    column("source", Whole, key=True),
    column("seq", Whole, key=True),
    column("book", Id),
    *wholes("commit_seq", "at"),
    column("kind", sa.Text),
    column("player", Whole, null=True),
    column("amount", Whole),
    column("currency", Id),
    column("balance_after", Whole, null=True),
    column("round_id", Id, null=True),
    column("reference", Id, null=True),
    sa.Index("ledger_rows_by_time", "source", "at", "seq"),
    sa.Index("ledger_rows_by_player", "player", "source", "seq", **only_where("player IS NOT NULL")),
    sa.Index(
        "ledger_rows_by_call", "reference", **only_where("round_id IS NOT NULL AND reference IS NOT NULL")
    ),
    sa.Index("ledger_rows_by_round", "round_id", **only_where("round_id IS NOT NULL")),
    sqlite_with_rowid=False,
)

transfers = sa.Table(
    "transfers",
    metadata,
    column("book", Id, key=True),
    column("reference", Id, key=True),
    *wholes("source", "entry", "ledger_seq", "player"),
    column("direction", sa.Text),
    column("amount", Whole),
    column("currency", Id),
    column("metadata", sa.Text, null=True),
    *wholes("balance_after", "created_at"),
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
    column("book", Id, key=True),
    column("reference", Id, key=True),
    *wholes("source", "entry", "ledger_seq", "player"),
    column("bot", sa.Boolean),
    column("round_id", Id),
    column("ruleset", Id),
    column("game", Id, null=True),
    column("amount", Whole),
    column("currency", Id),
    # As JSON. An erasure clears it.
    column("reason", sa.Text, null=True),
    *wholes("balance_after", "created_at"),
    sa.Index("adjustments_by_entry", "source", "entry"),
    sa.Index("adjustments_by_time", "book", "created_at", "ledger_seq"),
    sa.Index("adjustments_by_currency", "book", "currency", "created_at", "ledger_seq"),
    sa.Index("adjustments_by_player", "player", "created_at", "ledger_seq"),
    sa.Index("adjustments_by_round", "book", "round_id"),
)

table_steps = sa.Table(
    "table_steps",
    metadata,
    column("book", Id, key=True),
    column("table_id", Id, key=True),
    column("last_seq", Whole, key=True),
    *wholes("source", "entry", "at"),
    column("step", sa.LargeBinary),
    sa.Index("table_steps_by_entry", "source", "entry"),
)

closed_tables = sa.Table(
    "closed_tables",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("source", "entry"),
    column("ruleset", Id),
    column("document", sa.LargeBinary),
    column("game", Id, null=True),
    sa.Index("closed_tables_by_entry", "source", "entry"),
)
