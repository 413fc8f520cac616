"""Bringing the database in line with Redis: for a new book, after a restore or failover, or on `accept`."""

import logging
import time
from contextlib import suppress
from functools import partial

from blackjack.archive.migrations import identity_of
from blackjack.archive.writing import rewinding, sources
from blackjack.archive.writing.rewinding import StoredEntry
from blackjack.archive.writing.sources import Position, Source
from blackjack.service.archiver.consistency.comparing import compare_stores, epoch_of, last_in_common
from blackjack.service.archiver.consistency.recording_rewinds import rewinding_transaction
from blackjack.service.archiver.reapplying.books import reapply, reapply_once
from blackjack.service.archiver.stores import Stores
from blackjack.store.history import ledger
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import Link, attach, update_link
from blackjack.store.rebuilding import fence
from blackjack.store.rebuilding.fence import BookClosed
from blackjack.store.registry.books import book_record

log = logging.getLogger(__name__)

ANSWER_EVERY_SECONDS = 0.4
PROBE_SECONDS = 2.0


class Reconciler:
    """Finds the position from which a book can be copied, and rewinds the database to it if need be.

    A restarted or promoted Redis has a new epoch, and so does a copy made for staging. The difference is that
    a copy's original is still running. So before it follows a new epoch, the reconciler writes a probe to the
    database, which any archiver that still sees the old epoch answers.
    """

    def __init__(self, stores: Stores, book: Book) -> None:
        self._stores = stores
        self._book = book
        self._probe: int | None = None
        self._probed_at = 0.0

    def reconcile(self) -> Source | None:
        """Returns None while a probe awaits its answer. Raises `StoresDisagree` if a person must decide."""
        stores, book = self._stores, self._book
        # A live book that is empty cannot be read. The comparison says whether it is new, or was lost.
        with suppress(BookClosed):
            reapply_once(stores, book)
        epoch, link, source, common = comparison = compare_stores(stores, book)
        link = link or attach(stores.redis, book, stores.database.ask(identity_of))
        if source is None or common is None:
            return _add_source(stores, book, link, epoch)
        if source.epoch != epoch and not self._old_redis_is_gone(source, link):
            return None
        if comparison.went_back:
            # Reapply once more, since the old Redis's last batch may have reached SQL after `reapply_once`.
            reapply(stores, book)
        if not comparison.in_sync:
            source = _resume_from(stores, source, link, common, epoch)
        _save_position_in_link(stores, source, link, scan_again=comparison.went_back)
        return source

    def _old_redis_is_gone(self, source: Source, link: Link) -> bool:
        if self._probe is None or source.probe != self._probe:
            with self._stores.database.writing() as connection:
                self._probe, self._probed_at = sources.send_probe(connection, source), time.monotonic()
            return False
        if source.answered_probe == self._probe:
            self._probe = None
            update_link(self._stores.redis, self._book, link, rival=True)
            return False
        return time.monotonic() - self._probed_at > PROBE_SECONDS


def answer_probes(stores: Stores, books: set[Book]) -> None:
    """Tells other archivers that the Redis which a source is copied from is still running."""
    for source in stores.database.ask(sources.with_unanswered_probes):
        with suppress(BookClosed):
            if source.book in books and epoch_of(stores, source.book) == source.epoch:
                with stores.database.writing() as connection:
                    sources.answer_probe(connection, source)


def accept(stores: Stores, book: Book) -> None:
    """Takes Redis as correct. Whatever else the database has of the book is set aside, but not deleted."""
    redis, database = stores
    identity = database.ask(identity_of)
    link, now = attach(redis, book, identity), entries.redis_time(redis, book)
    fence.open_again(redis, book, fence.LOST)
    epoch = epoch_of(stores, book)
    reapply(stores, book)
    ours = None
    for source in database.ask(partial(sources.sources_of, book=book)):
        if source.id == link.source:
            ours = source
        elif not source.retired:
            with rewinding_transaction(stores, book, now) as connection:
                rewinding.retire(connection, source, now)
    if ours is None:
        ours = _add_source(stores, book, link, epoch)
    else:
        ours = _resume_from(stores, ours, link, last_in_common(stores, ours, link), epoch)
    update_link(redis, book, link, database=identity, rival=False)
    _save_position_in_link(stores, ours, link, scan_again=True)
    entries.wake_archiver(redis, book)


def _add_source(stores: Stores, book: Book, link: Link, epoch: str) -> Source:
    redis, database = stores
    trimmed = ledger.trimmed(redis, book)
    source = Source(
        link.source, book, Position(link.mark, link.mark_token, trimmed.last_seq), epoch, redis.address
    )
    operator, now = book_record(redis, book).operator, entries.redis_time(redis, book)
    with database.writing() as connection:
        sources.add_source(connection, source, operator, trimmed, now)
    _save_position_in_link(stores, source, link, scan_again=True)
    return source


def _resume_from(
    stores: Stores, source: Source, link: Link, common: StoredEntry | None, epoch: str
) -> Source:
    book, was = source.book, source.position
    # This read waits for the replicas, so that a primary that is cut off cannot cause a rewind.
    now = entries.read(stores.redis, book, 0, durable=True).now
    trimmed = ledger.trimmed(stores.redis, book)
    with rewinding_transaction(stores, book, now) as connection:
        if common:
            source = rewinding.go_to(connection, source, common, now)
        else:
            source = rewinding.start_again(
                connection, source, Position(link.mark, link.mark_token, trimmed.last_seq), now
            )
        source = sources.switch_redis(connection, source, epoch, stores.redis.address)
    if source.position != was:
        log.error(
            "Redis does not have book %s as the archive had it. The archive goes on after ledger row %d, "
            "where it had reached %d, and what Redis lacks is set aside",
            book.id,
            source.position.ledger_seq,
            was.ledger_seq,
        )
    return source


def _save_position_in_link(stores: Stores, source: Source, link: Link, scan_again: bool) -> None:
    rewinds = stores.database.ask(partial(sources.count_rewinds, book=source.book))
    # A rewind also sets aside older records that an earlier scan had attached to a lost entry. Redis still
    # has those, so a new scan must find them again.
    again = {"scanned_at": 0} if scan_again or rewinds != link.rewinds else {}
    if again or link.copied != source.position.entry:
        update_link(stores.redis, source.book, link, rewinds=rewinds, copied=source.position.entry, **again)
