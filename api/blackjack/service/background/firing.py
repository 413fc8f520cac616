"""Applying the deadlines that a sweeper has leased."""

import logging
import threading
import time
from collections.abc import Iterable

from blackjack.engine.round import Round
from blackjack.engine.table.bots import next_move
from blackjack.engine.table.state import Table
from blackjack.pacing import BackOff
from blackjack.redis_client import Redis, Unavailable
from blackjack.service.background.bot_turns import BotTurns
from blackjack.service.core.caller import Caller, Request
from blackjack.service.core.catching_up import send_unasked
from blackjack.service.core.hosts import host_named
from blackjack.service.funding.external.credit_sender import CreditSender
from blackjack.service.transaction import catch_up_and_load
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.play import deadlines
from blackjack.store.saving import schedule
from blackjack.store.snapshot import Snapshot
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.5
"""Well short of the silence that counts as an outage."""
BACK_OFF = BackOff(2 * deadlines.LEASE_MS, 10 * 60 * 1000)
MOST_FAILURES_REMEMBERED = 10_000
WAIT_FOR_ROOM_MS = 500


class Firing:
    def __init__(self, redis: Redis, bot_turns: BotTurns, credit_sender: CreditSender | None = None) -> None:
        self._redis = redis
        self._credit_sender = credit_sender
        self._bot_turns = bot_turns
        self._failures: dict[tuple[Book, str], int] = {}
        self._firing: set[tuple[Book, str]] = set()

    def fire(self, due: Iterable[tuple[Book, str]]) -> None:
        """Each fires in a thread of its own, and one that is stuck is left behind."""
        shots = [self._start(book, name) for book, name in due if (book, name) not in self._firing]
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        for shot in shots:
            shot.join(max(give_up_at - time.monotonic(), 0))

    def _start(self, book: Book, name: str) -> threading.Thread:
        def run() -> None:
            try:
                self._fire_or_back_off(book, name)
            except Unavailable:
                pass  # It is due again when its lease runs out.
            finally:
                self._firing.discard((book, name))

        self._firing.add((book, name))
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _fire_or_back_off(self, book: Book, name: str) -> None:
        try:
            self._fire(book, name)
        except Unavailable:
            raise
        except Exception:
            if len(self._failures) >= MOST_FAILURES_REMEMBERED:
                self._failures.clear()
            failures = self._failures[book, name] = self._failures.get((book, name), 0) + 1
            delay_ms = BACK_OFF.after(failures)
            metrics.SWEEPER_FAILURES.inc()
            log.exception("The deadline of %s in book %s failed; next try in %d ms", name, book.id, delay_ms)
            deadlines.postpone(self._redis, book, name, delay_ms)
        else:
            self._failures.pop((book, name), None)

    def _fire(self, book: Book, name: str) -> None:
        """Once what is due has been applied, the lease gives way to the true deadline, if there is one."""
        kind, currency = keys.parse(name)
        if kind == "outside-wallet":
            if self._credit_sender:
                self._credit_sender.wake(book, currency)
            return
        snapshot = catch_up_and_load(Request(self._redis, Caller(book)), [name])
        host, round = host_named(snapshot, name)
        deadline = host.deadline(round) if host else None
        if round and round.table:
            deadline = (
                self._wake_bot(snapshot, round, snapshot.need(keys.table(round.table), Table)) or deadline
            )
        commit = Commit(snapshot)
        commit.expect(name)
        schedule(commit, name, deadline)
        send_unasked(self._redis, commit, name)

    def _wake_bot(self, snapshot: Snapshot, round: Round, table: Table) -> int | None:
        """If one is due, when to look again. That is in case its move fails: one that is made resets it."""
        move = next_move(table, round)
        if move is None or move[1] > snapshot.now:
            return None
        is_moving = self._bot_turns.start(snapshot, round, move[0])
        again_at = snapshot.now + (deadlines.LEASE_MS if is_moving else WAIT_FOR_ROOM_MS)
        return min(again_at, table.deadline(round) or again_at)
