"""A tournament's rounds."""

from functools import partial

import pytest

from blackjack.engine.money import CHIPS
from blackjack.service.play.recovery import end_open_rounds
from tests.books import play as books
from tests.games import lobby
from tests.support.crowd import at_once
from tests.tournaments.cup import LOSS, create, deal, entry_of, play, standings

pytestmark = pytest.mark.usefixtures("sound_books")


def test_a_round_is_played_for_chips_and_shows_the_entry(operator, ann):
    create(operator, "ann")
    round = deal(operator, "ann", "5S 6H", draws="TC").ok(201)
    assert (round["tournament"], round["currency"], round["game"]) == ("cup", CHIPS, "vip")
    entry = round["entry"]
    assert (round["you"]["balance"], entry["chips"], entry["in_play"]) == (9000, 10_000, 1000)
    assert (entry["round"], entry["rounds_left"], entry["rank"]) == (round["id"], 2, 1)
    round = ann.act(round, "double").ok()
    assert (round["you"]["balance"], round["entry"]["chips"], round["entry"]["round"]) == (
        12_000,
        12_000,
        None,
    )
    assert operator.get(f"rounds/{round['id']}").ok()["entry"]["chips"] == 12_000


def test_chips_are_in_no_balance_ledger_or_summary(operator, ann):
    create(operator, "ann")
    paths = ("ledger", "reports/summary", "players/ann")
    before = [operator.get(path).ok() for path in paths], ann.get("me").ok()
    play(operator, "ann", 3000)
    deal(operator, "ann").ok()
    assert ([operator.get(path).ok() for path in paths], ann.get("me").ok()) == before


def test_chips_cannot_become_money(operator, ann):
    create(operator, "ann")
    round = play(operator, "ann", 3000)
    operator.transfer("ann", "out", 100, currency=CHIPS).invalid("/currency")
    ann.post("rounds", currency=CHIPS, amount=100).invalid("/currency")
    lobby.create(operator, "chips", currency=CHIPS).invalid("/currency")
    adjustment = {"reference": "r", "player": "ann", "amount": 100, "reason": "Goodwill"}
    operator.post(f"rounds/{round['id']}/adjustments", **adjustment).refused("action_not_allowed")


def test_money_cannot_stand_in_for_chips(operator, ann):
    create(operator, "ann", stack=1500)
    deal(operator, "ann", amount=1600).refused("insufficient_funds")
    round = deal(operator, "ann", "8S 8H").ok()
    ann.act(round, "split").refused("insufficient_funds")


@pytest.mark.parametrize(
    "field", [{"table": "tbl_1"}, {"currency": "PLAY"}, {"game": "other"}, {"ruleset": "friends"}]
)
def test_a_round_takes_its_terms_from_the_tournament(operator, ann, field):
    create(operator, "ann")
    ann.post("rounds", tournament="cup", **field).invalid(f"/{next(iter(field))}")


def test_only_an_entrant_plays(operator, ann):
    ann.post("rounds", tournament="cup").refused("not_found")
    create(operator)
    ann.post("rounds", tournament="cup").refused("not_entered")


def test_an_entry_has_one_open_round_and_money_rounds_go_on_beside_it(operator, ann):
    create(operator, "ann")
    answers = at_once(*[partial(ann.post, "rounds", tournament="cup", amount=1000)] * 8)
    [opened] = [answer.body for answer in answers if answer.status == 201]
    others = [answer.refused("too_many_open_rounds") for answer in answers if answer.status != 201]
    assert {each["round"]["id"] for each in others} == {opened["id"]}
    books.play(operator, "ann", game="vip")
    assert (ann.balance(), entry_of(ann)["chips"]) == ((100_500, 500), 10_000)


def test_no_more_rounds_are_dealt_than_there_are_even_to_a_crowd_of_requests(operator, ann):
    create(operator, "ann")
    play(operator, "ann", 100)
    play(operator, "ann", 100)
    answers = at_once(*[partial(ann.post, "rounds", tournament="cup", amount=100, deal=True)] * 12)
    [last] = [answer.body for answer in answers if answer.status == 201]
    assert len([answer.refused("no_rounds_left") for answer in answers if answer.status != 201]) == 11
    entry = ann.play_out(last)["entry"]
    assert (entry["status"], entry["rounds_played"], entry["rounds_left"]) == ("done", 3, 0)


def test_a_round_counts_when_it_is_dealt_even_if_it_is_then_voided(operator, ann):
    create(operator, "ann")
    undealt = ann.post("rounds", tournament="cup", amount=1000).ok()
    entry = operator.post(f"test/rounds/{undealt['id']}/timeout").ok()["entry"]
    assert (entry["chips"], entry["in_play"], entry["rounds_left"], entry["rank"]) == (10_000, 0, 3, None)
    dealt = deal(operator, "ann", LOSS).ok()
    entry = operator.post(f"rounds/{dealt['id']}/void", force=True).ok()["entry"]
    assert (entry["chips"], entry["in_play"], entry["rounds_left"], entry["rank"]) == (10_000, 0, 2, 1)


def test_the_operator_and_a_recovery_finish_a_round_for_chips(operator, ann, redis, book):
    create(operator, "ann")
    operator.post(f"rounds/{deal(operator, 'ann').ok()['id']}/finish").ok()
    deal(operator, "ann").ok()
    assert [ending.status for ending in end_open_rounds(redis, book)] == ["settled"]
    assert (entry_of(ann)["chips"], ann.balance()) == (12_000, (99_500, 500))


def test_an_entrant_below_the_minimum_bet_plays_no_more_and_keeps_a_rank(operator, ann):
    create(operator, "ann", stack=1050)
    assert play(operator, "ann", -1000)["entry"]["status"] == "out_of_chips"
    ann.post("rounds", tournament="cup").refused("insufficient_funds")
    assert standings(ann, "rank", "chips") == [(1, 50)]


def test_the_rules_stay_whatever_becomes_of_the_game(operator, ann, bob):
    made = create(operator, "ann", rules={"max_bet": 2000})
    lobby.change(operator, rules={"max_bet": 5000}, enabled=False).ok()
    operator.post("rulesets/classic/archive").ok()
    deal(operator, "ann", amount=3000).invalid("/amount")
    assert play(operator, "ann", 2000)["ruleset"] == made["ruleset"]


def test_hints_are_off(operator, ann):
    create(operator, "ann")
    ann.get(f"rounds/{deal(operator, 'ann').ok()['id']}/hint").refused("forbidden")


def test_a_suspended_entrant_is_dealt_no_round(operator, ann):
    create(operator, "ann")
    undealt = ann.post("rounds", tournament="cup", amount=1000).ok()
    operator.post("players/ann/suspend").ok()
    ann.move(undealt, "deal").refused("player_suspended")


def test_a_token_plays_by_the_tournaments_game_and_currency(operator):
    create(operator, "ann")
    round = deal(operator, "ann").ok()
    operator.token_for("ann", currencies=["GOLD"]).act(round, "stand").refused("forbidden")
    for ann in (operator.token_for("ann", currencies=["PLAY"]), operator.token_for("ann", games=["vip"])):
        assert lobby.ids(ann, "rounds", status="open") == [round["id"]]
        ann.act(round, "stand").ok()
        round = ann.post("rounds", tournament="cup").ok()
        operator.stack("TS 9H", dealer="TD 7C", player="ann")
        ann.move(round, "bet", amount=100).ok()
        round = ann.move(round, "deal").ok()


def test_an_entry_has_seeds_and_a_lasting_shoe_of_its_own(operator, ann):
    create(operator, "ann", rules={"cut_card": 200})
    own = ann.play_out(ann.post("rounds", game="vip", amount=100, deal=True).ok())
    promised, discarded = entry_of(ann)["next_server_seed_hash"], []
    for _ in range(2):
        body = {"amount": 100, "deal": True, "client_seed": "mine", "server_seed_hash": promised}
        round = ann.play_out(ann.post("rounds", tournament="cup", **body).ok())
        checked = operator.get(f"rounds/{round['id']}/verification", server_seed_hash=promised).ok()
        assert checked["verdict"] == "verified"
        discarded.append((sum(map(int, round["shoe"]["discards"])), len(checked["cards"])))
        promised = round["fairness"]["next_server_seed_hash"]
    assert [before for before, _ in discarded] == [0, discarded[0][1]]
    assert ann.get("me").ok()["next_server_seed_hash"] == own["fairness"]["next_server_seed_hash"]
    ann.post("rounds", tournament="cup", server_seed_hash="0" * 64).refused("seed_changed")
