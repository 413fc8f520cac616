"""Hints from the last cards of a shoe, which the round may run out."""

from collections import Counter
from math import isfinite
from random import Random

import pytest

from blackjack.engine.rules import Rules
from blackjack.odds.best_play import BestPlay
from blackjack.odds.hints import hint
from blackjack.odds.shoe import fresh_shoe
from blackjack.odds.situation import BankerSituation, Rival, Situation
from tests.odds.brute_force import BruteForce, RanOut, total
from tests.odds.test_small_shoe import hinted, played_out

ONE_DECK = Rules(decks=1)
DECK = sorted(fresh_shoe(1).elements())

# The garbage collector may report an earlier test's resources at any moment.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def all_but(ranks):
    return "".join((fresh_shoe(1) - Counter(ranks)).elements())


def test_a_hint_is_exact_unless_the_hand_could_run_the_cards_out():
    random, verdicts = Random(1), Counter()
    for _ in range(250):
        rules = Rules(
            decks=1,
            max_split_hands=1,
            charlie=random.choice([None, 5]),
            dealer_peeks=random.random() < 0.5,
            dealer_hits_soft_17=random.random() < 0.5,
        )
        first, second, up, hole, *_ = cards = random.sample(DECK, random.randint(4, 8))
        if 21 in (total(first + second), total(up + hole)):
            continue
        brute = BruteForce(rules, "".join(sorted(cards)))
        values = hinted(brute, first + second, up)
        try:
            assert values == pytest.approx(played_out(brute, first + second, up), abs=1e-12), cards
            verdicts["exact"] += 1
        except RanOut:
            situation = Situation(first + second, up, tuple(values), all_but(cards), shoes=2)
            assert values == hint(rules, situation), cards
            verdicts["mixed with the next shoe"] += 1
    assert min(verdicts["exact"], verdicts["mixed with the next shoe"]) > 50


@pytest.mark.parametrize("rank", "A28K")
@pytest.mark.parametrize("split_by", ["rank", "value"])
def test_a_split_has_a_value_however_few_cards_are_left(rank, split_by):
    rules = Rules(decks=1, max_split_hands=4, resplit_aces=True, split_by=split_by)
    for rest in ("5", rank + "5", rank * 2, rank * 2 + "QQ", "QQQQJJ", rank * 2 + "QQQQJJJJ"):
        situation = Situation(rank * 2, "T", ("stand", "split"), all_but(rank * 2 + "T" + rest))
        assert -8 <= hint(rules, situation)["split"] <= 8


def test_the_dealer_is_not_taken_to_win_for_want_of_cards():
    twenty = Situation("TT", "6", ("stand",), all_but("TT6" + "23"))
    assert hint(ONE_DECK, twenty)["stand"] > 0.6


def test_after_a_shoe_has_run_out_the_cards_of_the_next_are_counted():
    situation = Situation("6T", "T", ("hit", "stand"), all_but("") + "4455", shoes=2)
    assert hint(ONE_DECK, situation) == hint(ONE_DECK, Situation("6T", "T", ("hit", "stand"), "4455"))


def test_a_banker_with_no_card_left_draws_from_the_next_shoe():
    situation = BankerSituation("7T", (Rival("8T", 100),), all_but("7T8T"))
    better, level = 3 * 4, 4
    assert hint(ONE_DECK, situation) == pytest.approx({"stand": -1, "hit": (2 * better + level) / 52 - 1})


@pytest.mark.parametrize("rest", ["2", "23", "23A", "23AK5"])
def test_a_banker_has_values_however_few_cards_are_left(rest):
    rivals = (Rival("T", 100, has_hidden_card=True), Rival("89", 100))
    values = hint(ONE_DECK, BankerSituation("46", rivals, all_but("46T89" + rest)))
    assert values["stand"] == pytest.approx(-1)
    assert -1 < values["hit"] <= 1


@pytest.mark.parametrize(
    "situation",
    [
        Situation("AAAAA", "A", ("hit", "stand")),
        Situation("88", "8", ("hit", "stand", "split"), "8888"),
        BankerSituation("AAAAA", (Rival("9T", 100),)),
        BankerSituation("6T", (Rival("9T", 100, has_hidden_card=True),), "AAAA"),
    ],
)
def test_a_stack_may_deal_more_of_a_rank_than_the_shoe_holds(situation):
    assert all(isfinite(value) for value in hint(ONE_DECK, situation).values())


def test_the_best_play_answers_for_a_hand_drawn_from_two_shoes():
    assert BestPlay(ONE_DECK, fresh_shoe(1)).choose("AAAAA", "9", ("stand", "hit"), False) == "hit"
