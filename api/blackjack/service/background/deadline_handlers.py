"""What to do when each kind of deadline falls due. A feature with a new kind adds a row to the table here.

A deadline has the name of a document, `KIND:ID`. The sweeper has leased it, so it falls due again when the
lease runs out, unless its handler sets its next time or removes it.

If a request must also apply the deadline before it reads the document, as for a round or a table, add a row
to `HOST_FINDERS` in `core/hosts/finding.py` too.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeAlias

from blackjack.engine.round import Round
from blackjack.engine.table.bots import next_move
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.service.background.bot_turns import BotTurns
from blackjack.service.core.caller import Caller, Request
from blackjack.service.core.hosts import host_named
from blackjack.service.funding.external.credit_sender import CreditSender
from blackjack.service.money import ejection
from blackjack.service.play import maintenance, table_changes
from blackjack.service.promotions.tournaments import settlement
from blackjack.service.transaction import catch_up_and_load
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.play import deadlines
from blackjack.store.saving import schedule
from blackjack.store.snapshot import Snapshot

WAIT_FOR_ROOM_MS = 500
"""How long a bot's move is put off when the worker is already making as many as it may."""

Handler: TypeAlias = Callable[[Book, str], None]
"""Takes the book and the deadline's name."""


def deadline_handlers(
    redis: Redis, bot_turns: BotTurns, credit_sender: CreditSender | None = None
) -> Mapping[str, Handler]:
    """The handler for each kind of document."""
    advance_play = partial(_advance_play, redis, bot_turns)
    handlers: dict[str, Handler] = {
        "round": advance_play,
        "table": advance_play,
        "game": partial(table_changes.wake_tables_of_game, redis),
        "tournament": partial(settlement.take_turn, redis),
        "ejection": partial(_finish_ejection, redis),
        "outside-wallet": partial(_send_due_calls, credit_sender),
        keys.MAINTENANCE: partial(maintenance.report_end, redis),
    }
    # Any other name is treated like a round's, and its deadline is removed if it turns out to have none.
    return defaultdict(lambda: advance_play, handlers)


def _advance_play(redis: Redis, bot_turns: BotTurns, book: Book, name: str) -> None:
    """Applies what is overdue in a solo round or at a table, and then schedules its next deadline."""
    snapshot = catch_up_and_load(Request(redis, Caller(book)), [name])
    host, round = host_named(snapshot, name)
    deadline = host.deadline(snapshot, round) if host else None
    if round and round.table:
        table = snapshot.need(keys.table(round.table), Table)
        deadline = _start_due_bot(bot_turns, snapshot, round, table) or deadline
    commit = Commit(snapshot)
    commit.expect(name)
    schedule(commit, name, deadline)
    commit.send(redis)


def _start_due_bot(bot_turns: BotTurns, snapshot: Snapshot, round: Round, table: Table) -> int | None:
    """Returns when to check on the bot, or None if no bot is due.

    The check matters only if the move fails, since a move that is made sets the table's deadline itself.
    """
    move = next_move(table, round)
    if move is None or move[1] > snapshot.now:
        return None
    is_moving = bot_turns.start(snapshot, round, move[0])
    again_at = snapshot.now + (deadlines.LEASE_MS if is_moving else WAIT_FOR_ROOM_MS)
    return min(again_at, table.deadline(round, snapshot.seats_kept_until) or again_at)


def _finish_ejection(redis: Redis, book: Book, name: str) -> None:
    _, player = keys.parse(name)
    ejection.finish(Request(redis, Caller(book)), player)


def _send_due_calls(credit_sender: CreditSender | None, book: Book, name: str) -> None:
    if credit_sender:
        _, currency = keys.parse(name)
        credit_sender.wake(book, currency)
