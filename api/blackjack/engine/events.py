"""The events that a round or a table records. Callers see them only through `views/event_view.py`.

An event is stored as its tag and then its fields by position, so tags and order stay for good.
"""

from typing import Literal, TypeAlias

from blackjack.engine.cards import Card
from blackjack.engine.round import EndReason, Fact, FreeStake, HandStatus, Result, SideBet

By: TypeAlias = Literal["player", "timeout", "operator"]
LeaveReason: TypeAlias = Literal["left", "quit", "away", "idle", "closed", "kicked", "replaced"]


class RoundOpened(Fact, tag=1, frozen=True):
    banker: str | None


class BetsPlaced(Fact, tag=2, frozen=True):
    player: str
    bets: list[tuple[str, int, int]]
    """Hand, box and amount."""
    side_bets: list[SideBet]


class PlayerReady(Fact, tag=3, frozen=True):
    player: str
    by: By


class CardDealt(Fact, tag=4, frozen=True):
    hand: str
    card: Card | None
    """None for the hole card, which is not on record until it is revealed."""
    total: int | None
    hard_total: int | None


class CardDealtToHiddenHand(Fact, tag=5, frozen=True):
    """Only `owner` sees the totals, and the card too if it is the first."""

    hand: str
    card: Card
    total: int
    hard_total: int
    owner: str
    first: bool


class CardRevealed(Fact, tag=6, frozen=True):
    hand: str
    card: Card
    total: int
    hard_total: int


class InsuranceOffered(Fact, tag=7, frozen=True):
    pass


class InsuranceAnswered(Fact, tag=8, frozen=True):
    player: str
    side_bets: list[SideBet]
    by: By


class DealerPeeked(Fact, tag=9, frozen=True):
    blackjack: bool


class TurnStarted(Fact, tag=10, frozen=True):
    player: str
    hand: str


class HandActed(Fact, tag=11, frozen=True):
    hand: str
    action: str
    by: By
    bet: int | None
    new_hand: str | None = None
    card: Card | None = None


class HandFinished(Fact, tag=12, frozen=True):
    hand: str
    status: HandStatus


class HandSettled(Fact, tag=13, frozen=True):
    hand: str
    result: Result


class SideBetSettled(Fact, tag=14, frozen=True):
    side_bet: SideBet


class RoundEnded(Fact, tag=15, frozen=True):
    reason: EndReason
    results: list[tuple[str, int]]
    """Player and net."""
    rakes: list[int] = []
    """The rake that each of those players paid. Empty if nobody paid any."""


class SeatChanged(Fact, tag=16, frozen=True):
    change: Literal["joined", "updated", "left"]
    seat: int
    player: str
    display_name: str | None
    away: bool
    leaving: bool
    reason: LeaveReason | None = None
    """Why they left. Release 1.0 did not record it."""
    bot: bool = False


class BankPassed(Fact, tag=17, frozen=True):
    player: str | None


class TableClosed(Fact, tag=18, frozen=True):
    pass


class HandForfeited(Fact, tag=19, frozen=True):
    hand: str
    by: By


class TableUpdated(Fact, tag=20, frozen=True):
    changed: list[str]
    """The names of the settings that have new values."""
    ruleset: str


class FreeBetSettled(Fact, tag=21, frozen=True):
    hand: str
    free_bet: FreeStake


TableEvent: TypeAlias = SeatChanged | BankPassed | TableClosed | TableUpdated
Event: TypeAlias = (
    RoundOpened
    | BetsPlaced
    | PlayerReady
    | CardDealt
    | CardDealtToHiddenHand
    | CardRevealed
    | InsuranceOffered
    | InsuranceAnswered
    | DealerPeeked
    | TurnStarted
    | HandActed
    | HandFinished
    | HandForfeited
    | HandSettled
    | SideBetSettled
    | FreeBetSettled
    | RoundEnded
    | TableEvent
)


class Batch(Fact, frozen=True):
    """The events of one step, numbered from `seq`."""

    seq: int
    at: int
    events: list[Event]

    @property
    def last_seq(self) -> int:
        return self.seq + len(self.events) - 1
