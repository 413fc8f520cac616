"""Faults that destroy every Redis server with its data, and then follow docs/operating/rebuilding.md.

The service keeps running. The harness shuts its clients out, and notes with plain SQL what the archive has.
It then runs `blackjack recover --from-archive --yes` and the audit, rotates the secrets, repeats its recent
transfers, limits and grants, and issues a new token.
"""

import asyncio
import time
from contextlib import ExitStack
from functools import partial

from tests.faults import restarts
from tests.faults.faults import eventually, frozen, insist
from tests.faults.promotions.faults import SettlementFaults
from tests.faults.records import Loss
from tests.faults.wallet.crowd import WalletCrowd

REBUILDS = ("destroy_redis", "destroy_redis_during_settlement")


class RebuildFaults(SettlementFaults):
    def destroy_redis(self, crowd):
        """At any moment of the archiver's work."""
        self._await_earlier_debits()
        archived_to = self._await_whole_archive()
        time.sleep(self._random.uniform(0, 1))
        self._destroy()
        self._rebuild(archived_to)

    def destroy_redis_during_settlement(self, crowd):
        """The archive has part of a settlement and then falls behind, so that there is something to lose."""
        archiver = eventually(self._server.archiver_pid, "the archiver")
        self._await_earlier_debits()
        with ExitStack() as stack:
            with self._halfway_through_settlement(crowd):
                archived_to = self._await_whole_archive()
                stack.enter_context(frozen(archiver))
            for each in self._crowds:
                self._await_moves(each, "moves that the archive lacks")
            self._destroy()
        self._rebuild(archived_to)

    def _await_earlier_debits(self):
        """Or a debit that an earlier fault had left standing would pass for one that this loss took."""
        for crowd in self._crowds:
            if isinstance(crowd, WalletCrowd):
                is_settled = partial(self._are_settled, crowd, crowd.debits_since_last_loss())
                eventually(is_settled, "each debit to be in the ledger or rolled back")

    def _are_settled(self, crowd, debits):
        return not debits - crowd.wallet.rolled_back.copy() - self._archive.references(crowd.book)

    def _await_whole_archive(self):
        """Returns a time. The archive has every commit that was acknowledged before it."""
        now = time.monotonic()
        for crowd in self._crowds:
            eventually(self._archive.reaches(crowd.book), "the archive to catch up")
        return now

    def _destroy(self):
        if self._setup.sentinels:
            self._setup.hold_steady()
        # Replicas go first, so that none is promoted.
        primaries = [self._primary(crowd) for crowd in self._crowds]
        for node in sorted(self._setup.nodes, key=primaries.__contains__):
            node.kill()
        for node in self._setup.nodes:
            restarts.lose_data(node)

    def _rebuild(self, archived_to):
        gate = self._network.gate
        gate.shut()
        eventually(lambda: not self._network.under_way, "the last answers")
        had = [self._archive.holdings(crowd.book) for crowd in self._crowds]
        lost_at = time.time()
        insist(self._setup.restart)
        self.heal()

        self._run("recover", "--from-archive")
        self._run("recover", "--from-archive", "--yes")
        self._run("audit")
        for crowd, holdings in zip(self._crowds, had, strict=True):
            crowd.records.losses.append(
                Loss(archived_to, time.monotonic(), lost_at, {*crowd.records.tournaments}, *holdings)
            )
            asyncio.run_coroutine_threadsafe(crowd.recover(archived_to), crowd.loop).result()
        gate.open()

    def _run(self, *arguments):
        """A busy machine can cause a failover meanwhile, and the manual then says to run it again."""
        for _ in range(3 if self._setup.replicas else 1):
            if not (done := self._blackjack(*arguments)).returncode:
                return
        raise AssertionError(f"`blackjack {' '.join(arguments)}` failed:\n{done.stdout}{done.stderr}")
