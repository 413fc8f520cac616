"""External wallets, and the calls that they are owed after Redis has lost data."""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Whole, column, metadata, only_where, wholes

# External wallets, with no signing secret and no header's value.
wallets = sa.Table(
    "wallets",
    metadata,
    column("book", Id, key=True),
    column("currency", Id, key=True),
    *wholes("source", "entry"),
    column("url", sa.Text),
    # A JSON list.
    column("header_names", sa.Text),
    column("detached", sa.Boolean),
    column("created_at", Whole),
)

# The key of the hash that makes the ids of a book's closing credits. A book has one, and its `id` is empty.
wallet_keys = sa.Table(
    "wallet_keys",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("source", "entry"),
    column("credit_key", sa.LargeBinary),
)

# Each wallet has accepted every credit and rollback that SQL has from before `pending_since`.
wallet_backlogs = sa.Table(
    "wallet_backlogs",
    metadata,
    column("book", Id, key=True),
    column("currency", Id, key=True),
    column("pending_since", Whole),
)

# Credits and rollbacks that are sent because Redis lost data. They are in no ledger, and are never set aside.
recovered_calls = sa.Table(
    "recovered_calls",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    *wholes("player", "amount"),
    column("currency", Id),
    column("round_id", Id),
    column("table_id", Id, null=True),
    column("closes_round", sa.Boolean),
    # As JSON.
    column("purpose", sa.Text, null=True),
    # True if it returns a lost stake, and false if it repeats a call that may not have been delivered.
    column("is_refund", sa.Boolean),
    column("created_at", Whole),
    # The epoch in which it was last given to Redis to send.
    column("queued_in", sa.Text, null=True),
    column("done_at", Whole, null=True),
    sa.Index("recovered_calls_due", "book", "id", **only_where("done_at IS NULL")),
    sa.Index("recovered_calls_by_round", "round_id"),
)
