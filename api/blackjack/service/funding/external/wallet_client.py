"""Calling external wallets. Every call goes through here, to be limited in number, counted and logged.

No call is sent to a paused wallet, because a copy of Redis has the real wallet's URL and pending calls.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from blackjack.outbound.client import Client, Reply
from blackjack.redis_client import Redis, Unavailable
from blackjack.service.funding.external import protocol
from blackjack.service.funding.external.protocol import Declined, Message, NoAnswer
from blackjack.service.jobs.pool import start_job
from blackjack.store.external_wallets import calls, wallets
from blackjack.store.format.records import ExternalWallet, WalletCall
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

T = TypeVar("T")

# These limits are for one worker. Credits and rollbacks are counted apart from other calls, so that a flood
# of debits cannot hold them back.
MOST_AT_ONCE_TO_A_WALLET = 32
MOST_AT_ONCE_TO_HANGING_WALLETS = 64
"""The limit for all of one book's wallets that have stopped answering."""
SHARED_CONNECTIONS = 256
"""The connections that all wallets share, so that slow ones cannot use up the worker's sockets."""
OWN_CONNECTIONS = 2
"""Each wallet also keeps two connections for itself, so slow wallets cannot block a healthy one."""

_REMEDIES = {"secret": "rotate its secret", "headers": "set its headers again"}


def why_paused(wallet: ExternalWallet) -> str:
    if wallet.detached:
        return "The wallet is paused, since this Redis was detached. Set the wallet again."
    remedy = " and ".join(_REMEDIES[each] for each in wallet.waiting_for)
    return f"The wallet was restored from the archive, which has no secrets. The operator must {remedy}."


class NotSent(NoAnswer):
    """The call was not sent, because no connection was free or its wallet is paused."""


class WalletClient:
    def __init__(self, redis: Redis, client: Client, timeout_ms: int) -> None:
        self._redis = redis
        self._client = client
        self.timeout_seconds = timeout_ms / 1000
        self.patience_seconds = self.timeout_seconds / 10
        """How long a request waits for an answer that it can do without."""
        self._queue_seconds = self.timeout_seconds / 3
        self.longest_call_ms = timeout_ms + timeout_ms // 3
        self._semaphores: dict[tuple[object, ...], threading.Semaphore] = {}
        self._hanging: set[tuple[Book, str]] = set()

    def is_hanging(self, book: Book, currency: str) -> bool:
        """True if this worker's latest call to the wallet waited long and got no answer."""
        return (book, currency) in self._hanging

    def ask_balance(
        self, snapshot: Snapshot, wallet: ExternalWallet, player: str, session: str | None
    ) -> int:
        """Asks the wallet, and saves the answer as the player's last known balance."""
        balance = self._call(snapshot.book, wallet, protocol.enquiry(player, wallet.currency, session))
        calls.save_last_balance(self._redis, snapshot, player, wallet.currency, balance)
        return balance

    def send(self, book: Book, wallet: ExternalWallet, call: WalletCall) -> int:
        """Returns the balance after the call. Only a debit can be `Declined`."""
        return self._call(book, wallet, protocol.message_of(call))

    def _call(self, book: Book, wallet: ExternalWallet, message: Message) -> int:
        name, id, _ = message
        outcome = "accepted"
        try:
            if wallet.is_paused:
                raise NotSent(why_paused(wallet))
            with self._connection_slot(book, wallet.currency, is_credit=name in ("credit", "rollback")):
                reply = self._post(book, wallet, message)
            # A negative balance counts as 0, so an overdrawn player's credit does not stay pending for ever.
            return max(protocol.balance_in(reply, name), 0)
        except Declined:
            outcome = "refused"
            raise
        except NoAnswer as failure:
            outcome = "not_sent" if isinstance(failure, NotSent) else "unknown"
            log.warning(
                "The %s wallet of book %s did not accept %s: %s", wallet.currency, book.id, id, failure
            )
            with suppress(Unavailable):
                now = time.time_ns() // 1_000_000
                wallets.note_error(self._redis, book, wallet.currency, now, f"{name}: {failure}")
            raise
        finally:
            metrics.WALLET_CALLS.labels(name, outcome).inc()

    def _post(self, book: Book, wallet: ExternalWallet, message: Message) -> Reply:
        started = time.monotonic()
        try:
            reply = protocol.post(
                self._client, wallet.url, wallet.secrets, message, self.timeout_seconds, wallet.headers
            )
        except NoAnswer:
            if time.monotonic() - started > self.patience_seconds:
                self._hanging.add((book, wallet.currency))
            raise
        finally:
            metrics.WALLET_LATENCY.labels(message.name).observe(time.monotonic() - started)
        self._hanging.discard((book, wallet.currency))
        return reply

    @contextmanager
    def _connection_slot(self, book: Book, currency: str, is_credit: bool) -> Iterator[None]:
        """Waits briefly for a free connection under each limit, and raises `NotSent` if there is none."""

        def take(most: int, *scope: object, waits: bool = True) -> bool:
            key = (*scope, is_credit)
            slots = self._semaphores.get(key) or self._semaphores.setdefault(key, threading.Semaphore(most))
            if is_taken := slots.acquire(timeout=max(give_up_at - time.monotonic(), 0) if waits else 0):
                taken.callback(slots.release)
            return is_taken

        give_up_at = time.monotonic() + self._queue_seconds
        with ExitStack() as taken:
            has_room = (
                take(MOST_AT_ONCE_TO_A_WALLET, "all", book, currency)
                and (
                    not self.is_hanging(book, currency)
                    or take(MOST_AT_ONCE_TO_HANGING_WALLETS, "hanging", book)
                )
                and (
                    take(SHARED_CONNECTIONS, "shared", waits=False)
                    or take(OWN_CONNECTIONS, "own", book, currency)
                )
            )
            if not has_room:
                raise NotSent("Too many calls are waiting for an answer already.")
            yield


def in_background(work: Callable[[], T]) -> Future[T | None]:
    """The result is None if the wallet or Redis did not answer. A pending credit then stays pending."""

    def run() -> T | None:
        with suppress(NoAnswer):
            return work()
        return None

    return start_job(run, "Work for an external wallet")


def answers_within(asked: dict[str, Future[int | None]], seconds: float | None) -> dict[str, int]:
    """The answers that come in time. The other calls go on in the background."""
    wait(asked.values(), seconds)
    return {
        key: answer for key, each in asked.items() if each.done() and (answer := each.result()) is not None
    }
