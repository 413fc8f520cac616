"""The text is held against play: what it promises is tried with stacked cards under those very rules."""

from random import Random

import pytest
from msgspec.structs import asdict, replace

from blackjack.engine.rule_checks import rule_flaws
from blackjack.engine.rules import CLASSIC, FRIENDS
from blackjack.engine.views.rules_text import dealer_rule, rules_text
from tests.engine.notation import USUAL_PAYS, deal, house_rules, sit, solo
from tests.engine.random_rules import CHOICES, RAKES, random_rules

RULE_SETS = [CLASSIC, FRIENDS, *(random_rules(Random(seed)) for seed in range(60))]


def how_it_plays(rules):
    """Each phrase that the text might have, and whether play bears it out."""

    def play(hand, moves="", dealer="TD 7C", draws=""):
        """None if a move is not on offer."""
        ann = deal(hand, dealer, draws, bet=rules.min_bet, **asdict(rules))
        for move in moves.split():
            if move not in ann.actions:
                return None
            ann.act(move)
        return ann

    def can(hand, moves, draws=""):
        return play(hand, moves, draws=draws) is not None

    doubles, splits = can("6S 5H", "double"), can("8S 8H", "split")
    doubles_split = can("5S 5H", "split double", "6S 6H")
    doubles_aces = can("AS AH", "split double", "8S 8H")
    splits_thrice = can("8S 8H", "split split", "8C 8D")
    resplits_aces = can("AS AH", "split split", "AC AD")
    hits_aces = can("AS AH", "split hit", "2S 2H")
    hits_soft_17 = play("TS 9H", "stand", "AD 6C", "2S").game.dealer == "AD 6C 2S"
    peeks = play("TS 9H", dealer="AD KC").game.status == "settled"
    insures = deal("TS 9H", "7D AC", bet=2 * rules.min_bet, **asdict(rules)).actions == ["insure"]
    surrendered = play("TS 6H", "surrender", dealer="AD KC")
    doubled = play("6S 5H", "double", dealer="AD KC", draws="2S")
    against_ace = play("TS 6H", dealer="7D AC")
    if "insure" in against_ace.actions:
        against_ace.decline()
    short = deal("6S 5H", "TD 7C", bet=2 * rules.min_bet, funds=3 * rules.min_bet, **asdict(rules))
    table, banker, bob = sit("ann bob", rules, seats=2)
    bob.open().bet(rules.min_bet)
    table.deal(bob="TS 9H", dealer="TD 7C")
    hides = banker.sees(bob) == "?? 9H"
    bob.stand()
    return {
        "must hit soft 17": hits_soft_17,
        "must stand on 17": not hits_soft_17,
        "the dealer peeks": peeks,
        "does not peek": not peeks,
        "you may insure": insures,
        "no insurance": not insures,
        "You may not double.": not doubles,
        "double on any number of cards": can("2S 3H", "hit double", "6C"),
        "double on any two cards": doubles and not can("2S 3H", "hit double", "6C"),
        "cards, and get exactly one more": can("AS 7H", "double"),
        "hard 9, 10 or 11": can("5S 4H", "double") and not can("5S 3H", "double"),
        "hard 10 or 11": doubles and not can("5S 4H", "double"),
        "may surrender": can("TS 6H", "surrender"),
        "still takes the whole bet": bool(surrendered) and surrendered.outcomes == ["lose"],
        "even if the dealer has blackjack": bool(surrendered) and surrendered.outcomes == ["surrender"],
        "no surrender against an ace": can("TS 6H", "surrender") and "surrender" not in against_ace.actions,
        "takes only your original bet": doubled.net == -rules.min_bet
        if doubled
        else rules.original_bets_only,
        "double for less": "double" in short.actions,
        "even money": play("AS KH", dealer="7D AC").you["even_money"] == [1],
        "A hand of 5 cards": play("2S 2H", "hit hit hit", draws="2C 2D 3S").statuses == ["charlie"],
        "shuffled for every round": solo(**asdict(rules)).open().view["shoe"] is None,
        "You may not split.": not splits,
        "of the same value": can("KS TH", "split"),
        "split two cards of the same rank": splits and not can("KS TH", "split"),
        ", once.": splits and not splits_thrice,
        "at most 3 hands": splits_thrice and not can("8S 8H", "split split split", "8C 8D 8S 8H"),
        "at most 4 hands": can("8S 8H", "split split split", "8C 8D 8S 8H"),
        "Split aces may be hit": hits_aces,
        "Split aces take one card": splits and not hits_aces,
        "Aces may be split again": resplits_aces,
        "Aces may not be split again": splits_thrice and not resplits_aces,
        "may not double after a split": doubles and splits and not doubles_split,
        "after a split, aces too": doubles_aces,
        "after a split, but not aces": doubles_split and not doubles_aces,
        "Only you see your first card": hides,
        "free of the dealer's rule": table.status == "banker",
    }


def test_the_text_says_what_play_bears_out_and_nothing_else():
    said = set()
    for rules in RULE_SETS:
        text, played = rules_text(rules), how_it_plays(rules)
        assert {phrase: phrase in text for phrase in played} == played, rules
        said |= {phrase for phrase in played if phrase in text}
    assert said == set(played)


def test_split_aces_are_not_said_to_double_where_only_hard_totals_may():
    rules = house_rules(hit_split_aces=True, double_split_aces=True, double_on="9-11")
    assert not how_it_plays(rules)["after a split, aces too"]
    assert "but not aces" in rules_text(rules)


OTHER_VALUES = {
    **CHOICES,
    "side_bets": ({}, {"pair": {"pair": 10}}, {"pair": {"pair": 11}}, {"perfect_pairs": {"mixed": 11}}),
    "rake": RAKES,
    "min_bet": (300, 600),
    "max_bet": (3000, 6000),
    "bet_step": (60, 300),
    "max_side_bet": (600, 900),
}


@pytest.mark.parametrize("option", OTHER_VALUES)
def test_each_option_that_changes_play_changes_the_text(option):
    every_option_counts = house_rules(
        max_split_hands=3,
        hit_split_aces=True,
        side_bets=USUAL_PAYS,
        min_bet=300,
        bet_step=300,
        dealer_peeks=False,
    )
    values = set(map(repr, OTHER_VALUES[option]))
    variants = [replace(every_option_counts, **{option: value}) for value in OTHER_VALUES[option]]
    assert [rule_flaws(rules) for rules in variants if rule_flaws(rules)] == []
    assert len({rules_text(rules) for rules in variants}) == len(values)


def test_every_option_but_those_for_display_is_tried():
    assert set(asdict(CLASSIC)) - set(OTHER_VALUES) == {"chips", "units_per_chip"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"decks": 1}, "The shoe has 1 deck and"),
        ({"blackjack_pays": (6, 5)}, "first two cards, pays 6 to 5."),
        ({"insurance_pays": (3, 1)}, "Insurance pays 3 to 1"),
        ({}, "Bet from 1 chip to 1,000 chips on each of up to 3 hands, in steps of 1 chip."),
        ({"max_bet": 550, "max_boxes": 1}, "Bet from 1 chip to 5 chips on one hand"),
        ({"bet_step": 50, "min_bet": 250}, "Bet from 2.5 chips"),
        ({"units_per_chip": 3}, "Bet from 100 units"),
        ({"side_bets": USUAL_PAYS, "max_side_bet": 550}, "A side bet is at most 5 chips,"),
        ({"side_bets": USUAL_PAYS}, "pays 25 to 1 for a pair of one suit, 12 to 1 for a pair of one color"),
        ({"side_bets": {"perfect_pairs": {"mixed": 7}}}, "pays 7 to 1 for any pair."),
    ],
)
def test_the_text_gives_the_figures_that_can_really_be_bet_and_won(options, words):
    assert words in rules_text(house_rules(**options))


def test_the_line_on_the_felt_is_in_the_text():
    assert dealer_rule(CLASSIC) == "Dealer must stand on 17, and must draw to 16"
    assert all(dealer_rule(rules) in rules_text(rules) for rules in RULE_SETS)
