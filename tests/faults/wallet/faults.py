"""Faults that meet a wallet's calls at their worst moments."""

import os
import signal
from contextlib import contextmanager

from tests.faults.faults import Faults, eventually
from tests.support.wallet import Hang, hang_up

OF_THE_WALLET = (
    "restart_wallet",
    "kill_workers_after_a_debit_and_before_a_credit",
    "kill_redis_after_a_debit_and_a_credit",
)


class WalletFaults(Faults):
    def restart_wallet(self, crowd):
        """With calls under way, and for so long that more find it gone."""
        with self._held(crowd, debit=Hang(applied=True), credit=Hang(applied=True)):
            crowd.wallet.stop()
        unavailable = self._network.seen[503]
        try:
            eventually(lambda: self._network.seen[503] > unavailable + 20, "stakes to fail")
        finally:
            crowd.wallet.start()

    def kill_workers_after_a_debit_and_before_a_credit(self, crowd):
        """Afterwards only the pending debit and the pending credit show what the players are owed."""
        with self._held(crowd, debit=Hang(applied=True), credit=Hang(hang_up)):
            for pid in eventually(self._server.worker_pids, "a worker"):
                os.kill(pid, signal.SIGKILL)

    def kill_redis_after_a_debit_and_a_credit(self, crowd):
        """Their answers find no Redis to be written in."""
        with self._held(crowd, debit=Hang(applied=True), credit=Hang(applied=True)):
            primary = self._primary(crowd)
            self._archive.note_what_it_has(crowd.book)
            primary.kill()
        if self._setup.replicas:
            self._await_successor(crowd, primary)

    def await_every_mishap(self, crowd):
        """No fault of its own. It keeps a short run going until that has met everything."""
        eventually(lambda: not crowd.wallet.to_come, "the wallet to have had every mishap")
        places = crowd.records.places
        eventually(
            lambda: all(places[each] for each in ("solo", "house", "players")), "rounds in every place"
        )

    @contextmanager
    def _held(self, crowd, **hangs):
        """One call of each name."""
        try:
            for name, hang in hangs.items():
                crowd.wallet.on(name, hang)
            eventually(lambda: all(hang.calls for hang in hangs.values()), "calls to the wallet")
            yield
        finally:
            for hang in hangs.values():
                hang.release()
