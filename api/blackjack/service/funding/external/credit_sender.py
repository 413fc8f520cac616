"""Sending debts until they are accepted, and rolling back the intents that nobody finished.

A debt is sent only after its commit, or a read of it, has passed the replica wait.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import wait
from functools import partial

from blackjack.pacing import BackOff, batches
from blackjack.redis_client import Redis
from blackjack.service.core.catching_up import send_unasked
from blackjack.service.funding.external.protocol import NoAnswer
from blackjack.service.funding.external.wallet_client import WalletClient, answers_within, in_background
from blackjack.store.commit import CLOCK, Commit
from blackjack.store.external_wallets import calls
from blackjack.store.external_wallets.calls import RollbackReason
from blackjack.store.external_wallets.wallets import read_wallet
from blackjack.store.format.records import ExternalWallet, WalletCall
from blackjack.store.keys import Book
from blackjack.store.snapshot import load_safely

log = logging.getLogger(__name__)

BACK_OFF = BackOff(1000, 60_000, longest_asked_ms=5 * 60_000)
LEASED_AT_ONCE = 8
MOST_DRAINS_AT_ONCE = 3
COLLECTED_AT_ONCE = 8
SLACK_MS = 1000


class CreditSender:
    def __init__(self, redis: Redis, wallet_client: WalletClient) -> None:
        self._redis = redis
        self._wallet_client = wallet_client
        self.lease_ms = wallet_client.longest_call_ms + SLACK_MS
        """How long a debt waits for another worker, if the one that took it dies."""
        self._draining: Counter[tuple[Book, str]] = Counter()
        self._counting = threading.Lock()

    def deliver(self, book: Book, wallet: ExternalWallet, debts: Sequence[WalletCall]) -> dict[str, int]:
        """For debts that were just committed. Returns, by player, the balances that come soon."""
        sent = {debt.player: in_background(partial(self._try, book, wallet, debt, 0)) for debt in debts}
        return answers_within(sent, self._wallet_client.patience_seconds)

    def collect(self, book: Book, wallet: ExternalWallet, names: Sequence[str]) -> None:
        """Tries debts ahead of their time: one, and then a few at once while the wallet takes them."""
        give_up_at = time.monotonic() + self._wallet_client.timeout_seconds
        for some in (names[:1], *batches(names[1:], COLLECTED_AT_ONCE)) if names else ():
            snapshot = load_safely(self._redis, book, some)
            debts = filter(None, (snapshot.get(name, WalletCall) for name in some))
            sent = {debt.id: in_background(partial(self._send, book, wallet, debt)) for debt in debts}
            if len(answers_within(sent, give_up_at - time.monotonic())) < len(sent):
                return

    def wake(self, book: Book, currency: str) -> None:
        """For a sweeper that finds the wallet due. It does not wait, and comes back if nothing is done."""
        with self._counting:
            if self._draining[book, currency] >= MOST_DRAINS_AT_ONCE:
                return
            self._draining[book, currency] += 1
        in_background(partial(self._drain, book, currency))

    def _drain(self, book: Book, currency: str) -> None:
        try:
            # A paused wallet's calls stay due, so they go as soon as it is set again.
            if read_wallet(self._redis, book, currency).detached:
                return
            while due := calls.lease_due(self._redis, book, currency, LEASED_AT_ONCE, self.lease_ms):
                wallet = read_wallet(self._redis, book, currency)
                wait([in_background(partial(self._see_to, book, wallet, *each)) for each in due.items()])
        finally:
            with self._counting:
                self._draining[book, currency] -= 1

    def _see_to(self, book: Book, wallet: ExternalWallet, name: str, failures: int) -> None:
        snapshot = load_safely(self._redis, book, [name])
        call = snapshot.get(name, WalletCall)
        if call and call.kind == "debit":
            commit = Commit(snapshot, CLOCK)
            call = calls.roll_back(commit, call, self.lease_ms, "expired", was_confirmed=False)
            if not send_unasked(self._redis, commit, name):
                return
            note_rollback(book, call, "expired")
        if call:
            self._try(book, wallet, call, failures)

    def _try(self, book: Book, wallet: ExternalWallet, debt: WalletCall, failures: int) -> int:
        try:
            return self._send(book, wallet, debt)
        except NoAnswer as failure:
            calls.put_off(self._redis, book, debt, BACK_OFF.after(failures + 1, failure.retry_after_ms))
            raise

    def _send(self, book: Book, wallet: ExternalWallet, debt: WalletCall) -> int:
        balance = self._wallet_client.send(book, wallet, debt)
        calls.note_accepted(self._redis, book, debt, balance)
        return balance


def note_rollback(book: Book, rollback: WalletCall, reason: RollbackReason) -> None:
    facts = (rollback.debit_id, rollback.amount, rollback.currency, rollback.round, book.id, reason)
    log.warning("Rolling back %s, of %d %s for round %s in book %s: %s", *facts)
