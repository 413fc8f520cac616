"""Trimming a book that has an archive. A record leaves Redis only once the database is seen to hold it."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import takewhile

from blackjack.archive.queries.inspection import InspectedHistory
from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.writing import expiry, feed, sources
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.service.archiver.consistency.comparing import StoresDisagree, compare_stores
from blackjack.service.archiver.copying import tournaments
from blackjack.service.archiver.damage.ledger_damage import archived_copy_of_damage
from blackjack.service.archiver.retention.erasing import erase_due
from blackjack.service.archiver.retention.free_bets import trim_grants
from blackjack.service.archiver.stores import Stores
from blackjack.service.history.trim_pass import TrimPass
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Change, TableLogEntry
from blackjack.store.format.tournaments import Tournament
from blackjack.store.history import erasures, hot_window, inspection, ledger, trim_queues, trimming
from blackjack.store.history.indexes import RoundSearch
from blackjack.store.history.ledger import Row
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import Link, read_link


def trim_archived(stores: Stores, settings: Settings, book: Book, now: int) -> Iterator[bool]:
    """Trims Redis, erases the players who are due, and expires test history. Yields after each step."""
    window = hot_window.window_of(stores.redis, settings, book, now)
    if done := (yield from trim_to_window(stores, settings, book, now, window)):
        yield from erase_due(stores, book, done.link, now)
        yield from _expire_history(stores, book, done.link, done.expired_before, now)


def trim_to_window(
    stores: Stores, settings: Settings, book: Book, now: int, window_ms: int
) -> Generator[bool, None, "ArchivedTrimPass | None"]:
    """Trims what SQL has had for that long. Returns the pass, or None if the book is not ready for one."""
    redis, database = stores
    if (compared := link_if_in_sync(stores, book)) is None:
        return None
    # Live history never expires.
    expired_before = 0 if book.live else max(now - settings.test_retention_seconds * 1000, 0)
    before = max(now - window_ms, expired_before, 0)
    yield from _expire_events(stores, book, now - feed.SHORT_LIFE_MS, feed.SHORT_LIVED)
    source, mark = compared.source, compared.mark
    if old_enough := database.ask(partial(sources.last_archived_by, source=source, above=mark, time=before)):
        entries.move_mark(redis, book, old_enough.entry, old_enough.token)
    link = read_link(redis, book)
    # With the mark at 0 there is nothing to trim. But an erasure that was requested before the book had an
    # outbox has no entry to move the mark, and must still be carried out.
    if link is None or not (link.mark or erasures.due(redis, book, now, 1)):
        return None
    position = database.ask(partial(sources.position_at, source=source, entry=link.mark))
    if position is None:
        return None
    trim_pass = ArchivedTrimPass(stores, book, link, position.ledger_seq, before, expired_before)
    yield from trim_pass.steps()
    yield from trim_grants(stores, book, link, before)
    return trim_pass


def link_if_in_sync(stores: Stores, book: Book) -> Link | None:
    """None while the book cannot be trimmed, as after a restart of Redis, until the archiver has seen it."""
    try:
        comparison = compare_stores(stores, book)
    except StoresDisagree:
        return None
    return comparison.link if comparison.in_sync else None


def _expire_history(stores: Stores, book: Book, link: Link, expired_before: int, now: int) -> Iterator[bool]:
    redis, database = stores
    # An open round keeps its ledger rows, so that the audit can still follow it.
    oldest_open = next(inspection.index_pages(redis, book, keys.OPEN_ROUNDS), [])[:1]
    expired_before = min([expired_before, *map(ids.milliseconds_of, oldest_open)])
    more, trimmed = expired_before > 0, ledger.trimmed(redis, book).last_seq
    while more:
        with database.writing() as connection:
            more = expiry.expire(connection, book, link.source, link.mark, trimmed, expired_before, now)
        yield True
    if expired_before > 0:
        yield from _expire_events(stores, book, expired_before, None)


def _expire_events(stores: Stores, book: Book, before: int, types: tuple[str, ...] | None) -> Iterator[bool]:
    more = True
    while more:
        with stores.database.writing() as connection:
            more = feed.expire(connection, book.id, before, types)
        yield True


class ArchivedTrimPass(TrimPass):
    def __init__(
        self, stores: Stores, book: Book, link: Link, ledger_seq: int, before: int, expired_before: int
    ):
        """`ledger_seq` is the last ledger row that was copied with the entries up to the link's mark."""
        super().__init__(stores.redis, book, before, expired_before, link.mark_token)
        self._stores = stores
        self.link = link
        self._history = InspectedHistory(stores.database, book, link)
        self._ledger_seq = ledger_seq

    def _old_entries(self, mark: int) -> list[list[Row]]:
        with suppress(Unreadable):
            if old := super()._old_entries(mark):
                return old
        if mark >= self._ledger_seq:
            return []
        return archived_copy_of_damage(
            self.redis, self.book, self._history, mark, self._ledger_seq, self.mark_token
        )

    def trimmable_entries(self, old: list[list[Row]]) -> list[list[Row]]:
        """Also deletes the entries' transfers and adjustments, since only the ledger lists those."""
        old = [rows for rows in old if rows[-1].seq <= self._ledger_seq]
        if not old:
            return []
        after, last_seq = old[0][0].seq - 1, old[-1][-1].seq
        if self._history.count_ledger(after, last_seq) != last_seq - after:
            raise Unreadable(f"the archive's ledger from row {after + 1} to {last_seq}", "has a gap")
        names = {name for rows in old for row in rows if (name := row.referenced)}
        absent = names - self._history.holds(names) if names else set()
        self._copy_again([Change(name) for name in absent])
        trimmable = list(takewhile(lambda rows: absent.isdisjoint(row.referenced for row in rows), old))
        rounds = {name: row.round for rows in trimmable for row in rows if (name := row.referenced)}
        return trimmable if trimming.drop_referenced(self.redis, self.book, rounds, self.mark_token) else []

    def trimmable_rounds(self, ended: list[Round]) -> list[Round]:
        """An open table keeps its last round, so that playing on needs no database."""
        tables = self.readable([*{keys.table(round.table) for round in ended if round.table}], Table)
        last_rounds = {table.round: (table.id, data) for table, data in tables if table.status != "closed"}
        names = [keys.round(round.id) for round in ended]
        held = self._history.holds(names)
        self._copy_again([Change(name) for name in names if name not in held])
        free, kept = [], []
        for round in (round for round in ended if keys.round(round.id) in held):
            if round.id in last_rounds and (round.ended_at or 0) >= self.expired_before:
                kept.append(trim_queues.Entry(*last_rounds[round.id], ids.member(round.id), 0))
            else:
                free.append(round)
        trim_queues.reschedule(self.redis, self.book, keys.KEPT_ROUNDS, kept)
        return free

    def trimmable_steps(self, table: str, old: list[TableLogEntry]) -> list[TableLogEntry]:
        first, last = old[0].batch.last_seq, old[-1].batch.last_seq
        held = self._history.steps_held(table, first, last)
        if len(held) < len(old) and len(self._copied.steps_held(table, first, last)) < len(old):
            self._enqueue([Change(keys.table(table), first, last)])
        return list(takewhile(lambda step: step.batch.last_seq in held, old))

    def trimmable_tables(self, empty: list[Table]) -> list[Table]:
        closed = {keys.table(table.id): table.seq for table in empty if table.status == "closed"}
        held = self._history.holds(closed) if closed else set()
        self._copy_again([Change(name, seq, seq) for name, seq in closed.items() if name not in held])
        return [table for table in empty if keys.table(table.id) in held or self._has_expired(table)]

    def is_trimmable_tournament(self, over: Tournament) -> Generator[bool, None, bool]:
        """Its rows are replaced as it changes, so each is compared with Redis, and copied if it differs."""
        copied = self._history.tournaments
        if (copied.last_outbox_entry(over.id) or 0) > self.link.mark:
            return False
        is_same = True
        for changes in tournaments.outdated(self.redis, self.book, copied, over):
            if changes:
                self._enqueue(changes)
                is_same = False
            yield True
        # An entry that cannot be read in Redis is not compared, so the settled ones are counted too.
        settled = copied.money([over.id])[over.id]["entrants"]
        return is_same and over.totals is not None and settled == over.totals.entrants

    def _has_expired(self, table: Table) -> bool:
        """Whether a test-mode table is old, and none of its rounds or steps are left in the archive."""
        if max(table.created_at, table.idle_since) >= self.expired_before:
            return False
        history = self._history
        return not history.count_steps(table.id, 0) and not history.round_members(
            RoundSearch(table=table.id), 1, None, None
        )

    def _copy_again(self, changes: list[Change]) -> None:
        """Asks the archiver for those of these records that the database lacks.

        Such a record was unreadable when it was first copied, or has been deleted from the database.
        """
        copied = self._copied.holds([change.name for change in changes]) if changes else set()
        if missing := [change for change in changes if change.name not in copied]:
            self._enqueue(missing)

    def _enqueue(self, changes: list[Change]) -> None:
        entries.enqueue(self.redis, self.book, entries.redis_time(self.redis, self.book), changes)

    @cached_property
    def _copied(self) -> TrimmedHistory:
        """All that the database has, including what was copied too recently to be trimmed."""
        for source in self._stores.database.ask(partial(sources.sources_of, book=self.book)):
            if source.id == self.link.source:
                return self._stores.copied(source, self.link)
        return self._history
