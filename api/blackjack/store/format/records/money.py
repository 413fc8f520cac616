"""The stored records of money: transfers, adjustments, the ledger and its totals.

Records are stored by position, so add fields at the end, with defaults.
"""

from typing import Literal

from blackjack.engine.money import MovementKind
from blackjack.engine.round import Fact


class TransferRecord(Fact, frozen=True):
    """Money that the operator moved into or out of a wallet."""

    reference: str
    player: str
    direction: Literal["in", "out"]
    amount: int
    currency: str
    metadata: dict[str, str]
    created_at: int


class Adjustment(Fact, frozen=True):
    """Money that the house paid a player of an ended round, to compensate them."""

    reference: str
    round: str
    player: str
    amount: int
    reason: str | None
    """Only the operator sees it. It is None once the player has been erased."""
    currency: str
    ruleset: str
    game: str | None
    bot: bool
    """Whether the player played the round as a bot."""
    created_at: int


class Posting(Fact, frozen=True):
    kind: MovementKind
    player: str | None
    amount: int
    """Positive, except for `house`: there it is what the house gains."""
    currency: str

    @property
    def wallet_change(self) -> int:
        return -self.amount if self.kind in ("stake", "withdrawal") else self.amount


class LedgerEntry(Fact, frozen=True):
    """All the money that one commit moved."""

    round: str | None
    reference: str | None
    postings: list[Posting]
    calls: list[str] = []
    """With an external wallet, the id of each deposit and withdrawal in turn."""


class PackedQuarters(Fact, frozen=True):
    """A finished day's totals for each quarter of an hour, packed to save memory."""

    starts: list[int]
    """When each quarter of an hour that has totals began, in milliseconds after midnight."""
    amounts: dict[str, list[int]]
    """For each field of the day's tally, its amount in each of those quarters."""
