"""The filters on players, rounds and transfers, and finding a wallet call by its id."""

from unittest.mock import patch

import pytest
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations
from msgspec.structs import replace

from blackjack.archive import schema
from blackjack.archive.migrations.versions import search_indexes
from blackjack.archive.queries import round_search
from blackjack.service.history import current_archive
from blackjack.service.history.listing import cursors
from blackjack.store import keys
from tests.archive.site import BOOK
from tests.archive.test_adjustments import database_down, findings
from tests.books.play import leave_open, lose, play, play_at, seat
from tests.books.test_adjustments import adjust
from tests.support.calendar import rewrite_account
from tests.support.redis_process import wait_until
from tests.support.wallet import Wallet, answer, apply_and_answer
from tests.wallets import gems


def listed(client, path, field="id", **filters):
    """Every item, read two at a time."""
    found, cursor = [], {}
    while True:
        page = client.get(path, limit=2, **filters, **cursor).ok()
        found += [each[field] for each in page["data"]]
        if page["next_cursor"] is None:
            return found
        cursor = {"cursor": page["next_cursor"]}


def test_players_by_status(site):
    operator = site.operator
    for player in ("ann", "bob", "cy", "di", "ed", "flo", "gus"):
        operator.get(f"players/{player}").ok()
    site.archive()
    for player in ("ann", "bob", "cy", "ed"):
        operator.post(f"players/{player}/suspend", until="2090-01-01").ok()
    for player in ("cy", "di"):
        operator.post(f"players/{player}/exclude", forever=True).ok()
    operator.delete("players/gus").ok(202)
    # Ed's suspension has run out, with no commit to say so.
    rewrite_account(
        site.redis,
        BOOK,
        "ed",
        lambda account: replace(account, suspension=replace(account.suspension, until=1)),
    )
    site.archive()
    assert listed(operator, "players", status="suspended") == ["bob", "ann"]
    assert listed(operator, "players", status="excluded") == ["di", "cy"]
    assert listed(operator, "players", status="active") == ["flo", "ed"]
    assert listed(operator, "players", status="suspended", id_prefix="b") == ["bob"]

    operator.delete("players/ann/suspend").ok()
    site.archive()
    site.trim(after_days=4)
    site.archive()
    assert listed(operator, "players", status="active") == ["flo", "ed", "ann"]
    operator.get("players", status="banned").invalid("/status")


def test_no_status_is_given_until_an_upgrade_has_copied_the_protections(site, monkeypatch):
    monkeypatch.setattr(current_archive, "WAIT_SECONDS", 0)
    site.redis.call("HDEL", BOOK.key(keys.ARCHIVE), "upgrade_scanned")
    assert (site.operator.get("players", status="active").status, site.operator.get("players").status) == (
        503,
        200,
    )


def test_players_by_the_start_of_their_id(site):
    operator = site.operator
    for player in ("a_1", "ab1", "a_", "A_2", "a_|", "a_10", "b"):
        operator.post(f"players/{player}/tokens").ok()
    site.archive()
    assert listed(operator, "players", id_prefix="a_") == ["a_", "a_1", "a_10", "a_|"]
    assert listed(operator, "players", id_prefix="_") == []
    for wrong in ("a%", "", "a*"):
        operator.get("players", id_prefix=wrong).invalid("/id_prefix")
    by_id = operator.get("players", id_prefix="a", limit=1).ok()["next_cursor"]
    operator.get("players", cursor=by_id).invalid("/cursor")


def test_transfers_and_adjustments_by_currency_and_period(site):
    operator, made = site.operator, []
    for direction, currency in (
        ("in", "PLAY"),
        ("in", "GOLD"),
        ("out", "GOLD"),
        ("out", "PLAY"),
        ("in", "GOLD"),
    ):
        made.append(operator.transfer("ann", direction, 5000, currency=currency).ok())
    adjust(operator, lose(operator, "ann", currency="GOLD")).ok()
    site.archive()
    middle = made[2]["created_at"]
    for filters, admits in (
        ({"direction": "in"}, lambda each: each["direction"] == "in"),
        ({"currency": "GOLD", "player": "ann"}, lambda each: each["currency"] == "GOLD"),
        ({"currency": "GOLD", "direction": "out"}, lambda each: each is made[2]),
        ({"since": middle}, lambda each: each["created_at"] >= middle),
        ({"until": middle}, lambda each: each["created_at"] <= middle),
    ):
        wanted = [each["reference"] for each in reversed(made) if admits(each)]
        assert listed(operator, "transfers", "reference", **filters) == wanted, filters
    assert listed(operator, "adjustments", "reference", currency="GOLD", since=middle) == ["ticket-1"]
    for filters in ({"currency": "PLAY"}, {"player": "bob"}, {"until": "2001-01-01"}):
        assert listed(operator, "adjustments", "reference", **filters) == []
    operator.get("transfers", direction="up").invalid("/direction")


def an_evening(operator):
    """The ids of some rounds, by a word for each."""
    void = operator.acting_for("ann").post("rounds", amount=1000).ok()
    rounds = {
        "void": operator.post(f"rounds/{void['id']}/void", reason="Stuck").ok(),
        "big win": play(operator, "ann", amount=5000, metadata={"promo": "50%_off + more", "app": "ios"}),
        "big loss": lose(operator, "bob", amount=5000, metadata={"promo": "50%_OFF + more"}),
        "double": play(operator, "bob", hand="5S 6H", draws="TC", actions="double", amount=2500),
        "table": play_at(operator, seat(operator, "cy", "di"), banker="cy", bettor="di"),
        "open": leave_open(operator, "ed", amount=5000, metadata={"promo": "50%_off + more"}),
    }
    return {word: round["id"] for word, round in rounds.items()}


PROMO = {"metadata_key": "promo", "metadata_value": "50%_off + more"}
ROUND_SEARCHES = [
    ({"end_reason": "operator"}, ["void"]),
    ({"end_reason": "played"}, ["big win", "big loss", "double", "table"]),
    ({"min_stake": 5000}, ["big win", "big loss", "double"]),
    ({"min_stake": 5001}, []),
    ({"min_win": 1000}, ["big win", "double", "table"]),
    ({"min_win": 1, "min_stake": 1001}, ["big win", "double"]),
    ({"min_win": 1, "player": "cy"}, []),
    ({"min_stake": 5000, "player": "bob"}, ["big loss", "double"]),
    ({"min_win": 5000, "since": "2001-01-01"}, ["big win", "double"]),
    (PROMO, ["big win", "open"]),
    (PROMO | {"status": "ended"}, ["big win"]),
    (PROMO | {"min_stake": 5000}, ["big win"]),
    (PROMO | {"status": "open"}, ["open"]),
    (PROMO | {"player": "ann", "min_win": 1}, ["big win"]),
    ({"metadata_key": "app", "metadata_value": "50%_off + more"}, []),
]


def assert_searches_find(operator, *evenings):
    for filters, words in ROUND_SEARCHES:
        wanted = sorted((evening[word] for evening in evenings for word in words), reverse=True)
        assert listed(operator, "rounds", **filters) == wanted, filters


def test_rounds_are_found_alike_in_either_store(site):
    operator = site.operator
    first = an_evening(operator)
    with database_down():
        assert_searches_find(operator, first)
    site.archive()
    site.trim(after_days=4)
    second = an_evening(operator)
    site.archive()
    assert_searches_find(operator, first, second)
    with patch.object(round_search, "MOST_TO_SORT", 1):
        assert_searches_find(operator, first, second)
    recent = listed(operator, "rounds", min_win=5000, ended_since="2001-01-01")
    assert recent == [each[word] for each in (second, first) for word in ("double", "big win")]
    assert listed(operator.acting_for("bob"), "rounds", min_win=1) == [second["double"], first["double"]]
    assert findings(site) == []


def test_a_rare_round_in_redis_is_on_the_first_page(site):
    rare = play(site.operator, "ann", amount=5000)
    for _ in range(5):
        lose(site.operator, "ann")
    site.archive()
    with patch.object(cursors, "MOST_SCANS", 1):
        page = site.operator.get("rounds", min_stake=5000, limit=1).ok()
    assert ([each["id"] for each in page["data"]], page["next_cursor"]) == ([rare["id"]], None)


def test_a_page_asks_a_failing_database_only_once(site):
    rare = play(site.operator, "ann", amount=5000)
    for _ in range(5):
        lose(site.operator, "ann")
    with database_down() as ask:
        page = site.operator.get("rounds", min_stake=5000, limit=1).ok()
    assert ([each["id"] for each in page["data"]], ask.call_count) == ([rare["id"]], 1)


def test_a_bad_round_filter_is_named(site):
    for field, filters in (
        ("end_reason", {"end_reason": "lost"}),
        ("min_stake", {"min_stake": 0}),
        ("min_win", {"min_win": "1.5"}),
        ("metadata_value", {"metadata_key": "promo"}),
        ("metadata_key", {"metadata_value": "x"}),
    ):
        site.operator.get("rounds", **filters).invalid(f"/{field}")


def test_the_index_of_metadata_follows_a_rewind_and_an_erasure(site):
    operator = site.operator
    kept = lose(operator, "ann", metadata={"promo": "50%_off + more"})
    site.archive()
    backup = site.back_up_redis()
    lose(operator, "ann", metadata={"promo": "50%_off + more"})
    site.archive()
    site.restore_redis(backup)
    site.archive()
    assert listed(operator, "rounds", **PROMO) == [kept["id"]]
    assert site.count("set_aside_round_metadata") == 1
    operator.delete("players/ann").ok(202)
    site.archive()
    site.trim(after_days=4)
    assert (site.count("round_metadata"), site.count("set_aside_round_metadata")) == (0, 0)


@pytest.fixture
def wallet(site):
    with Wallet(ann=gems.START) as wallet:
        yield wallet.connect(site.operator, gems.GEMS)


def roll_back_a_debit(site, wallet):
    wallet.on("debit", apply_and_answer(500, {}))
    assert gems.bet(site.operator.acting_for("ann"), amount=2000).status == 503
    gems.await_nothing_pending(site.operator)
    return wallet.bodies("rollback")[0]


def status_of(site, id):
    return site.operator.get(f"wallet-calls/{id}").ok()["status"]


def test_a_wallet_call_is_found_while_pending_and_long_after(site, wallet):
    operator = site.operator
    round, rollback = gems.play(operator), roll_back_a_debit(site, wallet)
    debit, credit = wallet.bodies("debit")[0], wallet.bodies("credit")[0]
    site.archive()
    site.trim(after_days=4)
    assert operator.get(f"wallet-calls/{credit['id']}").ok() == {
        "id": credit["id"],
        "livemode": False,
        "kind": "credit",
        "status": "accepted",
        "player": "ann",
        "amount": 2000,
        "currency": gems.GEMS,
        "round": round["id"],
    }
    statuses = [status_of(site, id) for id in (debit["id"], rollback["id"], rollback["debit"])]
    assert statuses == ["accepted", "accepted", "rolled_back"]
    for unknown in (debit["id"].replace("debit", "rollback"), "credit_" + "0" * 32, "%00"):
        operator.get(f"wallet-calls/{unknown}").refused("not_found")

    wallet.always("credit", answer(500, {}))
    adjust(operator, round).ok()
    [pending, *_] = wait_until(lambda: wallet.bodies("credit", reason="adjustment"), "the credit")
    with database_down():
        assert status_of(site, pending["id"]) == "pending"


def test_the_migration_indexes_what_was_stored_before_it(site, wallet, monkeypatch):
    evening, rollback = an_evening(site.operator), roll_back_a_debit(site, wallet)
    site.archive()
    site.trim(after_days=4)
    monkeypatch.setattr(search_indexes, "ROWS_AT_ONCE", 1)
    with site.database.writing() as connection:
        for table in (schema.round_metadata, schema.SET_ASIDE[schema.round_metadata]):
            table.drop(connection)
        for name in INDEXES - {
            "round_metadata_by_digest",
            "suspended_players",
            "excluded_players",
            "players_by_id",
            "transfers_by_time",
        }:
            connection.exec_driver_sql(f"DROP INDEX {name}")
        connection.execute(
            schema.feed.update().where(schema.feed.c.type == "wallet.rolled_back").values(subject=None)
        )
        with Operations.context(MigrationContext.configure(connection)):
            search_indexes.upgrade()
    assert_searches_find(site.operator, evening)
    assert status_of(site, rollback["debit"]) == "rolled_back"


PATHS = {
    "players?status=suspended": "suspended_players",
    "players?status=excluded": "excluded_players",
    "players?id_prefix=p-0001": "players_by_id",
    "rounds?end_reason=operator": "rounds_by_end_reason",
    "rounds?min_stake=5000": "round_players_by_stake",
    "rounds?min_win=5000": "round_players_by_win",
    "rounds?metadata_key=app&metadata_value=ios": "round_metadata_by_digest",
    "transfers?direction=out": "transfers_by_direction",
    "transfers?currency=GOLD": "transfers_by_currency",
    "transfers?since=2001-01-01&until=2001-01-02": "transfers_by_time",
    "adjustments?currency=GOLD": "adjustments_by_currency",
    f"wallet-calls/credit_{'0' * 32}": "ledger_rows_by_call",
    f"wallet-calls/rollback_{'0' * 32}": "feed_by_rolled_back_debit",
}
INDEXES = set(PATHS.values())
COPIES = 3000


def multiply_rows(site):
    """Copies one row of each table many times, so that reading a whole table is the worse plan."""
    with site.database.writing() as connection:
        for name, changes in {
            "players": lambda n: {"number": 1000 + n, "id": f"p-{n:05}"},
            "protections": lambda n: {"player": 1000 + n},
            "rounds": lambda n: {"id": f"rnd_0{n}"},
            "round_players": lambda n: {"round_id": f"rnd_0{n}"},
            "round_metadata": lambda n: {"round_id": f"rnd_0{n}"},
            "transfers": lambda n: {"reference": f"t-{n}"},
            "adjustments": lambda n: {"reference": f"a-{n}"},
            "ledger_rows": lambda n: {"seq": -1 - n, "round_id": f"rnd_0{n}", "reference": f"debit_{n}"},
            "feed": lambda n: {"seq": n, "type": "wallet.rolled_back", "subject": f"debit_{n}"},
        }.items():
            table = schema.metadata.tables[name]
            model = connection.execute(table.select()).first()._asdict()
            connection.execute(table.insert(), [model | changes(n) for n in range(COPIES)])
        if not site.database.is_sqlite:
            connection.exec_driver_sql("ANALYZE")


def test_each_filter_is_served_by_its_index(site):
    operator = site.operator
    adjust(operator, play(operator, "ann", metadata={"app": "web"})).ok()
    operator.transfer("ann", "in", 5).ok()
    operator.delete("players/ann/tokens").ok()
    site.archive()
    multiply_rows(site)
    plans = dict.fromkeys(PATHS, "")

    def explain(connection, cursor, statement, values, *_):
        # The query that only counts stakes or wins must not vouch for the one that finds the rounds.
        if statement.startswith("SELECT") and not statement.startswith("SELECT round_players."):
            verb = "EXPLAIN QUERY PLAN" if site.database.is_sqlite else "EXPLAIN"
            plans[path] += str(cursor.execute(f"{verb} {statement}", values).fetchall())

    sa.event.listen(sa.Engine, "before_cursor_execute", explain)
    try:
        for path in PATHS:
            assert operator.get(path).status in (200, 404), path
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", explain)
    assert {path: plans[path] for path, index in PATHS.items() if index not in plans[path]} == {}
