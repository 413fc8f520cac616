"""Faults that come when some of a tournament's entrants have been paid, and others have not."""

import os
import signal
import time
from contextlib import ExitStack, contextmanager, suppress

from blackjack.redis_client import Unavailable
from blackjack.store import keys
from blackjack.store.format.tournaments import Entry
from blackjack.store.history import inspection
from blackjack.store.play.tournaments import entry_ids
from tests.faults.faults import PATIENCE_SECONDS, Faults, eventually, frozen
from tests.faults.promotions.promoter import ENTRANTS

DURING_SETTLEMENT = (
    "kill_workers_during_settlement",
    "kill_archiver_during_settlement",
    "kill_redis_during_settlement",
)


class SettlementFaults(Faults):
    def kill_workers_during_settlement(self, crowd):
        with self._halfway_through_settlement(crowd) as workers:
            for pid in workers:
                os.kill(pid, signal.SIGKILL)

    def kill_archiver_during_settlement(self, crowd):
        archiver = eventually(self._server.archiver_pid, "the archiver")
        with self._halfway_through_settlement(crowd):
            os.kill(archiver, signal.SIGKILL)

    def kill_redis_during_settlement(self, crowd):
        with self._halfway_through_settlement(crowd):
            primary = self._primary(crowd)
            self._archive.note_what_it_has(crowd.book)
            primary.kill()
        if self._setup.replicas:
            self._await_successor(crowd, primary)

    @contextmanager
    def _halfway_through_settlement(self, crowd):
        """Inside, the workers are frozen at that point. If it is missed, the next tournament will do."""
        give_up_at = time.monotonic() + 2 * PATIENCE_SECONDS
        workers = eventually(self._all_workers, "every worker")
        while time.monotonic() < give_up_at:
            if self._is_half_settled(crowd):
                with ExitStack() as stack:
                    for pid in workers:
                        stack.enter_context(frozen(pid))
                    if self._is_half_settled(crowd):
                        yield workers
                        return
            time.sleep(0.005)
        raise TimeoutError("No tournament was caught in the middle of its settlement.")

    def _all_workers(self):
        return len(pids := self._server.worker_pids()) == self.WORKERS and pids

    def _is_half_settled(self, crowd):
        """It reads Redis itself, since frozen workers answer nothing."""
        redis, book = self._archive.redis, crowd.book
        with suppress(Unavailable):
            # The next tournament is created just as this one ends.
            for id in [*crowd.records.tournaments][-2:]:
                names = [*map(keys.entry, entry_ids(redis, book, id, 0, len(ENTRANTS)))]
                entries = inspection.readable(redis, book, names, Entry).values()
                unsettled = sum(entry.settled_at is None for entry, _ in entries)
                # A commit that is on its way to Redis may still settle one more.
                if 1 < unsettled < len(entries):
                    return True
        return False
