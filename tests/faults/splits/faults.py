"""Faults in which every process lives, and some cannot reach others. Clients always reach the workers."""

import time
from contextlib import contextmanager
from types import SimpleNamespace

from tests.faults.faults import Faults, eventually
from tests.faults.splits.namespace import split
from tests.support.redis_process import HOST

WORKERS = SimpleNamespace(address=HOST, ports=())
"""And the archiver beside them."""

_ANYWHERE = ("split_off_primary", "split_off_workers_and_primary", "split_workers_from_primary")
_OF_SENTINEL = ("split_workers_from_sentinels", "split_primary_from_sentinels")


def splits_of(setup, replicas):
    if setup in ("standalone", "address"):
        return ()
    with_two = ("split_off_workers_primary_and_a_replica",)
    return _ANYWHERE + _OF_SENTINEL * (setup == "sentinel") + with_two * (replicas > 1)


class SplitFaults(Faults):
    def split_off_primary(self, crowd):
        primary = self._primary(crowd)
        with self._replacing(crowd, primary, [primary], [WORKERS, *self._all_but(primary)]):
            if self._drops_replicas or self._waits < self._setup.replicas:
                self._await_moves(crowd, "play to go on with the new primary")

    def split_off_workers_and_primary(self, crowd):
        """The workers cannot hear that their primary has been replaced."""
        primary = self._primary(crowd)
        with self._replacing(crowd, primary, [WORKERS, primary], self._all_but(primary)):
            self._play_on_the_losing_side(crowd, confirming=0)

    def split_off_workers_primary_and_a_replica(self, crowd):
        """That replica goes on confirming commits, while the other is promoted."""
        primary = self._primary(crowd)
        losers = [primary, self._random.choice(self._setup.replicas_of(primary))]
        with self._replacing(crowd, primary, [WORKERS, *losers], self._all_but(*losers)):
            self._play_on_the_losing_side(crowd, confirming=1)

    def split_primary_from_sentinels(self, crowd):
        """They replace a primary that its replicas and the workers can still reach."""
        primary = self._primary(crowd)
        with self._replacing(crowd, primary, [primary], self._setup.sentinels):
            time.sleep(self._random.uniform(0, 1))

    def split_workers_from_sentinels(self, crowd):
        with split([WORKERS], self._setup.sentinels):
            time.sleep(self._seconds_to_outlast_timeouts)
            self._await_moves(crowd, "play to go on with no sentinel")

    def split_workers_from_primary(self, crowd):
        """Nobody replaces it, and commits that were given up arrive once the network is whole."""
        unavailable = self._network.seen[503]
        with split([WORKERS], [self._primary(crowd)]):
            time.sleep(self._random.uniform(0, self._seconds_to_outlast_timeouts))
            eventually(lambda: self._network.seen[503] > unavailable + 20, "requests to fail")

    @property
    def _seconds_to_outlast_timeouts(self):
        return 2.5 * self._redis_timeout_seconds

    @contextmanager
    def _replacing(self, crowd, primary, one_side, other_side):
        """Inside, the network is split and there are two primaries."""
        heirs = [each for each in self._setup.replicas_of(primary) if each not in one_side]
        with split(one_side, other_side):
            # Not just the promotion: a replica that came back to the old primary would confirm its commits.
            eventually(lambda: not {*heirs} & {*self._setup.replicas_of(primary)}, "its replicas to leave it")
            yield
            self._archive.note_what_it_has(crowd.book)
        self._await_successor(crowd, primary)

    def _play_on_the_losing_side(self, crowd, confirming):
        """A cluster's primary has stopped serving by now, but under Sentinel nothing tells it to."""
        time.sleep(self._random.uniform(0, self._seconds_to_outlast_timeouts))
        if self._setup.sentinels and self._waits <= confirming:
            self._await_moves(crowd, "moves on a primary that has been replaced")

    def _all_but(self, *nodes):
        return [each for each in self._setup.nodes + self._setup.sentinels if each not in nodes]
