"""What `blackjack serve` says when something about its surroundings is wrong."""

import socket
from pathlib import Path

import pytest

from blackjack.cli.preflight import is_too_old
from blackjack.redis_client.replica_count import COUNTED
from blackjack.store.keys import primary_prefix
from tests.cli.terminal import blackjack, call, printed_key, refusal
from tests.support.redis_servers import Standalone
from tests.support.server import Server

ANY_PORT = {"BLACKJACK_BIND": "127.0.0.1:0"}


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"BLACKJACK_BIND": "8000"}, "must be HOST:PORT"),
        ({"BLACKJACK_BIND": "127.0.0.1:99999"}, "must be HOST:PORT"),
        ({"BLACKJACK_WORKERS": "0"}, "BLACKJACK_WORKERS must be a whole number from 1"),
        ({"BLACKJACK_PRINT_KEY": "maybe"}, "BLACKJACK_PRINT_KEY must be true or false"),
        ({"BLACKJACK_WAIT_REPLICAS": "one"}, "BLACKJACK_WAIT_REPLICAS must be a whole number"),
        ({"BLACKJACK_DATA_DIR": "/dev/null/data"}, "Cannot keep data in /dev/null/data"),
        ({"REDIS_URL": "localhost"}, "Check REDIS_URL"),
    ],
)
def test_a_bad_setting_gets_one_line(tmp_path: Path, env: dict[str, str], words: str) -> None:
    assert words in refusal(blackjack("serve", cwd=tmp_path, env=ANY_PORT | env))
    assert not list(tmp_path.iterdir())


def test_a_taken_port_gets_one_line(tmp_path: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        bind = f"127.0.0.1:{taken.getsockname()[1]}"
        line = refusal(blackjack("serve", "--bind", bind, cwd=tmp_path))
    assert f"Cannot listen on {bind}: Address already in use" in line


@pytest.mark.parametrize("is_silent", [False, True], ids=["refusing", "silent"])
def test_an_unreachable_redis_gets_one_line_without_its_password(tmp_path: Path, is_silent: bool) -> None:
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        if is_silent:
            nobody.listen()
        address = f"127.0.0.1:{nobody.getsockname()[1]}"
        env = {"REDIS_URL": f"redis://:hunter2@{address}", "BLACKJACK_REDIS_TIMEOUT_MS": "200"}
        line = refusal(blackjack("serve", cwd=tmp_path, env=ANY_PORT | env))
    assert f"Cannot connect to Redis at {address}" in line
    assert "hunter2" not in line


def test_a_missing_permission_or_a_replica_gets_one_line(tmp_path: Path) -> None:
    with Standalone(tmp_path / "redis", replicas=1) as redis:
        redis.primary().call("ACL", "SETUSER", "app", "on", ">pw", "~*", "+@all")
        urls = redis.url_as("app", "pw"), redis.url_through(redis.nodes[1].port)
        lines = [refusal(blackjack("serve", cwd=tmp_path, env=ANY_PORT | {"REDIS_URL": url})) for url in urls]
    assert "Its user lacks: &bj:*." in lines[0]
    assert "is a read-only replica" in lines[1]


def test_a_private_redis_that_cannot_load_its_data_gets_one_line(tmp_path: Path) -> None:
    manifest = tmp_path / ".data" / "appendonlydir" / "appendonly.aof.manifest"
    manifest.parent.mkdir(parents=True)
    manifest.write_text("not a manifest\n")
    assert "The private Redis did not start" in refusal(blackjack("serve", cwd=tmp_path, env=ANY_PORT))
    assert manifest.read_text() == "not a manifest\n"


def test_on_redis_url_it_warns_of_unsafe_options_and_makes_no_key(tmp_path: Path) -> None:
    with Standalone(tmp_path / "redis") as redis:
        redis.primary().call("CONFIG", "SET", "appendonly", "no", "maxmemory-policy", "allkeys-lru")
        redis.primary().call("ACL", "SETUSER", "default", "-config")
        with Server(redis.url, 1, env={"BLACKJACK_DATA_DIR": str(tmp_path / "data")}) as server:
            log = server.log()
        listing = blackjack("keys", "list", cwd=tmp_path, env={"REDIS_URL": redis.url})
    assert "Live play is refused" in log
    assert "maxmemory-policy noeviction" in log
    assert "appendonly yes" in log
    assert "sk_" not in log
    assert len(listing.stdout.splitlines()) == 1
    assert not (tmp_path / "data").exists()


def test_on_redis_url_it_prints_a_key_of_that_store_when_asked(tmp_path: Path) -> None:
    (tmp_path / "local-keys").write_text("sk_test_of_another_store")
    with Standalone(tmp_path / "redis") as redis:
        redis.primary().call("ACL", "SETUSER", "default", "-config")
        with Server(redis.url, 1, args=["--print-key", f"--data-dir={tmp_path}"]) as server:
            assert call(server, printed_key(server), "/v1/me")[0] == 200
            assert "Warning" not in server.log()
    assert (tmp_path / "local-keys").read_text().split() == ["sk_test_of_another_store", printed_key(server)]


@pytest.mark.parametrize(("version", "is_old"), [("6.2.14", True), ("7.0.0", False), ("10.1.0", False)])
def test_a_redis_before_7_is_refused(version: str, is_old: bool) -> None:
    assert is_too_old({"redis_version": version}) == is_old


@pytest.mark.parametrize(("number", "advice"), [("", "try again in a minute"), ("1", "WAIT_REPLICAS")])
def test_a_missing_replica_is_not_blamed_on_the_url(tmp_path: Path, number: str, advice: str) -> None:
    with Standalone(tmp_path / "redis") as setup:
        # As in a restored backup, which remembers the replicas of the primary that it came from.
        setup.primary().call("HSET", primary_prefix(0) + COUNTED, "replica:6379", "")
        env = {"REDIS_URL": setup.url, "BLACKJACK_WAIT_REPLICAS": number}
        line = refusal(blackjack("keys", "create", "--operator", "studio", cwd=tmp_path, env=env))
    assert "0 of 1 replicas" in line
    assert advice in line
    assert "REDIS_URL" not in line
