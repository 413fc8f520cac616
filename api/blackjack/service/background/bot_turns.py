"""Making bots' moves in the background, once the sweeper finds them due.

No request waits for a bot. A move names its turn, so two workers cannot both make it.
"""

import logging
from collections.abc import Callable
from functools import partial

from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Round
from blackjack.engine.table.state import Seat
from blackjack.redis_client import Unavailable
from blackjack.service.core.caller import Caller, Request
from blackjack.service.jobs.pool import JobPool
from blackjack.service.play.bots import move_bot
from blackjack.service.play.odds_processes import OddsProcesses
from blackjack.store.snapshot import Snapshot
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

MOST_AT_ONCE = 128
MOST_AT_ONCE_IN_A_CURRENCY = 16
"""The limit for one currency of one book, so that an external wallet that hangs cannot stop other bots."""


class BotTurns:
    def __init__(self, request_of: Callable[[Caller], Request], odds_processes: OddsProcesses) -> None:
        self._request_of = request_of
        self._odds_processes = odds_processes
        self._pool = JobPool(MOST_AT_ONCE, MOST_AT_ONCE_IN_A_CURRENCY)

    def start(self, snapshot: Snapshot, round: Round, seat: Seat) -> bool:
        """True if the move is now under way, and False if the worker has no room for it."""
        party = round.party(seat.player)
        assert party is not None
        move = partial(self._move, snapshot, round, seat)
        group, turn = (snapshot.book, round.currency), (round.id, seat.player, party.turn)
        return self._pool.start(move, "A bot's move", group=group, key=turn) is not None

    def _move(self, snapshot: Snapshot, round: Round, seat: Seat) -> None:
        """A move that fails falls due again, until it is made or the bot's turn times out."""
        request = self._request_of(Caller(snapshot.book, seat.player, is_bot=True))
        try:
            move_bot(request, self._odds_processes.charts, snapshot, round)
        except (Refusal, Unavailable):
            pass
        except Exception:
            metrics.SWEEPER_FAILURES.inc()
            log.exception("A bot's move in round %s of book %s failed", round.id, snapshot.book.id)
