"""Keys, tokens, and who may see and do what."""

import json
import re
import time

import pytest

from blackjack.store.registry.api_keys import ApiKeys
from blackjack.web.routes import all_routes
from tests.support.client import Client
from tests.tables.evening import deal, look_at, set_table, without_clock


@pytest.mark.parametrize(
    "authorization", [None, "", "Bearer", "Basic YTpi", "Bearer sk_test_0", "Bearer pt_{}é"]
)
def test_a_request_without_good_credentials_is_unauthorized(server, authorization):
    nobody = Client(server.port, headers={} if authorization is None else {"Authorization": authorization})
    answer = nobody.send("POST", "rounds", b"not json")
    answer.refused("unauthorized")
    assert answer.headers["WWW-Authenticate"] == "Bearer"


def test_a_key_needs_a_player_to_play_and_none_to_operate(operator, ann):
    operator.post("rounds").refused("player_required")
    operator.get("me").refused("player_required")
    for player in (ann, operator.token_for("ann")):
        player.get("players/ann").refused("forbidden")
        player.post("players/ann/tokens").refused("forbidden")
        player.transfer("ann", "in", 100).refused("forbidden")
        player.post("test/shoes", player="ann").refused("forbidden")


@pytest.mark.parametrize("player", ["", "-ann", "=1+1", "a b", "a/b", "{ann}", "é", "a" * 129])
def test_a_player_id_keeps_to_its_form(operator, player):
    operator.acting_for(player).get("me").refused("malformed_request")


@pytest.mark.parametrize("player", ["auth0|5f7c", "ann@example.com", "$x", "a:b+c=-.", "A" * 128])
def test_the_ids_of_common_identity_providers_work(operator, player):
    round = operator.token_for(player).post("rounds", amount=100).ok()
    assert round["you"]["player"] == operator.get(f"players/{player}").ok()["id"] == player
    assert len(operator.send("GET", f"rounds?player={player}").ok()["data"]) == 1


def test_a_solo_round_does_not_exist_for_anyone_else(operator, live_operator, other_operator, ann, bob):
    round = ann.post("rounds", amount=100).ok()
    missing = bob.get("rounds/rnd_0").refused("not_found")
    strangers = [
        bob,
        operator.acting_for("Ann"),
        *(key.acting_for("ann") for key in (live_operator, other_operator)),
    ]
    for stranger in strangers:
        assert stranger.get(f"rounds/{round['id']}").body == missing
        assert stranger.get(f"rounds/{round['id']}/events").body == missing
        assert stranger.move(round, "deal").body == missing


def test_live_mode_has_no_free_money_and_no_sandbox(live_operator):
    ann = live_operator.acting_for("ann")
    assert ann.balance() == (0, 0)
    ann.post("rounds", amount=100).refused("insufficient_funds")
    round = ann.post("rounds").ok()
    assert round["livemode"]
    live_operator.post("test/shoes", player="ann").refused("forbidden")
    live_operator.post(f"test/rounds/{round['id']}/timeout").refused("forbidden")
    live_operator.post("players/ann/tokens").invalid("/rulesets")


def test_a_token_is_one_player(operator):
    token = operator.token_for("ann")
    assert token.get("me").ok()["id"] == token.acting_for("ann").get("me").ok()["id"] == "ann"
    token.acting_for("bob").get("me").refused("forbidden")


def test_only_a_key_gives_metadata(operator, ann):
    assert ann.post("rounds", metadata={"order": "7"}).ok()["metadata"] == {"order": "7"}
    operator.token_for("ann").post("rounds", metadata={"order": "7"}).refused("forbidden")


def test_creating_a_token_ignores_the_idempotency_key(operator):
    assert operator.with_key("same").token_for("ann") != operator.with_key("same").token_for("ann")


def test_a_token_can_read_what_it_is_for(operator, ann):
    made = operator.post("players/ann/tokens", expires_in=600, currencies=["GEMS"]).ok()
    access = Client(operator.port, made["token"]).get("me/access").ok()
    assert 0 < access.pop("expires_in") <= 600
    assert access == {
        "expires_at": made["expires_at"],
        "currencies": ["GEMS"],
        "display_name": None,
        "hints": True,
    }
    assert ann.get("me/access").ok() == {
        "expires_at": None,
        "expires_in": None,
        "display_name": None,
        "hints": True,
    }


def test_a_token_expires(operator):
    token = operator.token_for("ann", expires_in=1)
    token.get("me")
    time.sleep(1.05)
    token.get("me").refused("token_expired")


def test_revoked_keys_and_tokens_stop_within_five_seconds(server, redis, operator, operator_name):
    key = Client(server.port, ApiKeys(redis).create(operator_name, live=False))
    anns, bobs = operator.token_for("ann"), operator.token_for("bob")
    for caller in [key, anns] * 10:
        caller.get("rulesets").ok()

    operator.delete("players/ann/tokens").ok()
    ApiKeys(redis).revoke(key.secret)
    time.sleep(5)
    for caller in [key, anns] * 10:
        caller.get("rulesets").refused("unauthorized")
    bobs.get("me").ok()
    operator.token_for("ann").get("me").ok()


def test_a_tokens_lists_limit_what_it_lists_and_plays(operator, ann):
    friendly = ann.post("rounds", ruleset="friends", amount=100).ok()
    token = operator.token_for("ann", rulesets=["classic"], currencies=["PLAY"])

    assert [ruleset["id"] for ruleset in token.get("rulesets").ok()["data"]] == ["classic"]
    assert token.get("rounds").ok()["data"] == []
    token.post("rounds", ruleset="friends").refused("forbidden")
    token.post("rounds", currency="GOLD").refused("forbidden")
    token.move(friendly, "bet", amount=200).refused("forbidden")
    assert token.get(f"rounds/{friendly['id']}").ok()["you"]["actions"] == []
    token.post("rounds", amount=100).ok(201)


def test_a_token_names_only_rule_sets_that_exist(operator, other_operator):
    other_operator.post("rulesets", id="theirs").ok()
    answer = operator.post("players/newcomer/tokens", rulesets=["classic", "freinds", "theirs"])
    assert "freinds" in answer.invalid("/rulesets/1")
    assert "theirs" in answer.invalid("/rulesets/2")

    operator.post("rulesets", id="own").ok()
    operator.post("rulesets/own/archive").ok()
    operator.token_for("newcomer", rulesets=["own", "friends", "own"]).get("me").ok()


@pytest.mark.parametrize("lists", [{"rulesets": ["classic"]}, {"currencies": ["GOLD"]}], ids=str)
def test_a_token_changes_nothing_outside_its_lists_by_any_route(operator, ann, bob, lists):
    table = set_table(operator, ann, bob)
    round = deal(operator, table, [(bob, "TS 6H")], dealer="TD 7C")
    ids = {"rounds": round["id"], "tables": table["id"]}
    requests = [
        (route.method, re.sub("{[^}]+}", ids[kind], route.path), route.contract.example or {})
        for route in all_routes()
        for kind in ids
        if route.method != "GET" and route.path.startswith(f"/v1/{kind}/") and route.path != "/v1/tables/join"
    ]
    assert len(requests) >= 9
    requests += [
        ("POST", "tables/join", {"code": set_table(operator, private=True)["invite_code"]}),
        ("POST", f"tables/{table['id']}/leave", {"when": "now"}),
        ("POST", "tables", {}),
        ("POST", "rounds", {"table": table["id"]}),
        ("POST", "rounds", {"ruleset": "friends", "amount": 1000}),
    ]
    before = without_clock(look_at(operator, table)), ann.balance(), bob.balance()
    for player in ("ann", "bob"):
        token = operator.token_for(player, **lists)
        for method, path, body in requests:
            token.send(method, path, json.dumps(body).encode()).refused("forbidden")
        assert look_at(token, table)["round"]["you"]["actions"] == []
    assert (without_clock(look_at(operator, table)), ann.balance(), bob.balance()) == before


def test_a_tokens_lists_tell_it_nothing_of_anothers_solo_round(operator, ann):
    round = ann.post("rounds", ruleset="friends").ok()
    operator.token_for("bob", rulesets=["classic"]).move(round, "deal").refused("not_found")


def test_no_secret_is_stored(redis, operator):
    token = operator.token_for("ann")
    token.post("rounds", amount=100).ok()
    names = [name for names in redis.each_primary("KEYS", "*") for name in names]
    documents = [redis.call("GET", name) for name in names if b":token:" in name]
    stored = repr([names, documents, redis.call("HGETALL", "bj:{registry}:api-keys")])
    assert documents
    assert operator.secret[-24:] not in stored
    assert token.secret[-24:] not in stored
