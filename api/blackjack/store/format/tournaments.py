"""The stored records of tournaments.

Records are stored by position: add fields at the end, with defaults.
"""

from typing import Literal, TypeAlias

from blackjack.engine.round import Fact
from blackjack.engine.solo import Solo

Stage: TypeAlias = Literal["open", "closing", "paying", "finished", "refunding", "cancelled"]
"""A tournament goes from `open` through `closing` and `paying` to `finished`.

Cancelling it while it is `open` or `closing` takes it through `refunding` to `cancelled`.
"""
Status: TypeAlias = Literal["scheduled", "running", "settling", "finished", "cancelled"]
"""What callers are shown in place of the stage."""


class Prize(Fact, frozen=True):
    """The prize for one place. Exactly one of the two fields is set."""

    amount: int | None = None
    pool_basis_points: int | None = None


class Award(Fact, frozen=True):
    """What each of the ranked entrants who ended with this many chips wins."""

    chips: int
    rank: int
    entrants: int
    prize: int


class Totals(Fact, frozen=True):
    entrants: int
    ranked: int


class Tournament(Fact, frozen=True):
    """A tournament's terms, and how far its settlement has come.

    Every move of every entrant relies on this document, so neither a move nor a join rewrites it.
    """

    id: str
    name: str
    game: str
    ruleset: str
    """The game's rule set when the tournament was created."""
    currency: str
    """The currency of the buy-in and the prizes."""
    buy_in: int
    stack: int
    rounds: int
    starts_at: int
    ends_at: int
    prizes: list[Prize]
    max_entrants: int | None
    created_at: int
    stage: Stage = "open"
    done: int = 0
    """How many entries the settlement has dealt with in the present stage."""
    awards: list[Award] | None = None
    """Set once, when the ranks are fixed. Chips that are not listed win nothing."""
    totals: Totals | None = None
    """Set when the ranks are fixed, or when the last buy-in has been refunded."""
    over_at: int | None = None
    """When the last entry was settled. Nothing changes after that."""
    has_lost_play: bool = False
    """True if its ranks were fixed on rounds or entries that Redis then lost, and were kept all the same."""
    has_skipped: bool = False
    """Whether the present stage has passed over a damaged entry, and so must go through them again."""

    def status_at(self, now: int) -> Status:
        if self.stage == "open":
            return "scheduled" if now < self.starts_at else "running" if now < self.ends_at else "settling"
        if self.stage in ("closing", "paying"):
            return "settling"
        return "finished" if self.stage == "finished" else "cancelled"

    def has_ended(self, now: int) -> bool:
        """True once nobody can join or play."""
        return self.stage != "open" or now >= self.ends_at

    @property
    def is_cancelled(self) -> bool:
        return self.stage in ("refunding", "cancelled")


class Entry(Fact, frozen=True):
    """One player's part in a tournament."""

    id: str
    """Stands in for a round's id in the ledger and in calls to an external wallet."""
    tournament: str
    player: str
    display_name: str | None
    joined_at: int
    solo: Solo
    """The entry's own seeds and shoe."""
    chips: int
    """The chips that are not staked on the open round."""
    in_play: int = 0
    rounds_played: int = 0
    """How many rounds have been dealt."""
    round: str | None = None
    """The open round, if there is one."""
    barred: Literal["disqualified", "suspended"] | None = None
    """Why the entry has no rank and wins nothing. A suspension is noted only after the tournament's end."""
    reason: str | None = None
    """Why the entrant was disqualified. Only the operator sees it."""
    settled_at: int | None = None
    """When the prize or the refund was paid, even if it was 0. The fields below are set at the same time."""
    rank: int | None = None
    prize: int = 0
    refund: int = 0

    @property
    def total_chips(self) -> int:
        """What the standings count, so that an open round's bet does not lower a rank."""
        return self.chips + self.in_play

    @property
    def is_ranked(self) -> bool:
        return self.rounds_played > 0 and self.barred is None


class Entrant(Fact, frozen=True):
    """Leads from a tournament and a player to their entry."""

    entry: str
