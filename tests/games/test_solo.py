"""Solo rounds of a game, across its changes."""

import pytest

from blackjack.engine.proof.check import prove
from blackjack.engine.proof.claim import Unproven
from blackjack.engine.proof.succession import prove_succession
from tests.books.play import faults, leave_open, play
from tests.games.lobby import change, create, ids, set_rules
from tests.support.hands_on import before_the_commit, local_worker


def deal(player, game="vip"):
    return player.play_out(player.post("rounds", game=game, amount=100, deal=True).ok())


def test_a_round_keeps_the_rules_that_it_opened_with(operator, ann, redis, book):
    create(operator).ok()
    opened = ann.post("rounds", game="vip").ok()
    game = set_rules(operator, blackjack_pays=[6, 5], max_bet=500)
    ann.move(opened, "bet", amount=1000).ok()
    operator.stack("AS KH", dealer="TD 7C", player="ann")
    old = ann.move(opened, "deal").ok()
    new = play(operator, "ann", "AS KH", actions="", amount=500, game="vip")
    assert (old["game"], old["ruleset"], old["you"]["net"]) == ("vip", "classic", 1500)
    assert (new["game"], new["ruleset"], new["you"]["net"]) == ("vip", game["ruleset"], 600)
    assert ids(operator, "rounds", ruleset=game["ruleset"]) == [new["id"]]
    assert faults(redis, book) == []


def test_nobody_bets_on_rules_that_they_have_not_seen(operator, ann):
    create(operator).ok()
    now = set_rules(operator, decks=8)["ruleset"]
    bet = {"game": "vip", "amount": 1000}
    assert ann.post("rounds", ruleset="classic", **bet).refused("game_changed")["ruleset"] == now
    assert ids(ann, "rounds") == []
    ann.post("rounds", ruleset=now, **bet).ok(201)


@pytest.mark.parametrize(
    ("fields", "code"), [({"rules": {"decks": 8}}, "game_changed"), ({"enabled": False}, "game_disabled")]
)
@pytest.mark.parametrize("at_a_table", [False, True])
def test_a_change_between_a_read_and_its_commit_is_met(operator, ann, redis_setup, fields, code, at_a_table):
    create(operator).ok()
    where = {"game": "vip"}
    if at_a_table:
        where = {"table": operator.post("tables", game="vip").ok()["id"]}
        ann.post(f"tables/{where['table']}/join").ok()
    with (
        local_worker(redis_setup.service_url, operator.secret) as local,
        before_the_commit(lambda: change(operator, **fields).ok()) as accepted,
    ):
        local.acting_for("ann").post("rounds", ruleset="classic", amount=1000, **where).refused(code)
    assert accepted == [False]


def test_what_a_game_fixes_cannot_be_chosen(operator, ann):
    create(operator).ok()
    create(operator, "social", bank="players").ok()
    ann.post("rounds", game="vip", currency="GOLD").invalid("/currency")
    operator.post("tables", game="vip", bank="players").invalid("/bank")
    ann.post("rounds", game="social").invalid("/game")
    ann.post("rounds", game="nowhere").refused("not_found")


def test_a_disabled_game_finishes_its_open_rounds(operator, ann):
    create(operator).ok()
    round = ann.post("rounds", game="vip").ok()
    change(operator, enabled=False).ok()
    ann.post("rounds", game="vip").refused("game_disabled")
    ann.move(round, "bet", amount=100).ok()
    assert ann.play_out(ann.move(round, "deal").ok())["status"] == "settled"


def test_repeat_outlasts_a_change_and_is_checked_against_it(operator, ann):
    create(operator).ok()
    create(operator, "other").ok()
    play(operator, "ann", game="vip")
    ann.post("rounds", game="other", repeat=True).refused("nothing_to_repeat")
    set_rules(operator, max_bet=500)
    assert "100 to 500" in ann.post("rounds", game="vip", repeat=True).invalid("/bets/0/amount")
    set_rules(operator, max_bet=2000)
    assert ann.post("rounds", game="vip", repeat=True).ok()["you"]["in_play"] == 1000


def test_hints_can_be_turned_off_in_the_middle_of_a_round(operator, ann):
    create(operator).ok()
    hint = f"rounds/{leave_open(operator, 'ann', game='vip')['id']}/hint"
    ann.get(hint).ok()
    change(operator, hints=False).ok()
    ann.get(hint).refused("forbidden")


def test_a_shoe_starts_afresh_only_for_other_decks_or_another_cut(operator, ann):
    create(operator, rules={"cut_card": 200}).ok()
    rounds = [deal(ann)]
    for rules in ({"max_bet": 500}, {"decks": 8}, {"cut_card": 210}, {"cut_card": None}, {"cut_card": 210}):
        set_rules(operator, **rules)
        rounds.append(deal(ann))
    shoes = [
        each["shoe"] and (each["shoe"]["number"], each["shoe"]["discards"] != "0" * 52) for each in rounds
    ]
    assert shoes == [(1, False), (1, True), (2, False), (3, False), None, (4, False)]

    assert len(prove_succession(map(prove, rounds))) == 1
    with pytest.raises(Unproven, match="changed early"):
        prove_succession(map(prove, [rounds[3], rounds[5]]))


def test_two_games_on_one_rule_set_have_a_shoe_each(operator, ann):
    operator.post("rulesets", id="shoe", rules={"cut_card": 200}).ok()
    for id in ("vip", "other"):
        create(operator, id, ruleset="shoe").ok()
    deal(ann)
    opened = [ann.post("rounds", **what).ok() for what in ({"game": "other"}, {"ruleset": "shoe"})]
    assert [each["shoe"]["cards_left"] for each in opened] == [312, 312]
    assert ann.post("rounds", game="vip").ok()["shoe"]["cards_left"] < 312


def test_a_round_from_before_the_cut_card_does_not_free_the_shoe(operator, ann):
    create(operator).ok()
    before = ann.post("rounds", game="vip").ok()
    set_rules(operator, cut_card=200)
    ann.post("rounds", game="vip").ok()
    operator.post(f"rounds/{before['id']}/void").ok()
    ann.post("rounds", game="vip").refused("too_many_open_rounds")
