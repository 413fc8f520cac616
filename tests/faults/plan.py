"""What a run is made of, and what its set-up is allowed to lose."""

import random
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice

from blackjack.settings import Settings
from tests.faults.faults import DOUBLE_FAILURES, KINDS, QUICK_RESTARTS
from tests.faults.players import REQUESTS_A_MINUTE
from tests.faults.promotions.faults import DURING_SETTLEMENT
from tests.faults.rebuilds.faults import REBUILDS
from tests.faults.splits.faults import splits_of
from tests.faults.wallet.faults import OF_THE_WALLET

TIGHT_LIMITS = {
    "redis_timeout_ms": 1000,
    "wait_timeout_ms": 250,
    "wallet_timeout_ms": 1000,
    "rate_limit_per_minute": REQUESTS_A_MINUTE,
}


@dataclass(frozen=True)
class Plan:
    setup: str
    waits: int | None = None
    """BLACKJACK_WAIT_REPLICAS, which is not set by default."""
    replicas: int = 1
    """Of each primary, except on one server."""
    rounds: int = 0
    """At least. Play also goes on for as long as the faults take. With 0, no audit runs during play."""
    faults: tuple = ()
    seed: int = 1
    keeps_keys: bool = True
    database: str = "postgresql"
    wallets: bool = False
    """Whether each operator's money is in a wallet of its own."""
    double_failures: bool = False
    """Whether its faults are the two that the default wait does not cover, and no others."""
    tight_limits: bool = True
    """Whether timeouts and the rate limit are below their defaults, so that a short run reaches them."""

    @property
    def environment(self):
        return {f"BLACKJACK_{name.upper()}": str(value) for name, value in self._changed_settings.items()}

    @property
    def settings(self):
        return Settings(**self._changed_settings)

    @property
    def _changed_settings(self):
        waits = {} if self.waits is None else {"wait_replicas": self.waits}
        return waits | (TIGHT_LIMITS if self.tight_limits else {})

    @property
    def name(self):
        parts = {
            "two": self.replicas == 2,
            f"wait{self.waits}": self.waits is not None,
            "wallet": self.wallets,
            "double": self.double_failures,
        }
        return "-".join([self.setup, *(part for part, applies in parts.items() if applies)])

    @property
    def has_splits(self):
        return any(kind.startswith("split_") for kind in self.faults)

    @property
    def may_always_lose(self):
        """Without the wait, even a failover that a busy machine causes can lose moves."""
        return self.setup != "standalone" and self.waits == 0

    @property
    def may_lose_in(self):
        """The faults in which a replica is promoted that the commits did not wait for."""
        if self.waits is None:
            return DOUBLE_FAILURES.get(self.setup, ())
        if not 0 < self.waits < self.replicas:
            return ()
        of_sentinel = ("planned_failover", "split_primary_from_sentinels")
        return ("split_off_workers_primary_and_a_replica", *of_sentinel * (self.setup == "sentinel"))

    def kinds(self, with_splits):
        if self.double_failures:
            return list(DOUBLE_FAILURES[self.setup])
        kinds = [*KINDS[self.setup], *DURING_SETTLEMENT, *REBUILDS, *OF_THE_WALLET * self.wallets]
        kinds += splits_of(self.setup, self.replicas) if with_splits else ()
        left_out = [kind for kind in kinds if kind.endswith("_database") and self.database != "postgresql"]
        # The compose file's command is for one replica.
        left_out += QUICK_RESTARTS if self.replicas > 1 else ()
        # A wallet would keep what Redis lost.
        left_out += self.may_lose_in if self.wallets else ()
        return [kind for kind in kinds if kind not in left_out]

    def suffering(self, count, kinds):
        """With so many faults, of each of these kinds about equally often.

        A slow kind comes only once, unless there are no others. A rebuild audits the whole history, a
        settlement has to be waited for, and behind one address play waits a minute for a lost replica.
        """
        slow = (*REBUILDS, *DURING_SETTLEMENT, *["lose_replica"] * (self.setup == "address"))
        repeated = [kind for kind in kinds if kind not in slow] or kinds
        faults = list(islice(chain(reversed(kinds), cycle(reversed(repeated))), count))
        random.Random(self.seed).shuffle(faults)
        return replace(self, faults=tuple(faults))
