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

SCOPES = get_args(Scope)
OPERATOR, PLAYER, ANYONE = "a key alone", "a token, or a key with Player-Id", "either"
PUBLIC = ("no credentials", "")

# Who may call each route, and the scopes of which a key needs one. With Player-Id, a key always needs `play`.
ROUTES = {
    "POST /v1/rounds": (PLAYER, "play"),
    "POST /v1/rounds/{id}/bet": (PLAYER, "play"),
    "POST /v1/rounds/{id}/deal": (PLAYER, "play"),
    "POST /v1/rounds/{id}/insure": (PLAYER, "play"),
    "POST /v1/rounds/{id}/act": (PLAYER, "play"),
    "GET /v1/rounds/{id}": (ANYONE, "read"),
    "GET /v1/rounds": (ANYONE, "read"),
    "GET /v1/rounds/{id}/events": (ANYONE, "read"),
    "GET /v1/rounds/{id}/verification": (OPERATOR, "read"),
    "POST /v1/rounds/{id}/finish": (OPERATOR, "support manage"),
    "POST /v1/rounds/{id}/void": (OPERATOR, "support manage"),
    "POST /v1/tables": (ANYONE, "play"),
    "GET /v1/tables": (ANYONE, "read"),
    "GET /v1/tables/{id}": (ANYONE, "read"),
    "PATCH /v1/tables/{id}": (OPERATOR, "manage"),
    "POST /v1/tables/join": (PLAYER, "play"),
    "POST /v1/tables/{id}/invite": (ANYONE, "manage"),
    "GET /v1/status": (OPERATOR, "read"),
    "POST /v1/maintenance": (OPERATOR, "manage"),
    "GET /v1/maintenance": (ANYONE, "read"),
    "DELETE /v1/maintenance": (OPERATOR, "manage"),
    "POST /v1/tables/{id}/join": (PLAYER, "play"),
    "POST /v1/tables/{id}/bots": (ANYONE, "play"),
    "POST /v1/tables/{id}/leave": (PLAYER, "play"),
    "POST /v1/tables/{id}/kick": (OPERATOR, "support manage"),
    "POST /v1/tables/{id}/close": (OPERATOR, "manage"),
    "GET /v1/tables/{id}/events": (ANYONE, "read"),
    "GET /v1/tables/{id}/stream": (ANYONE, "read"),
    "GET /v1/me": (PLAYER, "play"),
    "GET /v1/me/access": (PLAYER, "play"),
    "GET /v1/me/stats": (PLAYER, "play"),
    "GET /v1/players": (OPERATOR, "read"),
    "GET /v1/players/{id}": (OPERATOR, "read"),
    "GET /v1/players/{id}/stats": (OPERATOR, "read"),
    "GET /v1/players/{id}/export": (OPERATOR, "read"),
    "POST /v1/players/{id}/tokens": (OPERATOR, "play"),
    "DELETE /v1/players/{id}/tokens": (OPERATOR, "support manage"),
    "POST /v1/players/{id}/suspend": (OPERATOR, "support manage"),
    "DELETE /v1/players/{id}/suspend": (OPERATOR, "support manage"),
    "POST /v1/players/{id}/exclude": (OPERATOR, "support manage"),
    "POST /v1/players/{id}/limits": (OPERATOR, "support manage"),
    "DELETE /v1/players/{id}": (OPERATOR, "manage"),
    "POST /v1/transfers": (OPERATOR, "money"),
    "POST /v1/rounds/{id}/adjustments": (OPERATOR, "money"),
    "GET /v1/rounds/{id}/adjustments": (OPERATOR, "read"),
    "GET /v1/adjustments": (OPERATOR, "read"),
    "GET /v1/adjustments/{reference}": (OPERATOR, "read"),
    "POST /v1/players/{id}/free-bets": (OPERATOR, "money"),
    "GET /v1/players/{id}/free-bets": (OPERATOR, "read"),
    "GET /v1/players/{id}/free-bets/{reference}": (OPERATOR, "read"),
    "DELETE /v1/players/{id}/free-bets/{reference}": (OPERATOR, "money"),
    "GET /v1/free-bets": (OPERATOR, "read"),
    "GET /v1/reports/free-bets": (OPERATOR, "read"),
    "GET /v1/me/free-bets": (PLAYER, "play"),
    "GET /v1/transfers": (OPERATOR, "read"),
    "GET /v1/transfers/{reference}": (OPERATOR, "read"),
    "GET /v1/ledger": (OPERATOR, "read"),
    "GET /v1/ledger/export": (OPERATOR, "read"),
    "GET /v1/reports/players": (OPERATOR, "read"),
    "GET /v1/reports/revenue": (OPERATOR, "read"),
    "GET /v1/reports/tournaments": (OPERATOR, "read"),
    "GET /v1/reports/transfers": (OPERATOR, "read"),
    "GET /v1/reports/summary": (OPERATOR, "read"),
    "POST /v1/wallets": (OPERATOR, "manage"),
    "GET /v1/wallets": (OPERATOR, "read"),
    "GET /v1/wallet-calls/{id}": (OPERATOR, "read"),
    "GET /v1/wallets/{currency}": (OPERATOR, "read"),
    "POST /v1/wallets/{currency}/rotate": (OPERATOR, "manage"),
    "GET /v1/leaderboard": (OPERATOR, "read"),
    "GET /v1/reports/edge": (OPERATOR, "read"),
    "GET /v1/events": (OPERATOR, "read"),
    "POST /v1/webhooks": (OPERATOR, "manage"),
    "GET /v1/webhooks": (OPERATOR, "read"),
    "GET /v1/webhooks/{id}": (OPERATOR, "read"),
    "DELETE /v1/webhooks/{id}": (OPERATOR, "manage"),
    "POST /v1/webhooks/{id}/pause": (OPERATOR, "manage"),
    "POST /v1/webhooks/{id}/resume": (OPERATOR, "manage"),
    "POST /v1/webhooks/{id}/rotate": (OPERATOR, "manage"),
    "PATCH /v1/webhooks/{id}": (OPERATOR, "manage"),
    "POST /v1/webhooks/{id}/test": (OPERATOR, "manage"),
    "GET /v1/webhooks/{id}/attempts": (OPERATOR, "read"),
    "POST /v1/keys": (OPERATOR, "keys"),
    "GET /v1/keys": (OPERATOR, "keys"),
    "GET /v1/keys/{id}": (OPERATOR, "keys"),
    "DELETE /v1/keys/{id}": (OPERATOR, "keys"),
    "POST /v1/games": (OPERATOR, "manage"),
    "GET /v1/games": (ANYONE, "read"),
    "GET /v1/games/{id}": (ANYONE, "read"),
    "PATCH /v1/games/{id}": (OPERATOR, "manage"),
    "GET /v1/games/{id}/versions": (OPERATOR, "read"),
    "POST /v1/tournaments": (OPERATOR, "manage"),
    "GET /v1/tournaments": (ANYONE, "read"),
    "GET /v1/tournaments/{id}": (ANYONE, "read"),
    "POST /v1/tournaments/{id}/join": (PLAYER, "play"),
    "GET /v1/tournaments/{id}/standings": (ANYONE, "read"),
    "GET /v1/players/{id}/tournament-entries": (OPERATOR, "read"),
    "GET /v1/tournament-entries/{id}": (OPERATOR, "read"),
    "POST /v1/tournaments/{id}/cancel": (OPERATOR, "manage"),
    "POST /v1/tournaments/{id}/disqualify": (OPERATOR, "support manage"),
    "POST /v1/test/tournaments/{id}/end": (OPERATOR, "play"),
    "GET /v1/rulesets": (ANYONE, "read"),
    "GET /v1/rulesets/{id}": (ANYONE, "read"),
    "POST /v1/rulesets": (OPERATOR, "manage"),
    "POST /v1/rulesets/{id}/archive": (OPERATOR, "manage"),
    "GET /v1/rulesets/{id}/odds": (ANYONE, "read"),
    "GET /v1/rounds/{id}/hint": (PLAYER, "play"),
    "POST /v1/test/shoes": (OPERATOR, "play"),
    "POST /v1/test/rounds/{id}/timeout": (OPERATOR, "play"),
    "POST /v1/console/links": (OPERATOR, " ".join(SCOPES)),
    "POST /v1/demo/guests": PUBLIC,
    "GET /client.js": PUBLIC,
    "GET /play": PUBLIC,
    "GET /play/{folder}/{file}": PUBLIC,
    "GET /": PUBLIC,
    "GET /docs": PUBLIC,
    "GET /docs/{file}": PUBLIC,
    "GET /healthz": PUBLIC,
    "GET /readyz": PUBLIC,
    "GET /openapi.yaml": PUBLIC,
    "GET /openapi.json": PUBLIC,
}
GUARDED = {route: row for route, row in ROUTES.items() if row != PUBLIC}


@pytest.fixture
def key_with(server, redis, operator_name):
    return lambda *scopes: Client(server.port, ApiKeys(redis).create(operator_name, False, "test", scopes))


def is_let_in(client, route):
    """The query is one that no route takes. It is checked after the caller, so nothing is ever changed."""
    method, path = route.split()
    answer = client.send(method, re.sub(r"\{\w+\}", "ann", path) + "?no_such_parameter=1")
    assert answer.body["code"] in ("validation_failed", "forbidden", "player_required"), route
    return answer.body["code"] == "validation_failed"


def test_the_table_has_every_route():
    assert set(ROUTES) == {f"{route.method} {route.path}" for route in all_routes()}


@pytest.mark.parametrize("scope", SCOPES)
def test_every_route_against_every_scope(key_with, scope):
    key = key_with(scope)
    for route, (who, scopes) in GUARDED.items():
        assert is_let_in(key, route) == (who != PLAYER and scope in scopes.split()), route
        assert is_let_in(key.acting_for("ann"), route) == (who != OPERATOR and scope == "play"), route


def test_all_the_other_scopes_together_do_not_open_a_route(key_with):
    picky = {route: scopes for route, (_, scopes) in GUARDED.items() if set(scopes.split()) != set(SCOPES)}
    lacking = {scopes: key_with(*set(SCOPES) - set(scopes.split())) for scopes in set(picky.values())}
    for route, scopes in picky.items():
        method, path = route.split()
        refusal = lacking[scopes].send(method, re.sub(r"\{\w+\}", "ann", path)).refused("forbidden")
        assert all(f"scope {scope}" in refusal["detail"] for scope in scopes.split()), route


def test_a_key_with_no_scopes_listed_has_them_all_and_a_token_only_plays(operator):
    token = operator.token_for("ann")
    for route, (who, _) in GUARDED.items():
        assert is_let_in(operator, route) == (who != PLAYER), route
        assert is_let_in(token, route) == (who != OPERATOR), route


def test_the_contract_gives_each_routes_scopes():
    paths = json.loads(as_json())["paths"]
    for route, (_, scopes) in ROUTES.items():
        method, path = route.split()
        security = paths[path][method.lower()]["security"]
        assert [scope for each in security for scope in each.get("key", [])] == scopes.split(), route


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
