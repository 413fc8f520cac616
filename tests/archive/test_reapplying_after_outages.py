"""On a running server, protections and revocations hold through a restart or a failover that loses them."""

import time
from contextlib import ExitStack
from itertools import count

import pytest

from blackjack.service.archiver.reapplying.gate import PATIENCE_SECONDS
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from tests.archive.databases import PostgresDatabases
from tests.archive.feed import await_events
from tests.archive.studio import Studio
from tests.operations.rig import eventually
from tests.operations.setbacks import lost_in_a_failover, lost_in_a_restart
from tests.support.redis_servers import Cluster, Sentinel, Standalone

BOOK = Book.of("acme", live=False)


def first_answer(ask):
    """The first that is not a 503."""
    return eventually(lambda: (answer := ask()).status != 503 and answer, "Redis to serve again")


def bet(operator, player):
    return first_answer(lambda: operator.acting_for(player).post("rounds", amount=1000))


def revoke_and_await_the_copy(studio, secret):
    ApiKeys(studio.redis).revoke(secret)
    eventually(lambda: studio.sql("SELECT id FROM api_keys WHERE revoked_at IS NOT NULL"), "the key's copy")


@pytest.mark.parametrize(
    ("servers", "lost"),
    [(Standalone, lost_in_a_restart), (Sentinel, lost_in_a_failover)],
    ids=["restart", "failover"],
)
def test_the_first_answer_after_a_loss_respects_what_was_lost(tmp_path, new_database, servers, lost):
    # With the default wait, the writes that the failover is to lose would not be answered.
    with Studio(servers(tmp_path, appendfsync="always"), new_database.migrated(), wait_replicas=0) as studio:
        studio.redis.fixed_replicas = 0
        operator, leaked = studio.operator("acme"), studio.operator("acme")
        token = operator.token_for("bob")
        studio.caught_up(BOOK)
        with lost(studio.setup):
            operator.post("players/ann/exclude", forever=True).ok()
            operator.delete("players/bob/tokens").ok()
            revoke_and_await_the_copy(studio, leaked.secret)
            studio.caught_up(BOOK)
        assert first_answer(lambda: leaked.get("tables")).status == 401
        assert first_answer(lambda: token.get("me")).status == 401
        bet(operator, "ann").refused("player_suspended")
        assert len(await_events(operator, "player.reapplied,key.reapplied", 3)) == 3


def test_on_a_cluster_the_registry_and_a_book_each_go_back_alone(tmp_path, new_database):
    with Studio(Cluster(tmp_path, appendfsync="always", replicas=0), new_database.migrated()) as studio:
        setup, primary_of = studio.setup, studio.redis.primary_of
        setup.hold_steady()
        names = (f"acme{number}" for number in count())
        name = next(
            each for each in names if primary_of(Book.of(each, False).prefix) != primary_of(keys.API_KEYS)
        )
        book, operator = Book.of(name, live=False), studio.operator(name)
        leaked = studio.operator(name)
        studio.caught_up(book)

        with lost_in_a_restart(setup, book.prefix):
            with lost_in_a_restart(setup, keys.API_KEYS):
                revoke_and_await_the_copy(studio, leaked.secret)
            assert first_answer(lambda: leaked.get("tables")).status == 401
            first_answer(lambda: operator.post("players/ann/suspend")).ok()
            await_events(operator, "player.suspended")
        bet(operator, "ann").refused("player_suspended")
        assert ApiKeys(studio.redis).is_revoked_in(book, leaked.secret)


def test_play_goes_on_without_a_frozen_database_and_the_loss_is_mended_when_it_thaws(tmp_path, postgres):
    with Studio(Standalone(tmp_path, appendfsync="always"), PostgresDatabases(postgres).migrated()) as studio:
        operator = studio.operator("acme")
        studio.caught_up(BOOK)
        with ExitStack() as frozen:
            with lost_in_a_restart(studio.setup):
                operator.post("players/ann/suspend").ok()
                studio.caught_up(BOOK)
                frozen.enter_context(postgres.paused())
                started = time.monotonic()
            bet(operator, "ann").ok(201)
            assert time.monotonic() - started >= PATIENCE_SECONDS
        eventually(lambda: operator.get("players/ann").ok()["suspension"], "the suspension")
