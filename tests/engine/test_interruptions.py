"""Solo deadlines, outages, seeds from another epoch, and the operator's void."""

import pytest

from blackjack.engine.commands import Finish, TimeOut, Void
from blackjack.engine.round import Seed
from blackjack.engine.step import is_due
from tests.engine.games import FUNDS, HOUR, MINUTE, SECOND
from tests.engine.notation import USUAL_PAYS, deal, refused, side_bet, sit, solo


def test_a_solo_round_not_dealt_within_15_minutes_is_void():
    ann = solo().open()
    ann.game.wait(15 * MINUTE - 1)
    ann.bet(1000).game.wait(1)
    assert (ann.view["end_reason"], ann.outcomes, ann.balance) == ("expired", ["refund"], FUNDS)
    assert ann.game.last.movements == [("refund", "ann", 1000)]


def test_a_dealt_solo_round_is_finished_after_24_hours_without_a_move_and_never_refunded():
    ann = deal(hand="2S 3H, TS 6H", dealer="TD 7C", draws="2C")
    ann.game.wait(24 * HOUR - 1)
    assert ann.hit().game.wait(24 * HOUR - 1).status == "playing"
    assert (ann.game.wait(1).status, ann.net) == ("settled", -2000)


def test_one_solo_timeout_declines_insurance_and_stands():
    ann = deal(hand="TS 9H", dealer="7D AC")
    assert (ann.game.time_out().status, ann.side_bets, ann.net) == ("settled", [], 1000)


def test_the_clock_finds_nothing_to_do_on_a_round_that_has_ended():
    ann = deal(hand="AS KH", dealer="TD 7C")
    assert (ann.game.wait(48 * HOUR).events(), ann.game.host.open_rounds) == ([], 0)


@pytest.mark.parametrize(
    ("outages", "seconds"),
    [
        pytest.param([(10, 100)], 120, id="in the turn"),
        pytest.param([(-50, 100)], 130, id="from before the turn"),
        pytest.param([(5, 45), (60, 100)], 110, id="a second in the time given back"),
        pytest.param([(-50, -10), (10, 100)], 120, id="one over before the turn"),
    ],
)
def test_time_lost_to_an_outage_is_given_back_once(outages, seconds):
    table, _, bob = sit("ann bob")
    start = table.deal(bob="TS 9H", dealer="TD 7C").now
    outages = [(start + since * SECOND, start + until * SECOND) for since, until in outages]
    table.wait(100 * SECOND, outages)
    assert (table.events(), table.last.deadline) == ([], start + seconds * SECOND)
    table.wait((seconds - 100) * SECOND, outages)
    assert bob.statuses == ["stood"]


@pytest.mark.parametrize("outage", [(30, 100), (10, 20)], ids=["after the deadline", "too short to save it"])
def test_an_outage_does_not_excuse_time_that_had_run_out_anyway(outage):
    table, _, bob = sit("ann bob")
    start = table.deal(bob="TS 9H", dealer="TD 7C").now
    table.wait(100 * SECOND, [(start + outage[0] * SECOND, start + outage[1] * SECOND)])
    assert bob.statuses == ["stood"]


def test_solo_betting_time_is_given_back_too():
    ann = solo().open().bet(1000)
    game = ann.game
    game.wait(HOUR, [(game.now + 5 * MINUTE, game.now + HOUR)])
    assert ann.view["deadline"]["in_ms"] == 10 * MINUTE


@pytest.mark.parametrize("at_table", [False, True])
def test_an_undealt_round_with_a_seed_from_another_epoch_is_void(at_table):
    bob = sit("ann bob")[2] if at_table else solo()
    game = bob.open().bet(1000).game
    assert not is_due(game.round, game.now, game.epoch)
    game.epoch = "after a failover"
    assert is_due(game.round, game.now, game.epoch)
    game.wait(0)
    assert (bob.view["end_reason"], bob.balance, game.pot) == ("restarted", FUNDS, 0)


@pytest.mark.parametrize("rules", [{}, {"cut_card": 100}], ids=["fresh shoe", "lasting shoe"])
def test_such_a_round_shows_and_keeps_only_the_hash_of_its_seed(rules):
    ann = solo(**rules)
    game = ann.open().bet(1000).game
    seed, promised = game.round.seed, ann.view["fairness"]["server_seed_hash"]
    game.epoch = "after a failover"
    fairness = game.wait(0).view()["fairness"]
    assert (fairness["server_seed"], fairness["server_seed_hash"]) == (None, promised)
    assert game.round.seed.secret != seed.secret

    # Release 1.1.0 stored such a round with its seed.
    game.round.seed = Seed(seed.secret, epoch="")
    assert game.view()["fairness"] == fairness


def test_such_a_seed_is_not_dealt_even_when_betting_time_has_run_out():
    table, _, bob = sit("ann bob")
    bob.open().bet(1000)
    table.epoch = "after a failover"
    assert (table.time_out().view()["end_reason"], table.dealer, table.banker) == ("restarted", "", "ann")


def test_a_dealt_round_goes_on_in_another_epoch():
    ann = deal(hand="TS 9H", dealer="TD 7C")
    ann.game.epoch = "after a failover"
    assert ann.game.wait(0).status == "playing"
    assert ann.stand().net == 1000


def test_the_operator_voids_a_dealt_round_only_by_force_and_every_stake_comes_back():
    ann = deal(hand="8S 8H", dealer="7D AC", draws="3S 2H KS", side=[side_bet()], side_bets=USUAL_PAYS)
    ann.insure().split().double()
    with refused("wrong_phase"):
        ann.game.run(Void("a fault"))
    ann.game.run(Void("a fault", force=True))
    assert (ann.view["end_reason"], ann.view["void_reason"]) == ("operator", "a fault")
    assert (ann.outcomes, ann.side_nets, ann.balance) == (["refund", "refund"], [0, 0], FUNDS)


def test_the_operators_finish_voids_an_undealt_solo_round_but_deals_a_tables_bets():
    assert solo().open().bet(1000).game.run(Finish()).view()["end_reason"] == "expired"
    assert sit("ann bob")[2].open().bet(1000).game.run(Finish()).view()["end_reason"] == "played"


@pytest.mark.parametrize("command", [Finish(), TimeOut(), Void(force=True)], ids=repr)
def test_a_round_ends_only_once(command):
    with refused("wrong_phase"):
        deal(hand="AS KH", dealer="TD 7C").game.run(command)
