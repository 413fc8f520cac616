"""The working copy of a table that a step changes."""

from typing import Literal

from blackjack.engine.draft import Context, RoundDraft, RoundTerms
from blackjack.engine.events import Event, LeaveReason, SeatChanged
from blackjack.engine.play.legal import not_seated, suspended
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Round
from blackjack.engine.table.state import Seat, Table


def table_closed() -> Refusal:
    return Refusal("table_closed", "This table is closed. Join another.")


class TableDraft:
    def __init__(self, table: Table, round: Round | None, context: Context) -> None:
        self.table = table.working_copy()
        self.context = context
        self.events: list[Event] = []
        self.round_draft: RoundDraft | None = None
        if round:
            self.take_up(round.working_copy())

    def take_up(self, round: Round) -> RoundDraft:
        settings = self.table.settings
        terms = RoundTerms(
            seats={seat.player: seat.number for seat in self.table.seats},
            bet_ms=settings.bet_seconds * 1000,
            turn_ms=settings.turn_seconds * 1000,
            quit_on_timeout=settings.on_timeout == "quit",
        )
        self.round_draft = RoundDraft(round, self.table.place, terms, self.context, self.events)
        return self.round_draft

    @property
    def open_round_draft(self) -> RoundDraft | None:
        return self.round_draft if self.round_draft and self.round_draft.round.is_open else None

    def seat_of(self, player: str) -> Seat:
        seat = self.table.seat(player)
        if seat is None:
            raise not_seated()
        return seat

    def require_open(self) -> None:
        if self.table.status != "open":
            raise table_closed()

    def is_suspended(self, player: str) -> bool:
        return self.context.purse(player).suspended

    def require_unsuspended(self, player: str) -> None:
        if self.is_suspended(player):
            raise suspended()

    def present(self) -> list[Seat]:
        """The seats whose players take part in a new round."""
        return [seat for seat in self.table.seats if not seat.away and not self.is_suspended(seat.player)]

    def announce(
        self, change: Literal["joined", "updated", "left"], seat: Seat, reason: LeaveReason | None = None
    ) -> None:
        self.events.append(
            SeatChanged(
                change,
                seat.number,
                seat.player,
                seat.display_name,
                seat.away,
                seat.leaving,
                reason,
                seat.is_bot,
            )
        )
