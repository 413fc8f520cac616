import time
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from threading import Event

import pytest

from blackjack.redis_client import Redis
from blackjack.service.background import trimmer
from blackjack.service.history import trim_pass
from blackjack.store import keys
from blackjack.store.history import inspection, ledger
from blackjack.store.history.trimming import drop_entries
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.snapshot import load
from tests.books.play import deal_at, faults, follow, leave_open, lose, play, play_at, seat
from tests.support.client import Client
from tests.support.redis_servers import Standalone
from tests.support.server import Server


def moment(redis, book):
    """A time that is after all that has happened, and not after anything that is still to."""
    time.sleep(0.002)
    return load(redis, book, [keys.PULSE]).now


def trim(redis, book, before=None):
    for _ in trimmer.trim(redis, book, before or moment(redis, book)):
        pass


def kinds_stored(redis, book):
    return {keys.parse(name)[0] for _, names in inspection.stored_names(redis, [book]) for name in names}


def test_old_history_goes_and_the_rest_is_as_it_was(operator, ann, redis, book):
    old = play(operator, "ann")
    lose(operator, "bob")
    cutoff = moment(redis, book)
    new = play(operator, "ann")
    rows, summary = follow(operator), operator.get("reports/summary").ok()

    trim(redis, book, cutoff)

    ann.get(f"rounds/{old['id']}").refused("not_found")
    assert [round["id"] for round in operator.get("rounds").ok()["data"]] == [new["id"]]
    assert follow(operator) == follow(operator, after=2) == follow(operator, since="2020-01-01") == rows[-3:]
    assert follow(operator, player="ann") == [rows[-3], rows[-1]]
    assert follow(operator, player="bob") == follow(operator, round=old["id"]) == []
    assert operator.get("reports/summary").ok() == summary
    assert ann.balance() == (102_000, 0)
    assert faults(redis, book) == []


def test_nothing_of_a_round_is_left_behind_and_numbering_goes_on(operator, redis, book, monkeypatch):
    monkeypatch.setattr(trim_pass, "AT_ONCE", 2)
    monkeypatch.setattr(inspection, "PAGE", 2)
    play(operator, "ann")
    play_at(operator, seat(operator, "ann", "bob"), banker="ann", bettor="bob")
    operator.post(f"rounds/{operator.acting_for('bob').post('rounds').ok()['id']}/void").ok()
    last = follow(operator)[-1]["seq"]
    history = {"round", "rounds", "player-rounds", "table-rounds", "player-ledger", "table-events"}
    assert history <= kinds_stored(redis, book)

    trim(redis, book)

    assert history.isdisjoint(kinds_stored(redis, book))
    assert follow(operator) == faults(redis, book) == []
    lose(operator, "ann")
    assert [row["seq"] for row in follow(operator)] == [last + 1, last + 2]
    assert faults(redis, book) == []


def test_an_open_round_keeps_its_entries_until_it_has_ended_and_grown_old(operator, ann, redis, book):
    straddling = leave_open(operator, "ann")
    open = leave_open(operator, "ann")
    ann.act(straddling, "stand").ok()
    rows = follow(operator)

    trim(redis, book)
    assert follow(operator) == rows[2:]
    assert follow(operator, round=open["id"]) == [rows[2]]
    assert follow(operator, round=straddling["id"]) == rows[3:]
    assert faults(redis, book) == []

    cutoff = moment(redis, book)
    assert ann.act(open, "stand").ok()["you"]["balance"] == 102_000
    trim(redis, book, cutoff)
    assert len(follow(operator, round=open["id"])) == 3
    trim(redis, book)
    assert follow(operator) == operator.get("rounds").ok()["data"] == faults(redis, book) == []


def test_a_reference_still_works_only_once(operator, ann, redis, book):
    order = {"reference": "order", "player": "ann", "direction": "in", "amount": 500}
    first = operator.post("transfers", **order).ok(201)
    trim(redis, book)
    assert operator.post("transfers", **order).ok(200) == operator.get("transfers/order").ok() == first
    operator.post("transfers", **order | {"amount": 1}).refused("reference_conflict")
    assert ann.balance() == (100_500, 0)
    assert follow(operator) == faults(redis, book) == []


def test_a_table_whose_last_round_is_gone_plays_on(operator, ann, bob, redis, book):
    table = seat(operator, "ann", "bob")
    path = f"tables/{table['id']}"
    play_at(operator, table, banker="ann", bettor="bob")
    trim(redis, book)

    quiet = bob.get(f"{path}/events", after=3).ok()
    assert (quiet["data"], quiet["table"]["round"]) == ([], None)
    assert bob.get("rounds", table=table["id"]).ok()["data"] == []
    assert bob.get("tables").ok()["data"][0]["banker"] == "bob"
    operator.acting_for("cat").post(f"{path}/join").ok()
    operator.acting_for("cat").post(f"{path}/leave").ok()
    assert play_at(operator, table, banker="bob", bettor="ann")["status"] == "settled"
    later = ann.get(f"{path}/events").ok()
    assert [event["seq"] for event in later["data"]] == [
        *range(quiet["table"]["seq"] + 1, later["table"]["seq"] + 1)
    ]


def test_an_old_table_goes_if_nobody_sits_at_it(operator, ann, redis, book):
    unused, left, seated = (ann.post("tables").ok() for _ in range(3))
    for table in (left, seated):
        ann.post(f"tables/{table['id']}/join").ok()
    ann.post(f"tables/{left['id']}/leave").ok()
    cutoff = moment(redis, book)
    new = ann.post("tables").ok()

    trim(redis, book, cutoff)

    assert [table["id"] for table in operator.get("tables").ok()["data"]] == [new["id"], seated["id"]]
    names = [name for _, names in inspection.stored_names(redis, [book]) for name in names]
    for table in (unused, left):
        ann.get(f"tables/{table['id']}").refused("not_found")
        assert not any(table["id"] in name for name in names)
    assert faults(redis, book) == []


def test_a_table_keeps_its_newer_events(operator, bob, redis, book):
    table = seat(operator, "ann", "bob")
    cutoff = moment(redis, book)
    deal_at(operator, table, "bob")
    trim(redis, book, cutoff)
    assert bob.get(f"tables/{table['id']}/events").ok()["data"][0]["type"] == "round.opened"


def test_a_retry_of_a_trimmed_round_does_not_play_it_again(operator, ann, redis, book):
    operator.stack("AS KH", dealer="TD 7C", player="ann")
    ann.with_key("once").post("rounds", amount=1000, deal=True).ok()
    trim(redis, book)
    ann.with_key("once").post("rounds", amount=1000, deal=True).refused("not_found")
    assert ann.balance() == (101_500, 0)
    assert ann.post("rounds", repeat=True).ok()["hands"][0]["bet"] == 1000


def test_a_cursor_into_trimmed_rounds_ends_its_list(operator, ann, redis, book):
    play(operator, "ann")
    play(operator, "ann")
    cursor = ann.get("rounds", limit=1).ok()["next_cursor"]
    trim(redis, book)
    assert ann.get("rounds", cursor=cursor).ok() == {"data": [], "next_cursor": None}


def test_trimming_hides_no_altered_balance(operator, redis, book):
    play(operator, "ann")
    redis.call("HINCRBY", book.key("wallet:ann"), "PLAY", 1)
    lose(operator, "ann")
    trim(redis, book)
    assert faults(redis, book) == ["wallet:ann has 100001 PLAY available, but its ledger comes to 100000"]


def test_a_damaged_round_is_left_untouched_and_holds_up_no_other(operator, redis, book, caplog):
    name = keys.round(play(operator, "ann")["id"])
    later = play(operator, "ann")
    redis.call("SETRANGE", book.key(name), 0, b"\x02")
    damaged = redis.call("GET", book.key(name))
    trim(redis, book)
    assert redis.call("GET", book.key(name)) == damaged
    assert name in caplog.text
    operator.get(f"rounds/{later['id']}").refused("not_found")


def test_workers_that_trim_together_carry_each_entry_forward_once(operator, redis, book, monkeypatch):
    monkeypatch.setattr(trim_pass, "AT_ONCE", 2)
    for player in ("ann", "bob", "ann"):
        play(operator, player)
    stale = [entry.rows() for entry in ledger.page(redis, book, 0, 2)]
    cutoff = moment(redis, book)
    for _ in zip_longest(trimmer.trim(redis, book, cutoff), trimmer.trim(redis, book, cutoff)):
        assert faults(redis, book) == []
    assert not drop_entries(redis, book, 0, stale)
    assert follow(operator) == faults(redis, book) == []


def test_a_live_book_cannot_be_trimmed(live_operator, redis, operator_name):
    live_operator.transfer("ann", "in", 5).ok()
    with pytest.raises(ValueError, match="never trimmed"):
        trim(redis, Book.of(operator_name, live=True))
    assert len(follow(live_operator)) == 1


@pytest.mark.parametrize("trimming", [False, True])
def test_the_audit_holds_while_play_goes_on(operator, redis, book, monkeypatch, trimming):
    monkeypatch.setattr(inspection, "PAGE", 3)
    monkeypatch.setattr(trim_pass, "AT_ONCE", 3)
    # Before the trimming starts, which would take a table that nobody has joined yet.
    table, done = seat(operator, "ann", "bob"), Event()

    def solo(player):
        for _ in range(15):
            player.play_out(player.post("rounds", amount=100, deal=True).ok())
            operator.transfer(player.player, "in", 1).ok()

    def at_table():
        players = ["ann", "bob"]
        for _ in range(8):
            play_at(operator, table, *players)
            players.reverse()

    def keep_trimming():
        while trimming and not done.wait(0.01):
            trim(redis, book)

    with ThreadPoolExecutor(5) as pool:
        trims = pool.submit(keep_trimming)
        games = [
            *(pool.submit(solo, operator.acting_for(name)) for name in ("ann", "cat")),
            pool.submit(at_table),
        ]
        try:
            while not all(game.done() for game in games):
                assert faults(redis, book) == []
        finally:
            done.set()
    for job in (trims, *games):
        job.result()
    assert faults(redis, book) == []
    assert (ledger.trimmed(redis, book).last_seq > 0) == trimming


def test_the_workers_trim_test_books_by_themselves_even_when_the_store_is_full(tmp_path):
    settings = {"BLACKJACK_TEST_RETENTION_SECONDS": "1"}
    with Standalone(tmp_path) as setup, Server(setup.url, workers=2, env=settings) as server:
        redis = Redis(setup.url)
        live, test = (
            Client(server.port, ApiKeys(redis).create("studio", live=live)) for live in (True, False)
        )
        live.transfer("ann", "in", 5).ok()
        round = play(test, "ann", hand="AS KH", actions="")
        redis.each_primary("CONFIG", "SET", "maxmemory", 1)

        give_up_at = time.monotonic() + 60
        while test.get(f"rounds/{round['id']}").status == 200:
            assert time.monotonic() < give_up_at
            time.sleep(0.1)

        assert follow(test) == []
        assert len(follow(live)) == 1
        assert faults(redis, Book.of("studio", live=True), Book.of("studio", live=False)) == []
        redis.close()
