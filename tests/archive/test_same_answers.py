"""No caller can tell which store has a piece of history."""

from itertools import cycle, islice

import pytest

from blackjack.service.history import trim_pass
from blackjack.store import keys
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from tests.archive.history import make_a_past, names_in_redis, pages, read_all, readers
from tests.books.play import follow, play, play_at
from tests.store.golden import raw_book
from tests.store.golden.samples import SETS, narrowed, steady


def test_from_redis_while_it_moves_and_from_sql(studio, redis, book, operator, monkeypatch):
    past = make_a_past(operator)
    asks = readers(operator, past)
    before = read_all(asks)
    studio.caught_up(book)

    # In small steps, with a share of the questions after each.
    monkeypatch.setattr(trim_pass, "AT_ONCE", 4)
    monkeypatch.setattr(inspection, "PAGE", 3)
    names, steps = cycle(asks), 0
    for _ in studio.trimming(book):
        steps += 1
        some = {name: asks[name] for name in islice(names, 6)}
        assert read_all(some) == {name: before[name] for name in some}
    assert steps > 12

    assert read_all(asks) == before
    last_round = operator.get(f"tables/{past.open_table}").ok()["round"]["id"]
    assert names_in_redis(
        redis, book, "round", "table", "transfer", "table-events", "player-ledger"
    ) == sorted([keys.round(past.open_round), keys.round(last_round), keys.table(past.open_table)])
    assert [redis.call("XLEN", book.key(name)) for name in (keys.LEDGER, keys.OUTBOX)] == [0, 0]


def test_a_cursor_leads_on_after_its_rounds_have_moved(studio, book, operator):
    ids = [play(operator, "ann")["id"] for _ in range(5)][::-1]
    first = operator.get("rounds", limit=2).ok()
    studio.trim(book)
    newer = play(operator, "ann")["id"]
    rest = operator.get("rounds", cursor=first["next_cursor"]).ok()
    assert [round["id"] for round in first["data"] + rest["data"]] == ids
    assert [round["id"] for round in pages(operator, "rounds", limit=2)] == [newer, *ids]


def test_play_goes_on_from_what_was_trimmed(studio, redis, book, operator, ann):
    past = make_a_past(operator)
    studio.trim(book)
    assert ann.act({"id": past.open_round}, "stand").ok()["you"]["net"] == 1000
    play_at(operator, {"id": past.open_table}, banker="ann", bettor="bob")
    assert [row["kind"] for row in follow(operator, round=past.open_round)] == ["stake", "house", "payout"]
    rows = follow(operator, limit=5)
    assert [row["seq"] for row in rows] == list(range(1, len(rows) + 1))
    studio.trim(book)
    assert follow(operator) == rows
    assert len(names_in_redis(redis, book, "round")) == 1


def test_nothing_leaves_within_the_hot_window(studio, redis, book, operator):
    round = play(operator, "ann")
    studio.trim(book, after_seconds=72 * 3600 - 400)
    assert names_in_redis(redis, book, "round") == [keys.round(round["id"])]


def test_a_live_reference_works_once_for_ever(studio, redis, operator_name, live_operator):
    book = Book.of(operator_name, live=True)
    live_operator.transfer("ann", "in", 500).ok()
    order = {"reference": "out-1", "player": "ann", "direction": "out", "amount": 500}
    made = live_operator.post("transfers", **order).ok(201)
    studio.trim(book, after_seconds=10**8)
    assert names_in_redis(redis, book, "transfer") == []
    assert live_operator.post("transfers", **order).ok(200) == made
    live_operator.post("transfers", **order | {"direction": "in"}).refused("reference_conflict")
    assert live_operator.acting_for("ann").balance() == (0, 0)
    assert len(follow(live_operator)) == 2


def test_test_mode_keeps_its_seven_days(studio, redis, book, operator):
    past = make_a_past(operator)
    operator.post(f"rounds/{past.open_round}/finish").ok()
    unused = operator.post("tables").ok()["id"]
    studio.trim(book, after_seconds=7 * 86_400 - 60)
    assert len(pages(operator, "rounds")) == len(past.rounds) + 1
    for _ in range(2):
        studio.trim(book, after_seconds=8 * 86_400)
    assert (pages(operator, "rounds"), follow(operator)) == ([], [])
    assert [table["id"] for table in pages(operator, "tables")] == [past.open_table]
    for gone in (f"rounds/{past.rounds[0]}", f"tables/{past.closed_table}", f"tables/{unused}"):
        operator.get(gone).refused("not_found")
    assert operator.get("transfers/order-1").ok()["amount"] == 5000
    assert studio.sql("SELECT count(*) FROM player_days WHERE book = :book", book=book.id) == [(0,)]
    ours = "source IN (SELECT id FROM sources WHERE book = :book)"
    assert studio.sql(f"SELECT count(*) FROM entries WHERE {ours}", book=book.id) == [(1,)]
    assert play_at(operator, {"id": past.open_table}, banker="ann", bettor="bob")["status"] == "settled"


@pytest.mark.parametrize("golden", SETS, ids=lambda folder: folder.name)
def test_what_a_release_stored_is_archived_and_reads_back_alike(studio, redis, book, operator_name, golden):
    ids, *answers = raw_book.restore(redis, book, golden)
    operator = studio.operator(operator_name)
    raw_book.await_sweeper(redis, book)
    studio.trim(book, test_retention_seconds=10**9)
    assert keys.round(ids["split"]) not in names_in_redis(redis, book)
    assert names_in_redis(redis, book, "transfer", "table-events") == []
    for path, then in answers:
        assert narrowed(steady(operator.get(path).ok()), then) == then, path
