"""PostgreSQL's primary changes under a running server, with real streaming replication."""

from contextlib import ExitStack, closing

import pytest

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.migrations import migrate
from blackjack.store.keys import Book
from tests.archive.history import names_in_redis
from tests.archive.studio import PATIENCE_SECONDS, Studio
from tests.books.play import play
from tests.support.pgbouncer import PgBouncer
from tests.support.postgres import Postgres
from tests.support.proxy import Proxy
from tests.support.redis_process import HOST, free_port, wait_until
from tests.support.redis_servers import Standalone

BOOK = Book.of("acme", live=False)


@pytest.fixture
def servers():
    with Postgres() as primary, Postgres(standby_of=primary) as standby:
        yield primary, standby


def url_of(*ports):
    return f"postgresql://blackjack:hunter2@{','.join(f'{HOST}:{port}' for port in ports)}/postgres"


def port_of(database):
    return database.ask(lambda connection: connection.exec_driver_sql("SELECT inet_server_port()").scalar())


def rounds_on(server):
    return server.run("SELECT count(*) FROM rounds")[0][0]


def wait_for_rounds(server, count):
    wait_until(lambda: rounds_on(server) == count, f"{count} archived rounds", PATIENCE_SECONDS)


def check_history(studio, operator, rounds):
    """Once the rounds have left Redis, only the new primary can answer for all of them."""
    studio.trim(BOOK)
    assert names_in_redis(studio.redis, BOOK, "round") == []
    for round in rounds:
        assert operator.get(f"rounds/{round['id']}").ok()["hands"] == round["hands"]
    assert "The books hold" in studio.command("audit").stdout
    assert "hunter2" not in studio.server.log()


@pytest.mark.parametrize("way", ["one address", "several hosts", "a PgBouncer for each"])
def test_a_switchover_that_leaves_the_old_server_read_only(servers, tmp_path, way):
    old, new = servers
    with ExitStack() as stack:
        address = stack.enter_context(Proxy(old.port))
        if way == "one address":
            url = url_of(address.port)
        elif way == "several hosts":
            url = url_of(old.port, new.port)
        else:
            # The standby is first, so its PgBouncer remembers it as a standby.
            url = url_of(*(stack.enter_context(PgBouncer(each)).port for each in (new, old)))
        studio = stack.enter_context(Studio(Standalone(tmp_path), url))
        operator = studio.operator("acme")
        rounds = [play(operator, "ann")]
        check_history(studio, operator, rounds)

        old.make_read_only()
        rounds.append(play(operator, "ann"))
        new.catch_up()
        new.promote()
        # As when a name is pointed elsewhere, connections that are open stay with the old server.
        address.target_port = new.port
        rounds.append(play(operator, "ann"))

        wait_for_rounds(new, 3)
        check_history(studio, operator, rounds)
        assert rounds_on(old) == 1


def test_a_failover_to_a_standby_that_is_behind_loses_no_round(servers, tmp_path):
    old, new = servers
    with Studio(Standalone(tmp_path), url_of(old.port, new.port)) as studio:
        operator = studio.operator("acme")
        rounds = [play(operator, "ann")]
        studio.caught_up(BOOK)
        new.catch_up()
        new.kill()
        rounds.append(play(operator, "ann"))
        wait_for_rounds(old, 2)
        old.kill()
        new.start()
        wait_for_rounds(new, 1)
        new.promote()
        rounds.append(play(operator, "ann"))

        wait_for_rounds(new, 3)
        check_history(studio, operator, rounds)


def test_of_several_hosts_only_the_primary_is_used_but_a_standby_alone_serves_reads(servers):
    primary, standby = servers
    with (
        closing(Database(url_of(free_port(), standby.port, primary.port))) as several,
        closing(Database(url_of(standby.port))) as alone,
    ):
        assert port_of(several) == primary.port
        primary.kill()
        with pytest.raises(ArchiveUnavailable, match=r"no server takes writes.*2: it is read-only") as error:
            migrate(several)
        assert "hunter2" not in str(error.value)
        assert [port_of(alone), port_of(alone)] == [standby.port] * 2


def test_a_silent_first_host_is_not_tried_again_for_each_connection(postgres):
    with Proxy(postgres.port) as silent:
        silent.stall()
        with closing(Database(url_of(silent.port, postgres.port))) as database, database.writing():
            assert port_of(database) == postgres.port
            assert silent.connections == 1
