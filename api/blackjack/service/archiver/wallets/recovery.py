"""The archiver's work for a book's external wallets, each time that Redis may have gone back.

It is done a step at a time between batches, and every step is safe to repeat after a crash.
"""

import logging
import time
from collections.abc import Iterator
from functools import partial

from blackjack.archive.wallets import copies, lost_rounds, recovered
from blackjack.archive.writing import sources
from blackjack.archive.writing.sources import Source
from blackjack.pacing import batches
from blackjack.redis_client import ResponseError
from blackjack.service.archiver.stores import Stores
from blackjack.service.archiver.wallets import listing
from blackjack.service.archiver.wallets.queueing import queue_calls
from blackjack.service.core.attempts import Attempts
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import calls, wallets
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import WalletCall
from blackjack.store.outbox import entries, feed_notices
from blackjack.store.outbox.link import Link, update_link
from blackjack.store.snapshot import load

log = logging.getLogger(__name__)

CATCH_UP_SECONDS = 0.25
LOOK_AGAIN_SECONDS = 30.0
"""How often to see whether the calls that are still due have been accepted."""
DEBITS_AT_ONCE = 100


class WalletRecovery:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._source: Source
        self._steps: Iterator[float] = iter(())
        self._begun_for: tuple[str, int] | None = None
        """The epoch, and the number of rewinds, for which the steps were last begun."""
        self._look_again_at: float | None = None

    def advance(self, source: Source, link: Link) -> float | None:
        """Takes the next step. Returns the seconds until another is due, or None if there is none."""
        self._source = source
        is_time = self._look_again_at is not None and time.monotonic() >= self._look_again_at
        if self._begun_for != (source.epoch, link.rewinds) or is_time:
            self._begun_for, self._look_again_at = (source.epoch, link.rewinds), None
            self._steps = self._all_steps(link)
        try:
            return next(self._steps, None)
        except (Unreadable, ResponseError) as error:
            log.error("The refunds to the external wallets of book %s wait: %s", source.book.id, error)
            self._look_again_at = time.monotonic() + LOOK_AGAIN_SECONDS
            return None
        except BaseException:
            self._begun_for = None
            raise

    def _all_steps(self, link: Link) -> Iterator[float]:
        (redis, database), book, epoch = self._stores, self._source.book, self._source.epoch
        if link.debits_checked_in != epoch:
            yield from self._drop_used_debits()
            update_link(redis, book, link, debits_checked_in=epoch)
        if rewinds := database.ask(partial(copies.rewinds_awaiting_refunds, book=book.id)):
            yield from self._catch_up()
            yield from self._list_calls(rewinds)
        are_any_due = False
        for due in queue_calls(self._stores, book):
            are_any_due |= due > 0
            yield 0
        if are_any_due:
            self._look_again_at = time.monotonic() + LOOK_AGAIN_SECONDS

    def _drop_used_debits(self) -> Iterator[float]:
        """Deletes the debits that were pending in a backup, and that a round used in the lost history.

        They would be rolled back as abandoned, though the round may have paid. They count as lost instead.
        """
        (redis, database), book = self._stores, self._source.book
        for currency in wallets.currencies_of(redis, book):
            for names in batches(calls.pending_names(redis, book, currency), DEBITS_AT_ONCE):
                for _ in Attempts():
                    snapshot = load(redis, book, names)
                    commit = Commit(snapshot.as_read())
                    pending = filter(None, (snapshot.get(each, WalletCall) for each in names))
                    debits = [call for call in pending if call.kind == "debit"]
                    rounds = {debit.round for debit in debits}
                    used = database.ask(partial(lost_rounds.debits_set_aside, book=book.id, round_ids=rounds))
                    dropped = [debit for debit in debits if debit.id in used]
                    for debit in dropped:
                        calls.remove(commit, debit)
                    if not dropped or commit.send(redis):
                        break
                yield 0

    def _catch_up(self) -> Iterator[float]:
        """Waits until SQL has all that Redis has now: the debits that it kept, and any rollbacks since."""
        page = entries.read(self._stores.redis, self._source.book, 0)
        head = page.link.head if page.link else 0
        while self._source.position.entry < head or self._source.position.ledger_seq < page.ledger_seq:
            yield CATCH_UP_SECONDS

    def _list_calls(self, rewinds: list[int]) -> Iterator[float]:
        (redis, database), book = self._stores, self._source.book
        for owed in listing.after_rewinds(self._stores, book, rewinds):
            now = entries.redis_time(redis, book)
            with database.writing() as connection:
                # This raises `PositionMoved` if another archiver has rewound the book since the reads.
                sources.move(connection, self._source, self._source.position)
                has_events = recovered.add(connection, book.id, owed, now)
            if has_events:
                feed_notices.publish(redis, book, None)
            yield 0
        with database.writing() as connection:
            sources.move(connection, self._source, self._source.position)
            copies.note_refunds_listed(connection, rewinds)
