from collections import Counter
from copy import deepcopy
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack.engine.cards import DECK, totals
from blackjack.engine.proof.check import prove
from blackjack.engine.proof.claim import Unproven
from blackjack.engine.shoe.shuffle import seed_hash
from tests.books.random_rounds import ended_round

EVERYTHING = {
    *("solo", "table", "several client seeds", "split", "resplit", "split of a split"),
    *("banker_quit", "forfeited", "surrendered", "void after the deal", "banker_left"),
    *("charlie", "discards", "a shoe that ran out"),
}


@pytest.fixture(scope="module")
def played():
    """At least 250, and as many more as it takes to see everything happen."""
    rounds, unseen = [], set(EVERYTHING)
    while unseen or len(rounds) < 250:
        assert len(rounds) < 5000, unseen
        rounds.append(ended_round(len(rounds)))
        unseen -= features(rounds[-1].document)
    return rounds


@pytest.fixture(scope="module")
def rounds(played):
    """Some that were dealt, resplits among them. As a GET gives them, so no event can betray a change."""
    dealt = [each.document | {"events": []} for each in played if each.shoe]
    return (
        dealt[:15] + [round for round in dealt[15:] if {"resplit", "split of a split"} & features(round)][:4]
    )


def features(round):
    hands = round["hands"]
    times_split = Counter(hand["split_from"] for hand in hands if hand["split_from"])
    found = {round["end_reason"], *(hand["status"] for hand in hands), "table" if round["table"] else "solo"}
    shoe = round["shoe"]
    conditions = {
        "discards": shoe and int(shoe["discards"]),
        "a shoe that ran out": shoe and len(places(round)) > shoe["cards_left"],
        "split": times_split,
        "resplit": any(times > 1 for times in times_split.values()),
        "split of a split": any(hand["split_from"] and hand["id"] in times_split for hand in hands),
        "void after the deal": round["status"] == "voided" and round["dealer"]["cards"],
        "several client seeds": len(round["fairness"]["client_seeds"]) > 1,
    }
    return found | {name for name, holds in conditions.items() if holds}


def holders(round):
    return [*round["hands"], round["dealer"]]


def places(round):
    return [(hand["cards"], position) for hand in holders(round) for position in range(len(hand["cards"]))]


def is_caught(round, **noted):
    """Even when the forger has put the totals right."""
    round = deepcopy(round)
    for hand in holders(round):
        hand["total"], hand["hard_total"] = totals(hand["cards"])
    try:
        prove(round, **noted)
    except Unproven:
        return True
    return False


def test_every_round_that_the_engine_plays_is_proved_card_for_card(played):
    for round, shoe in played:
        fairness = round["fairness"]
        proof = prove(
            round, fairness["server_seed_hash"], [each["seed"] for each in fairness["client_seeds"]]
        )
        assert [each.card for each in proof.dealt] == shoe


def test_any_altered_card_is_caught(rounds):
    for round in deepcopy(rounds):
        for cards, position in places(round):
            card = cards[position]
            for step in (1, 13):
                cards[position] = DECK[(DECK.index(card) + step) % 52]
                assert is_caught(round)
            cards[position] = card
        assert not is_caught(round)


def test_any_swap_of_two_cards_is_caught(rounds):
    for round in deepcopy(rounds):
        for (one, here), (other, there) in combinations(places(round), 2):
            if one[here] != other[there]:
                one[here], other[there] = other[there], one[here]
                with pytest.raises(Unproven, match="The seeds give"):
                    prove(round)
                one[here], other[there] = other[there], one[here]


def test_hands_that_trade_cards_or_owners_are_caught(rounds):
    for round in deepcopy(rounds):
        for one, other in combinations(round["hands"], 2):
            for fields in (["cards"], ["player", "box"]):
                own, others = ({field: hand[field] for field in fields} for hand in (one, other))
                one |= others
                other |= own
                assert is_caught(round) or own == others
                one |= own
                other |= others


def test_a_last_card_that_is_dropped_or_passed_on_is_caught(rounds):
    for round in rounds:
        for number in range(len(holders(round))):
            forged = deepcopy(round)
            giver, *rest = holders(forged)[number:]
            card = giver["cards"].pop()
            if rest:
                rest[0]["cards"].insert(2, card)
            with pytest.raises(Unproven):
                prove(forged)


def test_an_altered_server_seed_is_caught_even_with_a_hash_to_match(rounds):
    for round in deepcopy(rounds):
        fairness = round["fairness"]
        fairness["server_seed"] = f"{int(fairness['server_seed'], 16) ^ 1:064x}"
        with pytest.raises(Unproven, match="not to the round's server_seed_hash"):
            prove(round)
        fairness["server_seed_hash"] = seed_hash(fairness["server_seed"])
        with pytest.raises(Unproven, match="The seeds give"):
            prove(round)


def test_a_client_seed_that_is_added_dropped_or_moved_is_caught(rounds):
    for round in deepcopy(rounds):
        seeds = round["fairness"]["client_seeds"]
        for forged in ([*seeds, {"player": "house", "seed": "x"}], seeds[1:], seeds[::-1]):
            round["fairness"]["client_seeds"] = forged
            assert is_caught(round) == (forged != seeds)


def test_a_sound_round_on_other_seeds_than_the_player_noted_is_caught(rounds):
    for round, other in pairwise(rounds):
        assert is_caught(round, noted_hash=other["fairness"]["server_seed_hash"])
        assert is_caught(round, own_seeds=["mine"])


def test_an_altered_card_in_an_event_is_caught(played):
    events_altered = Counter()
    for round in deepcopy([each.document for each in played[:60]]):
        for event in round["events"]:
            if card := event.get("card"):
                event["card"] = DECK[DECK.index(card) - 1]
                with pytest.raises(Unproven, match="event does not agree"):
                    prove(round)
                event["card"] = card
                events_altered[event["type"]] += 1
    assert set(events_altered) == {"card.dealt", "card.revealed", "hand.acted"}


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.sampled_from(["", "h1", "h2", "dealer", "AS", "ann"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["cards", "id"]), inner),
    max_leaves=4,
)


@settings(max_examples=200)
@given(data=st.data())
def test_a_mangled_round_is_refused_or_shows_the_same_shoe(played, data):
    original = played[data.draw(st.integers(0, 50))]
    round = part = deepcopy(original.document)
    key = data.draw(st.sampled_from(["hands", "dealer", "fairness", "results", "events", "status"]))
    while isinstance(part[key], dict | list) and part[key] and data.draw(st.integers(0, 4)):
        part = part[key]
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
    if data.draw(st.booleans()):
        del part[key]
    else:
        part[key] = data.draw(ANY_JSON)
    try:
        proof = prove(round)
    except Unproven:
        return
    assert [each.card for each in proof.dealt] == original.shoe
