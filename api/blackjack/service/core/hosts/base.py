"""The interface that every host implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import Command
from blackjack.engine.money import Purse
from blackjack.engine.round import Round
from blackjack.engine.step import Step
from blackjack.store.commit import Commit
from blackjack.store.snapshot import Snapshot


class Host(ABC):
    carryover: Carryover
    is_closed = False
    """True if the host will never deal again, and so never changes."""

    @abstractmethod
    def has_player(self, player: str) -> bool:
        """Whether a player who is allowed to read the round plays here, rather than only watching."""

    def has_kicked(self, player: str) -> bool:
        """Whether the operator has kicked this player, who stays only until the round ends."""
        return False

    def has_bot(self, player: str | None) -> bool:
        """Whether this player sits here as a bot."""
        return False

    def purse(self, snapshot: Snapshot, player: str, currency: str) -> Purse:
        """What the player can stake here."""
        return snapshot.purse(player, currency)

    @abstractmethod
    def deadline(self, snapshot: Snapshot, round: Round | None) -> int | None:
        """When a sweeper next has work here: a timeout, or a bot's move."""

    @abstractmethod
    def is_due(self, snapshot: Snapshot, round: Round | None) -> bool:
        """Whether `CatchUp` has work to do."""

    @abstractmethod
    def play(self, commit: Commit, round: Round | None, commands: Sequence[Command]) -> Step[Any]:
        """Runs the commands on `round`, or without one on the host itself.

        The step's stakes and payouts go into `commit.payments`, for the funding step to post.
        """

    @abstractmethod
    def save_carryover(self, commit: Commit, carryover: Carryover) -> None: ...
