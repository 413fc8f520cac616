"""Firing deadlines when no request comes. Every worker sweeps, so there is no other process to run."""

import logging

from blackjack.service.catching_up import send_unasked
from blackjack.service.transaction import look
from blackjack.store import deadlines, keys
from blackjack.store.books import all_books
from blackjack.store.client import Redis, Unavailable
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.saving import schedule

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 0.2
LEASED_AT_ONCE = 100
LONGEST_BACK_OFF_MS = 10 * 60 * 1000
MOST_FAILURES_REMEMBERED = 10_000


class Sweeper:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._back_off_ms: dict[tuple[Book, str], int] = {}

    def sweep(self) -> bool:
        """True if some book has more due than one sweep takes."""
        more_due = False
        for book in all_books(self._redis):
            try:
                due = deadlines.sweep(self._redis, book, LEASED_AT_ONCE).due
                for name in due:
                    self._fire_or_back_off(book, name)
            except Unavailable:
                # On a cluster, the other books' shards may be well.
                continue
            more_due = more_due or len(due) == LEASED_AT_ONCE
        return more_due

    def _fire_or_back_off(self, book: Book, name: str) -> None:
        try:
            self._fire(book, name)
        except Unavailable:
            raise
        except Exception:
            if len(self._back_off_ms) >= MOST_FAILURES_REMEMBERED:
                self._back_off_ms.clear()
            delay_ms = min(2 * self._back_off_ms.get((book, name), deadlines.LEASE_MS), LONGEST_BACK_OFF_MS)
            self._back_off_ms[book, name] = delay_ms
            log.exception("The deadline of %s in book %s failed; next try in %d ms", name, book.id, delay_ms)
            deadlines.postpone(self._redis, book, name, delay_ms)
        else:
            self._back_off_ms.pop((book, name), None)

    def _fire(self, book: Book, name: str) -> None:
        """Looking applies what is due. The lease then gives way to the true deadline, if there is one."""
        snapshot = look(self._redis, book, [name])
        kind, id = keys.parse(name)
        if kind == "table":
            table = snapshot.table(id)
            deadline = table.deadline(snapshot.round(table.round)) if table else None
        else:
            round = snapshot.round(id)
            deadline = round.deadline if round else None
        commit = Commit(snapshot)
        commit.expect(name)
        schedule(commit, name, deadline)
        send_unasked(self._redis, commit, name)
