"""Bodies, headers and ids as people really send them. Nothing gives a 500, and a refusal changes nothing."""

import codecs
import json
import re
from contextlib import closing
from http.client import HTTPConnection

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blackjack.app import create_app
from blackjack.settings import Settings
from blackjack.web.routes import all_routes
from tests.support.client import Client
from tests.support.endpoint import Endpoint
from tests.support.server import Server

BET = '{"amount": 1000}'


@pytest.mark.parametrize(
    "body",
    [
        codecs.BOM_UTF8 + BET.encode(),
        BET.encode("utf-16"),
        BET.encode("utf-32"),
        BET.encode("utf-16-le"),
        BET.encode("utf-16-be"),
        codecs.BOM_UTF16_BE + BET.encode("utf-16-be"),
        b'\r\n{\r\n\t"amount" : 1000\r\n}\r\n\r\n',
        b'{"amount": 1000.0}',
        b'{"amount": 1e3}',
        b'{"\\u0061mount": 1000, "bets": null, "repeat": false, "metadata": null}',
        b" " * (64 * 1024 - len(BET)) + BET.encode(),
        [b'{"amo', b'unt": 1000}'],
    ],
    ids=lambda body: repr(body)[:40],
)
def test_a_body_means_the_same_however_it_was_saved(ann, body):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert ann.send("POST", "rounds", body, form).ok()["hands"][0]["bet"] == 1000


@pytest.mark.parametrize("body", [None, b"", b" \r\n", codecs.BOM_UTF8, b"{}"])
def test_no_body_is_an_empty_object(ann, body):
    assert ann.send("POST", "rounds", body).ok()["hands"] == []


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        (b'{"amount": 1000,}', "comma"),
        (b"{'amount': 1000}", "double quotes"),
        ("{\u201camount\u201d: 1000}".encode(), "curly quotes"),
        (b'{"amount": 1000} // ten chips', "comments"),
        (b"amount=1000", "form"),
        (b'```json\n{"amount": 1000}\n```', "Markdown fence"),
        (b'{"amount": NaN}', "NaN"),
        (b'{"amount": 10', "line 1, column 14"),
        (b'{"client_seed": "caf\xe9"}', "UTF-8"),
        (b'{"metadata": {"a": "\\ud800"}}', "surrogate"),
        (b'{"metadata": {"a": "\xed\xa0\x80"}}', "surrogate"),
        ('{"metadata": {"a": "\\ud800"}}'.encode("utf-16-le"), "surrogate"),
        (b"[" * 33 + b"]" * 33, "32 deep"),
        (b'{"a":' * 32 + b'{"b": 1, "b": 2}' + b"}" * 32, "32 deep"),
        (b"[" * 60_000, "32 deep"),
        (b"[" * 40 + b'"' + b'\\"' * 30_000, "32 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_json_is_refused_with_advice(ann, body, advice):
    assert advice in ann.send("POST", "rounds", body).refused("malformed_request")["detail"]


@pytest.mark.parametrize(
    "amount",
    ["10.5", '"1000"', "true", "-100", "0", "[]", "1000.0000000000000001", "1e999999999", "9" * 5000],
)
def test_money_is_a_whole_number(ann, amount):
    assert "whole number" in ann.send("POST", "rounds", f'{{"amount": {amount}}}'.encode()).invalid("/amount")


@pytest.mark.parametrize(
    ("body", "pointer", "advice"),
    [
        ('{"amuont": 1000}', "/amuont", "Did you mean amount?"),
        ('{"clientSeed": "a"}', "/clientSeed", "Did you mean client_seed?"),
        ('{"bets": [{"amount": 100, "bx": 1}]}', "/bets/0/bx", "Did you mean box?"),
        ('{"colour": null}', "/colour", "no such field"),
        ('{"_schema": 1}', "/_schema", "no such field"),
        ('{"a/b~": 1}', "/a~1b~0", "no such field"),
        ('{"amount": 100, "amount": 200}', "/amount", "2 times"),
        ('{"bets": [{"box": 1, "box": 1}]}', "/bets/0/box", "2 times"),
        ('{"bets": [null]}', "/bets/0", "null"),
        ('{"bets": [{}]}', "/bets/0/amount", "required"),
        ('{"deal": "yes"}', "/deal", "true or false"),
        ('{"deal": 1}', "/deal", "true or false"),
        ('{"currency": "PLAY\\n"}', "/currency", "A-Z"),
        ('{"metadata": {"a": 1}}', "/metadata/a", "string"),
        ('{"table": "tbl_1", "ruleset": "classic"}', "/ruleset", "one or the other"),
        ("[]", "", "JSON object"),
        ("null", "", "JSON object"),
    ],
)
def test_a_bad_field_is_refused_by_name(ann, body, pointer, advice):
    assert advice in ann.send("POST", "rounds", body.encode()).invalid(pointer)


def test_a_misspelt_action_gets_the_nearest_right_one(ann):
    assert "Did you mean stand?" in ann.act({"id": "rnd_0"}, "Stnad").invalid("/action")


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_64_kib_is_refused_and_not_cut_short(ann, chunked):
    body = BET.encode().ljust(64 * 1024 + 1)
    ann.send("POST", "rounds", [body] if chunked else body).refused("body_too_large")
    assert ann.get("rounds").ok()["data"] == []


def test_unknown_routes_and_methods_are_problems_too(ann):
    assert "Did you mean /v1/rounds?" in ann.get("round").refused("not_found")["detail"]
    ann.get("/v1//rounds").refused("not_found")
    answer = ann.send("PUT", "rounds")
    answer.refused("method_not_allowed")
    assert {"GET", "POST"} <= set(answer.headers["Allow"].split(", "))


_FIELDS = sorted(
    {name for route in all_routes() for name in route.contract.body.fields} | {"amount", "box", "type"}
)
_PLAUSIBLE = st.sampled_from(["ann", "classic", "PLAY", "AS", "in", "hit", "pair", 1, 100, "2030-01-01"])
_VALUES = st.recursive(
    _PLAUSIBLE | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_FIELDS), inner, max_size=3),
    max_leaves=5,
)
_IDS = st.sampled_from(
    ["ann", "classic", "x", "%00", "%ff", "%7Bx%7D", "a%20b", "%0A", "%F0%9F%83%8F", "x" * 3000]
)


@pytest.fixture
def endpoint():
    with Endpoint(lambda call: (200, b'{"balance":0}')) as endpoint:
        yield endpoint


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_body_or_id_gives_a_500(operator, ann, endpoint, data):
    route = data.draw(st.sampled_from([route for route in all_routes() if route.path.startswith("/v1")]))
    path = re.sub(r"\{\w+\}", data.draw(_IDS), route.path)
    names = st.sampled_from([*route.contract.body.fields, "other"])
    # The service may call a URL that it is given, so that is never the example's.
    own = {"url": endpoint.url} if "url" in route.contract.body.fields else {}
    body = (route.contract.example or {}) | own | data.draw(st.dictionaries(names, _VALUES, max_size=2))
    caller = ann if route.contract.audience == "player" else operator
    answer = caller.send(route.method, path, json.dumps(body).encode())
    # This server has no archive. The client checks that the contract lists that code for the route.
    assert answer.status < 500 or answer.body["code"] == "archive_required"


def test_every_response_allows_any_origin_by_default(server):
    answer = Client(server.port).get("me")
    assert answer.headers["Access-Control-Allow-Origin"] == "*"
    exposed = set(answer.headers["Access-Control-Expose-Headers"].split(", "))
    assert exposed == set(Client(server.port).get("/openapi.json").ok()["components"]["headers"])


def test_only_the_configured_origins_are_allowed(redis_setup):
    with Server(redis_setup.url, workers=1, env={"BLACKJACK_CORS_ORIGINS": "https://a.example"}) as server:
        for origin, allowed in (("https://a.example", "https://a.example"), ("https://b.example", None)):
            browser = Client(server.port, headers={"Origin": origin})
            assert browser.get("me").headers["Access-Control-Allow-Origin"] == allowed

            connection = HTTPConnection("127.0.0.1", server.port)
            connection.request(
                "OPTIONS", "/v1/rounds", headers={"Origin": origin, "Access-Control-Request-Method": "POST"}
            )
            preflight = connection.getresponse()
            connection.close()
            assert (preflight.status, preflight.headers["Access-Control-Allow-Origin"]) == (204, allowed)
            assert "Idempotency-Key" in preflight.headers["Access-Control-Allow-Headers"]


def test_an_origin_named_beside_a_star_may_frame_the_table_and_any_may_call(redis_setup):
    settings = Settings.from_environment(
        {"REDIS_URL": redis_setup.url, "BLACKJACK_CORS_ORIGINS": "*,http://localhost:3000"}
    )
    page = (
        create_app(settings, chores=False).test_client().get("/play", headers={"Origin": "https://b.example"})
    )
    assert page.headers["Content-Security-Policy"].endswith("frame-ancestors 'self' http://localhost:3000")
    assert page.headers["Access-Control-Allow-Origin"] == "*"


def test_head_has_the_headers_of_get_and_no_body(server):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        answers = []
        for method in ("HEAD", "GET"):
            connection.request(method, "/healthz")
            response = connection.getresponse()
            answers.append((response.headers["Content-Length"], response.read()))
    assert answers == [("16", b""), ("16", b'{"status":"ok"}\n')]


def test_one_players_short_body_leaves_nothing_behind_for_the_next(ann, bob):
    body = {"bets": [{"amount": 100}], "metadata": {"a": "b"}}
    for player in (ann, bob) * 4:
        round = player.post("rounds", **body).ok()
        assert [(hand["player"], hand["bet"]) for hand in round["hands"]] == [(player.player, 100)]
        assert round["metadata"] == {"a": "b"}
