"""The commands that players, the operator and the clock give to the engine."""

from typing import Literal, TypeAlias

from msgspec import Struct

from blackjack.engine.carryover import Bet
from blackjack.engine.round import FreeStake
from blackjack.engine.table.state import TableSettings

Action: TypeAlias = Literal["hit", "stand", "double", "split", "surrender"]


class Command(Struct, frozen=True, gc=False):
    pass


class Open(Command, frozen=True):
    player: str
    ruleset: str = "classic"
    currency: str = "PLAY"
    metadata: dict[str, str] = {}
    server_seed_hash: str | None = None
    client_seed: str | None = None
    game: str | None = None
    free_stake: FreeStake | None = None
    """For a solo round: the free bet that pays for its main bet, which the next command must place."""


class Move(Command, frozen=True):
    """A player's bet, request for the deal, answer to insurance, or action on a hand."""

    player: str
    turn: int | None = None


class SideBetOrder(Struct, frozen=True, gc=False):
    type: str
    amount: int
    on: str | None = None
    box: int = 1


class PlaceBets(Move, frozen=True):
    """Takes one of `bets`, `amount` and `repeat`."""

    bets: list[Bet] | None = None
    amount: int | None = None
    repeat: bool = False
    side_bets: list[SideBetOrder] | None = None
    client_seed: str | None = None


class Deal(Move, frozen=True):
    client_seed: str | None = None


class Insure(Move, frozen=True):
    accept: bool = False
    boxes: list[int] | None = None
    even_money: bool = False


class Act(Move, frozen=True):
    action: Action = "stand"
    hand: str | None = None
    amount: int | None = None
    """What to double for, where the rules allow less than the bet."""


class Join(Command, frozen=True):
    player: str
    display_name: str | None = None
    bank_limit: int | None = None


class SeatBot(Join, frozen=True):
    amount: int | None = None
    """What the bot bets each round. By default, the minimum bet."""


class Leave(Command, frozen=True):
    player: str
    now: bool = False
    round: str | None = None
    """The round that the player means to quit. If another round is open, `now` is ignored."""
    min_net: int | None = None
    """The worst result that the player has agreed to quit for."""


class Kick(Command, frozen=True):
    """The operator takes a player's seat away, at no penalty."""

    player: str


class ChangeSettings(Command, frozen=True):
    """Gives a table the settings of its next round."""

    settings: TableSettings


class Close(Command, frozen=True):
    pass


class TimeOut(Command, frozen=True):
    """The round's deadline passes now."""


class Finish(Command, frozen=True):
    """The operator plays the round out as timeouts."""


class Void(Command, frozen=True):
    reason: str | None = None
    force: bool = False


class CatchUp(Command, frozen=True):
    """Applies deadlines that have passed, and voids an undealt round whose seed is from an earlier epoch."""

    outages: list[tuple[int, int]] = []
    """When the service was recently down: from and until, oldest first."""
