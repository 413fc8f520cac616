"""Making the moves of bots that a sweeper has found due, each in a thread that nothing waits for."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable

from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Round
from blackjack.engine.table.state import Seat
from blackjack.redis_client import Unavailable
from blackjack.service.core.caller import Caller, Request
from blackjack.service.play.bots import move_bot
from blackjack.service.play.odds_processes import OddsProcesses
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

MOST_AT_ONCE = 128
MOST_AT_ONCE_IN_A_CURRENCY = 16
"""Of one book, so that a wallet that hangs takes only its share."""


class BotTurns:
    def __init__(self, request_of: Callable[[Caller], Request], odds_processes: OddsProcesses) -> None:
        self._request_of = request_of
        self._odds_processes = odds_processes
        self._under_way: defaultdict[tuple[Book, str], set[tuple[str, str, int]]] = defaultdict(set)
        self._lock = threading.Lock()

    def start(self, snapshot: Snapshot, round: Round, seat: Seat) -> bool:
        """False if there is no room for it now."""
        party = round.party(seat.player)
        assert party is not None
        share, turn = (snapshot.book, round.currency), (round.id, seat.player, party.turn)
        with self._lock:
            alike = self._under_way.get(share, ())
            if turn in alike:
                return True
            in_all = sum(map(len, self._under_way.values()))
            if len(alike) >= MOST_AT_ONCE_IN_A_CURRENCY or in_all >= MOST_AT_ONCE:
                return False
            self._under_way[share].add(turn)

        def run() -> None:
            try:
                self._move(snapshot, round, seat)
            finally:
                with self._lock:
                    self._under_way[share].remove(turn)
                    if not self._under_way[share]:
                        del self._under_way[share]

        threading.Thread(target=run, daemon=True).start()
        return True

    def _move(self, snapshot: Snapshot, round: Round, seat: Seat) -> None:
        """If it fails and is still owed, it falls due again, until the round's own clock decides."""
        request = self._request_of(Caller(snapshot.book, seat.player, is_bot=True))
        try:
            move_bot(request, self._odds_processes.charts, snapshot, round)
        except (Refusal, Unavailable):
            pass
        except Exception:
            metrics.SWEEPER_FAILURES.inc()
            log.exception("A bot's move in round %s of book %s failed", round.id, snapshot.book.id)
