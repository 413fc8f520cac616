"""A key does what its scopes allow, and nothing else."""

import json
import re
from typing import get_args

import pytest

from blackjack.store.format.records import Scope
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.web.openapi import as_json
from blackjack.web.routes import all_routes
from tests.support.client import Client

SCOPES = set(get_args(Scope))
GUARDED = [route for route in all_routes() if route.contract.audience != "public"]


@pytest.fixture
def key_with(server, redis, operator_name):
    return lambda *scopes: Client(server.port, ApiKeys(redis).create(operator_name, False, "test", scopes))


def test_each_route_refuses_a_key_that_has_every_scope_but_its_own(key_with):
    lacking = {scope: key_with(*SCOPES - {scope}) for scope in SCOPES}
    for route in GUARDED:
        path, contract = re.sub(r"\{\w+\}", "ann", route.path), route.contract
        tries = [(contract.scope, lacking[contract.scope])]
        if contract.audience in ("any", "player"):
            tries.append(("play", lacking["play"].acting_for("ann")))
        for scope, key in tries:
            assert f"scope {scope}." in key.send(route.method, path).refused("forbidden")["detail"], (
                route.path
            )
    assert key_with("read").get("ledger").ok()["data"] == []


def test_reading_is_all_that_read_allows_and_only_transfers_take_money():
    for route in GUARDED:
        reads = route.method == "GET" and route.contract.audience != "player"
        assert (route.contract.scope == "read") == reads, route.path
        assert (route.contract.scope == "money") == (route[:2] == ("POST", "/v1/transfers")), route.path


def test_the_contract_gives_each_routes_scope():
    paths = json.loads(as_json())["paths"]
    for route in GUARDED:
        assert {"key": [route.contract.scope]} in paths[route.path][route.method.lower()]["security"]


def test_one_scope_is_enough_for_its_work(key_with):
    play = key_with("play")
    table = play.post("tables").ok()
    play.stack("TS 9H", dealer="TD 7C", player="ann")
    round = play.acting_for("ann").post("rounds", amount=1000, deal=True).ok()
    assert play.token_for("ann").act(round, "stand").ok()["you"]["net"] == 1000
    key_with("money").transfer("ann", "in", 5).ok()
    key_with("manage").post(f"tables/{table['id']}/close").ok()
    assert key_with("read").get("players/ann").ok()["balances"]["PLAY"]["available"] == 101_005


def test_a_look_creates_nobody_without_the_scope_to_play(key_with):
    support = key_with("read")
    support.get("players/ann").refused("not_found")
    assert support.get("ledger").ok()["data"] == []
    key_with("read", "play").get("players/ann").ok()
    support.get("players/ann").ok()
