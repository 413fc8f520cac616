"""Where receipts are kept, how much memory they take, and the limit on a token player's."""

from functools import partial
from uuid import uuid4

import pytest

from blackjack.settings import Settings
from blackjack.store import keys, receipts
from blackjack.store.commit import Commit
from blackjack.store.format.records import Receipt, RoundRecord
from blackjack.store.receipts import DAY_MS, MOST_MOVES_BETTING
from blackjack.store.snapshot import load
from tests.archive.history import names_in_redis
from tests.support.crowd import at_once

DAILY_BYTES = Settings().receipt_bytes_per_day
A_ROUND, A_TABLE = "round:rnd_" + "5e" * 15, "table:tbl_" + "5e" * 23


def fresh(caller):
    return caller.with_key(str(uuid4()))


def is_replay(answer):
    answer.ok()
    return answer.headers["Idempotent-Replayed"] == "true"


def hashes(redis, book):
    return [book.key(name) for name in names_in_redis(redis, book, "receipts")]


def bytes_of(redis, whole_keys):
    """MEMORY USAGE leaves out a key's entry in the table of expiries."""
    return sum(32 + (admin(redis, key, "MEMORY", "USAGE", key, "SAMPLES", 0) or 0) for key in whole_keys)


def admin(redis, key, *command):
    return redis.call_on(redis.primary_of(key), *command)


def set_spent(redis, book, player, amount):
    """On even and odd days alike, so that midnight may pass during the test."""
    for day in "01":
        redis.call("HSET", book.key(f"receipts:{day}:{player}"), "spent", amount)


def search_for(player, key):
    return keys.receipt_search(player, keys.receipt(player, key))


def add(redis, snapshot, player, key, resource=A_ROUND):
    commit = Commit(snapshot)
    commit.add_receipt(search_for(player, key), receipts.pack(Receipt(b"abc", b"defg", 201, resource, 1)), 0)
    return commit.send(redis)


def move_to_the_other_day(redis, book):
    for key in hashes(redis, book):
        stem, _, rest = key.partition(":receipts:")
        redis.call("RENAME", key, f"{stem}:receipts:{1 - int(rest[0])}{rest[1:]}")


def test_rounds_by_the_five_verbs_leave_under_60_bytes_each(redis, book, operator):
    ann = operator.token_for("ann")
    before = names_in_redis(redis, book, "receipt")
    for _ in range(60):
        round = fresh(ann).post("rounds").ok()
        fresh(ann).move(round, "bet", amount=100).ok()
        round = fresh(ann).move(round, "deal").ok()
        while round["ended_at"] is None:
            insuring = "insure" in round["you"]["actions"]
            verb, body = ("insure", {"accept": False}) if insuring else ("act", {"action": "stand"})
            round = fresh(ann).move(round, verb, **body).ok()
    assert set(names_in_redis(redis, book, "receipt")) <= set(before)
    assert 30 < bytes_of(redis, hashes(redis, book)) / 60 < 60


@pytest.mark.parametrize("player", ["ann", None])
def test_thousands_of_receipts_stay_compact_and_are_each_found(redis, book, player):
    snapshot, used = load(redis, book, []), [str(number) for number in range(2500)]
    assert all(add(redis, snapshot, player, key) for key in used)
    assert not any(add(redis, snapshot, player, key) for key in used[::10])

    stored = hashes(redis, book)
    assert max(redis.gather([("HLEN", key) for key in stored])) <= 128
    assert {admin(redis, key, "OBJECT", "ENCODING", key) for key in stored} == {b"listpack"}
    assert bytes_of(redis, stored) / len(used) < 60
    # A search must be able to pass through a full hash for as long as any hash below it lasts.
    expiries = {key: admin(redis, key, "PEXPIRETIME", key) for key in stored}
    assert all(DAY_MS <= at - snapshot.now < 2 * DAY_MS + 600_000 for at in expiries.values())
    for key, at in expiries.items():
        stem, _, owner = key.rpartition(":")
        assert expiries.get(f"{stem[:-1]}:{owner}", at) >= at


@pytest.mark.parametrize("resource", [A_ROUND, A_TABLE, "player:änn", "maintenance", "transfer:" + "x" * 40])
@pytest.mark.parametrize(("status", "first_seq"), [(200, 0), (201, 1), (202, 2**40)])
def test_a_packed_receipt_means_the_same(resource, status, first_seq):
    receipt = Receipt(b"abc", b"defg", status, resource, first_seq)
    assert receipts.unpack("", receipts.pack(receipt)) == receipt


def test_a_receipt_too_long_for_a_small_hash_replays_from_a_key_of_its_own(redis, book, operator):
    order = {"reference": "r" * 60, "player": "ann", "direction": "in", "amount": 5}
    assert [is_replay(operator.with_key("k").post("transfers", **order)) for _ in range(2)] == [False, True]
    assert 86_000 < redis.call("TTL", book.key(keys.receipt(None, "k"))) <= 86_400
    operator.with_key("k").post("tables").refused("idempotency_key_reused")


def test_yesterdays_receipt_replays_and_stops_a_copy_that_read_before_it(redis, book, ann):
    early = load(redis, book, [])
    first = ann.with_key("k").post("rounds", amount=100).ok()
    move_to_the_other_day(redis, book)
    assert not add(redis, early, "ann", "k")
    assert ann.with_key("k").post("rounds", amount=100).ok(201)["id"] == first["id"]


def test_players_at_a_table_and_the_operator_may_use_the_same_key_in_one_round(operator, ann, bob):
    table = operator.post("tables", ruleset="classic", bank="house").ok()["id"]
    for player in (ann, bob):
        player.post(f"tables/{table}/join").ok()
    round = ann.post("rounds", table=table).ok()
    sends = [
        lambda: ann.with_key("k").move(round, "bet", amount=100),
        lambda: bob.with_key("k").move(round, "bet", amount=200),
        lambda: operator.with_key("k").move(round, "void"),
    ]
    assert [is_replay(send()) for send in sends * 2] == [False] * 3 + [True] * 3


def test_a_round_keeps_few_receipts_however_often_a_bet_changes_and_all_replay(redis, book, ann):
    round = ann.post("rounds").ok()

    def change(number):
        return ann.with_key(f"bet-{number}").move(round, "bet", amount=100 + 100 * (number % 2))

    changes = range(10 * MOST_MOVES_BETTING)
    assert not any(is_replay(change(number)) for number in changes)
    assert all(is_replay(change(number)) for number in changes[:: MOST_MOVES_BETTING // 4])
    copies = at_once(*[lambda: change(len(changes))] * 6)
    assert sorted(map(is_replay, copies)) == [False] + [True] * 5
    name = keys.round(round["id"])
    [kept] = load(redis, book, [name]).need(name, RoundRecord).receipts
    assert len(kept.packed) == 17 * MOST_MOVES_BETTING


def test_a_move_with_no_key_leaves_no_key_behind(redis, book, ann):
    round = ann.post("rounds").ok()
    before = names_in_redis(redis, book, "receipt", "receipts")
    ann.move(round, "bet", amount=100).ok()
    assert set(names_in_redis(redis, book, "receipt", "receipts")) <= set(before)


@pytest.mark.parametrize("with_key", [fresh, lambda caller: caller], ids=["a key", "no key"])
def test_a_token_that_joins_again_and_again_is_refused_and_loses_no_receipt(redis, book, operator, with_key):
    ann, table = operator.token_for("ann"), operator.post("tables").ok()["id"]
    ann.with_key("first").post(f"tables/{table}/join").ok()
    set_spent(redis, book, "ann", DAILY_BYTES - 1000)
    answers = [with_key(ann).post(f"tables/{table}/join") for _ in range(50)]

    assert [answer.status for answer in answers[:4]] == [200] * 4
    answers[-1].refused("rate_limited")
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 86_400
    assert is_replay(ann.with_key("first").post(f"tables/{table}/join"))
    fresh(operator.token_for("bob")).post(f"tables/{table}/join").ok()
    fresh(operator.acting_for("ann")).post(f"tables/{table}/join").ok()
    fresh(ann).post(f"tables/{table}/leave").ok()


def test_a_player_at_the_limit_finishes_their_round_and_opens_no_other(redis, book, operator):
    ann = operator.token_for("ann")
    operator.stack("TS 6H", dealer="9D 8C", draws="5S", player="ann")
    round = fresh(ann).post("rounds").ok()
    set_spent(redis, book, "ann", DAILY_BYTES)
    changes = [fresh(ann).move(round, "bet", amount=100 + 100 * (n % 2)) for n in range(MOST_MOVES_BETTING)]
    assert [answer.status for answer in changes] == [200] * (MOST_MOVES_BETTING - 1) + [429]
    fresh(ann).move(round, "deal").ok()
    assert ann.play_out(fresh(ann).act(round, "hit").ok())["status"] == "settled"
    fresh(ann).post("rounds").refused("rate_limited")


def spent(redis, book):
    return sum(int(redis.call("HGET", key, "spent") or 0) for key in hashes(redis, book))


def test_a_days_allowance_opens_20_000_rounds_whose_receipts_take_a_megabyte(redis, book, operator):
    fresh(operator.token_for("ann")).post("rounds").ok()
    allowed, snapshot = DAILY_BYTES // spent(redis, book), load(redis, book, [])
    assert allowed > 20_000

    def fill(numbers):
        return all(add(redis, snapshot, "ann", str(number)) for number in numbers)

    assert all(at_once(*[partial(fill, range(start, allowed, 16)) for start in range(16)]))
    assert bytes_of(redis, hashes(redis, book)) < 1.1 * DAILY_BYTES


@pytest.mark.parametrize("with_key", [fresh, lambda caller: caller], ids=["a key", "no key"])
@pytest.mark.parametrize("abuse", ["join", "bet"])
def test_a_token_is_charged_for_what_it_makes_redis_keep(redis, book, operator, with_key, abuse):
    ann, table = operator.token_for("ann"), operator.post("tables").ok()["id"]
    round = ann.post("rounds").ok()

    def repeat(times):
        for number in range(times):
            if abuse == "bet":
                with_key(ann).move(round, "bet", amount=100 + 100 * (number % 2)).ok()
            else:
                with_key(ann).post(f"tables/{table}/join").ok()
        kinds = ("receipt", "receipts", "round", "round-log", "ledger", "player-ledger")
        return bytes_of(redis, map(book.key, names_in_redis(redis, book, *kinds))), spent(redis, book)

    (kept_before, spent_before), (kept, spent_after) = repeat(MOST_MOVES_BETTING), repeat(200)
    assert kept - kept_before < 1.25 * (spent_after - spent_before)
