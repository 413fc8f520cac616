"""What the audit reads of pending debits and credits."""

from collections.abc import Iterator
from typing import NamedTuple

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.history.inspection import PAGE
from blackjack.store.history.ledger import amounts
from blackjack.store.keys import Book
from blackjack.store.lua import script

_CALLS_OF = script("external_wallets/calls_of")


class Listed(NamedTuple):
    """One entry in a player's index of pending calls."""

    member: str
    document: bytes | None
    is_queued: bool
    """True if the call is in its wallet's queue, and the sweeper will come to that wallet."""

    @property
    def name(self) -> str:
        return self.member.rpartition(" ")[2]


def calls_of(redis: Redis, book: Book, player: str) -> tuple[dict[str, int], list[Listed]]:
    """The player's wallet hash and pending calls, both read at one instant."""
    names = (keys.wallet(player), keys.player_calls(player), keys.DEADLINES)
    wallet, calls = redis.run(_CALLS_OF, [book.key(name) for name in names], (book.prefix,))
    listed = [Listed(member.decode(errors="replace"), data, all(scores)) for member, data, *scores in calls]
    return amounts(names[0], wallet), listed


def queued_names(redis: Redis, book: Book, queue: str) -> Iterator[list[str]]:
    """The names in a queue, a page at a time. One whose time changes meanwhile may be missed."""
    for start in range(0, redis.call("ZCARD", book.key(queue)), PAGE):
        page = redis.call("ZRANGE", book.key(queue), start, start + PAGE - 1)
        yield [name.decode(errors="replace") for name in page]
