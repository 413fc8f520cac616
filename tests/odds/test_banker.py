from collections import Counter

import pytest

from blackjack.engine.rules import FRIENDS
from blackjack.odds.hints import banker_values
from blackjack.odds.shoe import fresh_shoe
from blackjack.odds.situation import BankerSituation, Rival
from tests.odds.brute_force import draws, total, without

UNSEEN = "AAA2235669TTTK"


def values(hand, *rivals):
    known = Counter(UNSEEN + hand + "".join(rival.shown for rival in rivals))
    seen = "".join((fresh_shoe(FRIENDS.decks) - known).elements())
    return banker_values(FRIENDS, BankerSituation(hand, rivals, seen))


def brute_force(hand, *rivals):
    """Deals each hidden card first, then follows every world that the banker cannot tell apart."""
    worlds = []
    for rival in rivals:
        deals = draws(UNSEEN) if rival.has_hidden_card else [("", 1, UNSEEN)]
        deals = [deal for deal in deals if not rival.has_hidden_card or total(rival.shown + deal[0]) < 21]
        share = rival.stake / sum(each.stake for each in rivals) / sum(chance for _, chance, _ in deals)
        worlds += [(share * chance, total(rival.shown + card), left) for card, chance, left in deals]
    return {"hit": hit(hand, worlds), "stand": stand(hand, worlds)}


def stand(hand, worlds):
    mine = total(hand) if total(hand) <= 21 else 0
    return sum(weight * ((mine > theirs) - (mine < theirs)) for weight, theirs, _ in worlds)


def hit(hand, worlds):
    net = 0
    for card in set(UNSEEN):
        drawn = [
            (weight * shoe.count(card) / len(shoe), theirs, without(shoe, card))
            for weight, theirs, shoe in worlds
            if card in shoe
        ]
        stood = stand(hand + card, drawn)
        net += max(stood, hit(hand + card, drawn)) if drawn and total(hand + card) < 21 else stood
    return net


@pytest.mark.parametrize("hand", ["6T", "7A", "45", "TT"])
@pytest.mark.parametrize(
    "rivals",
    [
        [Rival("8T", 100)],
        [Rival("T", 100, has_hidden_card=True)],
        [Rival("A", 100, has_hidden_card=True)],
        [Rival("57", 300, has_hidden_card=True), Rival("56T", 200), Rival("9", 100, has_hidden_card=True)],
    ],
    ids=["open", "no ace under a ten", "no ten under an ace", "three stakes"],
)
def test_values_agree_with_brute_force(hand, rivals):
    assert values(hand, *rivals) == pytest.approx(brute_force(hand, *rivals), abs=1e-12)


def test_the_banker_stands_on_13_against_12():
    assert values("3T", Rival("2T", 100))["stand"] == pytest.approx(1)


def test_the_larger_stake_decides():
    chasing = values("7T", Rival("8T", 900), Rival("6T", 100))
    content = values("7T", Rival("8T", 100), Rival("6T", 900))
    assert chasing["hit"] > chasing["stand"] == pytest.approx(-0.8)
    assert content["hit"] < content["stand"] == pytest.approx(0.8)
