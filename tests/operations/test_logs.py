"""Every line is JSON, a request can be found by its id, and nothing secret is written."""

import json
import os
import signal
import socket
import subprocess
import sys
from datetime import datetime

import pytest

from blackjack.store import keys
from blackjack.store.registry.api_keys import ApiKeys
from tests.operations.rig import METRICS_TOKEN, Rig, deal_sixteen, eventually
from tests.support.redis_servers import Standalone

PASSWORD = "the-redis-password"


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Rig(Standalone(tmp_path_factory.mktemp("redis"), password=PASSWORD), workers=2) as rig:
        yield rig


def test_a_request_has_one_line_with_its_id(rig):
    answer = rig.operator.token_for("ann").post("rounds", amount=1000)
    (line,) = rig.logged(answer)
    assert datetime.fromisoformat(line.pop("time")).utcoffset().total_seconds() == 0
    assert line.pop("ms") > 0
    assert line == {
        "level": "info",
        "message": "request",
        "request_id": answer.headers["Request-Id"],
        "method": "POST",
        "route": "/v1/rounds",
        "status": 201,
        "book": rig.book.id,
        "player": "ann",
        "round": answer.body["id"],
    }


def test_a_line_names_the_key_and_the_player_that_it_acts_on(rig):
    operator, key = rig.operator, ApiKeys(rig.redis).find(rig.operator.secret).id
    for answer, player in [
        (operator.transfer("dee", "in", 1), "dee"),
        (operator.post("players/eve/suspend"), "eve"),
        (operator.acting_for("fay").get("me"), "fay"),
        (operator.acting_for("fay").get("ledger"), "fay"),
        (operator.get("ledger"), None),
        (operator.get(f"players/{operator.secret}"), None),
    ]:
        (line,) = rig.logged(answer)
        assert (line["key"], line.get("player")) == (key, player)


def test_a_refusal_has_its_code(rig):
    (bob,) = rig.players("bob")
    round = bob.post("rounds").ok()
    (line,) = rig.logged(bob.act(round, "hit"))
    assert (line["status"], line["code"], line["round"]) == (409, "wrong_phase", round["id"])


def test_an_error_names_its_request_and_where_it_happened(rig):
    rig.redis.call("RPUSH", rig.book.key(keys.account("cat")), "no account")
    error, request = rig.logged(rig.get_unchecked("/v1/me", rig.operator.acting_for("cat").all_headers()))
    assert (error["level"], request["status"]) == ("error", 500)
    assert (error["error"]["type"], error["error"]["detail"]) == ("ResponseError", "WRONGTYPE")
    assert any(frame.endswith(" in get_player") for frame in error["error"]["traceback"])


def test_what_is_not_http_gets_a_warning_that_does_not_quote_it(rig):
    with socket.create_connection(("127.0.0.1", rig.server.port), timeout=40) as connection:
        connection.sendall(f"GET /é{METRICS_TOKEN} nonsense {METRICS_TOKEN}\r\n\r\n".encode())
        assert connection.recv(4096).startswith(b"HTTP/1.1 400 ")
    lines = eventually(
        lambda: [each for each in rig.log() if "not valid HTTP" in each["message"]], "its line"
    )
    assert [each["level"] for each in lines] == ["warning"]
    assert METRICS_TOKEN not in rig.server.log()


def test_no_secret_is_logged_wherever_a_client_puts_it(rig):
    operator, dan = rig.operator, rig.operator.token_for("dan")
    ended = dan.play_out(deal_sixteen(operator, operator.acting_for("dan")))
    secrets = [operator.secret, dan.secret, ended["fairness"]["server_seed"]]
    answers = [operator.acting_for(secret).get("me") for secret in secrets[:2]]
    for secret in secrets:
        answers += [
            operator.get(f"rounds/{secret}"),
            operator.get(f"/{secret}"),
            operator.get("rounds", cursor=secret),
            dan.with_key(secret).post("rounds", ruleset=secret),
            operator.post("transfers", **{secret: '"\n{"level":"forged"}'}),
        ]
    rig.scrape()
    lines = [rig.logged(answer)[-1] for answer in answers]
    assert [line["player"] for line in lines[:2]] == ["sk_test_[hidden]", "pt_[hidden]"]
    text = rig.server.log()
    assert [each for each in (*secrets, METRICS_TOKEN, PASSWORD, "forged") if each[-20:] in text] == []


def test_gunicorns_own_messages_are_json(rig):
    pid = rig.server.worker_pids()[0]
    os.kill(pid, signal.SIGKILL)
    lines = eventually(lambda: [line for line in rig.log() if f"pid:{pid}" in line["message"]], "the report")
    assert (lines[0]["logger"], lines[0]["level"]) == ("gunicorn.error", "error")


def test_request_lines_can_be_turned_off_and_warnings_stay(tmp_path):
    with Rig(Standalone(tmp_path), log_requests="false") as rig:
        rig.operator.get("rulesets").ok()
        rig.setup.kill_primary()
        answer = rig.operator.get("/readyz")
        rig.server.stop()
        assert [(line["level"], line.get("request_id")) for line in rig.log()] == [
            ("warning", answer.headers["Request-Id"])
        ]


FAILING_SERVER = """
import threading, gevent, gunicorn.config
from blackjack.server.json_logging import JsonLogger

def fail(hole_card="QH"):
    try:
        {}[hole_card]
    except KeyError as error:
        raise ValueError(f"No such card as {hole_card}") from error

JsonLogger(gunicorn.config.Config())
gevent.spawn(fail).join()
thread = threading.Thread(target=fail)
thread.start()
thread.join()
fail()
"""


def test_no_traceback_quotes_a_value_even_if_nothing_catches_the_error():
    text = subprocess.run([sys.executable, "-c", FAILING_SERVER], capture_output=True, text=True).stderr
    errors = [json.loads(line)["error"] for line in text.splitlines()]
    assert [(error["type"], error["cause"]["type"]) for error in errors] == [("ValueError", "KeyError")] * 3
    assert "QH" not in text
