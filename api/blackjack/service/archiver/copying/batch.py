"""Copying one batch to SQL: the records in Redis that a page of outbox entries points to."""

import logging
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from typing import TypeVar

from blackjack.archive.documents import WholeRound
from blackjack.archive.wallets.copies import note_backlogs
from blackjack.archive.writing import batches, vacuuming
from blackjack.archive.writing.adjustments import MadeAdjustment
from blackjack.archive.writing.batches import ArchiveBatch, ClosedTable, EndedRound, MadeTransfer, TableStep
from blackjack.archive.writing.lasting import KINDS
from blackjack.archive.writing.sources import Position, Source
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.service.archiver.copying import lasting, tournaments
from blackjack.service.archiver.copying.backfilling import outlines_of
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.external_wallets import wallets
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Account, Adjustment, Change, TableLogEntry, TransferRecord
from blackjack.store.history import erasures, inspection, ledger, table_steps
from blackjack.store.history.table_steps import Span
from blackjack.store.keys import Book
from blackjack.store.outbox import entries, feed_notices
from blackjack.store.outbox.entries import Page

log = logging.getLogger(__name__)

T = TypeVar("T")

ENTRIES_AT_ONCE = 400
LEDGER_ENTRIES_AT_ONCE = 1500


def copy(stores: Stores, source: Source, page: Page) -> tuple[Source, str]:
    """Returns the source at its new position, and a description of any damage to the ledger.

    A record that cannot be read is logged and left in Redis, where trimming will not remove it.
    """
    redis, book = stores.redis, source.book
    batch = ArchiveBatch([], page.now, aliases_of=partial(erasures.aliases_of, redis, book))
    damage = _read_ledger(stores, source, page.entries[-1].ledger_seq, batch)
    reached = batch.ledger[-1][-1].seq if batch.ledger else source.position.ledger_seq
    floor = source.position.ledger_seq
    batch.positions = [
        Position(each.number, each.token, max(min(each.ledger_seq, reached), floor)) for each in page.entries
    ]

    batch.entries = {entry.number: entry.unpack() for entry in page.entries}
    changes = [(entry, change) for entry, content in batch.entries.items() for change in content.changes]
    changes += _referenced_in_ledger(batch, {change.name for _, change in changes})
    _read_changes(stores, source, changes, batch)
    batch.copies = lasting.copies_for(redis, book, changes)
    batch.tournaments, batch.tournament_entries = tournaments.copies_for(redis, book, changes)
    # An entry that no commit wrote may name a round that ended only later. Such a round is left for the entry
    # of its end, so that a rewind which loses the end also takes the round out of the archive.
    batch.rounds = [
        each for each in batch.rounds if (each.whole.round.ended_at or 0) <= batch.entries[each.entry].at
    ]
    _fill_in_next_seed_hashes(stores, source, batch)
    batch.outlines = outlines_of(redis, book, _staked_and_unended(batch))

    # This read follows those of the batch, so it covers every credit and rollback that the batch has.
    pending_since = wallets.pending_since(redis, book, page.now)

    entries.require_replicated(redis, book, page.entries[-1])
    with stores.database.writing() as connection:
        source = batches.write(connection, source, batch)
        if pending_since:
            note_backlogs(connection, book.id, pending_since)
    if batch.added:
        feed_notices.publish(redis, book, batch.added)
    if batch.erasures:
        vacuuming.remove_old_values(stores.database)
    return source, damage


def _fill_in_next_seed_hashes(stores: Stores, source: Source, batch: ArchiveBatch) -> None:
    """Finds the hash of the next seed for rounds whose outbox entry lacks it, such as those a scan found.

    It comes from the round's table or solo player. If that is gone, the round's own seed is used.
    """
    unrecorded = {
        index: each.whole.round for index, each in enumerate(batch.rounds) if not each.next_seed_hash
    }
    if not unrecorded:
        return
    redis, book, hosts = stores.redis, source.book, {*map(_name_of_host, unrecorded.values())}
    tables = {name for name in hosts if keys.parse(name)[0] == "table"}
    carryovers = {
        name: each.place for name, (each, _) in inspection.readable(redis, book, [*tables], Table).items()
    }
    accounts = inspection.readable(redis, book, [*hosts - tables], Account)
    carryovers |= {name: account.solo.place for name, (account, _) in accounts.items()}
    for index, round in unrecorded.items():
        carryover = carryovers.get(_name_of_host(round))
        seed = carryover.next_seed if carryover else round.seed
        batch.rounds[index] = batch.rounds[index]._replace(next_seed_hash=bytes.fromhex(seed.hash))


def _staked_and_unended(batch: ArchiveBatch) -> list[str]:
    staked = {row.round or "" for rows in batch.ledger for row in rows if row.posting.kind == "stake"}
    # A free stake has no ledger row, so its round is found by its grant.
    for grant in (each.columns for each in batch.copies if each.kind is KINDS["freebet"] and each.columns):
        staked.update((grant["open_rounds"] or "").split())
    return [id for id in staked - {each.whole.round.id for each in batch.rounds} if id.startswith(ids.ROUND)]


def _name_of_host(round: Round) -> str:
    return keys.table(round.table) if round.table else keys.account(round.parties[0].player)


def _referenced_in_ledger(batch: ArchiveBatch, named: set[str]) -> Iterator[tuple[int, Change]]:
    """Transfers and adjustments that have a ledger row here but no outbox entry, with the row's entry."""
    for row in (row for rows in batch.ledger for row in rows):
        if (name := row.referenced) and name not in named:
            index = bisect_left(batch.positions, row.seq, key=lambda each: each.ledger_seq)
            yield batch.positions[index].entry, Change(name)


def _read_ledger(stores: Stores, source: Source, last_seq: int, batch: ArchiveBatch) -> str:
    """Adds ledger rows up to `last_seq` to the batch. Returns the damage that stopped it, if any."""
    try:
        for rows in ledger_commits(stores.redis, source.book, source.position.ledger_seq, last_seq):
            batch.ledger.append(rows)
    except Unreadable as error:
        return str(error)
    return ""


def ledger_commits(
    redis: Redis, book: Book, after: int, last_seq: int, most: int | None = None
) -> Iterator[list[ledger.Row]]:
    """The rows of each commit in that range, up to one batch of them. Raises `Unreadable` at a gap."""
    count = min(last_seq - after, most or LEDGER_ENTRIES_AT_ONCE)
    found = ledger.page(redis, book, after, count) if count > 0 else []
    for entry in found:
        if entry.last_seq > last_seq or (rows := entry.rows())[0].seq != after + 1:
            break
        yield rows
        after, count = entry.last_seq, count - 1
    if count > 0 and after < last_seq:
        raise Unreadable(f"ledger row {after + 1}", "is missing")


def _read_changes(
    stores: Stores, source: Source, changes: list[tuple[int, Change]], batch: ArchiveBatch
) -> None:
    """Adds to the batch the players, erasures and history that the changes name."""
    redis, book = stores.redis, source.book
    names = dict.fromkeys(
        change.name for _, change in changes if change.name.startswith(("round:", "table:", *keys.REFERENCED))
    )
    stored = inspection.documents(redis, book, [*names])
    tables: dict[str, Table | None] = {}
    spans: list[tuple[int, Span]] = []

    def unpacked(name: str, type: type[T]) -> Iterator[tuple[T, bytes]]:
        try:
            if (data := stored[name]) is not None:
                yield codec.unpack_document(name, data, type), data
        except Unreadable as error:
            log.error("Left out of the archive of book %s: %s", book.id, error)

    for entry, change in changes:
        kind, id = keys.parse(change.name)
        if kind == "player":
            batch.players.append(id)
        elif kind == "erasure":
            batch.erasures.append((id, change.first_seq, change.last_seq))
        elif kind == "round":
            for whole, data in unpacked(change.name, WholeRound):
                if not whole.round.is_open:
                    stamps = codec.stamps_of(data)
                    batch.rounds.append(EndedRound(entry, whole, stamps, change.next_seed_hash or b""))
        elif kind == "transfer":
            for transfer, data in unpacked(change.name, TransferRecord):
                batch.transfers += [
                    MadeTransfer(entry, transfer, stamp) for stamp in codec.stamps_of(data)[:1]
                ]
        elif kind == "adjustment":
            for adjustment, data in unpacked(change.name, Adjustment):
                batch.adjustments += [
                    MadeAdjustment(entry, adjustment, stamp) for stamp in codec.stamps_of(data)[:1]
                ]
        elif kind == "table":
            spans.append((entry, Span(id, change.first_seq, change.last_seq)))
            if id not in tables:
                tables[id] = next((table for table, _ in unpacked(change.name, Table)), None)
            if (table := tables[id]) and table.status == "closed" and table.seq == change.last_seq:
                batch.closed_tables.append(ClosedTable(entry, table))
                tables[id] = None

    found = table_steps.packed_within(redis, book, [span for _, span in spans])
    for (entry, span), steps in zip(spans, found, strict=True):
        for packed in steps:
            try:
                step = codec.unpack_entry(keys.table_events(span.table), packed, TableLogEntry)
                batch.steps.append(TableStep(entry, span.table, step))
            except Unreadable as error:
                log.error("Left out of the archive of book %s: %s", book.id, error)
