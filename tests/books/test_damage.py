"""A stored document that is corrupt, or from a later release."""

import time

import msgspec
import pytest

from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import RoundRecord
from tests.archive.history import names_in_redis
from tests.books.play import deal_at, faults, leave_open, play, play_at, seat


def with_a_later_field(data):
    fields = msgspec.to_builtins(codec.unpack_document("", data, RoundRecord).round, builtin_types=[bytes])
    return codec.pack_document([[*fields, "later"], []], replacing=data)


DAMAGE = {
    "rot": lambda data: data[:60] + bytes([data[60] ^ 1]) + data[61:],
    "cut short": lambda data: data[:30],
    "empty": lambda data: b"",
    "a later format": lambda data: b"\x02" + data[1:],
    "a later field": with_a_later_field,
}


@pytest.fixture
def damage(redis, book):
    def damage(name, how=DAMAGE["rot"]):
        """Returns what it was, and what it now is."""
        whole = redis.call("GET", book.key(name))
        redis.call("SET", book.key(name), how(whole))
        return whole, how(whole)

    return damage


def ids(answer):
    return [each["id"] for each in answer.ok()["data"]]


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_round_is_reported_left_alone_and_blocks_no_other(
    server, operator, ann, redis, book, damage, how
):
    round, other = leave_open(operator, "ann"), leave_open(operator, "ann")
    name = keys.round(round["id"])
    whole, damaged = damage(name, DAMAGE[how])

    answers = [
        ann.get(f"rounds/{round['id']}"),
        ann.act(round, "stand"),
        operator.get("ledger", round=round["id"]),
    ]
    for answer in [*answers, operator.post(f"rounds/{round['id']}/void", force=True)]:
        assert "corrupt, or from a later release" in answer.refused("unavailable")["detail"]
    assert name in server.log()
    assert any(fault.startswith(name) for fault in faults(redis, book))

    assert ids(ann.get("rounds")) == ids(operator.get("rounds", status="open")) == [other["id"]]
    assert ann.act(other, "stand").ok()["you"]["net"] == play(operator, "ann")["you"]["net"] == 1000
    assert len(operator.get("ledger", player="ann").ok()["data"]) == 6
    assert redis.call("GET", book.key(name)) == damaged

    redis.call("SET", book.key(name), whole)
    assert ann.act(round, "stand").ok()["you"]["balance"] == 103_000
    assert faults(redis, book) == []


def test_a_damaged_round_holds_up_no_other_deadline(server, operator, redis, book, damage):
    name = keys.round(leave_open(operator, "ann")["id"])
    _, damaged = damage(name)
    redis.call("ZADD", book.key(keys.DEADLINES), 1, name)
    deal_at(operator, seat(operator, "bob", "cat", turn_seconds=1, bank="players", on_timeout="quit"), "cat")

    # The ledger is read without applying anything, so only the sweeper can have ended the round.
    give_up_at = time.monotonic() + 60
    while operator.get("ledger").ok()["data"][-1]["kind"] != "payout":
        assert time.monotonic() < give_up_at
        time.sleep(0.1)
    assert name in server.log()
    assert redis.call("GET", book.key(name)) == damaged


def test_a_tables_earlier_rounds_outlive_damage_to_its_latest(operator, ann, damage):
    table = seat(operator, "ann", "bob")
    earlier = play_at(operator, table, banker="ann", bettor="bob")
    damage(keys.round(deal_at(operator, table, "ann")["id"]))
    assert ann.get(f"rounds/{earlier['id']}").ok()["results"] == earlier["results"]
    assert ids(ann.get("rounds")) == ids(ann.get("rounds", table=table["id"])) == [earlier["id"]]


def test_a_damaged_table_rule_set_or_player_is_left_out_of_lists(operator, ann, bob, damage):
    table, other_table = seat(operator, "cat"), seat(operator, "cat")
    operator.post("rulesets", id="vegas", rules={"decks": 2}).ok()
    play(operator, "ann", ruleset="vegas")
    play(operator, "bob")
    whole = play(operator, "ann")
    for name in (keys.table(table["id"]), "ruleset:vegas", "player:bob"):
        damage(name, DAMAGE["a later format"])

    for answer in (
        ann.post(f"tables/{table['id']}/join"),
        ann.post("rounds", ruleset="vegas"),
        bob.get("me"),
    ):
        answer.refused("unavailable")
    assert ids(operator.get("tables")) == [other_table["id"]]
    assert ids(operator.get("rulesets")) == ["classic", "friends"]
    assert ids(operator.get("rounds")) == [whole["id"]]


def test_a_damaged_transfer_or_receipt_never_lets_money_move_twice(operator, ann, redis, book, damage):
    order = {"reference": "order", "player": "ann", "direction": "in", "amount": 500}
    operator.post("transfers", **order).ok()
    ann.with_key("once").post("rounds", amount=100).ok()
    damage("transfer:order", DAMAGE["empty"])
    for key in map(book.key, names_in_redis(redis, book, "receipts")):
        redis.gather([("HSET", key, field, "") for field in redis.call("HKEYS", key)])
    operator.post("transfers", **order).refused("unavailable")
    ann.with_key("once").post("rounds", amount=100).refused("unavailable")
    assert ann.balance() == (100_400, 100)


def test_nonsense_under_a_valid_checksum_blocks_no_list(operator, ann, redis, book, damage):
    def with_an_unknown_card(data):
        record = codec.unpack_document("", data, RoundRecord)
        record.round.hands[0].cards[0] = "XX"
        return codec.pack_document(record, ["player:ann"], data)

    round, other = leave_open(operator, "ann"), play(operator, "ann")
    damage(keys.round(round["id"]), with_an_unknown_card)
    assert ids(ann.get("rounds")) == [other["id"]]
