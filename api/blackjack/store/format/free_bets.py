"""The stored record of a grant of free bets. It is stored by position: add fields at the end."""

from typing import Literal, TypeAlias

from blackjack.engine.round import Fact

GrantStatus: TypeAlias = Literal["live", "spent", "expired", "revoked"]


class FreeBetGrant(Fact, frozen=True):
    """`count` free bets of `amount` each, which the operator gave to one player."""

    reference: str
    player: str
    game: str
    currency: str
    amount: int
    count: int
    expires_at: int
    promotion: str | None
    """The operator's label for grants that belong together."""
    created_at: int
    changed_at: int
    used: int = 0
    """How many bets were played in rounds that have ended, and were not given back."""
    open_rounds: list[str] = []
    """The ids of the rounds that hold one of its bets now."""
    cost: int = 0
    """What its free stakes have won."""
    revoked_at: int | None = None
    lost_rounds: list[str] = []
    """The rounds that used a bet and were settled with an external wallet, before Redis lost their end.

    Each counts in `used`, or will once it is no longer in `open_rounds`. None counts in `cost`.
    """

    @property
    def terms(self) -> tuple[object, ...]:
        """What the operator asked for."""
        return self.player, self.game, self.amount, self.count, self.expires_at, self.promotion

    @property
    def used_in_lost_rounds(self) -> int:
        return len(set(self.lost_rounds).difference(self.open_rounds))

    def can_give_back(self, round_id: str, now: int) -> bool:
        return self.status_at(now) == "live" and round_id not in self.lost_rounds

    def status_at(self, now: int) -> GrantStatus:
        """The grant's status at this time.

        A grant whose last bet is in an open round is still live, since a push would give that bet back.
        """
        if self.revoked_at is not None:
            return "revoked"
        if self.used == self.count:
            return "spent"
        return "live" if now < self.expires_at else "expired"

    def remaining_at(self, now: int) -> int:
        return self.count - self.used - len(self.open_rounds) if self.status_at(now) == "live" else 0

    @property
    def final_at(self) -> int | None:
        """When it stops changing, unless it is played or revoked first. None while it has an open round."""
        if self.open_rounds:
            return None
        return self.expires_at if self.status_at(self.changed_at) == "live" else self.changed_at
