"""Ending every open round of a book, for when its store has gone back in time."""

from collections.abc import Iterator
from typing import NamedTuple

from blackjack.engine.commands import Finish, Void
from blackjack.engine.refusal import Refusal
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Caller, Request
from blackjack.service.play.rounds import command_round, get_round
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.history import indexes
from blackjack.store.keys import Book

ROUNDS_A_READ = 500
VOID_REASON = "The service was restored from a backup."


class Ending(NamedTuple):
    round: str
    status: str
    """`settled`, `voided` or `unreadable`."""
    trouble: str = ""


def end_open_rounds(redis: Redis, book: Book) -> Iterator[Ending]:
    """Their players may have seen how they ended, and with that the seed. So none may choose again."""
    request, below = Request(redis, Caller(book)), None
    while members := indexes.members(redis, book, [keys.OPEN_ROUNDS], ROUNDS_A_READ, below):
        for member in members:
            id = ids.ROUND + member
            try:
                yield Ending(id, _end(request, id))
            except (Unreadable, Refusal) as error:
                yield Ending(id, "unreadable", str(error))
        below = members[-1]


def _end(request: Request, id: str) -> str:
    # A void that is not forced is refused once the cards are out, and both are once the round has ended.
    for command in (Void(VOID_REASON), Finish()):
        try:
            return str(command_round(request, id, command).body["status"])
        except Refusal as refusal:
            if refusal.code != "wrong_phase":
                raise
    return str(get_round(request, id).body["status"])
