import pytest

from blackjack.engine.commands import Void
from tests.engine.notation import deal, side_bet, sit


def dealt(bob, draws=""):
    """Ann banks, and Cat's hand keeps the round going when Bob's is done."""
    table, ann, player, cat = sit("ann bob cat")
    table.deal(bob=bob, cat="TC 9C", dealer="TD 7C", draws=draws)
    return table, ann, player, cat


def test_nobody_sees_the_hole_card_before_the_dealers_turn():
    table, _, bob, cat = dealt("TS 8H")
    bob.stand()
    for viewer in ("ann", "bob", "cat", None):
        assert table.view(viewer)["dealer"] == {
            "player": "ann",
            "cards": [None, "7C"],
            "total": 7,
            "hard_total": 7,
        }
        assert "TD" not in [event.get("card") for event in table.history(viewer)]
    cat.stand()
    assert (table.status, table.dealer) == ("banker", "TD 7C")


def test_the_rounds_end_shows_every_card_and_the_seed():
    table, ann, bob, _ = dealt("TS 8H")
    assert table.view()["fairness"]["server_seed"] is None
    table.run(Void(force=True))
    assert (table.dealer, ann.sees(bob)) == ("TD 7C", "TS 8H")
    assert len(table.view()["fairness"]["server_seed"]) == 64


def test_a_first_card_is_seen_only_by_its_owner():
    table, ann, bob, cat = dealt("TS 8H")
    assert (bob.cards, ann.sees(bob), cat.sees(bob)) == ("TS 8H", "?? 8H", "?? 8H")
    assert table.view()["hands"][0]["cards"] == [None, "8H"]


def test_the_operator_does_not_see_a_solo_players_first_card():
    ann = deal(hand="TS 8H", dealer="TD 7C", hide_first_card=True)
    assert (ann.cards, ann.game.view()["hands"][0]["cards"]) == ("TS 8H", [None, "8H"])


@pytest.mark.parametrize(
    ("hand", "action", "draws", "seen"),
    [
        ("8S 8H", "split", "2S 3S", "8S 2S, 8H 3S"),
        ("TS 8H", "hit", "4S", "TS 8H 4S"),
        ("TS 8H", "hit", "3S", "TS 8H 3S"),
        ("5S 6H", "double", "KS", "5S 6H KS"),
        ("TS 8H", "hit", "2S", "?? 8H 2S"),
        ("5S 6H", "double", "9S", "?? 6H 9S"),
        ("TS 8H", "stand", "", "?? 8H"),
    ],
)
def test_a_first_card_shows_when_the_hand_splits_busts_or_reaches_21(hand, action, draws, seen):
    _, ann, bob, _ = dealt(hand, draws)
    bob.act(action)
    assert ann.sees(bob) == seen


def test_a_blackjack_shows_at_once():
    _, ann, bob, _ = dealt("AS KH")
    assert ann.sees(bob) == "AS KH"


def test_the_banker_decides_without_seeing_first_cards():
    table, ann, bob, cat = dealt("TS 8H")
    bob.stand()
    cat.stand()
    assert (table.status, ann.sees(bob), ann.sees(cat)) == ("banker", "?? 8H", "?? 9C")


def test_a_quitters_first_card_stays_hidden_while_the_round_goes_on():
    _, ann, bob, _ = dealt("TS 8H")
    bob.quit()
    assert (ann.sees(bob), bob.cards) == ("?? 8H", "TS 8H")


def test_the_totals_of_a_hidden_hand_are_its_owners_alone():
    table, ann, bob, _ = dealt("AS 2H", draws="3S")
    bob.hit()
    assert [(view["total"], view["hard_total"]) for view in (bob.hands[0], ann.view["hands"][0])] == [
        (16, 6),
        (None, None),
    ]
    assert [
        (event["card"], event["total"]) for event in (table.events("bob")[1], table.events("ann")[1])
    ] == [
        ("3S", 16),
        ("3S", None),
    ]


def test_neither_a_side_bet_nor_the_legal_actions_give_a_pair_away():
    table, _, bob, cat = sit("ann bob cat")
    cat.open().bet(1000, side=[side_bet(on=bob)])
    table.deal(bob="8S 8H", cat="TC 9C", dealer="TD 7C")
    assert cat.side_bets[0]["result"] is None
    assert (cat.actions, cat.you["costs"], cat.you["unavailable"]) == ([], {}, {})


def test_an_event_shows_what_its_viewer_could_see_when_it_happened():
    table, ann, _, _ = dealt("TS 8H")
    ann.quit()
    first_cards = [table.history(viewer, "card.dealt")[0]["card"] for viewer in ("ann", "bob")]
    assert first_cards == [None, "TS"]
    assert [event["card"] for event in table.history("ann", "card.revealed")] == ["TD", "TS", "TC"]


def test_you_is_null_for_anyone_neither_seated_nor_in_the_round():
    table, _, bob, _ = dealt("TS 8H")
    bob.quit()
    assert (table.view()["you"], table.player("zoe").you) == (None, None)
    assert (bob.actions, table.player("dan").join().actions) == ([], [])
