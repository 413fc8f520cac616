"""What one worker keeps between requests. None of it is game state, so any worker can serve any request."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from blackjack.outbound.client import Client
from blackjack.redis_client import Redis
from blackjack.redis_client.per_process import PerProcess
from blackjack.service.access.credentials import Credentials
from blackjack.service.access.in_flight import InFlight
from blackjack.service.core.watermark import Watermark
from blackjack.service.funding.external.connection import WalletConnection
from blackjack.service.jobs.runner import JobRunner
from blackjack.service.live.feed_waiters import FeedWaiters
from blackjack.service.live.notices import Notices
from blackjack.service.play.odds_processes import OddsProcesses
from blackjack.settings import Settings
from blackjack.telemetry.reporter import Reporter

if TYPE_CHECKING:
    from blackjack.archive.queries import Archive


@dataclass(frozen=True, kw_only=True)
class Runtime:
    settings: Settings
    redis: Redis
    archive: "Archive | None"
    feed_waiters: FeedWaiters | None
    credentials: Credentials
    notices: Notices
    odds_processes: OddsProcesses
    outbound: Client
    wallets: WalletConnection
    in_flight: InFlight
    watermark: Watermark
    reporter: Reporter
    jobs: JobRunner

    def start(self) -> None:
        self.jobs.start()

    def close(self) -> None:
        self.jobs.stop()
        self.notices.close()
        if self.feed_waiters:
            self.feed_waiters.close()


class Service:
    """`app.extensions["blackjack"]`. Each process builds its own runtime, after any fork or patching."""

    def __init__(self, build: Callable[[], Runtime]) -> None:
        self._runtimes = PerProcess(build)
        self.is_draining: Callable[[], bool] = lambda: False
        """Whether the server is about to stop. `blackjack serve` replaces it."""

    @property
    def runtime(self) -> Runtime:
        return self._runtimes.get()

    def start(self) -> None:
        """Starts the background work now. Otherwise the first request does."""
        self._runtimes.get()

    def stop(self) -> None:
        """Ends streams and background work. Requests under way go on to their end."""
        if runtime := self._runtimes.peek():
            runtime.close()
