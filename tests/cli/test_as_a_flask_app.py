"""The service as someone who knows Flask expects it: hooks, signals, stock gunicorn and `flask run`."""

import logging
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest
from flask import abort, got_request_exception, request

from blackjack.app import create_app
from blackjack.redis_client import Redis
from blackjack.settings import BadSetting, Settings
from blackjack.store import keys
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.snapshot import load
from tests.support.client import Client
from tests.support.redis_process import free_port, wait_until
from tests.support.redis_servers import Standalone
from tests.support.server import clean_environment
from tests.support.stream import Stream

GUNICORN = "gunicorn -k gevent -w 2 --no-control-socket -b 127.0.0.1:{port} blackjack.wsgi:app"
COMMANDS = {
    "gunicorn": GUNICORN,
    "preload": f"{GUNICORN} --preload",
    "flask run": "flask --app blackjack.wsgi run --port {port}",
}


@pytest.fixture
def app(redis_setup):
    app = create_app(Settings(redis_url=redis_setup.url, log_requests=False), chores=False)
    yield app
    app.extensions["blackjack"].runtime.redis.close()


def test_hooks_see_all_five_verbs(app, operator, ann):
    operator.stack("TS 6H", dealer="9D AC", player="ann")
    before, after, torn_down = [], [], []
    app.before_request(lambda: before.append((request.endpoint, request.get_json())))
    app.after_request(lambda response: after.append(response.json["status"]) or response)
    app.teardown_request(torn_down.append)

    def post(path, **body):
        return app.test_client().post(f"/v1/rounds{path}", json=body, headers=ann.all_headers()).json

    id = post("")["id"]
    moves = [
        ("bet", {"amount": 100}),
        ("deal", {}),
        ("insure", {"accept": False}),
        ("act", {"action": "stand"}),
    ]
    for verb, body in moves:
        post(f"/{id}/{verb}", **body)
    assert before == [("create_round", {}), *moves]
    assert after == ["betting", "betting", "insurance", "playing", "settled"]
    assert torn_down == [None] * 5


def test_an_error_reporter_hears_of_a_fault_and_not_of_a_refusal(app, ann, monkeypatch):
    heard, fault = [], KeyError("AS")
    app.debug = True

    def fail(*_):
        raise fault

    with got_request_exception.connected_to(lambda _, exception: heard.append(exception), app):
        refused = app.test_client().post("/v1/rounds", json={"amount": 1}, headers=ann.all_headers())
        monkeypatch.setattr("blackjack.service.play.rounds.open_solo", fail)
        failed = app.test_client().post("/v1/rounds", headers=ann.all_headers())
    assert (refused.json["code"], failed.json["code"]) == ("validation_failed", "internal_error")
    assert heard == [fault]


def test_a_log_handler_that_is_not_ours_shows_where_a_fault_was_but_no_value(app, ann, monkeypatch, caplog):
    seed = "5eed" * 16

    def deal_badly(*_):
        try:
            int(seed)
        except ValueError as error:
            raise KeyError(seed) from error

    monkeypatch.setattr("blackjack.service.play.rounds.open_solo", deal_badly)
    app.test_client().post("/v1/rounds", headers=ann.all_headers())
    assert all(word in caplog.text for word in ("KeyError", "ValueError", "in deal_badly"))
    assert seed not in caplog.text

    logging.getLogger("the_studios_own").error("It failed", exc_info=KeyError("order-81"))
    assert "order-81" in caplog.text


@pytest.mark.parametrize(
    ("status", "code"), [(401, "unauthorized"), (403, "forbidden"), (429, "rate_limited")]
)
def test_a_hooks_refusal_keeps_its_status(app, status, code):
    app.before_request(lambda: abort(status, "Not from here."))
    answer = app.test_client().post("/v1/rounds")
    assert (answer.status_code, answer.json["code"], answer.json["detail"]) == (
        status,
        code,
        "Not from here.",
    )


def test_a_hooks_own_answer_goes_out_as_it_is(app):
    app.before_request(lambda: abort(451))
    assert app.test_client().post("/v1/rounds").status_code == 451


def test_a_hook_can_change_an_answer_and_hear_when_it_is_closed(app, ann):
    closed = []

    @app.after_request
    def watch(response):
        if request.method == "POST":
            response.call_on_close(lambda: closed.append(response.status_code))
        else:
            response.response = ["text, and not bytes"]
        return response

    client, headers = app.test_client(), {"Authorization": f"Bearer {ann.secret}", "Player-Id": "ann"}
    client.post("/v1/rounds", headers=headers).close()
    assert closed == [201]
    assert client.get("/v1/rounds", headers=headers).data == b"text, and not bytes"


def test_a_hook_that_looks_for_a_form_leaves_curls_body_whole(app, ann):
    app.before_request(lambda: request.values.get("debug"))
    form = "application/x-www-form-urlencoded"
    answer = app.test_client().post(
        "/v1/rounds", data='{"amount":100}', content_type=form, headers=ann.all_headers()
    )
    assert answer.json["hands"][0]["bet"] == 100


def test_without_a_redis_url_it_says_so(monkeypatch):
    monkeypatch.delenv("REDIS_URL", raising=False)
    with pytest.raises(BadSetting, match="REDIS_URL must be set"):
        create_app()


@contextmanager
def running(command, redis_url, folder):
    port = free_port()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", *command.format(port=port).split()],
            env=clean_environment({"REDIS_URL": redis_url, "BLACKJACK_CORS_ORIGINS": "https://a.example"}),
            cwd=folder,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield port
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert "Traceback" not in (folder / "log").read_text()


@pytest.fixture(scope="module")
def own_redis(tmp_path_factory):
    """No other server sweeps it. With TLS, since --preload imports ssl before gevent has patched it."""
    with Standalone(tmp_path_factory.mktemp("wsgi"), tls=True) as setup:
        yield setup


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_other_servers_fire_deadlines_unasked_and_play_and_stream(
    command, own_redis, book, operator_name, tmp_path
):
    redis = Redis(own_redis.url)
    key = ApiKeys(redis).create(operator_name, live=False)
    app = create_app(Settings(redis_url=own_redis.url, log_requests=False), chores=False)

    def post(path, **body):
        headers = {"Authorization": f"Bearer {key}", "Player-Id": "ann"}
        return app.test_client().post(f"/v1/{path}", json=body, headers=headers).json

    table = post("tables", ruleset="classic", bank="house", seats=2, bet_seconds=1)
    post(f"tables/{table['id']}/join")
    id = post("rounds", table=table["id"])["id"]
    app.extensions["blackjack"].runtime.redis.close()

    with running(command, own_redis.url, tmp_path) as port:
        wait_until(lambda: not load(redis, book, [keys.round(id)]).round(id).is_open, "the deadline", 60)
        redis.close()
        ann = Client(port, key, "ann", {"Origin": "https://a.example"})
        wait_until(lambda: is_up(ann), "the server")
        with Stream(ann, table) as stream:
            stream.table()
            ann.acting_for(None).stack("TS 6H", dealer="TD 9C", table=table["id"])
            dealt = ann.post("rounds", table=table["id"], amount=100, deal=True)
            assert dealt.headers["Access-Control-Allow-Origin"] == "https://a.example"
            assert ann.get(f"rounds/{dealt.ok()['id']}/hint").ok()["best"] == "hit"
            ann.act(dealt.body, "stand").ok()
            assert (
                stream.table(lambda shown: shown["round"]["status"] == "settled")["round"]["you"]["net"]
                == -100
            )


def is_up(client):
    with suppress(ConnectionError):
        return client.get("/readyz").status == 200
    return False
