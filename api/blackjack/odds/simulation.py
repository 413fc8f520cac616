"""Simulates rounds on the real engine with the best play, to check the engine against the exact odds."""

from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from itertools import count
from math import inf, sqrt
from typing import NamedTuple, cast

from msgspec.structs import replace

from blackjack.engine.carryover import Carryover, Stack
from blackjack.engine.commands import Act, Action, Command, Deal, Insure, Open, PlaceBets
from blackjack.engine.draft import Context
from blackjack.engine.money import Purse
from blackjack.engine.play.legal import legal_actions
from blackjack.engine.round import Round, Seed
from blackjack.engine.rules import Rules
from blackjack.engine.solo import Solo, step
from blackjack.odds.best_play import BestPlay

_PLAYER = "player"
_EPOCH = "simulation"
_Z_FOR_95_PERCENT = 1.959964


class Estimate(NamedTuple):
    rounds: int
    house_edge: float
    standard_error: float
    """Infinite after a single round."""

    @property
    def margin(self) -> float:
        """Half the width of the 95% confidence interval."""
        return _Z_FOR_95_PERCENT * self.standard_error


def estimate(nets: Iterable[float]) -> Estimate:
    rounds, total, squares = 0, 0.0, 0.0
    for net in nets:
        rounds += 1
        total += net
        squares += net * net
    variance = max(squares - total * total / rounds, 0) / (rounds - 1) if rounds > 1 else inf
    return Estimate(rounds, 0.0 - total / rounds, sqrt(variance / rounds))


def play_rounds(play: BestPlay, seed: str, stack: Stack | None = None) -> Iterator[float]:
    """The player's net on one box, in bets, round after round without end. `stack` starts every one."""
    for round in rounds_played(play, seed, stack):
        yield (round.parties[0].net or 0) / _unrounded_bet(play.rules)


def rounds_played(play: BestPlay, seed: str, stack: Stack | None = None) -> Iterator[Round]:
    """Yields each round once it has ended.

    A lasting shoe is dealt to its cut card, and the player does not count cards.
    """
    bet = _unrounded_bet(play.rules)
    rules = replace(play.rules, min_bet=bet, max_bet=bet, bet_step=bet)
    seeds = (sha256(b"%b:%d" % (seed.encode(errors="replace"), number)).digest() for number in count())
    purse = Purse(bet * 2 * rules.max_split_hands)
    context = Context(0, rules, lambda _: purse, _EPOCH, lambda: next(seeds), lambda: "round")
    opening = [Open(_PLAYER), PlaceBets(_PLAYER, amount=bet), Deal(_PLAYER)]
    choose = cache(play.choose)

    def decide(round: Round) -> Command:
        hand = round.active_hand()
        if hand is None:
            return Insure(_PLAYER, accept=False)
        ranks = "".join(sorted(card[0] for card in hand.cards))
        actions = tuple(legal_actions(round, rules, _PLAYER, purse).actions)
        return Act(_PLAYER, action=cast(Action, choose(ranks, round.dealer[1][0], actions, hand.split)))

    solo = Solo(Carryover(Seed(next(seeds), _EPOCH)))
    while True:
        done = step(replace(solo, place=replace(solo.place, stack=stack)), None, opening, context)
        while done.round is not None and done.round.is_open:
            done = step(done.host, done.round, [decide(done.round)], context)
        assert done.round is not None
        solo = done.host
        yield done.round


def _unrounded_bet(rules: Rules) -> int:
    """A bet whose payouts need no rounding, as the exact edge assumes. The minimum bet may not be one."""
    return 2 * rules.blackjack_pays[1]
