"""Whatever stops a script stops it before its first write."""

import re
from pathlib import Path

import pytest

from blackjack.redis_client import ResponseError, Unavailable
from blackjack.store import keys, lua
from blackjack.store.commit import Commit
from blackjack.store.format.records import Posting
from blackjack.store.history import trimming
from blackjack.store.limits import allowances
from blackjack.store.outbox.link import attach
from blackjack.store.snapshot import load
from tests.operations.rig import set_table

WRITES = ["set", "hset", "hdel", "hincrby", "rpush", "xadd", "zadd", "zrem", "publish"]


def contents(redis, book):
    return {name: redis.call("DUMP", name) for name in redis.call("KEYS", book.key("*"))}


@pytest.fixture
def last_hit(casino, own_redis, book):
    """The move that writes most: it settles a table's round, and wakes the archiver."""
    attach(own_redis, book, "an archive")
    ann = casino.acting_for("ann")
    table = set_table(casino, ann)
    casino.stack("TS 6H", dealer="TD 9C", draws="5S", table=table["id"])
    round = ann.post("rounds", table=table["id"], amount=1000, deal=True).ok()
    own_redis.call("HSET", book.key(keys.ARCHIVE), "asleep", 1)
    return lambda: ann.with_key("once").act(round, "hit")


def assert_played_once(answer):
    round = answer.ok()
    assert (round["hands"][0]["cards"], round["you"]["balance"]) == (["TS", "6H", "5S"], 101_000)


def test_a_missing_permission_changes_nothing(own_redis, book, last_hit):
    before = contents(own_redis, book)
    some_keys = [
        f"%R~{book.key('*')}",
        "~bj:{registry}:*",
        *(f"~*:{kind}*" for kind in ("led", "wal", "rec")),
    ]
    for rules in (["resetchannels"], ["resetkeys", *some_keys], *([f"-{command}"] for command in WRITES)):
        own_redis.call("ACL", "SETUSER", "app", *rules)
        assert (rules, last_hit().status) == (rules, 503)
        assert contents(own_redis, book) == before, rules
        own_redis.call("ACL", "SETUSER", "app", "allkeys", "allchannels", "+@all")
    assert_played_once(last_hit())


def test_a_key_of_the_wrong_type_changes_nothing(own_redis, book, last_hit, caplog):
    kinds = ("ledger", "player-ledger", "open-rounds", "player-open-rounds", "table-events", "outbox")
    names = [name for kind in kinds for name in own_redis.call("KEYS", book.key(kind + "*"))]
    names = {*names, book.key(keys.DEADLINES).encode()} - {book.key(keys.LEDGER_HEAD).encode()}
    assert len(names) == 7
    for name in names:
        own_redis.call("RENAME", name, "aside")
        own_redis.call("SET", name, "text")
        before = contents(own_redis, book)
        assert "corrupt" in last_hit().refused("unavailable")["detail"]
        assert f"{name.decode().removeprefix(book.prefix)} is a string, not a" in caplog.text
        assert contents(own_redis, book) == before, name
        own_redis.call("RENAME", "aside", name)
    assert_played_once(last_hit())


@pytest.mark.parametrize("stream", ["ledger", "table-events:*", "outbox"])
def test_a_stream_that_has_run_ahead_changes_nothing(own_redis, book, last_hit, stream, caplog):
    (name,) = own_redis.call("KEYS", book.key(stream))
    own_redis.call("XADD", name, "MAXLEN", 0, "9999-0", "e", "")
    before = contents(own_redis, book)
    last_hit().refused("unavailable")
    assert "is already at 9999-0" in caplog.text
    assert contents(own_redis, book) == before


@pytest.mark.parametrize(
    ("field", "value"), [("PLAY", 2**63 - 1), ("PLAY", "099000"), ("PLAY:in_play", -(2**63)), ("PLAY", "+5")]
)
def test_a_wallet_that_cannot_be_added_to_changes_nothing(own_redis, book, last_hit, field, value):
    own_redis.call("HSET", book.key(keys.wallet("ann")), field, value)
    before = contents(own_redis, book)
    assert "corrupt" in last_hit().refused("unavailable")["detail"]
    assert contents(own_redis, book) == before


@pytest.mark.parametrize(
    "write",
    [("ZREM", "index", *range(10_000)), ("PEXPIREAT", "token:x", 2**63), ("INCRBYFLOAT", "sum", "x")],
    ids=["more than Lua can pass", "a time that overflows", "a command with no check"],
)
def test_a_write_that_could_fail_changes_nothing(own_redis, book, write):
    commit = Commit(load(own_redis, book, [keys.wallet("ann")]))
    commit.post(Posting("deposit", "ann", 100, "PLAY"))
    commit.write(*write)
    with pytest.raises(ResponseError):
        commit.send(own_redis)
    assert contents(own_redis, book) == {}


@pytest.mark.parametrize(("most", "is_accepted"), [(1, False), (2, True)])
def test_a_count_above_its_limit_changes_nothing(own_redis, book, most, is_accepted):
    commit = Commit(load(own_redis, book, []))
    commit.expect_at_most(most, "ZCARD", "index")
    commit.write("ZADD", "index", 0, "cat")
    own_redis.call("ZADD", book.key("index"), 0, "ann", 0, "bob")
    assert commit.send(own_redis) == is_accepted
    assert own_redis.call("ZCARD", book.key("index")) == 2 + is_accepted


def test_a_tally_that_cannot_be_added_to_stops_no_other_write(own_redis, book):
    own_redis.call("HSET", book.key("tally"), "spoilt", "text")
    commit = Commit(load(own_redis, book, []))
    commit.write("HINCRBY", "tally", "spoilt", 1, "sound", 2)
    commit.write("SET", "after", "written")
    assert commit.send(own_redis)
    assert own_redis.call("HMGET", book.key("tally"), "spoilt", "sound") == [b"text", b"2"]
    assert own_redis.call("GET", book.key("after")) == b"written"


def test_a_commit_of_more_writes_than_luas_stack_holds_is_made_whole(own_redis, book):
    commit = Commit(load(own_redis, book, []))
    for member in range(10_000):
        commit.write("ZADD", "index", 0, member)
    assert commit.send(own_redis)
    assert own_redis.call("ZCARD", book.key("index")) == 10_000


def test_the_other_scripts_are_whole_too(casino, own_redis, book):
    ann = casino.acting_for("ann")
    id = ann.play_out(ann.post("rounds", amount=100, deal=True).ok())["id"]
    round = load(own_redis, book, [keys.round(id)]).round(id)
    before = contents(own_redis, book)
    own_redis.call("ACL", "SETUSER", "default", "-zrem", "resetkeys", "%R~*", "~*:round*", "~*:guests")
    try:
        with pytest.raises(Unavailable, match="NOPERM"):
            trimming.drop_rounds(own_redis, book, [round])
        with pytest.raises(Unavailable, match="NOPERM"):
            allowances.admit(own_redis, book, {keys.GUESTS: 5, keys.guests_from("here"): 5})
    finally:
        own_redis.call("ACL", "SETUSER", "default", "+@all", "allkeys")
    assert contents(own_redis, book) == before


def test_a_script_that_writes_twice_plans_its_writes(own_redis):
    writes = {name.decode().upper() for name in own_redis.call("ACL", "CAT", "write")} | {"PUBLISH"}
    for file in Path(lua.__file__).parent.rglob("*.lua"):
        if file.name != "epoch_begin.lua":
            source = file.read_text()
            direct = [name for name in re.findall(r"redis\.p?call\('(\w+)'", source) if name in writes]
            assert len(direct) <= (0 if "write(" in source else 1), f"{file.name}: use `write` for {direct}"
