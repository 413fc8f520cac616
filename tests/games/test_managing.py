"""Creating, changing and reading games."""

import json
from functools import partial

import pytest
from msgspec.structs import replace

from blackjack.service.play.games import MOST_GAMES, MOST_VERSIONS
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.games import GameCount
from blackjack.store.snapshot import load
from tests.games.lobby import change, create, ids, set_rules
from tests.support.crowd import at_once

GENEROUS = {"blackjack_pays": [2, 1]}


def test_a_game_with_no_overrides_plays_the_rule_set_itself(operator):
    game, classic = create(operator).ok(201), operator.get("rulesets/classic").ok()
    assert (game["ruleset"], game["rules"], game["text"]) == ("classic", classic["rules"], classic["text"])
    assert (game["version"], game["bank"], game["enabled"], game["hints"]) == (1, "house", True, True)
    assert operator.get("games/vip").ok() == game


def test_overrides_make_a_rule_set_that_can_be_read_but_is_not_listed(operator):
    game = create(operator, rules={"max_bet": 5000, "decks": 6}).ok()
    assert (game["base"], game["overridden"]) == ("classic", ["max_bet"])
    set_rules(operator, max_bet=2000)
    token = operator.token_for("ann", games=["vip"])
    assert token.get(f"rulesets/{game['ruleset']}").ok()["rules"] == game["rules"]
    assert token.get(f"rulesets/{game['ruleset']}/odds").ok()["house_edge"] > 0
    assert ids(operator, "rulesets") == ["classic", "friends"]


def test_nothing_plays_a_games_own_rule_set_apart_from_it(operator, ann):
    own = create(operator, rules=GENEROUS).ok()["ruleset"]
    create(operator, "other").ok()
    for attempt, pointer in (
        (ann.post("rounds", ruleset=own), "/ruleset"),
        (operator.post("tables", ruleset=own), "/ruleset"),
        (operator.post("players/ann/tokens", rulesets=[own]), "/rulesets/0"),
        (operator.post("rulesets", id=own), "/id"),
        (operator.post(f"rulesets/{own}/archive"), ""),
        (create(operator, "third", ruleset=own), "/ruleset"),
        (change(operator, "other", ruleset=own), "/ruleset"),
    ):
        attempt.invalid(pointer)
    ann.post("rounds", game="other", ruleset=own).refused("game_changed")


def test_an_id_is_taken_once(operator):
    game = create(operator, rules={"max_bet": 5000}).ok(201)
    assert create(operator, rules={"max_bet": 5000}).ok(200) == game
    create(operator, rules={"max_bet": 6000}).refused("game_exists")


def test_a_change_keeps_what_it_leaves_out(operator):
    first = create(operator, rules={"max_bet": 5000}, metadata={"team": "ops"}).ok()
    second = set_rules(operator, min_bet=200)
    assert (second["version"], second["rules"]) == (2, first["rules"] | {"min_bet": 200})
    assert second["ruleset"] != first["ruleset"]
    third = change(operator, name="Gold", hints=False).ok()
    assert (third["version"], third["ruleset"], third["metadata"]) == (3, second["ruleset"], {"team": "ops"})
    assert set_rules(operator, min_bet=100, max_bet=100_000)["ruleset"] == "classic"


def test_overrides_carry_over_to_another_rule_set(operator):
    operator.post("rulesets", id="downtown", rules={"decks": 2}).ok()
    create(operator, rules={"max_bet": 5000}).ok()
    game = change(operator, ruleset="downtown").ok()
    assert (game["base"], game["rules"]["decks"], game["rules"]["max_bet"]) == ("downtown", 2, 5000)


@pytest.mark.parametrize(
    "rules",
    [{}, {"side_bets": {"pair": {"pair": 11}}, "rake": {"basis_points": 5, "cap": 9}, "cut_card": 99}],
)
def test_a_game_can_be_sent_back_as_it_was_read(operator, rules):
    first = create(operator, rules=rules).ok()
    assert change(operator, **first).ok() == first
    second = change(operator, **first | {"rules": first["rules"] | {"decks": 8}}).ok()
    assert (second["version"], second["rules"]) == (2, first["rules"] | {"decks": 8})
    restored = change(operator, **first | {"version": 2}).ok()
    assert (restored["version"], restored["ruleset"]) == (3, first["ruleset"])


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"currency": "GOLD"}, "/currency"),
        ({"bank": "players"}, "/bank"),
        ({"id": "other"}, "/id"),
        ({"base": "friends"}, "/base"),
        ({"name": " "}, "/name"),
        ({"name": "\u200b"}, "/name"),
        ({"ruleset": "nowhere"}, "/ruleset"),
        ({"rules": {"max_bet": 50}}, "/rules/max_bet"),
        ({"rules": {"deck": 2}}, "/rules/deck"),
    ],
)
def test_a_bad_change_changes_nothing(operator, fields, pointer):
    game = create(operator).ok()
    change(operator, enabled=False, **fields).invalid(pointer)
    assert operator.get("games/vip").ok() == game


def test_of_changes_to_one_version_only_one_is_made(operator):
    create(operator).ok()
    answers = at_once(*(partial(change, operator, version=1, name=f"Name {n}") for n in range(4)))
    assert [each.refused("version_conflict")["version"] for each in answers if each.status != 200] == [2] * 3


def test_each_version_is_kept_with_who_made_it(operator):
    versions = [create(operator).ok(), *(set_rules(operator, max_bet=1000 * n) for n in range(1, 12))]
    assert versions[-1]["updated_by"]["key"]
    page = operator.get("games/vip/versions", limit=8).ok()
    rest = operator.get("games/vip/versions", cursor=page["next_cursor"]).ok()
    assert (page["data"] + rest["data"], rest["next_cursor"]) == (versions[::-1], None)
    operator.get("games/nowhere/versions").refused("not_found")


def test_a_book_has_at_most_a_thousand_games(operator, redis, book):
    redis.call("SET", book.key(keys.GAME_COUNT), codec.pack_document(GameCount(MOST_GAMES - 2)))
    answers = at_once(*(partial(create, operator, f"game-{n}") for n in range(5)))
    assert len([each.refused("too_many_games") for each in answers if each.status != 201]) == 3


def test_a_game_with_the_most_versions_can_only_be_disabled(operator, redis, book):
    create(operator).ok()
    game = replace(load(redis, book, [keys.game("vip")]).game("vip"), version=MOST_VERSIONS)
    redis.call("SET", book.key(keys.game("vip")), codec.pack_document(game, [keys.ruleset("classic")]))
    change(operator, name="Gold").refused("too_many_versions")
    change(operator, enabled=False).ok()
    change(operator, enabled=True).refused("too_many_versions")


def test_archiving_a_rule_set_stops_no_game_but_starts_no_more(operator, ann):
    create(operator).ok()
    create(operator, "social", ruleset="friends").ok()
    operator.post("rulesets/classic/archive").ok()
    ann.post("rounds").refused("ruleset_archived")
    ann.post("rounds", game="vip").ok()
    operator.post("tables", game="vip").ok()
    set_rules(operator, max_bet=5000)
    create(operator, "another").refused("ruleset_archived")
    change(operator, "social", ruleset="classic").refused("ruleset_archived")


@pytest.mark.parametrize(
    ("rules", "pointer"),
    [
        (GENEROUS, "/rules"),
        ({"side_bets": {"pair": {"pair": 20}}}, "/rules/side_bets/pair"),
        ({"insurance_pays": [3, 1]}, "/rules/insurance_pays"),
    ],
)
def test_a_live_game_that_favours_the_player_must_be_allowed(operator, live_operator, rules, pointer):
    problem = create(live_operator, rules=rules)
    assert problem.body["house_edge"] < 0
    assert f"{problem.body['house_edge']:.3%}" in problem.invalid(pointer)
    create(live_operator).ok(201)
    change(live_operator, rules=rules).invalid(pointer)
    change(live_operator, rules=rules, allow_player_edge=True).ok()
    change(live_operator, enabled=False).ok()
    change(live_operator, rules={"max_bet": 200_000}).invalid(pointer)
    create(live_operator, "social", rules=rules, bank="players").ok()
    create(operator, rules=rules).ok()


def test_the_odds_of_a_change_can_be_read_before_it_is_made(operator, ann):
    ahead = operator.get("rulesets/classic/odds", rules=json.dumps(GENEROUS)).ok()
    assert ahead["house_edge"] < 0
    assert operator.get(f"rulesets/{create(operator, rules=GENEROUS).ok()['ruleset']}/odds").ok() == ahead
    for rules, pointer in (("{", "/rules"), ("[]", "/rules"), ('{"max_bet":1}', "/rules/max_bet")):
        operator.get("rulesets/classic/odds", rules=rules).invalid(pointer)
    operator.get("rulesets/classic/odds", rules='{"decks":9}').invalid("/rules/decks")
    ann.get("rulesets/classic/odds", rules=json.dumps(GENEROUS)).refused("forbidden")
