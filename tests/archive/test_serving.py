"""The archive as whoever runs the service meets it."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from prometheus_client.parser import text_string_to_metric_families

from blackjack.archive import schema
from blackjack.archive.database import Database
from blackjack.archive.errors import LaterSchema
from blackjack.archive.migrations import migrate
from blackjack.store import keys
from blackjack.store.keys import Book
from tests.archive.history import names_in_redis
from tests.archive.studio import PATIENCE_SECONDS, Studio
from tests.books.play import play
from tests.cli.terminal import blackjack, printed_key, refusal
from tests.support.client import Client
from tests.support.postgres import Postgres
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Standalone
from tests.support.server import Server

BOOK = Book.of("acme", live=False)
TOKEN = "a-token-for-prometheus"


def eventually(check, what):
    return wait_until(check, what, PATIENCE_SECONDS)


def lag(studio):
    with closing(HTTPConnection("127.0.0.1", studio.server.port, timeout=40)) as connection:
        connection.request("GET", "/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
        families = text_string_to_metric_families(connection.getresponse().read().decode())
    return next(each.samples[0].value for each in families if each.name == "blackjack_archive_lag_seconds")


def test_servers_that_start_together_agree_on_one_schema(new_database):
    url = new_database()

    def start(_):
        with closing(Database(url)) as database:
            return migrate(database)

    with ThreadPoolExecutor(4) as pool, closing(Database(url)) as database:
        assert len(set(pool.map(start, range(4)))) == 1
        assert (
            database.ask(lambda at: compare_metadata(MigrationContext.configure(at), schema.metadata)) == []
        )
        with database.writing() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'next-year'")
        with pytest.raises(LaterSchema, match="later release"):
            migrate(database)


def test_the_private_redis_has_an_archive_that_trims_by_itself_and_outlives_its_archiver(tmp_path):
    folder = tmp_path / "my data?"
    env = {
        "BLACKJACK_DATA_DIR": str(folder),
        "BLACKJACK_HOT_SECONDS": "1",
        "BLACKJACK_DATABASE_TIMEOUT_MS": "20000",
    }
    with Server(None, workers=1, env=env) as server:
        operator = Client(server.port, printed_key(server))
        first = server.archiver_pid()
        os.kill(first, signal.SIGKILL)
        round = play(operator, "ann")
        status = blackjack("archive", "status", "--wait", cwd=tmp_path, env=env)
        assert (status.returncode, "local (test, book " in status.stdout, "caught up" in status.stdout) == (
            0,
            True,
            True,
        )
        second = server.archiver_pid()
        assert second not in (None, first)
        assert operator.get(f"rounds/{round['id']}").ok()["hands"] == round["hands"]
    assert (folder / "archive.sqlite").exists()
    with pytest.raises(ProcessLookupError):
        os.kill(second, 0)


def test_without_a_database_no_outbox_grows(server, redis_setup):
    from blackjack.redis_client import Redis
    from blackjack.store.registry.api_keys import ApiKeys

    with closing(Redis(redis_setup.url, timeout_seconds=20)) as redis:
        operator = Client(server.port, ApiKeys(redis).create("acme", live=False))
        play(operator, "ann")
        assert names_in_redis(redis, BOOK, keys.ARCHIVE, keys.OUTBOX) == []
    assert "BLACKJACK_DATABASE_URL" in operator.delete("players/ann").refused("archive_required")["detail"]
    assert operator.get("ledger").ok()["rewinds"] == 0
    assert server.log().count("There is no archive") == 1


def test_through_an_outage_of_postgresql(tmp_path):
    settings = {"hot_seconds": 1, "database_timeout_ms": 2000, "metrics_token": TOKEN}
    with Postgres() as postgres:
        url = postgres.url().replace("postgresql://blackjack", "postgres://blackjack:hunter2")
        with Studio(Standalone(tmp_path), url, **settings) as studio:
            operator = studio.operator("acme")
            order = {"reference": "old", "player": "ann", "direction": "in", "amount": 5}
            operator.post("transfers", **order).ok(201)
            old = f"rounds/{play(operator, 'ann')['id']}"

            def hot():
                return names_in_redis(studio.redis, BOOK, "round", "transfer")

            def plays_on():
                round = play(operator, "ann")
                operator.transfer("ann", "in", 100).ok(201)
                assert operator.get("rounds", status="open").ok()["data"] == []
                operator.get(f"rounds/{round['id']}").ok()
                for answer in (
                    operator.get(old),
                    operator.get("ledger"),
                    operator.post("transfers", **order),
                ):
                    assert "archive" in answer.refused("unavailable")["detail"]

            eventually(lambda: not hot(), "the first trim")
            with postgres.paused():
                plays_on()
                eventually(lambda: lag(studio) > 2, "the lag to show")
                assert len(hot()) == 2
                postgres_log = studio.server.log()
            eventually(lambda: not hot(), "the archive to catch up")

            postgres.kill()
            studio.server.stop()
            studio.server.start()
            plays_on()
            assert "Play goes on" in studio.server.log()
            postgres.start()
            eventually(lambda: not hot() and lag(studio) == 0, "the archive to catch up")
            eventually(lambda: operator.get(old).status == 200, "reads of old rounds")
            assert "hunter2" not in postgres_log + studio.server.log()

            # A book remembers its archive.
            studio.server.stop()
            serve = ("serve", "--bind=127.0.0.1:0")
            other = {"BLACKJACK_DATABASE_URL": f"sqlite:///{tmp_path}/other.sqlite"}
            assert "has an archive" in refusal(studio.command(*serve, BLACKJACK_DATABASE_URL=""))
            assert "has another archive" in refusal(studio.command(*serve, **other))
            stopped = studio.command("archive", "status", **other)
            assert (stopped.returncode, "blackjack archive accept" in stopped.stdout) == (1, True)
            assert "goes on" in studio.command("archive", "accept", "--yes", **other).stdout
            assert "has no archive" in studio.command("archive", "detach", "--yes").stdout
            assert names_in_redis(studio.redis, BOOK, keys.ARCHIVE, keys.OUTBOX) == []
