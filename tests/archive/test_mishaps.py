"""Either store is lost, restored or copied."""

import time
from dataclasses import replace

import pytest

from blackjack.archive import schema
from blackjack.archive.migrations import migrate
from blackjack.service.archiver.consistency import reconciling
from blackjack.service.archiver.consistency.comparing import StoresDisagree
from blackjack.service.archiver.copying import batch, following
from blackjack.service.archiver.copying.following import BookFollower
from blackjack.service.archiver.retention.trimming import trim_archived
from blackjack.service.audit import audit
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.format.records import Change
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.registry.api_keys import ApiKeys
from tests.archive.history import names_in_redis, pages
from tests.archive.site import BOOK, Site
from tests.books.play import follow, leave_open, lose, play, play_at, seat
from tests.support.redis_process import wait_until

KEPT = (
    "rounds",
    "round_players",
    "ledger_rows",
    "transfers",
    "table_steps",
    "player_days",
    "house_days",
    "revenue_quarters",
    "ledger_quarters",
)


def an_evening(operator, reference, amount=500):
    operator.post("transfers", reference=reference, player="ann", direction="in", amount=amount).ok(201)
    table = seat(operator, "ann", "bob")
    rounds = [
        play(operator, "ann", amount=amount),
        lose(operator, "bob"),
        play_at(operator, table, "ann", "bob"),
    ]
    operator.post(f"tables/{table['id']}/close").ok()
    return [round["id"] for round in rounds][::-1]


def history_of(operator):
    return [round["id"] for round in pages(operator, "rounds")], follow(operator)


def test_what_redis_lost_is_set_aside_and_comes_back_with_it(site):
    operator = site.operator
    first = an_evening(operator, "first")
    site.archive()
    site.trim()
    early, early_rows, early_history = site.back_up_redis(), site.rows(*KEPT), history_of(operator)
    lost = an_evening(operator, "second", amount=9000)
    site.archive()
    site.trim()
    late, late_rows, late_history = site.back_up_redis(), site.rows(*KEPT), history_of(operator)
    assert operator.get("ledger").ok()["rewinds"] == 0

    site.restore_redis(early)
    operator.get(f"rounds/{lost[0]}").refused("not_found")
    site.archive()
    assert (site.rows(*KEPT), history_of(operator)) == (early_rows, early_history)
    assert (site.count("set_aside_rounds"), site.count("set_aside_transfers")) == (3, 1)
    assert operator.get("ledger").ok()["rewinds"] == 1

    # The reference and the ledger's numbers are used again.
    other = an_evening(operator, "second", amount=700)
    hot = history_of(operator)
    site.archive()
    site.trim()
    assert (history_of(operator), hot[0]) == (hot, other + first)
    assert operator.get("transfers/second").ok()["amount"] == 700

    site.restore_redis(late)
    site.archive()
    assert (site.rows(*KEPT), history_of(operator)) == (late_rows, late_history)
    assert operator.get("transfers/second").ok()["amount"] == 9000
    assert operator.get("ledger").ok()["rewinds"] == 2
    assert operator.with_headers({"Accept": "text/csv"}).get("ledger").headers["Ledger-Rewinds"] == "2"


def test_a_rewind_is_seen_though_redis_has_since_gone_further(site):
    backup = site.back_up_redis()
    play(site.operator, "ann")
    site.archive()
    site.restore_redis(backup)
    rounds = an_evening(site.operator, "first")
    site.archive()
    assert sorted(row[1] for row in site.rows("rounds")["rounds"]) == sorted(rounds)
    assert site.count("set_aside_rounds") == 1


def test_a_restart_that_lost_nothing_is_no_rewind(site):
    an_evening(site.operator, "first")
    site.archive()
    site.restore_redis(site.back_up_redis())
    play(site.operator, "ann")
    site.archive()
    assert (site.count("rounds"), site.count("rewinds")) == (4, 0)


def test_a_database_restored_within_the_hot_window_catches_up(site):
    an_evening(site.operator, "first")
    site.archive()
    site.trim()
    backup = site.back_up_database()
    an_evening(site.operator, "second")
    site.archive()
    whole, history = site.rows(*KEPT), history_of(site.operator)
    site.restore_database(backup)
    site.archive()
    site.trim()
    assert (site.rows(*KEPT), history_of(site.operator), site.count("rewinds")) == (whole, history, 0)


def test_an_erasure_is_done_again_in_a_restored_database(site):
    old = play(site.operator, "ann", metadata={"name": "Ann"})
    alias = site.operator.delete("players/ann").ok(202)["alias"]
    site.archive()
    backup = site.back_up_database()
    site.trim()
    new = play(site.operator, "ann")
    site.restore_database(backup)
    site.archive()
    assert site.operator.get(f"rounds/{old['id']}").ok()["metadata"] == {}
    site.trim()
    for player, round in ((alias, old), ("ann", new)):
        assert [each["id"] for each in pages(site.operator, "rounds", player=player)] == [round["id"]]


def test_an_erasure_is_not_done_to_whoever_has_their_number_in_another_database(site, monkeypatch):
    backup = site.back_up_database()
    play(site.operator, "ann")
    site.operator.delete("players/ann").ok(202)
    site.archive()
    time.sleep(0.002)  # Or what follows is no later than the request.
    round = play(site.operator, "bob", metadata={"name": "Bob"})
    site.trim()
    site.restore_database(backup)
    if site.database.is_sqlite:
        rewind_numbers = "DELETE FROM sqlite_sequence WHERE name = 'players'"
    else:
        rewind_numbers = "ALTER SEQUENCE players_number_seq RESTART"
    with site.database.writing() as connection:
        connection.exec_driver_sql(rewind_numbers)
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 1)
    site.accept()
    site.trim()
    after = site.operator.get(f"rounds/{round['id']}").ok()
    assert (after["hands"][0]["player"], after["metadata"]) == ("bob", {"name": "Bob"})


def test_a_database_older_than_the_hot_window_is_reported(site):
    operator, backup = site.operator, site.back_up_database()
    gone = an_evening(operator, "first")
    site.archive()
    site.trim()
    later = site.back_up_database()
    kept = play(operator, "ann")
    site.restore_database(backup)
    assert "older than the hot window" in site.expect_disagreement()
    for path in (f"rounds/{gone[0]}", "rounds", "ledger", "transfers/first"):
        operator.get(path).refused("unavailable")

    site.restore_database(later)
    site.archive()
    assert history_of(operator)[0] == [kept["id"], *gone]

    site.restore_database(backup)
    site.accept()
    assert [round["id"] for round in pages(operator, "rounds")] == [kept["id"]]
    operator.get("ledger").refused("unavailable")
    operator.post("transfers", reference="first", player="ann", direction="in", amount=500).refused(
        "reference_conflict"
    )


def test_an_emptied_redis_is_no_rewind(site):
    an_evening(site.operator, "first")
    site.archive()
    whole, backup = site.rows(*KEPT), site.back_up_redis()
    site.restore_redis([])
    new = play(site.operator, "ann")
    assert "Redis was emptied" in site.expect_disagreement()
    assert site.rows(*KEPT) == whole

    site.accept()
    site.trim()
    assert history_of(site.operator)[0] == [new["id"]]
    assert (site.count("rounds"), site.count("set_aside_rounds")) == (1, 3)

    site.restore_redis(backup)
    site.expect_disagreement()
    site.accept()
    assert site.rows(*KEPT) == whole


def test_an_emptied_database_is_another(site):
    rounds = an_evening(site.operator, "first")
    site.archive()
    site.restore_database(dict.fromkeys(schema.metadata.tables, ()))
    migrate(site.database)
    assert "another database" in site.expect_disagreement()
    site.accept()
    site.trim()
    assert (history_of(site.operator)[0], names_in_redis(site.redis, BOOK, "round")) == (rounds, [])


@pytest.mark.parametrize("is_behind", [True, False])
def test_a_staging_copy_changes_nothing(site, tmp_path, is_behind):
    an_evening(site.operator, "first")
    site.archive()
    backup = site.back_up_redis()
    if is_behind:
        play(site.operator, "ann")
        site.archive()
    whole = site.rows(*KEPT)
    with Site(tmp_path / "staging", site.database_url) as staging:
        staging.restore_redis(backup)
        play(staging.operator, "tester")
        with pytest.raises(StoresDisagree, match="not the one at" if is_behind else "is a copy"):
            staging.archive(between_turns=lambda: reconciling.answer_probes(site.stores, {BOOK}))
        staging.expect_disagreement()
    site.archive()
    assert site.rows(*KEPT) == whole


def test_a_former_primary_changes_nothing(site, tmp_path):
    with Site(tmp_path / "promoted", site.database_url) as promoted:
        promoted.restore_redis(site.back_up_redis())
        play(promoted.operator, "ann")
        promoted.archive()
    play(site.operator, "bob")
    assert "former primary" in site.expect_disagreement()
    assert (site.count("rounds"), site.count("rewinds")) == (1, 0)


def test_two_archivers_repeat_nothing_and_skip_nothing(site, monkeypatch):
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 3)
    monkeypatch.setattr(following.leases, "take", lambda *_: 1)
    rounds = an_evening(site.operator, "first") + an_evening(site.operator, "second")
    second_archiver = site.follower()
    site.archive(between_turns=second_archiver.turn)
    assert sorted(row[1] for row in site.rows("rounds")["rounds"]) == sorted(rounds)
    rounds_at = schema.player_days.c.keys().index("rounds")
    assert sum(row[rounds_at] for row in site.rows("player_days")["player_days"]) == 8
    assert site.count("ledger_rows") == len(follow(site.operator))


def test_earlier_history_is_found_through_crashes_while_redis_is_full(site, monkeypatch):
    site.restore_redis([])
    site.restore_database(
        {name: rows if name == "identity" else () for name, rows in site.back_up_database().items()}
    )
    for number in range(3):
        an_evening(site.operator, f"order-{number}")
    history = history_of(site.operator)
    monkeypatch.setattr(batch, "LEDGER_ENTRIES_AT_ONCE", 4)
    monkeypatch.setattr("blackjack.store.history.inspection.PAGE", 2)
    site.setup.primary().call("CONFIG", "SET", "maxmemory", 1)
    for turns in range(1, 20):
        follower = site.follower()
        for _ in range(turns):
            follower.turn()
        if site.count("rounds"):
            break
    assert 0 < site.count("rounds") < 9
    site.archive()
    site.trim()
    assert names_in_redis(site.redis, BOOK, "round", "table", "transfer", "table-events") == []
    site.setup.primary().call("CONFIG", "SET", "maxmemory", 0)
    assert history_of(site.operator) == history


def an_evening_with_no_outbox_entries(site):
    """As a server of release 1.0 would have played it."""
    link = BOOK.key(keys.ARCHIVE)
    site.redis.call("RENAME", link, f"{link}-unseen")
    rounds = an_evening(site.operator, "first")
    site.redis.call("RENAME", f"{link}-unseen", link)
    return rounds


def test_what_release_1_1_had_yet_to_scan_is_found_after_the_upgrade(site, monkeypatch):
    site.archive()
    rounds = an_evening_with_no_outbox_entries(site)
    assert site.redis.call("HDEL", BOOK.key(keys.ARCHIVE), "upgrade_scanned") == 1
    findings = []
    site.archive(between_turns=lambda: findings.extend(audit(site.redis, [BOOK], database=site.database)))
    assert findings == []
    assert (site.count("rounds"), site.count("transfers"), site.count("closed_tables")) == (3, 1, 1)
    site.trim()
    assert names_in_redis(site.redis, BOOK, "round", "table", "transfer", "table-events") == []
    assert history_of(site.operator)[0] == rounds

    monkeypatch.setattr(following, "scan", lambda *_: pytest.fail("The book was scanned again."))
    site.redis.call("HSET", BOOK.key(keys.ARCHIVE), "scanned_at", 1)
    site.archive()


def test_trimming_keeps_what_the_database_lacks_and_has_it_copied(site):
    site.archive()
    rounds = an_evening_with_no_outbox_entries(site)
    history = history_of(site.operator)
    site.archive()
    site.trim()
    assert (site.count("rounds"), len(names_in_redis(site.redis, BOOK, "round"))) == (0, 3)
    # A closed table is looked at only once its steps have gone.
    for _ in range(2):
        site.archive()
        site.trim()
    assert names_in_redis(site.redis, BOOK, "round", "table", "transfer", "table-events") == []
    assert (history_of(site.operator), history[0], site.count("closed_tables")) == (history, rounds, 1)


def test_a_round_that_was_unreadable_is_archived_once_it_is_mended(site):
    site.archive()
    key = BOOK.key(keys.round(play(site.operator, "ann")["id"]))
    document = site.redis.call("GET", key)
    site.redis.call("SET", key, b"damaged")
    site.archive()
    assert site.count("rounds") == 0
    site.redis.call("SET", key, document)
    site.trim()
    site.archive()
    assert site.count("rounds") == 1


def test_an_erasure_with_no_entry_is_done_though_nothing_else_happens(site):
    live = Book.of("acme", live=True)
    operator = replace(site.operator, secret=ApiKeys(site.redis).create("acme", live=True))
    alias = operator.delete("players/ann").ok(202)["alias"]
    follower = BookFollower(site.stores, live)
    wait_until(lambda: follower.turn() and follower.is_asleep, "the archiver to catch up", 60)
    list(trim_archived(site.stores, Settings(), live, int(time.time() * 1000) + 3 * 86_401_000))
    assert names_in_redis(site.redis, live, "player") == [keys.account(alias)]


def test_what_the_database_has_mislaid_is_not_trimmed(site):
    rounds = an_evening(site.operator, "first")
    site.archive()
    with site.database.writing() as connection:
        connection.execute(schema.rounds.delete().where(schema.rounds.c.id == rounds[1]))
    site.trim()
    assert names_in_redis(site.redis, BOOK, "round") == [keys.round(rounds[1])]


def test_a_round_enqueued_while_open_is_set_aside_if_its_end_is_lost(site):
    round = leave_open(site.operator, "ann")
    now = entries.read(site.redis, BOOK, 0).now
    entries.enqueue(site.redis, BOOK, now, [Change(keys.round(round["id"]))])
    backup = site.back_up_redis()
    site.operator.acting_for("ann").act(round, "stand").ok()
    site.archive()
    site.restore_redis(backup)
    site.archive()
    assert (site.count("rounds"), site.count("set_aside_rounds")) == (0, 1)
