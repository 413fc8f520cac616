"""A page costs the database little, however much it holds: by its own count of its work, not a clock."""

import re
from contextlib import closing
from random import Random

import pytest
import sqlalchemy as sa

from bench.archive import filling, lookups
from bench.archive.databases import BOOK
from blackjack.app import create_app
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Caller, Request
from blackjack.service.money.players import get_player
from blackjack.settings import Settings
from blackjack.store.outbox.link import read_link, update_link
from blackjack.store.registry.api_keys import ApiKeys
from tests.support.redis_servers import Standalone

ROUNDS = 10_000
RARE, BUSY = "rare", "busy"


@pytest.fixture
def asking(new_database, tmp_path, monkeypatch):
    """A past in which one player has half the rounds and the others few, and a client with no archiver."""
    others = [RARE, *(f"player-{number}" for number in range(199))]
    monkeypatch.setattr(filling, "PLAYERS", others + [BUSY] * len(others))
    monkeypatch.setattr(filling, "MODELS", 7)
    url = new_database()
    with Standalone(tmp_path) as setup, closing(Redis(setup.url, timeout_seconds=20)) as redis:
        past = filling.Past(url, ROUNDS)
        past.write(redis)
        update_link(redis, BOOK, read_link(redis, BOOK), scanned_at=1, upgrade_scanned=True)
        for player in (BUSY, *others):
            get_player(Request(redis, Caller(BOOK)), player)
        patient = {"redis_timeout_ms": 20_000, "database_timeout_ms": 20_000}
        app = create_app(
            Settings(redis_url=setup.url, database_url=url, log_requests=False, **patient), chores=False
        )
        headers = {"Authorization": f"Bearer {ApiKeys(redis).create('bench', live=True)}"}
        with closing(app.extensions["blackjack"].runtime.archive.database):
            yield past, lambda path: app.test_client().get(f"/v1/{path}", headers=headers)


def rows_met(connection, cursor, statement, values):
    """By PostgreSQL's own report. SQLite counts its steps, of which some ten go to a row."""
    if connection.dialect.name == "sqlite":
        steps = []
        cursor.connection.set_progress_handler(lambda: steps.append(1), 10)
        cursor.execute(statement, values).fetchall()
        cursor.connection.set_progress_handler(None, 0)
        return len(steps)

    def met(plan):
        own = (plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)) * plan["Actual Loops"]
        return max([own, *map(met, plan.get("Plans", ()))])

    [[[explained]]] = cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", values).fetchall()
    return met(explained["Plan"])


def test_no_page_walks_or_sorts_the_archive(asking, monkeypatch):
    past, get = asking
    monkeypatch.setattr("blackjack.service.history.current_archive.MOST_LAG_SECONDS", 3600)
    monkeypatch.setattr(lookups, "random", Random(1))
    # A list of transfers would wait for the archiver.
    paths = [path for path in lookups.paths(past).values() if not path.startswith("transfers")]
    paths = {re.sub(r"player-\d+", player, path) for path in paths for player in (RARE, BUSY)}
    work = {}

    def count(connection, cursor, statement, values, *_):
        if statement.startswith("SELECT"):
            work[path] = max(work.get(path, 0), rows_met(connection, cursor, statement, values))

    sa.event.listen(sa.Engine, "before_cursor_execute", count)
    try:
        for path in paths:
            assert get(path).status_code == 200, path
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", count)
    assert work.keys() == paths
    assert {path: rows for path, rows in work.items() if rows > ROUNDS / 10} == {}
