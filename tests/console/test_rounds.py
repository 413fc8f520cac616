"""A round in the console: its replay, its money, its fairness check, and what staff can do to it."""

import random
import re

import pytest

from blackjack.web.console.screens.rounds.replay import STEPS_LISTED, card_name
from tests.books.play import lose
from tests.support.redis_process import wait_until
from tests.support.wallet import Wallet, answer, apply_and_answer
from tests.wallets import gems


@pytest.fixture
def ann(operator):
    return operator.acting_for("ann")


def cards_on(page):
    return re.findall(r'class="playing-card[^>]* aria-label="([^"]+)"', page.ok().html)


def cards_of(round):
    return [card_name(card) for hand in (round["dealer"], *round["hands"]) for card in hand["cards"]]


def deal(operator, ann, hand="8S 8H", dealer="TD 7C", draws="3D 2C 9S"):
    operator.stack(hand, dealer=dealer, draws=draws, player="ann")
    return ann.post("rounds", amount=1000, deal=True).ok()


def test_the_replay_goes_step_by_step_and_says_who_decided(staff, operator, ann):
    round = deal(operator, ann)
    ann.act(round, "split").ok()
    ann.act(round, "double").ok()
    operator.post(f"test/rounds/{round['id']}/timeout").ok()
    page = staff.open(f"rounds/{round['id']}").ok()
    assert "ann (hand 1) splits. The player" in page.text
    assert "ann (hand 1) doubles, for a stake of 20 PLAY. The player" in page.text
    assert "ann (hand 2) stands. The clock" in page.text

    events = operator.get(f"rounds/{round['id']}/events").ok()["data"]
    split = 1 + [event.get("action") for event in events].index("split")
    at_split = staff.open(f"rounds/{round['id']}?step={split}")
    assert cards_on(at_split) == ["face-down card", "7 of clubs", "8 of spades", "8 of hearts"]
    assert f"/console/rounds/{round['id']}?step={split + 1}#next" in at_split.links
    assert cards_on(staff.open(f"rounds/{round['id']}?step=-4")) == []
    for beyond in ("9999", "x"):
        assert cards_on(staff.open(f"rounds/{round['id']}?step={beyond}")) == cards_on(page)


def test_the_replay_of_any_round_ends_as_the_round_does(staff, operator):
    rules = {"hide_first_card": True, "max_boxes": 2, "surrender": "late"}
    operator.post("rulesets", id="mixed", rules=rules).ok()
    chance, players = random.Random(7), {name: operator.acting_for(name) for name in ("ann", "bob", "cy")}
    for bank in ("house", "players"):
        table = operator.post("tables", ruleset="mixed", bank=bank).ok()["id"]
        for player in players.values():
            player.post(f"tables/{table}/join").ok()
        for _ in range(5):
            banker = operator.get(f"tables/{table}").ok()["banker"]
            for name in players.keys() - {banker}:
                bets = [{"amount": 200}] * chance.randint(1, 2)
                round = players[name].post("rounds", table=table, bets=bets, deal=True).ok()
            while not round["ended_at"]:
                player = players[round["waiting_on"][0]["player"]]
                action = chance.choice(player.get(f"rounds/{round['id']}").ok()["you"]["actions"])
                if action in ("insure", "deal"):
                    round = player.move(
                        round, action, **({"accept": True} if action == "insure" else {})
                    ).ok()
                else:
                    round = player.act(round, action).ok()
            page = staff.open(f"rounds/{round['id']}")
            assert cards_on(page) == cards_of(operator.get(f"rounds/{round['id']}").ok())
            assert "The check passed" in page.text


def test_no_step_shows_a_card_that_the_api_hides(staff, operator, ann):
    operator.post("rulesets", id="hidden", rules={"hide_first_card": True}).ok()
    operator.stack("4S 5H", dealer="9D 7C", player="ann")
    round = ann.post("rounds", ruleset="hidden", amount=1000, deal=True).ok()
    for step in range(1, len(round["events"]) + 1):
        html = staff.open(f"rounds/{round['id']}?step={step}").ok().html
        assert not re.search(r"4 of spades|9 of diamonds|\b(4S|9D)\b|making (9|16)|· (9|16)\b", html)
    shown = ["face-down card", "7 of clubs", "face-down card", "5 of hearts"]
    assert cards_on(staff.open(f"rounds/{round['id']}")) == shown


def test_a_very_long_round_lists_the_steps_around_the_one_shown(staff, ann):
    round = ann.post("rounds", amount=100).ok()
    for chips in range(2, STEPS_LISTED + 20):
        ann.move(round, "bet", amount=100 * (chips % 50 + 1)).ok()
    for step in (1, STEPS_LISTED + 15):
        html = staff.open(f"rounds/{round['id']}?step={step}").ok().html
        assert html.count('aria-label="Step ') == STEPS_LISTED
        assert f'aria-label="Step {step}" aria-current' in html


def test_the_fairness_check_takes_what_the_player_noted(staff, ann):
    round = ann.play_out(ann.post("rounds", amount=1000, deal=True, client_seed="mine").ok())
    path, hash = f"rounds/{round['id']}", round["fairness"]["server_seed_hash"]
    assert "agrees with" in staff.open(f"{path}?server_seed_hash=+{hash.upper()}&client_seed=mine").text
    assert "The check failed" in staff.open(f"{path}?client_seed=other").text
    assert "64 lower-case hex digits" in staff.open(f"{path}?server_seed_hash=abc").ok().text
    assert round["fairness"]["server_seed"] in staff.open(f"{path}/round.json").ok().html


def test_finishing_stands_every_hand_and_names_who_did_it(staff, operator, ann):
    path = f"rounds/{deal(operator, ann)['id']}"
    form, too_late = staff.open(f"{path}/finish"), staff.open(f"{path}/finish")
    assert "ann stands. Staff" in form.send().ok().text
    assert "The round is finished" in form.send().ok().text
    assert "may have ended" in too_late.send().text
    assert ann.balance() == (99_000, 0)
    wait_until(lambda: "Finished by Dana" in staff.open(path).text, "the feed to say who")


def test_a_void_asks_again_if_the_cards_have_come_out_meanwhile(staff, operator, ann):
    operator.stack("8S 8H", dealer="TD 7C", player="ann")
    round = ann.post("rounds", amount=1000).ok()
    question = staff.open(f"rounds/{round['id']}/void").send(reason="<i>Our fault</i>")
    assert "No card is out" in question.text
    ann.move(round, "deal").ok()
    question = question.send()
    assert "The cards are out" in question.text
    assert ann.balance() == (99_000, 1000)
    for _ in range(2):
        assert "<i>Our fault</i>" in question.send().ok().text
    assert ann.balance() == (100_000, 0)


def test_compensation_pays_once_and_is_shown_before_more_is_paid(staff, operator, ann):
    path, before = f"rounds/{lose(operator, 'ann')['id']}", ann.balance()[0]
    assert "Say why" in staff.open(f"{path}/compensate").send(amount="10", reason=" ").text
    question = staff.open(f"{path}/compensate").send(amount="10", reason="The app froze")
    for _ in range(2):
        assert "Paid 10 PLAY to ann" in question.send().ok().text
    assert ann.balance()[0] == before + 1000
    assert "ann has already been paid 10 PLAY" in staff.open(f"{path}/compensate").text
    assert "The app froze" in staff.open("compensation?player=ann").ok().text


def test_a_round_shows_its_wallet_calls_and_search_finds_one(staff, operator, ann):
    with Wallet(ann=10_000) as wallet:
        wallet.connect(operator, gems.GEMS)
        operator.stack("TS TH", dealer="TD 7C", player="ann")
        round = ann.post("rounds", amount=1000, currency=gems.GEMS, deal=True).ok()
        wallet.always("credit", answer(500, {}))
        ann.act(round, "stand").ok()
        text = staff.open(f"rounds/{round['id']}").ok().text
        debit, credit = (
            wallet.bodies("debit")[0]["id"],
            wait_until(lambda: wallet.bodies("credit"), "it")[0]["id"],
        )
        assert f"10 GEMS Accepted {debit}" in text
        assert "20 GEMS Not yet accepted" in text
        assert f"/console/rounds/{round['id']}" in staff.open(f"search?q={credit}").ok().links
        assert "yet to accept 20 GEMS" in staff.open("players/ann").ok().text
        assert 'value="GEMS"' not in staff.open("players/ann/transfer").ok().html

        wallet.mend()
        gems.await_nothing_pending(operator)
        round = ann.post("rounds", amount=1000, currency=gems.GEMS).ok()
        wallet.on("debit", apply_and_answer(500, {}))
        assert ann.move(round, "bet", amount=1500).status == 503
        wait_until(lambda: "5 GEMS Called off" in staff.open(f"rounds/{round['id']}").text, "the rollback")
        ann.post(f"rounds/{round['id']}/bet", bets=[]).ok()
        gems.await_nothing_pending(operator)


def test_the_list_takes_the_apis_filters_in_chips_and_explains_a_bad_one(staff, operator, ann):
    small = ann.play_out(ann.post("rounds", amount=100, deal=True, metadata={"device": "ios"}).ok())["id"]
    large = ann.play_out(ann.post("rounds", amount=5000, deal=True).ok())["id"]

    def listed(query):
        links = staff.open(f"rounds?{query}").ok().links
        return [link.rpartition("/")[2] for link in links if link.startswith("/console/rounds/rnd_")]

    assert listed("player=+ann+&status=ended&since=2001-01-01") == [large, small]
    assert listed("min_stake=50&currency=play") == [large]
    assert listed("metadata_key=device&metadata_value=ios") == [small]
    assert listed("end_reason=operator") == listed("until=2001-01-01") == []
    for query, advice in {
        "min_stake=50": "Give a currency too",
        "table=tbl_0": "no such table",
        "metadata_key=device": "Give the value that the label",
        "cursor=junk": "link to a later page is broken",
        "since=soon": "Not a valid date",
    }.items():
        assert advice in staff.open(f"rounds?{query}").ok().text


def test_a_round_says_so_if_its_chip_is_not_the_consoles(staff, operator, ann):
    path = f"rounds/{ann.play_out(ann.post('rounds', amount=1000, deal=True).ok())['id']}"
    assert "other numbers" not in staff.open(path).ok().text
    operator.post(
        "games", id="big", name="Big", ruleset="classic", currency="PLAY", rules={"units_per_chip": 1000}
    ).ok()
    assert "1 chip to them is 0.1 PLAY here" in staff.open(path).ok().text
