"""Stores a book's pause for maintenance."""

import os

from blackjack.engine.pause import Pause
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Change
from blackjack.store.keys import Book
from blackjack.store.saving import schedule


def save_pause(commit: Commit, pause: Pause) -> None:
    commit.put(keys.MAINTENANCE, pause)
    commit.add_to_outbox(Change(keys.PAUSE_COPY))
    # Other commits compare the pause only if `terms` has changed.
    commit.write("SET", keys.TERMS, os.urandom(8))
    schedule(commit, keys.MAINTENANCE, None if pause.is_end_reported else pause.until)


def count_open_rounds(redis: Redis, book: Book) -> int:
    return int(redis.call("ZCARD", book.key(keys.OPEN_ROUNDS)))
