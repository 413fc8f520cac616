"""A server with its own Redis behind a proxy, which counts round trips and loses replies."""

from uuid import uuid4

import pytest

from blackjack.app import create_app
from blackjack.redis_client import Redis
from blackjack.service import transaction
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.commit import COMMIT_SCRIPT
from blackjack.store.registry.api_keys import ApiKeys
from tests.faults.restarts import note_log
from tests.support.client import Client
from tests.support.proxy import Proxy
from tests.support.redis_servers import Standalone
from tests.support.server import Server


@pytest.fixture(scope="module")
def own_redis(tmp_path_factory):
    with Standalone(tmp_path_factory.mktemp("redis"), appendfsync="always") as setup:
        yield setup


@pytest.fixture(scope="module")
def proxy(own_redis):
    with Proxy(own_redis.port) as proxy:
        yield proxy


@pytest.fixture(scope="module")
def server(own_redis, proxy):
    with Server(own_redis.url_through(proxy.port), workers=2) as server:
        yield server


@pytest.fixture
def operator(own_redis, server):
    redis = Redis(own_redis.url)
    yield Client(server.port, ApiKeys(redis).create(uuid4().hex, live=False))
    redis.close()


@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "k"}], ids=["no key", "a key"])
def test_a_commit_whose_reply_is_lost_is_not_played_twice(proxy, operator, ann, headers):
    operator.stack("2S 3H", dealer="TD 7C", draws="4D 5C", player="ann")
    round = ann.post("rounds", amount=1000, deal=True).ok()
    dropped = proxy.dropped_replies
    proxy.drop_reply_to(COMMIT_SCRIPT.sha)
    answer = ann.with_headers(headers).act(round, "hit")

    assert proxy.dropped_replies == dropped + 1
    assert answer.ok()["hands"][0]["cards"] == ["2S", "3H", "4D"]
    assert [event["type"] for event in answer.body["events"]] == ["hand.acted", "card.dealt"]
    assert answer.headers["Idempotent-Replayed"] is None


def test_a_token_whose_commit_loses_its_reply_still_works(proxy, operator):
    proxy.drop_reply_to(b"PEXPIREAT")
    assert operator.token_for("ann").balance() == (100_000, 0)


def test_with_redis_down_the_answer_is_503_and_the_round_is_there_afterwards(own_redis, operator, ann):
    operator.stack("TS TH", dealer="TD 7C", player="ann")
    round = ann.post("rounds", amount=1000, deal=True).ok()
    own_redis.kill_primary()
    try:
        answer = ann.with_key("k").act(round, "stand")
        answer.refused("unavailable")
        assert answer.headers["Retry-After"] == "1"
        ann.get("/readyz").refused("unavailable")
        ann.get("/healthz").ok()
    finally:
        own_redis.restart()
    ann.get("/readyz").ok()
    assert ann.with_key("k").act(round, "stand").ok()["you"]["balance"] == 101_000


def test_a_repeat_is_not_answered_from_a_receipt_that_redis_loses_meanwhile(own_redis, operator, monkeypatch):
    """As when it is read from a primary that has been replaced, just before the worker hears of that."""
    app = create_app(Settings(redis_url=own_redis.url, log_requests=False), chores=False)
    client, headers = app.test_client(), operator.acting_for("ann").with_key("k").all_headers()
    lose_later_writes, read = note_log(own_redis.primary()), transaction.catch_up_and_load
    lost = client.post("/v1/rounds", json={}, headers=headers).json

    def read_and_go_back(request, names):
        snapshot = read(request, names)
        if keys.round(lost["id"]) in names:
            monkeypatch.undo()
            own_redis.kill_primary()
            lose_later_writes()
            own_redis.restart()
        return snapshot

    monkeypatch.setattr(transaction, "catch_up_and_load", read_and_go_back)
    answer = client.post("/v1/rounds", json={}, headers=headers)
    found = [client.get(f"/v1/rounds/{each['id']}", headers=headers) for each in (lost, answer.json)]
    app.extensions["blackjack"].runtime.redis.close()

    assert [each.status_code for each in found] == [404, 200]
    assert "Idempotent-Replayed" not in answer.headers


def test_a_move_takes_two_round_trips_and_a_read_one(own_redis, operator, monkeypatch):
    # In process and with no sweeper, so that every round trip counted is the request's own.
    monkeypatch.setattr("blackjack.service.access.credentials.TRUST_SECONDS", 600)
    operator.post("rulesets", id="own").ok()
    table = operator.post("tables", ruleset="own").ok()["id"]
    for player in ("bob", "ann"):
        operator.acting_for(player).post(f"tables/{table}/join").ok()
    for target in ({"player": "ann"}, {"table": table}):
        operator.stack("TS 6H", dealer="9D AC", **target)

    with Proxy(own_redis.port) as counter:
        app = create_app(
            Settings(redis_url=own_redis.url_through(counter.port), log_requests=False), chores=False
        )
        client, headers = app.test_client(), operator.acting_for("ann").all_headers()

        def costs(trips, method, path, **body):
            before = counter.round_trips
            answer = client.open(
                path, method=method, json=body, headers=headers | {"Idempotency-Key": uuid4().hex}
            )
            assert (answer.status_code < 300, counter.round_trips - before) == (True, trips), (
                path,
                answer.json,
            )
            return answer.json

        # A worker's first write opens its connections, looks up the key and checks Redis's settings.
        assert client.post("/v1/rounds", headers=headers).status_code == 201
        for place in ({"ruleset": "own"}, {"table": table}):
            path = "/v1/rounds/" + costs(2, "POST", "/v1/rounds", **place)["id"]
            costs(2, "POST", f"{path}/bet", amount=100)
            costs(2, "POST", f"{path}/deal")
            costs(2, "POST", f"{path}/insure", accept=True)
            costs(1, "GET", path)
            assert costs(2, "POST", f"{path}/act", action="stand")["status"] == "settled"
        app.extensions["blackjack"].runtime.redis.close()
