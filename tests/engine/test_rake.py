"""The house's share of a win, where players bank."""

import pytest

from blackjack.engine.rules import FRIENDS
from blackjack.engine.views.rules_text import rules_text
from tests.engine.notation import house_rules, sit

RAKED = house_rules(FRIENDS, rake={"basis_points": 333, "cap": 60})


@pytest.mark.parametrize(
    ("hand", "bet", "bobs_net", "anns_net"),
    [
        ("TS KH", 1000, 967, -1000),
        ("TS KH", 5000, 4940, -5000),
        ("TS 6H", 1000, -1000, 967),
        ("TS 7H", 1000, 0, 0),
    ],
)
def test_whoever_is_ahead_pays_a_share_rounded_down_up_to_the_cap(hand, bet, bobs_net, anns_net):
    table, ann, bob = sit("ann bob", RAKED)
    bob.open().bet(bet)
    table.deal(bob=hand, dealer="TD 7C")
    bob.stand()
    ann.stand()
    assert table.nets == {"bob": bobs_net, "ann": anns_net}


def test_a_banker_who_pays_one_player_with_anothers_loss_pays_no_rake():
    table, ann, bob, cat = sit("ann bob cat", RAKED)
    table.deal(bob="TS KH", cat="TC 6C", dealer="TD 7C")
    bob.stand()
    cat.stand()
    ann.stand()
    assert table.nets == {"bob": 967, "cat": -1000, "ann": 0}


@pytest.mark.parametrize(
    ("rake", "words"),
    [
        ({"basis_points": 333, "cap": 60}, "3.33% of their net win, rounded down, and at most 0.6 chips."),
        ({"basis_points": 1000, "cap": None}, "It is 10% of their net win, rounded down."),
    ],
)
def test_the_text_gives_the_share_and_the_cap(rake, words):
    assert rules_text(house_rules(FRIENDS, rake=rake)).endswith(words)
