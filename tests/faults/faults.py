"""The faults. Each does its harm under full play, and then puts the set-up back together.

Each fault is a method, and its name is what `--only` matches.

- On every set-up, a worker, the whole server or the archiver is killed, HTTP answers are dropped, the
  connections to Redis are cut, and its scripts are flushed. PostgreSQL crashes or freezes for longer than
  the hot window, or hands over to a standby.
- One server is killed, is frozen for longer than the timeout, or has its replies to commits dropped.
- With replicas, there is a planned failover, a replica is lost, or the primary is killed. It may be killed
  just after its replica was cut off.
- Behind one address, the replica is cut off and promoted while the workers stay with the old primary.
- Under Sentinel and on Cluster, the primary restarts at once, without its last writes or without any data.
- On Cluster, the book's slot moves to another shard.

The packages beside this file have the rest: `splits` divides the network, `promotions` kills processes
while a tournament is being paid, `rebuilds` destroys Redis, and `wallet` interrupts calls to a wallet.
"""

import asyncio
import os
import signal
import time
from contextlib import contextmanager, suppress

from redis import Redis, RedisError

from blackjack.store import keys
from blackjack.store.commit import COMMIT_SCRIPT
from tests.faults import restarts
from tests.support.redis_process import wait_until

PATIENCE_SECONDS = 120
CUT_OFF_SECONDS = 0.5
HOT_SECONDS = 1

OF_THE_ARCHIVE = ("kill_archiver", "kill_database", "freeze_database", "switch_database")
EVERYWHERE = (
    "kill_worker",
    "kill_server",
    "drop_http_replies",
    "flush_scripts",
    "cut_redis_connections",
    *OF_THE_ARCHIVE,
)
QUICK_RESTARTS = ("restart_primary_without_last_writes", "restart_primary_without_data")
FAILOVERS = ("planned_failover", "kill_primary", "cut_off_replica_and_kill_primary", "lose_replica")
KINDS = {
    "standalone": (*EVERYWHERE, "kill_redis", "drop_redis_replies", "freeze_redis"),
    "address": (*EVERYWHERE, *FAILOVERS, "cut_off_replica_and_promote_it"),
    "sentinel": (*EVERYWHERE, *FAILOVERS, *QUICK_RESTARTS),
    "cluster": (*EVERYWHERE, *FAILOVERS, *QUICK_RESTARTS, "move_slot"),
}
DOUBLE_FAILURES = {
    "address": ("cut_off_replica_for_a_minute_and_promote_it",),
    "sentinel": ("drop_replica_and_kill_primary",),
    "cluster": ("drop_replica_and_kill_primary",),
}


def eventually(check, what):
    return wait_until(check, what, PATIENCE_SECONDS)


def insist(step):
    """On a busy machine a step may outlast its own wait, or meet a failover that nobody asked for."""
    for _ in range(5):
        with suppress(TimeoutError, RedisError, IndexError):
            return step()
        time.sleep(1)
    return step()


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


class Faults:
    """Each takes the crowd whose book it aims at."""

    WORKERS = 2

    def __init__(self, setup, server, blackjack, archive, proxy, network, crowds, settings, random):
        self.earlier_logs = ""
        self._setup = setup
        self._server = server
        self._blackjack = blackjack
        self._crowds = crowds
        self._archive = archive
        self._proxy = proxy
        self._network = network
        self._waits = setup.replicas if settings.wait_replicas is None else settings.wait_replicas
        self._drops_replicas = settings.wait_replicas is None
        self._redis_timeout_seconds = settings.redis_timeout_ms / 1000
        self._random = random

    def kill_worker(self, crowd):
        os.kill(self._random.choice(eventually(self._server.worker_pids, "a worker")), signal.SIGKILL)

    def kill_server(self, crowd):
        self._server.kill()
        self.earlier_logs += self._server.log()
        self._server.start()

    def kill_archiver(self, crowd):
        self._await_archiver(crowd)
        os.kill(eventually(self._server.archiver_pid, "the archiver"), signal.SIGKILL)

    def kill_database(self, crowd):
        self._await_archiver(crowd)
        self._archive.postgres.primary.kill()
        try:
            self._play_out_the_hot_window(crowd)
        finally:
            self._archive.postgres.primary.start()

    def freeze_database(self, crowd):
        self._await_archiver(crowd)
        with self._archive.postgres.primary.paused():
            self._play_out_the_hot_window(crowd)

    def switch_database(self, crowd):
        self._archive.postgres.switch_over()
        eventually(self._archive.reaches(crowd.book), "the archive to go on with the new database")

    def _await_archiver(self, crowd):
        """So that the fault meets it at work, at some moment of its next batch."""
        eventually(self._archive.reaches(crowd.book), "the archive to catch up")
        time.sleep(self._random.uniform(0, 0.3))

    def _play_out_the_hot_window(self, crowd):
        time.sleep(HOT_SECONDS)
        played = crowd.records.played
        eventually(lambda: crowd.records.played > played + 5, "play to go on with no database")

    def drop_http_replies(self, crowd):
        self._network.replies_to_drop = 40
        eventually(lambda: self._network.replies_to_drop <= 0, "the replies to be dropped")

    def flush_scripts(self, crowd):
        for _ in range(5):
            self._setup.flush_scripts()
            time.sleep(0.02)

    def cut_redis_connections(self, crowd):
        """Not the sentinels', who would replace a live primary. That is `split_primary_from_sentinels`."""
        primary = self._primary(crowd)
        with Redis(primary.address, primary.port) as admin:
            for _ in range(20):
                killing = admin.pipeline(transaction=False)
                for client in admin.client_list("normal"):
                    if not client["name"].startswith("sentinel-"):
                        killing.client_kill_filter(_id=client["id"])
                killing.execute()
                time.sleep(0.01)

    def drop_redis_replies(self, crowd):
        """Of commits that have run."""
        for dropped in range(self._proxy.dropped_replies, self._proxy.dropped_replies + 10):
            self._proxy.drop_reply_to(COMMIT_SCRIPT.sha)
            eventually(lambda before=dropped: self._proxy.dropped_replies > before, "a commit")

    def freeze_redis(self, crowd):
        """For so long that commits run after their requests were given up."""
        with self._setup.paused():
            time.sleep(1.3 * self._redis_timeout_seconds)

    def kill_redis(self, crowd):
        self._setup.kill_primary()
        self._setup.restart()

    def planned_failover(self, crowd):
        insist(lambda: self._setup.fail_over(crowd.book.prefix))

    def kill_primary(self, crowd):
        primary = self._primary(crowd)
        self._archive.note_what_it_has(crowd.book)
        primary.kill()
        self._await_successor(crowd, primary)

    def lose_replica(self, crowd):
        """By default play goes on without it, though behind one address only after a minute."""
        self._random.choice(self._setup.replicas_of(self._primary(crowd))).kill()
        time.sleep(CUT_OFF_SECONDS)
        if self._drops_replicas or self._waits < self._setup.replicas:
            self._await_moves(crowd, "play to go on without the replica")

    def cut_off_replica_and_kill_primary(self, crowd):
        """The worst case: the primary goes on alone for a while, and all that it did then dies with it.

        Of two replicas one is cut off, so the other must be the one that is promoted.
        """
        self._await_archiver(crowd)
        primary = self._primary(crowd)
        replica = self._random.choice(self._setup.replicas_of(primary))
        with self._setup.cut_off(replica):
            time.sleep(CUT_OFF_SECONDS)
            if self._waits < self._setup.replicas:
                self._await_moves_and_archive(crowd)
            self._archive.note_what_it_has(crowd.book)
            primary.kill()
        self._await_successor(crowd, primary)
        if not self._waits:
            self._await_archive_on_successor(crowd)

    def cut_off_replica_and_promote_it(self, crowd):
        """A split behind one address: the workers stay with the old primary for some seconds."""
        primary = self._primary(crowd)
        (replica,) = self._setup.replicas_of(primary)
        with self._setup.cut_off(replica):
            time.sleep(self._random.uniform(CUT_OFF_SECONDS, 5))
            self._archive.note_what_it_has(crowd.book)
            self._await_successor(crowd, primary)

    def cut_off_replica_for_a_minute_and_promote_it(self, crowd):
        """A double failure: the split lasts until play goes on without the replica."""
        primary = self._primary(crowd)
        (replica,) = self._setup.replicas_of(primary)
        with self._setup.cut_off(replica):
            time.sleep(CUT_OFF_SECONDS)
            self._await_moves_and_archive(crowd)
            self._archive.note_what_it_has(crowd.book)
            self._await_successor(crowd, primary)

    def drop_replica_and_kill_primary(self, crowd):
        """A double failure: play goes on without the replica, which returns only to be promoted."""
        primary = self._primary(crowd)
        (replica,) = self._setup.replicas_of(primary)
        replica.pause()
        # Or the kernel would keep the writes for the replica to read when it wakes.
        primary.call("CLIENT", "KILL", "TYPE", "replica")
        time.sleep(CUT_OFF_SECONDS)
        self._await_moves_and_archive(crowd)
        self._archive.note_what_it_has(crowd.book)
        primary.kill()
        replica.resume()
        self._await_successor(crowd, primary)
        self._await_archive_on_successor(crowd)

    def _await_moves_and_archive(self, crowd):
        self._await_moves(crowd, "moves that the replica lacks")
        eventually(self._archive.reaches(crowd.book), "the archive to take them in")

    def _await_archive_on_successor(self, crowd):
        """Before the old primary returns: a false alarm could promote it, and undo the loss unseen."""
        eventually(self._archive.reaches(crowd.book), "the archive to follow the successor")

    def restart_primary_without_last_writes(self, crowd):
        """As on a slow disk."""
        primary = self._primary(crowd)
        lose_later_writes = restarts.note_log(primary)
        self._await_moves(crowd, "moves to lose")
        self._restart_at_once(primary, lose_later_writes)

    def restart_primary_without_data(self, crowd):
        primary = self._primary(crowd)
        self._restart_at_once(primary, lambda: restarts.lose_data(primary))

    def _restart_at_once(self, primary, damage):
        (replica,) = self._setup.replicas_of(primary)
        primary.kill()
        damage()
        restarts.launch_as_compose_does(primary, replica)
        primary.await_start(PATIENCE_SECONDS)

    def move_slot(self, crowd):
        """Stops halfway for a moment, with the book's keys on two nodes."""
        source = self._primary(crowd)
        with self._setup.moving_slot(crowd.book.prefix) as target:
            slot = source.call("CLUSTER", "KEYSLOT", crowd.book.prefix)
            wallets = [crowd.book.key(keys.wallet(player)).encode() for player in ("ann", "dan")]
            self._setup.migrate(
                source, target, *{*wallets, *source.call("CLUSTER", "GETKEYSINSLOT", slot, 50)}
            )
            time.sleep(0.3)

    def await_every_feature(self, crowd):
        """No fault of its own. It keeps a short run going until there is something of each to judge."""
        records = crowd.records
        eventually(lambda: records.rounds_with_bots, "a round with bots")
        eventually(lambda: records.reached_limits, "a loss limit to be reached")
        eventually(lambda: records.highest_shoe > 1, "a cut card")
        eventually(lambda: records.free_rounds, "a free bet")
        eventually(lambda: records.tournaments_with_ranks, "a tournament to be played")
        eventually(lambda: sum(bool(each.rounds) for each in records.game_changes) > 1, "the game to change")
        flood = asyncio.run_coroutine_threadsafe(crowd.flood_by_token(), crowd.loop)
        try:
            eventually(lambda: self._network.seen[429], "the rate limit to be reached")
        finally:
            flood.cancel()

    def heal(self):
        """The sentinels are held steady meanwhile. A busy machine could otherwise make them promote a server
        that has yet to catch up, which would be a double failure that no fault had asked for.
        """
        if self._setup.sentinels:
            self._setup.hold_steady()
        insist(self._setup.restart)
        for crowd in self._crowds:
            insist(lambda crowd=crowd: self._await_replicas(crowd))
        if self._setup.sentinels:
            self._setup.hold_steady(False)

    def _await_replicas(self, crowd):
        primary = self._primary(crowd)
        self._setup.wait_for_replicas(primary)
        wait_until(lambda: self._have_reported(primary), "the replicas to report to their primary")
        for sentinel in self._setup.sentinels:
            wait_until(lambda each=sentinel: self._could_promote(each), "the sentinels to see the replica")

    def _have_reported(self, primary):
        return sum(offset != b"0" for _, _, offset in primary.call("ROLE")[2]) >= self._setup.replicas

    def _could_promote(self, sentinel):
        replicas = sentinel.call("SENTINEL", "REPLICAS", self._setup.service)
        states = [dict(zip(flat[::2], flat[1::2], strict=True)) for flat in replicas]
        fit = [s for s in states if s[b"flags"] == b"slave" and s[b"master-link-status"] == b"ok"]
        return len(fit) >= self._setup.replicas

    def _await_moves(self, crowd, what):
        moves = len(crowd.records.moves)
        eventually(lambda: len(crowd.records.moves) > moves + 30, what)

    def _await_successor(self, crowd, dead):
        self._setup.replace(dead)
        eventually(lambda: self._primary(crowd) is not dead, "a replica to take over")

    def _primary(self, crowd):
        return insist(lambda: self._setup.primary(crowd.book.prefix))
