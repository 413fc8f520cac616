"""The real engine against the exact figures. Seeds are fixed, so each test always sees the same cards."""

from itertools import islice, pairwise
from math import inf, sqrt

import pytest
from msgspec.structs import replace

from blackjack.engine.carryover import Stack
from blackjack.engine.rules import CLASSIC, Rules
from blackjack.engine.shoe.lasting_shoe import cards_gone
from blackjack.odds.best_play import BestPlay
from blackjack.odds.hints import hand_values
from blackjack.odds.shoe import fresh_shoe
from blackjack.odds.simulation import estimate, play_rounds, rounds_played
from blackjack.odds.situation import Situation

# With one deck, no stacked card has a copy left in the shoe.
ONE_DECK = Rules(decks=1, max_boxes=1)
NO_PEEK = replace(ONE_DECK, dealer_peeks=False)
HIT_ACES = replace(ONE_DECK, hit_split_aces=True)


def simulate(rules, rounds, stack=None, seed="test", player=BestPlay):
    return estimate(islice(play_rounds(player(rules, fresh_shoe(rules.decks)), seed, stack), rounds))


class AlwaysSplits(BestPlay):
    def choose(self, ranks, up, actions, from_split):
        return "split" if "split" in actions else super().choose(ranks, up, actions, from_split)


def split_value(rules, rank, up):
    return hand_values(rules, Situation(rank * 2, up, ("split",)))["split"]


@pytest.mark.parametrize(
    ("rules", "without_option", "rank", "up", "rounds"),
    [
        (NO_PEEK, ONE_DECK, "8", "A", 4000),
        (HIT_ACES, ONE_DECK, "A", "7", 8000),
        (replace(HIT_ACES, double_split_aces=True), HIT_ACES, "A", "6", 20_000),
        (replace(NO_PEEK, original_bets_only=True), NO_PEEK, "8", "A", 2000),
    ],
    ids=["no peek", "hit split aces", "double split aces", "original bets only"],
)
def test_a_split_in_the_engine_is_worth_its_exact_value(rules, without_option, rank, up, rounds):
    stack = Stack(hands=[[rank + "S", rank + "H"]], dealer=[None, up + "C"], draws=[])
    played = simulate(rules, rounds, stack, player=AlwaysSplits)
    exact = split_value(rules, rank, up)
    assert -played.house_edge == pytest.approx(exact, abs=3 * played.standard_error)
    # The run is long enough to notice if either side ignored the option.
    assert abs(exact - split_value(without_option, rank, up)) > 6 * played.standard_error


def test_whole_rounds_agree_with_the_house_edge():
    rules = Rules(surrender="late", max_split_hands=4, double_after_hit=True, blackjack_pays=(3, 1))
    played = simulate(rules, 10_000)
    exact = BestPlay(rules, fresh_shoe(rules.decks)).house_edge()
    assert played.house_edge == pytest.approx(exact, abs=3 * played.standard_error)
    assert played.house_edge + played.margin < 0


def test_a_lasting_shoe_is_played_through_to_its_cut_card():
    rules = Rules(decks=2, cut_card=60)
    rounds = list(islice(rounds_played(BestPlay(rules, fresh_shoe(2)), "test"), 100))
    for round, following in pairwise(rounds):
        gone = cards_gone(round.shoe) + round.cards_dealt
        expected = (round.shoe.number, gone) if gone < 60 else (round.shoe.number + 1, 0)
        assert (following.shoe.number, cards_gone(following.shoe)) == expected
    assert rounds[-1].shoe.number > 5


def test_the_bet_is_one_that_needs_no_rounding():
    rules = replace(ONE_DECK, surrender="late", blackjack_pays=(6, 5))
    single_units = replace(rules, rounding="down", min_bet=1, max_bet=1, bet_step=1)
    nets = list(islice(play_rounds(BestPlay(single_units, fresh_shoe(1)), "test"), 300))
    assert {1.2, -0.5} <= set(nets)
    assert estimate(nets) == simulate(rules, 300)


def test_the_seed_decides_every_card():
    assert simulate(CLASSIC, 200, seed="a") == simulate(CLASSIC, 200, seed="a")
    assert simulate(CLASSIC, 200, seed="a") != simulate(CLASSIC, 200, seed="b")


def test_the_estimate_is_the_mean_loss_and_its_standard_error():
    assert estimate([1, -1, -1, -1]) == (4, 0.5, 0.5)
    assert estimate([1, -1]).margin == pytest.approx(1.96 * sqrt(2 / 2), abs=1e-3)
    assert estimate([1.5]) == (1, -1.5, inf)
