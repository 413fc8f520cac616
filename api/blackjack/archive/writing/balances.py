"""Keeping `player_currencies`, by which a rebuild finds each balance without reading the whole ledger."""

from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.schema import ledger_rows, player_currencies
from blackjack.archive.statements import insert_rows, upsert
from blackjack.store.history.ledger import Row


def note_currencies(
    connection: sa.Connection, source: int, rows: Iterable[Row], numbers: Mapping[str, int]
) -> None:
    """Records players' new currencies. Only a row that adds to a balance of 0 can be the first in one."""
    firsts = {
        (numbers[row.posting.player], row.posting.currency, source, None)
        for row in rows
        if row.posting.player and row.balance_after == row.posting.wallet_change
    }
    insert_rows(connection, player_currencies, sorted(firsts), skip_repeats=True)


def keep_expiring(connection: sa.Connection, source: int, last_seq: int) -> None:
    """Keeps each player's last balances among the ledger rows up to `last_seq`, which are about to expire."""
    row = ledger_rows.c
    going = sa.select(row.player, row.currency, row.balance_after).where(
        row.source == source, row.seq <= last_seq
    )
    last = {
        (player, currency): balance
        for player, currency, balance in connection.execute(going.order_by(row.seq))
        if player is not None
    }
    insert = upsert(connection.dialect.name, player_currencies)
    replacing = insert.on_conflict_do_update(
        index_elements=player_currencies.primary_key,
        set_={"earlier_balance": insert.excluded.earlier_balance},
    )
    if last:
        values = [(*key, source, balance) for key, balance in last.items()]
        names = player_currencies.c.keys()
        connection.execute(replacing, [dict(zip(names, each, strict=True)) for each in values])


def add_opening(
    connection: sa.Connection, book: str, source: int, balances: Mapping[str, Mapping[str, int]]
) -> None:
    """Saves players' opening balances from Redis, in each currency that SQL has no ledger rows of."""
    numbers = people.known_numbers(connection, book, balances)
    rows = [
        (number, currency, source, balance)
        for player, number in numbers.items()
        for currency, balance in balances[player].items()
    ]
    insert_rows(connection, player_currencies, sorted(rows), skip_repeats=True)
