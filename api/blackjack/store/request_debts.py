"""How much of their rate limit each player has used, on all workers together."""

from collections.abc import Mapping

from blackjack.store import keys
from blackjack.store.client import Redis
from blackjack.store.keys import Book
from blackjack.store.scripts import script

_SPEND = script("spend")


def spend(redis: Redis, book: Book, costs_ms: Mapping[str, int]) -> dict[str, int]:
    """By player: the milliseconds until their whole allowance is back."""
    names = [book.key(keys.request_debt(player)) for player in costs_ms]
    return dict(zip(costs_ms, redis.run(_SPEND, names, list(costs_ms.values())), strict=True))
