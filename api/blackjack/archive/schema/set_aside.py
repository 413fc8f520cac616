"""Copies of the tables, which take the rows that Redis has lost so that reports no longer count them."""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Whole, column, metadata, only_where
from blackjack.archive.schema.copies import (
    book_settings,
    erasures,
    game_versions,
    protections,
    rulesets,
    table_settings,
)
from blackjack.archive.schema.copying import entries
from blackjack.archive.schema.external_wallets import wallet_keys, wallets
from blackjack.archive.schema.history import (
    adjustments,
    closed_tables,
    ledger_rows,
    round_metadata,
    round_players,
    rounds,
    table_steps,
    transfers,
)
from blackjack.archive.schema.promotions import free_bets, tournament_entries, tournaments


def _aside(table: sa.Table) -> sa.Table:
    columns = [
        column(each.name, each.type, key=each.primary_key, null=bool(each.nullable)) for each in table.c
    ]
    return sa.Table(f"set_aside_{table.name}", metadata, column("rewind", Whole, key=True), *columns)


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

sa.Index("set_aside_rows_by_round", SET_ASIDE[ledger_rows].c.round_id, **only_where("round_id IS NOT NULL"))
