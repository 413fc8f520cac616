"""Redis's clock cannot be set, so a test of a day's limit keeps off midnight, and moves the past."""

import time
from contextlib import contextmanager
from datetime import datetime

from msgspec.structs import replace

from blackjack.engine.bets.loss_limits import DAY_MS
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import Account
from blackjack.store.snapshot import Snapshot

ROOM_SECONDS = 90


def keep_off_midnight():
    left = -time.time() % (DAY_MS // 1000)
    if left < ROOM_SECONDS:
        time.sleep(left + 1)


def ms(text):
    return round(datetime.fromisoformat(text).timestamp() * 1000)


@contextmanager
def set_clock(monkeypatch, at):
    """Requests that this process serves take this for Redis's time."""
    read = Snapshot.__init__

    def read_at(self, redis, book, names, reply):
        (_, *of_the_book), documents = reply
        read(self, redis, book, names, [[at * 1000, *of_the_book], documents])

    with monkeypatch.context() as patch:
        patch.setattr(Snapshot, "__init__", read_at)
        yield


def rewrite_account(redis, book, player, change):
    key = book.key(keys.account(player))
    data = redis.call("GET", key)
    account = change(codec.unpack_document(key, data, Account))
    redis.call("SET", key, codec.pack_document(account, codec.links_of(data), data))


def age_limits(redis, book, player, days):
    """As if their limits had been set, and their losses counted, so many days earlier."""
    ms = days * DAY_MS

    def aged(limits):
        each = {
            period: replace(limit, pending=limit.pending and replace(limit.pending, at=limit.pending.at - ms))
            for period, limit in limits.limits.items()
        }
        return replace(limits, since=limits.since - ms, day=limits.day - ms, limits=each)

    def change(account):
        return replace(account, limits={currency: aged(each) for currency, each in account.limits.items()})

    rewrite_account(redis, book, player, change)
