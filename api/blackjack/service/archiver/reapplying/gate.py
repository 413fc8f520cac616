"""Holding up a worker's requests in a new epoch, until what Redis may have lost has been applied again."""

import logging
import time
from concurrent.futures import wait
from functools import partial

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.redis_client import Full, ResponseError, Unavailable
from blackjack.service.archiver.reapplying.books import reapply_once
from blackjack.service.archiver.stores import Stores
from blackjack.service.jobs.pool import JobPool
from blackjack.store import epoch_gates
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 5.0
"""How long play waits for a database that does not answer."""
BRIEF_WAIT_SECONDS = 0.25
"""How long a request waits once `PATIENCE_SECONDS` has been spent, for another book or by another worker."""
LONGEST_HOLD_SECONDS = 6.0
"""A request that has waited this long, while there is still much to apply, is told to try again."""
ASK_AGAIN_SECONDS = 0.1
RETRY_SECONDS = 0.5

_CANNOT_APPLY = (ArchiveUnavailable, Full, Unreadable, ResponseError)


class ReapplyingGate:
    """Holds a book's requests in a new epoch, and lets them go on if the database does not answer in time.

    The gate needs a `Database` of its own, with `PATIENCE_SECONDS` as its timeout.
    """

    def __init__(self, stores: Stores) -> None:
        self.open_in: dict[Book, str] = {}
        self._stores = stores
        self._pool = JobPool()
        self._postponed: set[Book] = set()
        """The books whose play has gone on without an answer from the database."""
        self._is_database_down = False
        self._jobs_running = 0

    def wait(self, book: Book, epoch: str) -> None:
        redis = self._stores.redis
        if epoch_gates.is_checked(redis, book, epoch):
            self.open_in[book] = epoch
            return
        has_waited = self._is_database_down or epoch_gates.was_unanswered(redis, book, epoch)
        check = partial(self._check, book, epoch, 0 if has_waited else PATIENCE_SECONDS)
        job = self._pool.start(check, "Applying again what Redis lost", key=(book, epoch))
        assert job is not None
        wait([job], BRIEF_WAIT_SECONDS if has_waited else LONGEST_HOLD_SECONDS)
        if self.open_in.get(book) != epoch:
            if not has_waited:
                raise Unavailable("What Redis may have lost is still being applied again from the archive.")
            self._open_and_postpone(book, epoch)

    def retry(self) -> None:
        """Tries again for the books whose play went on without the database."""
        for book in self._postponed.copy():
            try:
                self._postponed.discard(book)
                self._reapply(book)
            except (Unavailable, *_CANNOT_APPLY) as error:
                self._postponed.add(book)
                if isinstance(error, ArchiveUnavailable):
                    return

    def _check(self, book: Book, epoch: str, patience_seconds: float) -> None:
        give_up_at = time.monotonic() + patience_seconds
        while True:
            try:
                self._reapply(book, epoch)
                self.open_in[book] = epoch
                return
            except _CANNOT_APPLY as error:
                is_database_down = isinstance(error, ArchiveUnavailable)
                if not is_database_down or time.monotonic() >= give_up_at:
                    log.error(
                        "Play goes on in %s, before what Redis may have lost is applied: %s", book.id, error
                    )
                    self._open_and_postpone(book, epoch)
                    if is_database_down:
                        self._is_database_down = True
                        epoch_gates.note_unanswered(self._stores.redis, book, epoch)
                    return
            time.sleep(ASK_AGAIN_SECONDS)

    def _reapply(self, book: Book, epoch: str | None = None) -> None:
        self._jobs_running += 1
        try:
            reapply_once(self._stores, book, epoch)
        finally:
            self._jobs_running -= 1
            # The next epoch may be months away, so no connection is kept for it.
            if not self._jobs_running:
                self._stores.database.close()
        self._is_database_down = False

    def _open_and_postpone(self, book: Book, epoch: str) -> None:
        self._postponed.add(book)
        self.open_in[book] = epoch
