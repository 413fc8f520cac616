"""Makes a bot's move. A bot gets only its own view of the round, so no hidden card can affect its play."""

from collections.abc import Callable, Sequence
from typing import Protocol

from blackjack.engine.commands import Act, Action, Command, Deal, Insure, Leave, PlaceBets
from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View

Strategy = Callable[[View], Sequence[Action]]
"""The actions to try on the hand in turn, best first."""

STAKING_ACTIONS = ("double", "split")
_CANNOT_PAY = ("insufficient_funds", "loss_limit", "wallet_refused", "balance_limit", "player_suspended")


class Make(Protocol):
    def __call__(self, *commands: Command) -> object:
        """Carries out all the commands, or raises a `Refusal`."""


def take_turn(view: View, bet: int, strategy: Strategy, make: Make) -> None:
    """Makes the bot's next move. A move names its turn, so one that comes late or twice is refused."""
    player, turn = view["you"]["player"], view["you"]["turn"]
    if view["status"] == "betting":
        _bet(player, turn, bet, make)
    elif view["status"] == "insurance":
        make(Insure(player, turn, accept=False))
    else:
        _act(player, turn, strategy(view), make)


def _bet(player: str, turn: int, amount: int, make: Make) -> None:
    try:
        make(PlaceBets(player, turn, amount=amount), Deal(player))
    except Refusal as refusal:
        # A refusal with `max_amount` means that the banker is short of money, and not the bot.
        if refusal.code in _CANNOT_PAY and "max_amount" not in refusal.facts:
            make(Leave(player))
        elif 0 < (covered := refusal.facts.get("max_amount", 0)) < amount:
            _bet(player, turn, covered, make)
        else:
            # The bot sits this round out. It asks for the deal so that nobody waits for it.
            make(Deal(player, turn))


def _act(player: str, turn: int, actions: Sequence[Action], make: Make) -> None:
    """Tries the actions in order. A double or a split that was offered may still be refused."""
    for action in actions:
        try:
            make(Act(player, turn, action))
        except Refusal:
            if action not in STAKING_ACTIONS:
                raise
        else:
            return
