"""One batch: outbox entries, and all that they name, from Redis into the database."""

import logging
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from typing import TypeVar

from blackjack.archive.documents import WholeRound
from blackjack.archive.writing import batches, vacuuming
from blackjack.archive.writing.batches import ArchiveBatch, ClosedTable, EndedRound, MadeTransfer, TableStep
from blackjack.archive.writing.sources import Position, Source
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Account, Change, OutsideTransfer, TableLogEntry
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
    """What cannot be read is left in Redis, where nothing will trim it. Also returns any ledger damage."""
    redis, book = stores.redis, source.book
    haul = ArchiveBatch([], page.now, aliases_of=partial(erasures.aliases_of, redis, book))
    untold, damage = _take_ledger(stores, source, page.entries[-1].ledger_seq, haul)
    reached = haul.ledger[-1][-1].seq if haul.ledger else source.position.ledger_seq
    floor = source.position.ledger_seq
    haul.positions = [
        Position(each.number, each.token, max(min(each.ledger_seq, reached), floor)) for each in page.entries
    ]

    haul.news = {entry.number: entry.news() for entry in page.entries}
    changes = [(entry, change) for entry, news in haul.news.items() for change in news.changes]
    changes += _transfers_in_ledger(haul, {change.name for _, change in changes})
    _take_changes(stores, source, changes, haul)
    # One that was announced while it was open must not be vouched for by an entry from before its end.
    haul.rounds = [
        each for each in haul.rounds if (each.whole.round.ended_at or 0) <= haul.news[each.entry].at
    ]
    _ask_hosts_for_next_seeds(stores, source, haul)
    if page.link and page.link.scanned_at and untold:
        # They may have ended since this page's last entry, so they need one of their own.
        entries.announce(redis, book, page.now, [Change(keys.round(id)) for id in sorted(untold)])

    entries.require_safe(redis, book, page.entries[-1])
    with stores.database.writing() as connection:
        source = batches.write(connection, source, haul)
    if haul.added:
        feed_notices.publish(redis, book, haul.added)
    if haul.erasures:
        vacuuming.remove_old_values(stores.database)
    return source, damage


def _ask_hosts_for_next_seeds(stores: Stores, source: Source, haul: ArchiveBatch) -> None:
    """For rounds whose end did not record it. A host that has gone is known by the round's own."""
    unrecorded = {
        index: each.whole.round for index, each in enumerate(haul.rounds) if not each.next_seed_hash
    }
    if not unrecorded:
        return
    redis, book, hosts = stores.redis, source.book, {*map(_host_of, unrecorded.values())}
    tables = {name for name in hosts if keys.parse(name)[0] == "table"}
    places = {
        name: each.place for name, (each, _) in inspection.readable(redis, book, [*tables], Table).items()
    }
    accounts = inspection.readable(redis, book, [*hosts - tables], Account)
    places |= {name: account.solo.place for name, (account, _) in accounts.items()}
    for index, round in unrecorded.items():
        place = places.get(_host_of(round))
        seed = place.next_seed if place else round.seed
        haul.rounds[index] = haul.rounds[index]._replace(next_seed_hash=bytes.fromhex(seed.hash))


def _host_of(round: Round) -> str:
    return keys.table(round.table) if round.table else keys.account(round.parties[0].player)


def _transfers_in_ledger(haul: ArchiveBatch, named: set[str]) -> Iterator[tuple[int, Change]]:
    """Those that this outbox has not named, each with the entry that brings its row."""
    for row in (row for rows in haul.ledger for row in rows):
        if row.transfer and (name := keys.transfer(row.transfer)) not in named:
            index = bisect_left(haul.positions, row.seq, key=lambda each: each.ledger_seq)
            yield haul.positions[index].entry, Change(name)


def _take_ledger(stores: Stores, source: Source, last_seq: int, haul: ArchiveBatch) -> tuple[set[str], str]:
    """Returns the rounds of commits that told the outbox nothing, and any damage that it stopped at."""
    untold: set[str] = set()
    try:
        for entry, rows in ledger_commits(stores.redis, source.book, source.position.ledger_seq, last_seq):
            haul.ledger.append(rows)
            if not entry.is_in_outbox:
                untold.update(row.round for row in rows if row.round)
    except Unreadable as error:
        return untold, str(error)
    return untold, ""


def ledger_commits(
    redis: Redis, book: Book, after: int, last_seq: int, most: int | None = None
) -> Iterator[tuple[ledger.Entry, list[ledger.Row]]]:
    """One batch of those in that range, with no gap."""
    count = min(last_seq - after, most or LEDGER_ENTRIES_AT_ONCE)
    found = ledger.page(redis, book, after, count) if count > 0 else []
    for entry in found:
        if entry.last_seq > last_seq or (rows := entry.rows())[0].seq != after + 1:
            break
        yield entry, rows
        after, count = entry.last_seq, count - 1
    if count > 0 and after < last_seq:
        raise Unreadable(f"ledger row {after + 1}", "is missing")


def _take_changes(
    stores: Stores, source: Source, changes: list[tuple[int, Change]], haul: ArchiveBatch
) -> None:
    redis, book = stores.redis, source.book
    names = dict.fromkeys(
        change.name for _, change in changes if not change.name.startswith(("player:", "erasure:"))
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
            haul.players.append(id)
        elif kind == "erasure":
            haul.erasures.append((id, change.first_seq, change.last_seq))
        elif kind == "round":
            for whole, data in unpacked(change.name, WholeRound):
                if not whole.round.is_open:
                    stamps = codec.stamps_of(data)
                    haul.rounds.append(EndedRound(entry, whole, stamps, change.next_seed_hash or b""))
        elif kind == "transfer":
            for transfer, data in unpacked(change.name, OutsideTransfer):
                haul.transfers += [
                    MadeTransfer(entry, transfer, stamp) for stamp in codec.stamps_of(data)[:1]
                ]
        elif kind == "table":
            spans.append((entry, Span(id, change.first_seq, change.last_seq)))
            if id not in tables:
                tables[id] = next((table for table, _ in unpacked(change.name, Table)), None)
            if (table := tables[id]) and table.status == "closed" and table.seq == change.last_seq:
                haul.closed_tables.append(ClosedTable(entry, table))
                tables[id] = None

    found = table_steps.packed_within(redis, book, [span for _, span in spans])
    for (entry, span), steps in zip(spans, found, strict=True):
        for packed in steps:
            try:
                step = codec.unpack_entry(keys.table_events(span.table), packed, TableLogEntry)
                haul.steps.append(TableStep(entry, span.table, step))
            except Unreadable as error:
                log.error("Left out of the archive of book %s: %s", book.id, error)
