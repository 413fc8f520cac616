"""Starting and stopping `blackjack serve` on its private Redis."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import stat
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.cli.terminal import blackjack, call, is_running, printed_key, private_redis_pid
from tests.support.redis_process import wait_until
from tests.support.server import BLACKJACK, Server, clean_environment


def local_server(data_dir: Path, workers: int = 1) -> Server:
    return Server(None, workers, env={"BLACKJACK_DATA_DIR": str(data_dir)})


def place_bet(server: Server) -> str:
    status, round = call(server, printed_key(server), "/v1/rounds", {"amount": 1000})
    assert status == 201
    return f"/v1/rounds/{round['id']}"


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(shutil.which("curl") is None, reason="curl is not installed")
def test_the_printed_curl_line_deals_a_hand_whatever_the_folder_is_called(tmp_path: Path) -> None:
    data_dir = tmp_path / "my data 100%20 é?#" / ("long" * 30)
    with local_server(data_dir) as server:
        (line,) = re.findall(r"curl .*", server.log())
        round = json.loads(subprocess.check_output([*shlex.split(line), "--silent", "--noproxy", "*"]))
    assert len(round["hands"][0]["cards"]) == 2
    assert stat.S_IMODE((data_dir / "local-keys").stat().st_mode) == 0o600
    stored = b"".join(file.read_bytes() for file in (data_dir / "appendonlydir").iterdir())
    assert printed_key(server).encode() not in stored


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda stop: stop.name)
def test_a_stop_finishes_the_request_under_way_and_leaves_nothing(
    tmp_path: Path, stop: signal.Signals
) -> None:
    with (
        local_server(tmp_path) as server,
        closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as idle,
        closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as slow,
    ):
        processes = [*server.worker_pids(), private_redis_pid(tmp_path)]
        greeting = server.log()
        body = b'{"amount":1000}'
        headers = {"Authorization": f"Bearer {printed_key(server)}", "Player-Id": "ann"}
        slow.request("POST", "/v1/rounds", headers={**headers, "Content-Length": str(len(body))})
        idle.request("GET", "/healthz")
        idle.getresponse().read()

        os.killpg(server.pid, stop)  # As a terminal does.
        assert idle.sock.recv(1) == b""
        wait_until(lambda: not is_listening(server.port), "the port to close")
        slow.send(body)

        assert slow.getresponse().status == 201
        assert server.wait() == 0
        assert not any(map(is_running, processes))
        logged = [json.loads(line) for line in server.log().removeprefix(greeting).splitlines()]
        assert sorted((line["route"], line["status"]) for line in logged) == [
            ("/healthz", 200),
            ("/v1/rounds", 201),
        ]


def test_an_open_stream_does_not_hold_up_a_stop(tmp_path: Path) -> None:
    with (
        local_server(tmp_path) as server,
        closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as watcher,
    ):
        key = printed_key(server)
        _, table = call(server, key, "/v1/tables", {})
        watcher.request("GET", f"/v1/tables/{table['id']}/stream", headers={"Authorization": f"Bearer {key}"})
        stream = watcher.getresponse()
        assert stream.status == 200
        os.kill(server.pid, signal.SIGTERM)
        assert table["id"].encode() in stream.read()
        wait_until(lambda: not is_running(server.pid), "a stop well inside the 30 s of grace", seconds=10)
        assert server.wait() == 0


def test_a_connection_that_never_sends_does_not_hold_up_a_stop(tmp_path: Path) -> None:
    with local_server(tmp_path) as server, socket.create_connection(("127.0.0.1", server.port)):
        place_bet(server)  # Connections are accepted in order, so the worker now has the silent one.
        os.kill(server.pid, signal.SIGTERM)
        wait_until(lambda: not is_running(server.pid), "a stop well inside the 30 s of grace", seconds=10)
        assert server.wait() == 0


def test_a_second_ctrl_c_does_not_wait_for_requests(tmp_path: Path) -> None:
    with local_server(tmp_path) as server, closing(HTTPConnection("127.0.0.1", server.port)) as slow:
        headers = {"Authorization": f"Bearer {printed_key(server)}", "Player-Id": "ann"}
        slow.request("POST", "/v1/rounds", headers={**headers, "Content-Length": "2"})
        place_bet(server)
        os.killpg(server.pid, signal.SIGINT)
        wait_until(lambda: not is_listening(server.port), "the port to close")
        assert is_running(server.pid)
        os.killpg(server.pid, signal.SIGINT)
        wait_until(lambda: not is_running(server.pid), "a stop well inside the body's 20 s", seconds=10)
        assert server.wait() == 0


def test_a_broken_chunk_is_the_clients_fault(tmp_path: Path) -> None:
    with local_server(tmp_path) as server:
        headers = {"Authorization": f"Bearer {printed_key(server)}", "Player-Id": "ann"}
        for chunks in (b"zz\r\n{}\r\n0\r\n\r\n", b"2\r\n{}xx0\r\n\r\n", b"2\r\n{}\r\n0\r\nno colon\r\n\r\n"):
            with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as client:
                client.request("POST", "/v1/rounds", chunks, {**headers, "Transfer-Encoding": "chunked"})
                assert json.load(client.getresponse())["code"] == "malformed_request"
                assert client.sock.recv(1) == b""
        assert "Traceback" not in server.log()


def test_the_data_and_the_key_outlast_a_stop_and_every_kind_of_kill(tmp_path: Path) -> None:
    with local_server(tmp_path) as server:
        key, round = printed_key(server), place_bet(server)

        def kill_the_master() -> None:
            os.kill(server.pid, signal.SIGKILL)
            server.wait()

        def kill_everything() -> None:
            server.kill()
            os.kill(private_redis_pid(tmp_path), signal.SIGKILL)

        for end in (server.stop, kill_the_master, server.kill, kill_everything):
            end()
            server.start()
            assert printed_key(server) == key
            assert call(server, key, round)[1]["hands"][0]["bet"] == 1000
    assert not is_running(private_redis_pid(tmp_path))


def test_a_killed_worker_and_a_killed_redis_are_replaced(tmp_path: Path) -> None:
    with local_server(tmp_path) as server:
        round = place_bet(server)
        (worker,) = server.worker_pids()
        os.kill(private_redis_pid(tmp_path), signal.SIGKILL)
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: not is_running(worker), "the worker to die")
        wait_until(lambda: call(server, printed_key(server), round)[0] == 200, "the round to be served")
        assert "private Redis had stopped" in server.log()


def test_two_servers_share_a_folder_and_the_last_stops_redis(tmp_path: Path) -> None:
    with local_server(tmp_path) as first, local_server(tmp_path) as second:
        round, redis = place_bet(first), private_redis_pid(tmp_path)
        first.stop()
        assert call(second, printed_key(second), round)[0] == 200
        assert private_redis_pid(tmp_path) == redis
    assert not is_running(redis)


def test_a_revoked_local_key_is_replaced(tmp_path: Path) -> None:
    with local_server(tmp_path) as server:
        old, round = printed_key(server), place_bet(server)
        assert blackjack("keys", "revoke", old, "--data-dir=.", cwd=tmp_path).returncode == 0
    with server:
        assert call(server, old, round)[0] == 401
        assert call(server, printed_key(server), round)[0] == 200


def test_it_can_end_with_the_process_that_started_it(tmp_path: Path) -> None:
    starter = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    command = [*starter, *BLACKJACK, "serve", "--bind=127.0.0.1:0", "--workers=1", "--exit-with-parent"]
    with subprocess.Popen(command, cwd=tmp_path, env=clean_environment(), stdout=subprocess.PIPE) as parent:
        assert parent.stdout is not None
        try:
            port = int(parent.stdout.readline().rpartition(b":")[2])
        finally:
            parent.kill()
        redis = private_redis_pid(tmp_path / ".data")
        wait_until(lambda: not is_running(redis), "Redis to stop")
    assert not is_listening(port)


def test_the_master_loads_nothing_that_workers_must_load_after_patching() -> None:
    code = "import sys, blackjack.cli.commands.serve; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "gunicorn.arbiter" in loaded
    assert not loaded & {
        "blackjack.redis_client",
        "blackjack.store",
        "blackjack.web",
        "flask",
        "numpy",
        "rattler",
        "redis",
    }
