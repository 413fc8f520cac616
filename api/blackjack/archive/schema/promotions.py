"""Tournaments, their entries and free bets, as they last were, and their totals."""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Total, Whole, column, metadata, wholes

tournaments = sa.Table(
    "tournaments",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("source", "entry"),
    # As JSON.
    column("name", sa.Text),
    *(column(name, Id) for name in ("game", "ruleset", "currency")),
    *wholes("buy_in", "stack", "rounds", "starts_at", "ends_at", "created_at"),
    column("stage", sa.Text),
    column("over_at", Whole, null=True),
    column("document", sa.LargeBinary),
    sa.Index("tournaments_by_entry", "source", "entry"),
    sa.Index("tournaments_by_time", "book", "created_at", "id"),
)

# The `entry` column is the outbox entry, as in every other table. `game`, `ruleset`, `currency` and `buy_in`
# are copied from the tournament.
tournament_entries = sa.Table(
    "tournament_entries",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("source", "entry"),
    column("tournament", Id),
    column("player", Whole),
    # A number in `display_names`.
    column("display_name", Whole, null=True),
    *(column(name, Id) for name in ("game", "ruleset", "currency")),
    *wholes("buy_in", "joined_at", "chips", "rounds_played"),
    column("barred", sa.Text, null=True),
    # As JSON. An erasure clears it.
    column("reason", sa.Text, null=True),
    column("settled_at", Whole, null=True),
    column("rank", Whole, null=True),
    # `score` orders the standings, as it does in Redis.
    *wholes("prize", "refund", "score"),
    # The last ledger row of the commit that joined, and of the one that settled. Null if no money moved.
    column("joined_seq", Whole, null=True),
    column("settled_seq", Whole, null=True),
    column("next_seed_hash", sa.LargeBinary),
    sa.Index("tournament_entries_by_entry", "source", "entry"),
    sa.Index("tournament_standings", "book", "tournament", "score", "id"),
    sa.Index("tournament_entries_by_player", "player", "tournament"),
)

# Entries added up by when they were settled. `buy_ins` leaves out those that were refunded.
tournament_quarters = sa.Table(
    "tournament_quarters",
    metadata,
    column("book", Id, key=True),
    column("quarter", Whole, key=True),
    *(column(name, Id, key=True) for name in ("tournament", "currency", "game", "ruleset")),
    column("entries", Whole),
    *(column(name, Total) for name in ("buy_ins", "prizes", "refunds")),
    sa.Index("tournament_quarters_by_tournament", "book", "tournament"),
    sqlite_with_rowid=False,
)

# A grant's row stays once the grant has left Redis. It does not change when the grant expires.
free_bets = sa.Table(
    "free_bets",
    metadata,
    column("book", Id, key=True),
    column("reference", Id, key=True),
    *wholes("source", "entry", "player"),
    column("promotion", Id, null=True),
    *(column(name, Id) for name in ("game", "currency")),
    *wholes("amount", "bets", "used", "in_play", "cost"),
    # The ids of the `in_play` rounds, with spaces between.
    column("open_rounds", sa.Text, null=True),
    # In the same form, the rounds that used a bet and whose end Redis lost.
    column("lost_rounds", sa.Text, null=True),
    *wholes("created_at", "changed_at", "expires_at"),
    column("revoked_at", Whole, null=True),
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
    column("book", Id, key=True),
    column("quarter", Whole, key=True),
    *(column(name, Id, key=True) for name in ("currency", "game", "ruleset")),
    column("rounds", Whole),
    *(column(name, Total) for name in ("staked", "returned", "cost")),
    sqlite_with_rowid=False,
)
