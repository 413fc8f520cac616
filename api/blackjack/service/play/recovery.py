"""Ends every open round of a book, after Redis has lost recent writes or been restored from a backup."""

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
    """Ends the open rounds with no further choices by their players.

    A player may have seen how the round ended before the data was lost, and so know its seed.
    """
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
    # An unforced void is refused once the cards are out. Both commands are refused once the round has ended.
    for command in (Void(VOID_REASON), Finish()):
        try:
            return str(command_round(request, id, command).body["status"])
        except Refusal as refusal:
            if refusal.code != "wrong_phase":
                raise
    return str(get_round(request, id).body["status"])
