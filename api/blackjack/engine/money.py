"""A player's funds as the engine sees them, and the movements of money that it asks for."""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

WALLET_LIMIT = 10**13
"""The most of a player's money that the service holds in one currency.

Checked when money is deposited or bet, counting the most that the bet could win. Never at a payout.
"""

CHIPS = "TOURNAMENT_CHIPS"
"""The currency of a tournament's rounds. It is not money, and is too long for an operator's currency."""

MovementKind: TypeAlias = Literal[
    "grant", "deposit", "withdrawal", "stake", "payout", "refund", "house", "adjustment"
]


class RemainingLimit(NamedTuple):
    """What a loss limit still lets a player stake, and when its period ends."""

    remaining: int
    resets_at: int


class Purse(Struct, frozen=True):
    """A player's wallet in one currency, and whether they may bet from it."""

    available: int
    in_play: int = 0
    suspended: bool = False
    remaining_limit: RemainingLimit | None = None
    """None if the player has no loss limit."""
    is_external: bool = False
    """Whether `available` is in the operator's own wallet."""

    @property
    def held_here(self) -> int:
        """The money that this service holds for the player, which counts towards `WALLET_LIMIT`."""
        return self.in_play if self.is_external else self.available + self.in_play

    @property
    def stakeable(self) -> int:
        """The most that the player can add to their stakes, given their funds and their loss limits."""
        return min(self.available, self.remaining_limit.remaining) if self.remaining_limit else self.available


class Movement(NamedTuple):
    kind: MovementKind
    player: str | None
    """None for `house`."""
    amount: int
    """Positive, except for `house`: there it is what the house gains."""
