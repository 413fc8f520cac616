"""Bringing the database into step with a book: at first, after Redis has changed, or as a person decides."""

import logging
import time
from functools import partial

from blackjack.archive.migrations import identity_of
from blackjack.archive.writing import rewinding, sources
from blackjack.archive.writing.rewinding import Known
from blackjack.archive.writing.sources import Position, Source
from blackjack.service.archiver.comparing import epoch_of, last_in_common, standing_of
from blackjack.service.archiver.consistency.recording_rewinds import rewinding_transaction
from blackjack.service.archiver.stores import Stores
from blackjack.store.history import ledger
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import Link, attach, note
from blackjack.store.registry.books import book_record

log = logging.getLogger(__name__)

ANSWER_EVERY_SECONDS = 0.4
CHALLENGE_SECONDS = 2.0


class Reconciler:
    """A restarted or promoted Redis looks just like a copy, but a copy has the original beside it.

    So before the source is followed in another epoch, archivers are asked whether they still see the last.
    """

    def __init__(self, stores: Stores, book: Book) -> None:
        self._stores = stores
        self._book = book
        self._challenge: int | None = None
        self._challenged_at = 0.0

    def reconcile(self) -> Source | None:
        """None while a challenge is out. Raises `Halt` if a person must decide."""
        stores, book = self._stores, self._book
        epoch, link, source, common = standing = standing_of(stores, book)
        link = link or attach(stores.redis, book, stores.database.ask(identity_of))
        if source is None or common is None:
            return _begin(stores, book, link, epoch)
        if source.epoch != epoch and not self._is_unopposed(source, link):
            return None
        if not standing.in_step:
            source = _go_on_from(stores, source, link, common, epoch)
        _tell_redis(stores, source, link, look_again=standing.went_back)
        return source

    def _is_unopposed(self, source: Source, link: Link) -> bool:
        if self._challenge is None or source.challenge != self._challenge:
            with self._stores.database.writing() as connection:
                self._challenge, self._challenged_at = sources.challenge(connection, source), time.monotonic()
            return False
        if source.answer == self._challenge:
            self._challenge = None
            note(self._stores.redis, self._book, link, rival=True)
            return False
        return time.monotonic() - self._challenged_at > CHALLENGE_SECONDS


def answer_probes(stores: Stores, books: set[Book]) -> None:
    for source in stores.database.ask(sources.unanswered):
        if source.book in books and epoch_of(stores, source.book) == source.epoch:
            with stores.database.writing() as connection:
                sources.answer(connection, source)


def accept(stores: Stores, book: Book) -> None:
    """Takes Redis's word. All else that the database has of the book is set aside, and none of it deleted."""
    redis, database = stores
    identity, epoch = database.ask(identity_of), epoch_of(stores, book)
    link, now = attach(redis, book, identity), _now(stores, book)
    ours = None
    for source in database.ask(partial(sources.sources_of, book=book)):
        if source.id == link.source:
            ours = source
        elif not source.retired:
            with rewinding_transaction(stores, book, now) as connection:
                rewinding.retire(connection, source, now)
    if ours is None:
        ours = _begin(stores, book, link, epoch)
    else:
        ours = _go_on_from(stores, ours, link, last_in_common(stores, ours, link), epoch)
    note(redis, book, link, database=identity, rival=False)
    _tell_redis(stores, ours, link, look_again=True)
    entries.wake_archiver(redis, book)


def _begin(stores: Stores, book: Book, link: Link, epoch: str) -> Source:
    redis, database = stores
    trimmed = ledger.trimmed(redis, book)
    source = Source(
        link.source, book, Position(link.mark, link.mark_token, trimmed.last_seq), epoch, redis.address
    )
    operator, now = book_record(redis, book).operator, _now(stores, book)
    with database.writing() as connection:
        sources.add_source(connection, source, operator, trimmed, now)
    _tell_redis(stores, source, link, look_again=True)
    return source


def _go_on_from(stores: Stores, source: Source, link: Link, common: Known | None, epoch: str) -> Source:
    book, was = source.book, source.position
    # With the replica wait, so that nothing is set aside on the word of a primary that is cut off.
    now = entries.read(stores.redis, book, 0, durable=True).now
    trimmed = ledger.trimmed(stores.redis, book)
    with rewinding_transaction(stores, book, now) as connection:
        if common:
            source = rewinding.go_to(connection, source, common, now)
        else:
            source = rewinding.start_again(
                connection, source, Position(link.mark, link.mark_token, trimmed.last_seq), now
            )
        source = sources.follow_on(connection, source, epoch, stores.redis.address)
    if source.position != was:
        log.error(
            "Redis does not have book %s as the archive had it. The archive goes on after ledger row %d, "
            "where it had reached %d, and what Redis lacks is set aside",
            book.id,
            source.position.ledger_seq,
            was.ledger_seq,
        )
    return source


def _tell_redis(stores: Stores, source: Source, link: Link, look_again: bool) -> None:
    rewinds = stores.database.ask(partial(sources.count_rewinds, book=source.book))
    # A scan may have found what was set aside with a later entry, though Redis still has it.
    again = {"scanned_at": 0} if look_again or rewinds != link.rewinds else {}
    if again or link.copied != source.position.entry:
        note(stores.redis, source.book, link, rewinds=rewinds, copied=source.position.entry, **again)


def _now(stores: Stores, book: Book) -> int:
    return entries.read(stores.redis, book, 0).now
