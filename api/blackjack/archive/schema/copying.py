"""Where history comes from: the books, and how far each has been copied from Redis."""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Serial, Whole, column, metadata, wholes

identity = sa.Table("identity", metadata, column("id", Id, key=True))

books = sa.Table(
    "books",
    metadata,
    column("id", Id, key=True),
    column("operator", sa.Text),
    column("live", sa.Boolean),
    # `cursor_salt` is null until a scan has copied all that a rebuild needs.
    column("cursor_salt", sa.LargeBinary, null=True),
)

sources = sa.Table(
    "sources",
    metadata,
    column("id", Whole, key=True),
    column("book", Id),
    # The last outbox entry and the last ledger row that have been copied.
    column("position", Whole),
    column("token", sa.LargeBinary),
    column("ledger_seq", Whole),
    # The Redis that this source was last copied from.
    column("epoch", sa.Text),
    column("address", sa.Text),
    # `challenge` is a probe that asks whether that Redis is still running. An archiver that sees it copies
    # the number to `answer`.
    column("challenge", Whole, null=True),
    column("answer", Whole, null=True),
    # In test mode, the last ledger row to have expired.
    *wholes("expired_seq", "expired_at"),
    column("retired", sa.Boolean),
    sa.Index("sources_by_book", "book"),
)

past_epochs = sa.Table(
    "past_epochs", metadata, column("source", Whole, key=True), column("epoch", sa.Text, key=True)
)

entries = sa.Table(
    "entries",
    metadata,
    column("source", Whole, key=True),
    column("entry", Whole, key=True),
    column("token", sa.LargeBinary),
    *wholes("ledger_seq", "archived_at"),
    sqlite_with_rowid=False,
)

rewinds = sa.Table(
    "rewinds",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    column("book", Id),
    *wholes("source", "at"),
    # The last entry before the rows that were set aside.
    column("entry", Whole),
    column("token", sa.LargeBinary),
    column("ledger_seq", Whole),
    # True until the refunds that this rewind owes to external wallets are in `recovered_calls`.
    column("awaits_refunds", sa.Boolean, null=True),
    # The earliest time in the book's `wallet_backlogs` at the rewind. It is restored if the rows are brought
    # back.
    column("pending_since", Whole, null=True),
    sqlite_autoincrement=True,
)
