"""Whichever worker is scraped gives the whole server's figures."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from blackjack.store import keys
from tests.cli.test_as_a_flask_app import COMMANDS, is_up, running
from tests.operations.rig import METRICS_TOKEN, Rig, deal_sixteen, eventually, set_table
from tests.support.client import Client
from tests.support.redis_servers import Standalone
from tests.support.server import Server, clean_environment
from tests.support.stream import Stream

WORKERS = 2


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Rig(Standalone(tmp_path_factory.mktemp("redis")), workers=WORKERS) as rig:
        yield rig


def server_in(folder, rig):
    return Server(rig.setup.url, 1, {"BLACKJACK_METRICS_TOKEN": METRICS_TOKEN, "TMPDIR": str(folder)})


def page(port):
    request = Request(
        f"http://127.0.0.1:{port}/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}
    )
    with build_opener(ProxyHandler({})).open(request, timeout=40) as answer:
        return answer.read().decode().splitlines()


def test_there_are_no_metrics_without_a_token_for_them(operator):
    operator.get("/metrics").refused("not_found")


def test_only_that_token_reads_them(rig):
    wrong = ("", "Bearer", f"Basic {METRICS_TOKEN}", f"Bearer {rig.operator.secret}", "Bearer \xe9")
    assert {rig.scrape(authorization)[0] for authorization in wrong} == {401}


def test_requests_add_up_across_workers_and_outlast_them(rig):
    labels = {"method": "GET", "route": "/v1/rulesets/{id}"}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(rig.operator.get, ["rulesets/classic"] * 60 + ["rulesets/unknown"] * 7))
    rig.await_metric("requests_total", 67, **labels)

    first = rig.server.worker_pids()
    for pid in first:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not set(first) & set(rig.server.worker_pids()), "the workers to be gone")
    rig.operator.get("rulesets/classic").ok()

    rig.await_metric("requests_total", 61, status="200", **labels)
    assert rig.metric("requests_total", status="404", **labels) == 7
    assert rig.metric("request_duration_seconds_bucket", le="+Inf", **labels) == 68
    assert rig.metric("request_duration_seconds_sum", **labels) > 0
    assert rig.metric("refusals_total", code="not_found") >= 7
    rig.await_metric("workers", WORKERS)


def test_a_request_cannot_make_up_a_label(rig):
    rig.operator.send("BREW", "/coffee-pot").refused("not_found")
    rig.await_metric("requests_total", 1, method="other", route="none", status="404")


def test_a_round_that_ends_is_counted_once_by_its_reason(rig):
    (ann,) = rig.players("ann")
    round = deal_sixteen(rig.operator, ann)
    for _ in range(2):
        ann.with_key("stand").act(round, "stand").ok()
    rig.operator.move(ann.post("rounds").ok(), "void").ok()
    rig.await_metric("rounds_ended_total", 1, mode="test", reason="operator")
    rig.await_metric("rounds_ended_total", 1, mode="test", reason="played")


def test_commits_that_collide_are_counted(rig):
    (bob,) = rig.players("bob")
    round = bob.post("rounds").ok()

    def collided():
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: bob.move(round, "bet", amount=100 * n).ok(), range(1, 9)))
        return rig.metric("conflicts_total")

    assert eventually(collided, "a conflict") >= 1


def test_open_streams_are_counted_until_they_close_or_their_worker_dies(rig):
    table = set_table(rig.operator)
    with ExitStack() as stack:
        streams = [stack.enter_context(Stream(rig.operator, table)) for _ in range(5)]
        rig.await_metric("open_streams", 5)
        streams[0].close()
        rig.await_metric("open_streams", 4)
        first = rig.server.worker_pids()
        for pid in first:
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: not set(first) & set(rig.server.worker_pids()), "the workers to be gone")
        rig.await_metric("open_streams", 0)


def test_a_spoilt_round_shows_as_unreadable_and_as_a_failure_of_the_sweeper(rig):
    name = keys.round(rig.operator.acting_for("cat").post("rounds").ok()["id"])
    assert (rig.metric("unreadable_documents_total"), rig.metric("sweeper_failures_total")) == (0, 0)
    rig.redis.call("SETRANGE", rig.book.key(name), 0, b"\x09")
    rig.redis.call("ZADD", rig.book.key(keys.DEADLINES), 0, name)
    rig.redis.call("PUBLISH", rig.book.key(keys.DEADLINES), 0)
    eventually(lambda: rig.metric("sweeper_failures_total"), "the sweeper to fail")
    assert rig.metric("unreadable_documents_total") >= 1


def test_a_server_leaves_no_files_and_clears_those_of_a_killed_one_but_not_of_a_running_one(rig, tmp_path):
    with server_in(tmp_path, rig) as killed:
        (abandoned,) = tmp_path.iterdir()
        with server_in(tmp_path, rig):
            assert len(list(tmp_path.iterdir())) == 2
        assert list(tmp_path.iterdir()) == [abandoned]
        killed.kill()
    with server_in(tmp_path, rig) as orphaned:
        assert not abandoned.exists()
        os.kill(orphaned.pid, signal.SIGKILL)
    eventually(lambda: not list(tmp_path.iterdir()), "the worker to clear up")


def test_another_process_reports_a_gauge_for_as_long_as_it_lives(rig, tmp_path):
    code = "from blackjack.telemetry import metrics; metrics.ARCHIVERS.set(1); input()"
    with server_in(tmp_path, rig) as server:
        env = os.environ | {"PROMETHEUS_MULTIPROC_DIR": str(*tmp_path.iterdir())}
        with subprocess.Popen([sys.executable, "-c", code], env=env, stdin=subprocess.PIPE) as other:
            eventually(lambda: "blackjack_archivers 1.0" in page(server.port), "its gauge")
            assert "blackjack_workers 1.0" in page(server.port)
            other.kill()
        assert {"blackjack_archivers 0.0", "blackjack_conflicts_total 0.0"} <= set(page(server.port))


@pytest.mark.parametrize(
    ("command", "shared"), [("gunicorn", False), ("gunicorn", True), ("preload", True), ("flask run", False)]
)
def test_other_servers_add_up_their_workers_if_given_a_folder(rig, command, shared, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "tests.cli.test_as_a_flask_app.clean_environment",
        lambda env: clean_environment(env | {"BLACKJACK_METRICS_TOKEN": METRICS_TOKEN}),
    )
    if shared:
        monkeypatch.setenv("PROMETHEUS_MULTIPROC_DIR", str(tmp_path))
    with running(COMMANDS[command], rig.setup.url, tmp_path) as port:
        eventually(lambda: is_up(Client(port, rig.operator.secret)), "the server")
        eventually(lambda: f"blackjack_workers {2 if shared else 1}.0" in page(port), "its workers")
        lines = page(port)
    assert "blackjack_conflicts_total 0.0" in lines
    assert not [line for line in lines if "_created" in line]
