"""Turning archived rows back into Redis documents, so that callers need not know where one came from."""

import json
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from msgspec import Struct

from blackjack.archive import people
from blackjack.engine.events import Batch
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Stamp, Unreadable
from blackjack.store.format.records import Adjustment, MoveReceipts, TableLogEntry, TransferRecord
from blackjack.store.saving import round_links, table_links

DAMAGED = b""
"""Stands in for a document that cannot be read, so that only the caller who unpacks it gets an error."""


class WholeRound(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """The same bytes as a `RoundRecord`, with its log unpacked."""

    round: Round
    log: list[Batch]
    receipts: list[MoveReceipts] = []


def round_documents(connection: sa.Connection, rows: Sequence[sa.Row[Any]]) -> dict[str, bytes]:
    """The rounds' documents by name. Each row has `id`, `metadata` and `document`."""
    documents = {keys.round(row.id): DAMAGED for row in rows}
    for row, whole in _unpacked(connection, rows, WholeRound):
        whole.round.metadata = json.loads(row.metadata or "{}")
        packed = codec.pack_document(whole, round_links(whole.round))
        documents[keys.round(row.id)] = codec.with_stamps(packed, codec.stamps_of(row.document))
    return documents


def table_documents(connection: sa.Connection, rows: Sequence[sa.Row[Any]]) -> dict[str, bytes]:
    documents = {keys.table(row.id): DAMAGED for row in rows}
    for row, table in _unpacked(connection, rows, Table):
        documents[keys.table(row.id)] = codec.pack_document(table, table_links(table))
    return documents


def referenced_documents(kind: str, rows: Sequence[sa.Row[Any]]) -> dict[str, bytes]:
    """The documents of transfers or adjustments, by name.

    `kind` is `transfer` or `adjustment`. Each row has the columns of that table, and `player_id`.
    """
    documents = {}
    for row in rows:
        packed = codec.pack_document(transfer_of(row) if kind == "transfer" else _adjustment_of(row))
        documents[f"{kind}:{row.reference}"] = codec.with_stamps(
            packed, [Stamp(row.ledger_seq, row.balance_after)]
        )
    return documents


def _adjustment_of(row: sa.Row[Any]) -> Adjustment:
    reason = json.loads(row.reason or "null")
    of_round = (row.currency, row.ruleset, row.game, row.bot)
    return Adjustment(
        row.reference, row.round_id, row.player_id, row.amount, reason, *of_round, row.created_at
    )


def transfer_of(row: sa.Row[Any]) -> TransferRecord:
    metadata = json.loads(row.metadata or "{}")
    return TransferRecord(
        row.reference, row.player_id, row.direction, row.amount, row.currency, metadata, row.created_at
    )


def steps_of(connection: sa.Connection, table: str, packed: Sequence[bytes]) -> list[TableLogEntry]:
    steps = [codec.unpack_entry(keys.table_events(table), each, TableLogEntry) for each in packed]
    people.from_numbers(connection, steps)
    return steps


def _unpacked(
    connection: sa.Connection, rows: Sequence[sa.Row[Any]], type: type
) -> list[tuple[sa.Row[Any], Any]]:
    unpacked: list[tuple[sa.Row[Any], Any]] = []
    for row in rows:
        try:
            unpacked.append((row, codec.unpack_document(row.id, row.document, type)))
        except Unreadable:
            continue
    people.from_numbers(connection, [record for _, record in unpacked])
    return unpacked
