"""SQL queries that find a call to an external wallet once Redis no longer has it."""

import json
from typing import NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.queries.history import History
from blackjack.archive.queries.trimmed import LEDGER
from blackjack.archive.schema import feed, ledger_rows
from blackjack.archive.wallets import recovered
from blackjack.archive.writing.feed import WALLET_ROLLED_BACK
from blackjack.store.format.records import WalletCall


class PastCall(NamedTuple):
    player: str
    amount: int
    currency: str
    round: str


class WalletCalls(History):
    def posted(self, id: str) -> PastCall | None:
        """Finds a call that has a ledger row: a debit that a move used, or a credit above 0."""
        row = ledger_rows.c
        # A partial index is used only if the statement itself has its condition.
        in_index = (row.round_id.is_not(None), row.reference.is_not(None))
        query = LEDGER.where(*in_index, row.reference == id, row.book == self._book, row.kind != "adjustment")
        found = self._ask(lambda connection: connection.execute(query).first())
        return (
            None if found is None else PastCall(found.player_id, found.amount, found.currency, found.round_id)
        )

    def recovered(self, id: str) -> tuple[WalletCall, bool] | None:
        """A call that was made because Redis lost data, and whether Redis has been given it to send."""
        return self._ask(lambda connection: recovered.find(connection, self._book, id))

    def rolled_back(self, debit: str) -> PastCall | None:
        """A debit that was rolled back, which only the feed records."""
        in_index = feed.c.type == sa.literal_column(f"'{WALLET_ROLLED_BACK}'")
        # With a bare `book`, SQLite would walk the book's whole feed.
        query = sa.select(feed.c.players, feed.c.data).where(
            in_index, feed.c.book + "" == self._book, feed.c.subject == debit
        )

        def ask(connection: sa.Connection) -> PastCall | None:
            if (event := connection.execute(query).first()) is None:
                return None
            data, player = (
                json.loads(event.data),
                people.ids_of(connection, [int(event.players)])[event.players],
            )
            return PastCall(player, data["amount"], data["currency"], data["round"])

        return self._ask(ask)
