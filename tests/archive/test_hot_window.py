"""The default hot window shrinks when Redis is half full, and the trimmer's work follows what has changed."""

import pytest

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.service.archiver.retention.making_room import make_room
from blackjack.service.audit import audit
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.history import hot_window, inspection
from blackjack.store.operations.servers import health_of
from blackjack.telemetry import metrics
from tests.archive.site import Site
from tests.books.play import seat

HOUR_MS = 3600 * 1000


@pytest.fixture
def live(tmp_path, new_database):
    with Site(tmp_path / "redis", new_database(), live=True) as site:
        site.archive()
        site.operator.post(
            "transfers", player="ann", direction="in", amount=10**8, currency="GOLD", reference="a"
        ).ok()
        yield site


def play(site, **place):
    ann = site.operator.acting_for("ann")
    where = place or {"currency": "GOLD"}
    return ann.play_out(ann.post("rounds", amount=100, deal=True, **where).ok())


def is_hot(site, round):
    return inspection.exists(site.redis, site.book, keys.round(round["id"]))


def fill_to(site, share):
    primary = site.setup.primary()
    primary.call("CONFIG", "SET", "maxmemory", int(int(primary.info("memory")["used_memory"]) / share))


def window(site, settings, later_ms):
    node = site.redis.primary_of(site.book.prefix)
    return hot_window.window_on(site.redis, settings, node, hot_window.clock_of(site.redis, node) + later_ms)


def test_with_room_the_window_is_72_hours(live):
    round = play(live)
    live.archive()
    fill_to(live, 0.3)
    make_room(live.stores, Settings(), later_ms=71 * HOUR_MS)
    live.trim(after_days=2.9)
    assert is_hot(live, round)
    assert live.operator.get("status").ok()["hot_window_seconds"] == 72 * 3600
    assert b"blackjack_hot_window_seconds 259200.0" in metrics.as_text()
    live.trim(after_days=3)
    assert not is_hot(live, round)


def test_a_half_full_redis_keeps_ten_minutes_and_grows_back(live):
    round = play(live)
    live.archive()
    fill_to(live, 0.7)
    make_room(live.stores, Settings())
    assert is_hot(live, round)
    assert 600 <= live.operator.get("status").ok()["hot_window_seconds"] < 900
    make_room(live.stores, Settings(), later_ms=601_000)
    assert not is_hot(live, round)
    assert live.operator.get(f"rounds/{round['id']}").ok()["results"] == round["results"]
    assert 5 * HOUR_MS - 1000 <= window(live, Settings(), 5 * HOUR_MS) < 6 * HOUR_MS
    assert window(live, Settings(), 100 * HOUR_MS) == 72 * HOUR_MS


def test_it_shrinks_only_until_there_is_room(live):
    for number in range(150):
        metadata = {f"key{n}": f"{number}{n}".ljust(400, "x") for n in range(10)}
        body = {"player": "ann", "direction": "in", "amount": 1, "currency": "GOLD", "metadata": metadata}
        live.operator.post("transfers", reference=f"large-{number}", **body).ok()
    live.archive()
    fill_to(live, 0.54)
    make_room(live.stores, Settings(), later_ms=5 * HOUR_MS)
    assert health_of(live.redis, live.redis.primary_of(live.book.prefix)).memory_share < 0.5
    assert 4.4 * HOUR_MS < window(live, Settings(), 5 * HOUR_MS) < 5.2 * HOUR_MS


def test_a_window_that_was_set_never_shrinks(live):
    round, settings = play(live), Settings(hot_seconds=7200)
    live.archive()
    fill_to(live, 0.7)
    make_room(live.stores, Settings())
    make_room(live.stores, settings, later_ms=HOUR_MS)
    assert is_hot(live, round)
    assert window(live, settings, HOUR_MS) == 2 * HOUR_MS


def test_it_does_not_shrink_while_the_database_is_down(live, monkeypatch):
    def refuse(*_):
        raise ArchiveUnavailable("It is down.")

    play(live)
    live.archive()
    fill_to(live, 0.7)
    monkeypatch.setattr(type(live.database), "ask", refuse)
    make_room(live.stores, Settings(), later_ms=HOUR_MS)
    assert window(live, Settings(), HOUR_MS) == 72 * HOUR_MS


def test_a_restart_of_a_half_full_redis_does_not_cost_the_whole_window(live):
    round = play(live)
    live.archive()
    live.restore_redis(live.back_up_redis())
    fill_to(live, 0.7)
    make_room(live.stores, Settings(), later_ms=24 * HOUR_MS)
    assert 64 * HOUR_MS < window(live, Settings(), 24 * HOUR_MS) < 66 * HOUR_MS
    live.archive()
    live.trim(after_days=1)
    assert is_hot(live, round)


def idle_table(site):
    """An open table with nobody at it, and its last round."""
    table = seat(site.operator, "ann", bank="house", currency="GOLD")
    round = play(site, table=table["id"])
    site.operator.acting_for("ann").post(f"tables/{table['id']}/leave").ok()
    return table, round


def bytes_of_a_pass(site):
    def traffic():
        stats = site.setup.primary().info("stats")
        return int(stats["total_net_input_bytes"]) + int(stats["total_net_output_bytes"])

    site.archive()
    site.trim()
    play(site)
    site.archive()
    before = traffic()
    site.trim()
    return traffic() - before


def test_idle_tables_add_next_to_nothing_to_a_pass(live):
    for _ in range(6):
        idle_table(live)
    with_few = bytes_of_a_pass(live)
    for _ in range(54):
        idle_table(live)
    assert bytes_of_a_pass(live) < with_few + 2000


@pytest.mark.parametrize("change", ["plays on", "closes"])
def test_a_tables_last_round_leaves_once_the_table_has_changed(live, change):
    (table, round), (_, other_round) = idle_table(live), idle_table(live)
    live.archive()
    live.trim()
    assert is_hot(live, round)
    if change == "closes":
        live.operator.post(f"tables/{table['id']}/close").ok()
    else:
        live.operator.acting_for("ann").post(f"tables/{table['id']}/join").ok()
        play(live, table=table["id"])
    live.archive()
    live.trim()
    assert (is_hot(live, round), is_hot(live, other_round)) == (False, True)
    assert not inspection.exists(live.redis, live.book, keys.table_events(table["id"]))
    assert inspection.exists(live.redis, live.book, keys.table(table["id"])) == (change == "plays on")
    assert [*audit(live.redis, [live.book], database=live.database)] == []


def test_tables_from_an_earlier_release_are_trimmed(live):
    table, _ = idle_table(live)
    live.redis.call("DEL", live.book.key(keys.TABLES_TO_TRIM))
    live.archive()
    live.trim()
    assert not inspection.exists(live.redis, live.book, keys.table_events(table["id"]))


def test_an_idle_test_table_that_is_used_again_is_trimmed_after_the_window(site):
    table = site.operator.post("tables").ok()["id"]
    ann, steps = site.operator.acting_for("ann"), keys.table_events(table)
    for _ in range(2):
        ann.post(f"tables/{table}/join").ok()
        ann.post(f"tables/{table}/leave").ok()
        site.archive()
        assert inspection.exists(site.redis, site.book, steps)
        site.trim()
        assert not inspection.exists(site.redis, site.book, steps)
