"""The stored record of a player's account, with their suspensions, limits and other protections.

Records are stored by position, so add fields at the end, with defaults.
"""

from msgspec.structs import asdict, replace

from blackjack.engine.bets.loss_limits import LossLimits
from blackjack.engine.round import Fact
from blackjack.engine.solo import Solo
from blackjack.store.format.records.access import (
    Actor,
)


class Suspension(Fact, frozen=True):
    since: int
    until: int | None
    reason: str | None = None
    """Why the player was suspended. Only the operator sees it."""

    def holds_at(self, now: int) -> bool:
        return self.until is None or self.until > now

    def outlasts(self, other: "Suspension") -> bool:
        return other.until is not None and self.holds_at(other.until)


class Erasure(Fact, frozen=True):
    alias: str
    asked_at: int
    after: int
    asked_by: Actor | None = None


class Protections(Fact, frozen=True):
    """The fields of an `Account` that SQL keeps a copy of, because play must not go on without them."""

    suspension: Suspension | None = None
    exclusion: Suspension | None = None
    limits: dict[str, LossLimits] = {}
    banned_from: list[str] = []
    token_generation: int = 0
    erasure: Erasure | None = None
    changed_at: dict[str, int] = {}


class Account(Fact, frozen=True):
    """A player, apart from their wallet."""

    player: str
    solo: Solo
    suspension: Suspension | None = None
    token_generation: int = 0
    """Raising this number revokes all the player's existing tokens."""

    erasure: Erasure | None = None
    """Set on the account of an erased player's alias, so that nothing is ever written for the alias."""
    bot_seats: int = 0
    """At how many tables the player sits as a bot. While it is above 0, nobody else may act as them."""
    banned_from: list[str] = []
    """Ids of tables. A ban from a table group is kept under the id of its first table."""
    exclusion: Suspension | None = None
    """A suspension that can only be lengthened."""
    limits: dict[str, LossLimits] = {}
    """The player's loss limits, by currency."""
    invited_to: list[str] = []
    """The private tables that the player was let in to, oldest first. A group is under its first table."""
    changed_at: dict[str, int] = {}
    """When each protection was last set or lifted, by the names in `protections.py`."""

    @property
    def protections(self) -> Protections:
        return Protections(
            self.suspension,
            self.exclusion,
            self.limits,
            self.banned_from,
            self.token_generation,
            self.erasure,
            self.changed_at,
        )

    def with_protections(self, protections: Protections) -> "Account":
        return replace(self, **asdict(protections))

    def suspension_at(self, now: int) -> Suspension | None:
        """The suspension or the exclusion that holds now. If both do, it is the one that ends later."""
        suspension, exclusion = self.suspension, self.exclusion
        if exclusion and not (suspension and suspension.outlasts(exclusion)):
            suspension = exclusion
        return suspension if suspension and suspension.holds_at(now) else None

    def exclusion_at(self, now: int) -> Suspension | None:
        return self.exclusion if self.exclusion and self.exclusion.holds_at(now) else None
