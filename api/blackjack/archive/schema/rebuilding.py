"""Lets a rebuild find balances and open rounds without reading the whole ledger.

These rows are never set aside, so they may name players and rounds that the ledger no longer has.
"""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Whole, column, metadata

player_currencies = sa.Table(
    "player_currencies",
    metadata,
    column("player", Whole, key=True),
    column("currency", Id, key=True),
    column("source", Whole, key=True),
    # Their balance after the ledger rows that have expired, or that this database never had.
    column("earlier_balance", Whole, null=True),
    sqlite_with_rowid=False,
)

# An outline of each round that has a stake and has not ended. `player` is set for a solo round.
open_rounds = sa.Table(
    "open_rounds",
    metadata,
    column("book", Id, key=True),
    column("id", Id, key=True),
    column("player", Whole, null=True),
    column("metadata", sa.Text, null=True),
    column("document", sa.LargeBinary, null=True),
)
