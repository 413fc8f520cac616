"""What a token can fix or withhold: a name, a bank, and hints."""

import pytest

from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import leave_open
from tests.support.client import Client
from tests.tables.evening import add_bot, bet, deal, join, leave, set_table


def names(table):
    return [seat["display_name"] for seat in table["players"]]


def test_a_tokens_name_stands_whatever_is_sent(operator):
    table, ann = set_table(operator), operator.token_for("ann", display_name="Ann <3")
    assert names(join(ann, table).ok()) == names(join(ann, table, display_name="Rude").ok()) == ["Ann <3"]
    assert names(join(operator.token_for("ann", display_name="Annie"), table).ok()) == ["Annie"]


def test_one_whose_name_is_fixed_cannot_name_a_bot(operator):
    ann, bob = operator.token_for("ann", display_name="Ann"), operator.token_for("bob")
    table = set_table(operator, ann, bob)
    add_bot(ann, table, display_name="Rude").ok()
    assert names(add_bot(bob, table, display_name="Robin").ok()) == ["Ann", None, "Bot 1", "Robin"]


def test_joining_again_mid_round_under_the_same_name_makes_no_event(operator, ann):
    bob = operator.token_for("bob", display_name="Bob")
    table = set_table(operator, ann, bob)
    seq = deal(operator, table, [(bob, "TS 9H")], dealer="TD 7C")["events"][-1]["seq"]
    assert join(bob, table).ok()["seq"] == seq


def test_a_token_for_friends_cannot_play_their_rules_against_the_house(operator, bob):
    solo = leave_open(operator, "ann", ruleset="friends")
    ann = operator.token_for("ann", rulesets=["friends"], banks=["players"])
    casino, social = set_table(operator, bank="house", listed=True), set_table(operator, bob, ann)
    for answer in (ann.post("rounds", ruleset="friends"), ann.act(solo, "stand"), join(ann, casino)):
        assert "against the house" in answer.refused("forbidden")["detail"]
    ann.post("tables", bank="house").refused("forbidden")
    assert ann.get(f"rounds/{solo['id']}").ok()["you"]["actions"] == []

    round = deal(operator, social, [(ann, "TS 9H")], dealer="TD 7C")
    ann.act(round, "stand").ok()
    assert [each["id"] for each in ann.get("tables").ok()["data"]] == [social["id"]]
    assert [each["id"] for each in ann.get("rounds").ok()["data"]] == [round["id"]]


def test_a_token_for_the_house_plays_solo_and_at_its_tables_only(operator, ann, bob):
    social, token = set_table(operator, ann, bob), operator.token_for("bob", banks=["house"])
    round = deal(operator, social, [(bob, "TS 9H")], dealer="TD 7C")
    for answer in (join(token, social), bet(token, social), token.act(round, "hit"), leave(token, social)):
        answer.refused("forbidden")
    token.post("tables").refused("forbidden")
    token.post("rounds").ok()
    bet(token, set_table(operator, token, bank="house")).ok()


def test_a_token_without_hints_plays_but_gets_none(operator):
    round, ann = leave_open(operator, "ann"), operator.token_for("ann", hints=False)
    assert "hints" in ann.get(f"rounds/{round['id']}/hint").refused("forbidden")["detail"]
    assert operator.token_for("ann", hints=True).get(f"rounds/{round['id']}/hint").ok()["best"] == "stand"
    ann.act(round, "stand").ok()


def test_its_holder_can_read_them(operator):
    terms = {"display_name": "Ann", "banks": ["house", "players"], "hints": False}
    assert operator.token_for("ann", **terms).get("me/access").ok().items() >= terms.items()
    plain = operator.token_for("ann").get("me/access").ok()
    assert (plain["display_name"], plain["hints"], "banks" in plain) == (None, True, False)


@pytest.mark.parametrize(
    ("terms", "pointer"),
    [
        ({"banks": []}, "/banks"),
        ({"banks": "house"}, "/banks"),
        ({"banks": ["dealer"]}, "/banks/0"),
        ({"hints": 0}, "/hints"),
        ({"display_name": "x" * 41}, "/display_name"),
    ],
)
def test_bad_terms_are_refused(operator, terms, pointer):
    operator.post("players/ann/tokens", **terms).invalid(pointer)


def test_it_is_read_on_whichever_node_holds_the_book(server, redis, operator_name):
    for number in range(12):
        operator = Client(server.port, ApiKeys(redis).create(f"{operator_name}-{number}", live=False))
        assert 0 < operator.token_for("ann", expires_in=600).get("me/access").ok()["expires_in"] <= 600


def test_a_display_name_is_cleaned_wherever_it_comes_in(operator, ann):
    table, given = set_table(operator), " Ro\u200bbin\n Zoe\u0308 "
    join(ann, table, display_name=given).ok()
    join(operator.token_for("bob", display_name=given), table).ok()
    assert names(add_bot(ann, table, display_name=given).ok()) == ["Robin Zoë"] * 3


@pytest.mark.parametrize("blank", ["", " \r\n", "\u200b\u3164"], ids=ascii)
def test_a_blank_display_name_is_refused_wherever_it_comes_in(operator, ann, blank):
    table = set_table(operator)
    for answer in (
        join(ann, table, display_name=blank),
        add_bot(operator, table, display_name=blank),
        operator.post("players/ann/tokens", display_name=blank),
    ):
        assert "visible" in answer.invalid("/display_name")
    assert names(operator.get(f"tables/{table['id']}").ok()) == []
