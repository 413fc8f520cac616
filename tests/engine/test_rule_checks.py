import pytest
from msgspec.structs import replace

from blackjack.engine.rule_checks import rule_flaws
from blackjack.engine.rules import BUILT_IN, CLASSIC

ODD_STEP = {"bet_step": 5, "min_bet": 5, "blackjack_pays": (6, 5)}


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_built_in_rule_sets_have_no_flaw(name):
    assert rule_flaws(BUILT_IN[name]) == []


@pytest.mark.parametrize(
    ("options", "at_fault", "reason"),
    [
        ({"surrender": "early"}, "surrender", "peek"),
        ({"surrender": "early_no_ace"}, "surrender", "peek"),
        ({"original_bets_only": True}, "original_bets_only", "peek"),
        (
            {**ODD_STEP, "insurance_pays": None, "surrender": "early", "dealer_peeks": False},
            "surrender",
            "half",
        ),
        ({"double_split_aces": True}, "double_split_aces", "hit_split_aces"),
        (
            {"double_split_aces": True, "hit_split_aces": True, "double_after_split": False},
            "double_split_aces",
            "double_after_split",
        ),
        ({"blackjack_pays": (4, 3)}, "blackjack_pays", "fraction"),
        ({"insurance_pays": (9, 4)}, "insurance_pays", "payout"),
        (ODD_STEP, "insurance_pays", "premium"),
        ({**ODD_STEP, "insurance_pays": None, "surrender": "late"}, "surrender", "fraction"),
        ({"min_bet": 150}, "min_bet", "multiple"),
        ({"min_bet": 200, "max_bet": 100}, "max_bet", "at least"),
        ({"side_bets": {"pair": {"pair": 11}}, "max_side_bet": 99}, "max_side_bet", "at least"),
        ({"decks": 1, "cut_card": 27}, "cut_card", "at most 26,"),
        ({"decks": 2, "cut_card": 79}, "cut_card", "at most 78,"),
        ({"cut_card": 235}, "cut_card", "at most 234,"),
    ],
)
def test_a_flaw_names_the_option_and_the_reason(options, at_fault, reason):
    ((option, detail),) = rule_flaws(replace(CLASSIC, **options))
    assert option == at_fault
    assert reason in detail


@pytest.mark.parametrize(
    "options",
    [
        {**ODD_STEP, "insurance_pays": None},
        {"bet_step": 1, "blackjack_pays": (2, 1), "insurance_pays": None},
        {"bet_step": 2, "surrender": "late"},
        {"blackjack_pays": (9, 6)},
        {"max_side_bet": 0},
        {"min_bet": 100, "max_bet": 100},
        {"decks": 1, "max_split_hands": 4, "cut_card": 26},
        {"decks": 8, "cut_card": 312},
        {"surrender": "late", "dealer_peeks": False},
        {"bet_step": 1, "min_bet": 1, "surrender": "late", "rounding": "down"},
    ],
)
def test_rules_at_the_edge_are_accepted(options):
    assert rule_flaws(replace(CLASSIC, **options)) == []


def test_every_flaw_is_given_at_once():
    rules = replace(CLASSIC, surrender="early", blackjack_pays=(4, 3), max_bet=1)
    assert {option for option, _ in rule_flaws(rules)} == {"surrender", "blackjack_pays", "max_bet"}
