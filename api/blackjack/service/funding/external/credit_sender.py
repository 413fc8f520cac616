"""Sending pending credits until the wallet accepts them, and rolling back debits that no request finished.

A rollback is sent in the same way as a credit. Either is sent only after the replicas have it, so that a
failover cannot undo a payment that the wallet has already made.
"""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import wait
from functools import partial

from blackjack.pacing import BackOff, batches
from blackjack.redis_client import Redis
from blackjack.service.funding.external.protocol import NoAnswer
from blackjack.service.funding.external.wallet_client import WalletClient, answers_within, in_background
from blackjack.service.jobs.pool import JobPool
from blackjack.store.commit import CLOCK, Commit
from blackjack.store.external_wallets import calls
from blackjack.store.external_wallets.calls import RollbackReason
from blackjack.store.external_wallets.wallets import read_wallet
from blackjack.store.format.records import ExternalWallet, WalletCall
from blackjack.store.keys import Book
from blackjack.store.outbox.entries import wake_archiver
from blackjack.store.outbox.link import read_link
from blackjack.store.snapshot import Snapshot, load_safely

log = logging.getLogger(__name__)

BACK_OFF = BackOff(1000, 60_000, longest_asked_ms=5 * 60_000)
LEASED_AT_ONCE = 8
MOST_DRAINS_AT_ONCE = 3
"""How many jobs of one worker may work through one wallet's queue."""
COLLECTED_AT_ONCE = 8
SLACK_MS = 1000
ARCHIVE_PATIENCE_SECONDS = 30


class CreditSender:
    def __init__(self, redis: Redis, wallet_client: WalletClient) -> None:
        self._redis = redis
        self._wallet_client = wallet_client
        self.lease_ms = wallet_client.longest_call_ms + SLACK_MS
        """How long a pending credit waits for another worker, if the one that took it dies."""
        self._drains = JobPool(most_in_a_group=MOST_DRAINS_AT_ONCE)
        self._waiting_since: dict[Book, tuple[str, float]] = {}

    def deliver(self, book: Book, wallet: ExternalWallet, credits: Sequence[WalletCall]) -> dict[str, int]:
        """Sends credits that were just committed. Returns, by player, the balances that come back soon."""
        sent = {
            credit.player: in_background(partial(self._send_or_put_off, book, wallet, credit, 0))
            for credit in credits
        }
        return answers_within(sent, self._wallet_client.patience_seconds)

    def collect(self, book: Book, wallet: ExternalWallet, names: Sequence[str]) -> None:
        """Sends pending credits before they are due: first one, then several at once if it is accepted."""
        give_up_at = time.monotonic() + self._wallet_client.timeout_seconds
        for some in (names[:1], *batches(names[1:], COLLECTED_AT_ONCE)) if names else ():
            snapshot = load_safely(self._redis, book, some)
            pending = filter(None, (snapshot.get(name, WalletCall) for name in some))
            # A rollback has its debit's name. After a failover that name can hold the debit again.
            credits = [call for call in pending if call.kind != "debit"]
            sent = {credit.id: in_background(partial(self._send, book, wallet, credit)) for credit in credits}
            if len(answers_within(sent, give_up_at - time.monotonic())) < len(sent):
                return

    def wake(self, book: Book, currency: str) -> None:
        """Starts sending a wallet's due calls. If there is no room, the sweeper finds them due again."""
        work = partial(self._drain, book, currency)
        self._drains.start(work, "Sending an external wallet's due calls", group=(book, currency))

    def _drain(self, book: Book, currency: str) -> None:
        # A paused wallet's calls stay due, so they go as soon as the pause ends.
        if read_wallet(self._redis, book, currency).is_paused:
            return
        while due := calls.lease_due(self._redis, book, currency, LEASED_AT_ONCE, self.lease_ms):
            wallet = read_wallet(self._redis, book, currency)
            wait([in_background(partial(self._handle_due, book, wallet, *each)) for each in due.items()])

    def _handle_due(self, book: Book, wallet: ExternalWallet, name: str, failures: int) -> None:
        """A debit that is still pending when it falls due was abandoned, and becomes a rollback."""
        snapshot = load_safely(self._redis, book, [name])
        call = snapshot.get(name, WalletCall)
        if call and call.kind == "debit":
            if self._must_wait_for_archive(snapshot):
                return
            commit = Commit(snapshot, CLOCK)
            call = calls.roll_back(commit, call, self.lease_ms, "expired", was_confirmed=False)
            if not commit.send(self._redis):
                return
            note_rollback(book, call, "expired")
        if call:
            self._send_or_put_off(book, wallet, call, failures)

    def _must_wait_for_archive(self, snapshot: Snapshot) -> bool:
        """After a restore, a debit that looks abandoned may have been used by a round that Redis has lost.

        The archiver deletes such debits early in each epoch. A rollback waits for that, but not for ever.
        """
        book, link = snapshot.book, read_link(self._redis, snapshot.book)
        if link is None or link.debits_checked_in == snapshot.epoch:
            return False
        epoch, since = self._waiting_since.get(book, ("", 0.0))
        if epoch != snapshot.epoch:
            self._waiting_since[book] = (snapshot.epoch, since := time.monotonic())
        wake_archiver(self._redis, book)
        return time.monotonic() - since < ARCHIVE_PATIENCE_SECONDS

    def _send_or_put_off(self, book: Book, wallet: ExternalWallet, credit: WalletCall, failures: int) -> int:
        try:
            return self._send(book, wallet, credit)
        except NoAnswer as failure:
            calls.put_off(self._redis, book, credit, BACK_OFF.after(failures + 1, failure.retry_after_ms))
            raise

    def _send(self, book: Book, wallet: ExternalWallet, credit: WalletCall) -> int:
        balance = self._wallet_client.send(book, wallet, credit)
        calls.note_accepted(self._redis, book, credit, balance)
        return balance


def note_rollback(book: Book, rollback: WalletCall, reason: RollbackReason) -> None:
    facts = (rollback.debit_id, rollback.amount, rollback.currency, rollback.round, book.id, reason)
    log.warning("Rolling back %s, of %d %s for round %s in book %s: %s", *facts)
