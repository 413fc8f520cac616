"""Reading the running totals, or tallies, that commits keep for each day's summary."""

from collections.abc import Sequence
from typing import NamedTuple

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.history.ledger import amounts
from blackjack.store.keys import Book


class Figure(NamedTuple):
    currency: str
    ruleset: str | None
    """None for deposits, withdrawals and grants."""
    name: str
    amount: int


def days_between(redis: Redis, book: Book, first: str | None, last: str | None) -> list[str]:
    low, high = f"[{first}" if first else "-", f"[{last}" if last else "+"
    return [day.decode() for day in redis.call("ZRANGE", book.key(keys.SUMMARY_DAYS), low, high, "BYLEX")]


def tallies(redis: Redis, book: Book, days: Sequence[str]) -> list[dict[str, int]]:
    names = [keys.summary(day) for day in days]
    found = redis.gather([("HGETALL", book.key(name)) for name in names])
    return [amounts(name, flat) for name, flat in zip(names, found, strict=True)]


def figures(tally: dict[str, int]) -> list[Figure]:
    split = ((field.split(" "), amount) for field, amount in sorted(tally.items()))
    return [Figure(each[0], each[1] if len(each) > 2 else None, each[-1], amount) for each, amount in split]
