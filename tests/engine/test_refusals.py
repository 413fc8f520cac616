"""Which refusal comes first, and `turn`."""

import pytest

from blackjack.engine.commands import Open
from blackjack.engine.money import WALLET_LIMIT
from blackjack.engine.play.legal import MOST_TURNS_BETTING
from tests.engine.games import FUNDS
from tests.engine.notation import deal, refused, sit, solo


def test_a_move_with_everything_wrong_meets_each_refusal_in_order():
    table, _, bob, cat = sit("ann bob cat")
    cat.open().bet(1000)
    with refused("not_seated"):
        table.player("zoe").act("split", turn=9)
    with refused("stale_turn"):
        cat.act("split", turn=9)
    with refused("wrong_phase"):
        cat.act("split", turn=2)
    table.deal(bob="TS 9H", cat="5S 6H", dealer="TD 7C")
    cat.balance = 0
    with refused("not_your_turn"):
        cat.split()
    bob.stand()
    with refused("action_not_allowed"):
        cat.split()
    with refused("insufficient_funds"):
        cat.double()


def test_a_bet_with_everything_wrong_meets_each_refusal_in_order():
    _, ann, bob = sit("ann bob")
    ann.balance, bob.balance = 200, 500
    bob.open()
    with refused("action_not_allowed"):
        ann.bet(1050)
    with refused("validation_failed"):
        bob.bet(1050)
    with refused("insufficient_funds"):
        bob.bet(1000)
    with refused("bank_cannot_cover"):
        bob.bet(500)
    bob.bet(100).deal()
    with refused("wrong_phase"):
        ann.bet(1050)


def test_a_quitter_is_not_seated():
    table, _, bob, _ = sit("ann bob cat")
    table.deal(bob="TS 9H", cat="5S 6H", dealer="TD 7C")
    bob.quit()
    for move in (bob.hit, bob.leave):
        with refused("not_seated"):
            move()


def test_insurance_is_not_the_turn_of_the_banker_an_onlooker_or_one_who_has_answered():
    table, ann, bob, _, dan = sit("ann bob cat dan")
    table.deal(bob="TS 9H", cat="5S 6H", dealer="7D AC")
    bob.decline()
    for player in (ann, bob, dan):
        with refused("not_your_turn"):
            player.insure()


@pytest.mark.parametrize("action", ["double", "split", "surrender"])
def test_the_banker_only_hits_or_stands(action):
    table, ann, bob = sit("ann bob")
    table.deal(bob="TS 9H", dealer="5D 5C")
    bob.stand()
    with refused("action_not_allowed"):
        ann.act(action)


def test_a_solo_deal_needs_a_bet():
    ann = solo().open()
    assert ann.actions == ["bet"]
    with refused("no_bets"):
        ann.deal()


def test_turn_starts_at_one_and_rises_with_each_accepted_move():
    ann = deal(hand="2S 3H", dealer="7D AC", draws="2C")
    assert (solo().open().you["turn"], ann.you["turn"]) == (1, 3)
    with refused("wrong_phase"):
        ann.hit(turn=3)
    assert ann.insure(turn=3).hit(turn=4).stand(turn=5).you["turn"] == 6


def test_a_double_tap_is_stale_even_when_the_first_ended_the_round():
    ann = deal(hand="TS 2H", dealer="TD 7C", draws="2C KS")
    for turn in (3, 4):
        ann.hit(turn=turn)
        with refused("stale_turn"):
            ann.hit(turn=turn)
    assert ann.cards == "TS 2H 2C KS"


def test_turn_is_each_players_own_and_rises_with_their_timeouts():
    table, ann, bob, cat = sit("ann bob cat")
    bob.open().bet(100).bet(1000)
    cat.bet(1000, turn=1)
    table.deal(bob="TS 9H", cat="5S 6H", dealer="7D AC")
    cat.decline().game.time_out()
    assert [player.you["turn"] for player in (ann, bob, cat)] == [1, 5, 4]
    with refused("stale_turn"):
        bob.stand(turn=4)


def test_turn_survives_leaving_and_coming_back_and_starts_again_next_round():
    table, _, bob, _ = sit("ann bob cat")
    assert bob.open().bet(1000).leave().join().you["turn"] == 2
    table.time_out()
    assert bob.open().you["turn"] == 1


def test_a_hand_that_is_not_the_one_in_turn_is_stale():
    ann = deal(hand="TS 9H, TC 8H", dealer="TD 7C").stand(hand="h1")
    with refused("stale_turn"):
        ann.stand(hand="h1")
    assert ann.stand(hand="h2").net == 2000


def test_a_hash_that_is_not_on_show_is_refused():
    table, ann, bob = sit("ann bob")
    on_show = table.table_view()["next_server_seed_hash"]
    for player in (solo(), ann):
        with refused("seed_changed"):
            player.open(server_seed_hash="0" * 64)
    ann.open(server_seed_hash=on_show)
    with refused("seed_changed"):
        bob.open(server_seed_hash=table.table_view()["next_server_seed_hash"])
    assert bob.open(server_seed_hash=on_show).view["fairness"]["server_seed_hash"] == on_show


@pytest.mark.parametrize("at_table", [False, True])
def test_an_archived_rule_set_finishes_its_round_and_opens_no_other(at_table):
    bob = sit("ann bob")[2] if at_table else solo()
    bob.open().game.archived = True
    bob.bet(1000).game.time_out()
    while bob.view["ended_at"] is None:
        bob.game.time_out()
    with refused("ruleset_archived"):
        bob.open()


def test_a_player_has_at_most_twenty_open_solo_rounds():
    ann = solo()
    for _ in range(20):
        ann.open()
    with refused("too_many_open_rounds"):
        ann.open()
    ann.game.time_out().run(Open("ann"))
    assert ann.game.host.open_rounds == 20


def test_a_bet_at_its_best_payout_may_not_pass_the_wallet_limit():
    ann = solo().open()
    ann.balance = WALLET_LIMIT - 4000
    ann.bet(500).bet(1000)
    with refused("balance_limit"):
        ann.bet(1100)


def test_a_suspended_player_may_clear_bets_but_not_change_or_deal_them():
    ann = solo().open().bet(1000)
    ann.game.suspended.add("ann")
    for move in (ann.deal, ann.open, lambda: ann.bet(500)):
        with refused("player_suspended"):
            move()
    assert (ann.actions, ann.bet().balance, ann.actions) == (["bet"], FUNDS, [])


def test_a_suspended_player_finishes_a_dealt_round():
    ann = deal(hand="5S 6H", dealer="TD 7C", draws="KS")
    ann.game.suspended.add("ann")
    assert ann.double().net == 2000


def test_bets_cannot_be_changed_without_end_but_the_last_can_be_dealt():
    ann = solo().open()
    for _ in range(MOST_TURNS_BETTING):
        ann.bet(100)
    with refused("action_not_allowed"):
        ann.bet(200)
    assert ann.actions == ["deal"]
    assert ann.deal().game.status != "betting"
