"""The feed, and webhooks' places in it. These rows are never set aside, since clients may have read them."""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Whole, column, metadata, only_where, wholes

LATE_AFTER_MS = 10_000
IS_LATE = f"abs(seq / 1000 - at) > {LATE_AFTER_MS}"
"""Whether an event reached the feed long after it happened, or before if the clock went back.

Its `seq` is about the time at which it arrived, in microseconds.
"""

feed = sa.Table(
    "feed",
    metadata,
    column("book", Id, key=True),
    column("seq", Whole, key=True),
    column("id", sa.LargeBinary),
    column("type", Id),
    column("at", Whole),
    # A round's id, a transfer's or an adjustment's reference, a key's id, or the id of a rolled back debit.
    column("subject", Id, null=True),
    # The numbers of the players whom the event is about, with spaces between.
    column("players", sa.Text, null=True),
    column("actor", sa.Text),
    column("actor_key", Id, null=True),
    column("actor_player", Whole, null=True),
    column("request_id", sa.LargeBinary, null=True),
    column("actor_name", Id, null=True),
    # The only field of a round's event that is not read from the round's own row.
    column("next_seed_hash", sa.LargeBinary, null=True),
    # Both are JSON. An erasure clears `personal`.
    column("data", sa.Text, null=True),
    column("personal", sa.Text, null=True),
    sa.Index("feed_by_rolled_back_debit", "subject", **only_where("type = 'wallet.rolled_back'")),
    sa.Index("feed_by_type", "book", "type", "seq"),
    sa.Index("feed_by_key", "book", "actor_key", "seq", **only_where("actor_key IS NOT NULL")),
    sa.Index("feed_by_actor_name", "book", "actor_name", "seq", **only_where("actor_name IS NOT NULL")),
    sa.Index("feed_by_time", "book", "at", "seq"),
    sa.Index("late_events", "book", "at", "seq", **only_where(IS_LATE)),
    sqlite_with_rowid=False,
)

feed_players = sa.Table(
    "feed_players",
    metadata,
    column("player", Whole, key=True),
    column("seq", Whole, key=True),
    sqlite_with_rowid=False,
)

feed_heads = sa.Table("feed_heads", metadata, column("book", Id, key=True), column("seq", Whole))

# The rounds and transfers that a `book.rewound` event reported as lost, and that have not come back.
feed_losses = sa.Table(
    "feed_losses",
    metadata,
    *(column(name, Id, key=True) for name in ("book", "type", "subject")),
    column("at", Whole, key=True),
    column("told_in", sa.LargeBinary),  # The id of the `book.rewound` event.
)

# How far each webhook has come: the fields of `Progress`.
deliveries = sa.Table(
    "deliveries",
    metadata,
    column("book", Id, key=True),
    column("webhook", Id, key=True),
    *wholes("after", "resumed_us", "batch", "failures"),
    column("failing_since", Whole, null=True),
    column("next_try_at", Whole, null=True),
    column("last_error", sa.Text, null=True),
)
