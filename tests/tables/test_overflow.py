"""Table groups: a table created with `overflow`, and the overflow tables that open when it is full."""

from functools import partial

import pytest

from blackjack.engine.commands import Join
from blackjack.engine.refusal import Refusal
from blackjack.service.background.trimmer import trim
from blackjack.service.core.caller import Caller, Request
from blackjack.service.play import seats
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.history import inspection
from tests.books.play import faults
from tests.support.crowd import at_once
from tests.support.redis_process import wait_until
from tests.support.stream import Stream
from tests.tables.evening import bet, deal, join, kick, leave, look_at, seated, set_table


class TableGroup:
    """Players are letters, or numbers."""

    def __init__(self, operator, players="", **settings):
        self.operator = operator
        self.first = set_table(operator, **{"overflow": True, "seats": 2, "bank": "house"} | settings)
        for player in players:
            self.join(player)

    def join(self, player, table=None):
        return join(self.operator.acting_for(str(player)), table or self.first).ok()

    def leave(self, players):
        for player in players:
            leave(self.operator.acting_for(player), self.table_of(player)).ok()

    def table_of(self, player):
        [table] = self.operator.acting_for(player).get("tables", mine="true").ok()["data"]
        return table

    @property
    def tables(self):
        """Oldest first."""
        return self.operator.get("tables", limit=100).ok()["data"][::-1]

    @property
    def seating(self):
        return ["".join(sorted(seated(table))) for table in self.tables]


def listed(viewer, **filters):
    return [table["id"] for table in viewer.get("tables", **filters).ok()["data"]]


@pytest.mark.parametrize(("crowd", "headcounts"), [(12, [5, 5, 2]), (120, [5] * 24)])
def test_a_crowd_that_joins_at_once_fills_one_table_after_another(redis, book, operator, crowd, headcounts):
    group = TableGroup(operator, seats=5)
    answers = at_once(*(partial(group.join, number) for number in range(crowd)))
    tables = {table["id"]: seated(table) for table in group.tables}
    assert [*map(len, tables.values())] == headcounts
    assert all(str(number) in tables[answer["id"]] for number, answer in enumerate(answers))
    assert faults(redis, book) == []


def test_an_overflow_table_has_the_same_settings_and_a_seed_of_its_own(operator):
    settings = {
        "ruleset": "classic",
        "currency": "GEM",
        "on_timeout": "quit",
        "listed": True,
        "name": "Lobby",
    }
    first, overflow = TableGroup(operator, "abc", metadata={"room": "1"}, **settings).tables
    different = {name for name in first if first[name] != overflow[name]} - {"created_at"}
    assert different == {"id", "players", "seq", "next_server_seed_hash", "overflow", "overflow_of"}
    assert (first["overflow"], first["overflow_of"], overflow["overflow_of"]) == (True, None, first["id"])


def test_the_fullest_with_a_seat_takes_a_newcomer_and_of_equals_the_oldest(operator):
    group = TableGroup(operator, "abcdefghi", seats=3)
    group.leave("abdg")
    for player in "wxyz":
        group.join(player)
    assert group.seating == ["cyz", "efw", "hix"]
    group.leave("yeh")
    group.join("j")
    assert group.seating == ["cjz", "fw", "ix"]


def test_empty_overflow_tables_are_used_again(operator):
    group = TableGroup(operator, "abcde")
    group.leave("cde")
    for player in "xyz":
        group.join(player)
    assert group.seating == ["ab", "xy", "z"]


def test_an_overflow_table_can_be_joined_by_its_id_while_it_has_a_seat(operator):
    group = TableGroup(operator, "abc")
    group.leave("a")
    overflow = group.table_of("c")
    assert group.join("d", overflow)["id"] == overflow["id"]
    join(operator.acting_for("e"), overflow).refused("table_full")


def test_joining_any_member_returns_the_seat_that_a_player_has(operator):
    group = TableGroup(operator, "abcde")
    group.leave("bd")
    for player in "ace":
        assert {group.join(player, table)["id"] for table in group.tables} == {group.table_of(player)["id"]}
    renamed = join(operator.acting_for("e"), group.first, display_name="Eve").ok()
    assert (renamed["players"][0]["display_name"], group.seating) == ("Eve", ["a", "c", "e"])


def test_joining_every_member_at_once_takes_one_seat(operator):
    group = TableGroup(operator, "abcdefg")
    group.leave("bdf")
    for player in "uvwxyz":
        answers = at_once(*(partial(group.join, player, table) for table in group.tables))
        assert {answer["id"] for answer in answers} == {group.table_of(player)["id"]}
        group.leave(player)


def test_a_join_that_is_sent_again_answers_with_the_same_overflow_table(operator, ann):
    group = TableGroup(operator, "xy")
    first, again = (join(ann.with_key("join-1"), group.first) for _ in range(2))
    assert (again.headers["Idempotent-Replayed"], again.ok()["id"]) == ("true", first.ok()["id"])


@pytest.mark.parametrize("players", ["ab", "wxab"])
def test_one_who_quit_a_round_is_seated_elsewhere(operator, players):
    group, a, b = TableGroup(operator, players), operator.acting_for("a"), operator.acting_for("b")
    table = group.table_of("a")
    deal(operator, table, [(a, "TS 9H"), (b, "TC 9C")], dealer="TD 7C")
    leave(a, table, when="now").ok()
    assert seated(group.join("a")) == ["a"]


def add_bot(operator, table, player):
    return operator.post(f"tables/{table['id']}/bots", player=player)


def test_the_fullest_has_the_most_people_and_a_bots_seat_counts_as_free(operator):
    group = TableGroup(operator, "abcdefghi", seats=3)
    group.leave("bcefi")
    first, second, third = group.tables
    for table, bots in ((first, "12"), (second, "34"), (third, "5")):
        for bot in bots:
            add_bot(operator, table, bot).ok()
    assert listed(operator, has_seat="false") == []
    assert [group.join(player)["id"] for player in "vwxy"] == [
        each["id"] for each in (third, first, first, second)
    ]
    assert group.seating == ["awx", "3dy", "ghv"]


def test_a_bot_with_a_dealt_stake_gives_no_seat_until_the_round_ends(operator):
    group, c = TableGroup(operator, "abc"), operator.acting_for("c")
    overflow = add_bot(operator, group.table_of("c"), "1").ok()
    operator.stack("TS 9H", "TC KC", dealer="TD 7C", table=overflow["id"])
    round = bet(c, overflow, amount=1000, deal=True).ok()
    wait_until(lambda: look_at(c, overflow)["round"]["status"] == "playing", "the bot's bet")
    assert seated(group.join("d")) == ["d"]
    operator.post(f"rounds/{round['id']}/finish").ok()
    assert seated(group.join("e")) == ["c", "e"]


def test_a_bot_that_is_named_has_one_seat_in_a_table_group_and_can_be_banned(operator):
    group = TableGroup(operator, "abc")
    group.leave("b")
    first, overflow = group.tables
    add_bot(operator, overflow, "1").ok()
    add_bot(operator, first, "1").refused("player_in_play")
    kick(operator, first, "1", ban=True).ok()
    add_bot(operator, overflow, "1").refused("action_not_allowed")
    assert group.seating == ["a", "c"]


def test_a_refused_join_makes_no_overflow_table(operator, ann):
    operator.post("rulesets", id="old", rules={}).ok()
    group = TableGroup(operator, "xy", ruleset="old")
    operator.post("players/bob/suspend").ok()
    join(operator.acting_for("bob"), group.first).refused("player_suspended")
    join(operator.token_for("cat", banks=["players"]), group.first).refused("forbidden")
    operator.post("rulesets/old/archive").ok()
    join(ann, group.first).refused("ruleset_archived")
    assert group.seating == ["xy"]


def test_in_live_mode_a_players_join_makes_an_overflow_table(live_operator):
    first = set_table(live_operator, overflow=True, seats=2)
    *_, cat = players = [live_operator.token_for(name, rulesets=["friends"]) for name in "abc"]
    for player in players[:2]:
        join(player, first, bank_limit=0).ok()
    join(cat, first).invalid("/bank_limit")
    overflow = join(cat, first, bank_limit=0).ok()
    assert (overflow["overflow_of"], overflow["livemode"]) == (first["id"], True)
    assert join(cat, first).ok()["id"] == overflow["id"]


def test_a_player_lists_the_first_always_with_a_seat_and_their_own_overflow_table(operator, ann):
    group = TableGroup(operator, "vwxyz", listed=True)
    first, full, roomy = (table["id"] for table in group.tables)
    assert listed(ann) == listed(ann, has_seat="true") == [first]
    assert listed(operator.acting_for("x")) == [full, first]
    assert listed(operator, has_seat="true") == [roomy, first]


def test_tables_are_filtered_by_listed_and_currency(operator, ann):
    gems = set_table(operator, listed=True, currency="GEM")["id"]
    own, hidden = set_table(operator, ann)["id"], set_table(operator)["id"]
    assert (listed(operator, listed="true"), listed(operator, listed="false")) == ([gems], [hidden, own])
    assert (listed(ann, listed="true"), listed(ann, listed="false")) == ([gems], [own])
    assert (listed(ann, currency="GEM"), listed(operator, currency="PLAY")) == ([gems], [hidden, own])
    ann.get("tables", listed="maybe").invalid("/listed")
    ann.get("tables", currency="$").invalid("/currency")


def test_a_kick_or_a_ban_at_any_member_reaches_the_whole_table_group(operator):
    group, c = TableGroup(operator, "abcde"), operator.acting_for("c")
    first, second, third = group.tables
    kick(operator, first, "e").ok()
    kick(operator, second, "a").ok()
    with Stream(c, second) as stream:
        assert kick(operator, third, "c", ban=True).ok()["id"] == third["id"]
        stream.read_to_end()
    assert group.seating == ["b", "d", ""]
    for table in group.tables:
        join(c, table).refused("not_found")
    kick(operator, second, "c", ban=False).ok()
    group.join("c")


def test_closing_the_first_closes_all_as_their_rounds_end(redis, book, operator):
    group, e = TableGroup(operator, "abcde"), operator.acting_for("e")
    first, idle, busy = group.tables
    round = deal(operator, busy, [(e, "TS 9H")], dealer="TD 7C")
    with Stream(operator, idle) as stream:
        stream.table()
        operator.post(f"tables/{first['id']}/close").ok()
        join(operator.acting_for("f"), busy).refused("table_closed")
        stream.table(lambda table: table["status"] == "closed")
    assert [event.get("reason") for event in stream.events] == ["closed", "closed", None]
    join(operator.acting_for("f"), first).refused("table_closed")
    assert look_at(e, busy)["status"] == "open"
    assert e.act(round, "stand").ok()["you"]["net"] == 1000
    assert [table["status"] for table in group.tables] == ["closed"] * 3
    assert (leftovers(redis, book), faults(redis, book)) == ([], [])


def test_closing_an_overflow_table_closes_only_it(operator):
    group, c = TableGroup(operator, "abc"), operator.acting_for("c")
    overflow = group.table_of("c")
    round = deal(operator, overflow, [(c, "TS 9H")], dealer="TD 7C")
    operator.post(f"tables/{overflow['id']}/close").ok()
    assert (group.join("c")["id"], seated(group.join("d"))) == (overflow["id"], ["d"])
    c.act(round, "stand").ok()
    group.join("c")
    assert group.seating == ["ab", "", "cd"]


def test_no_overflow_table_outlives_a_close_that_races_with_its_making(operator, ann):
    for _ in range(5):
        first = TableGroup(operator, "xy").first
        at_once(partial(join, ann, first), partial(operator.post, f"tables/{first['id']}/close"))
    assert {table["status"] for table in operator.get("tables").ok()["data"]} == {"closed"}


def leftovers(redis, book):
    names = [name for _, page in inspection.stored_names(redis, [book]) for name in page]
    return [name for name in names if keys.parse(name)[0] in ("family", "twins")]


def test_a_test_book_keeps_the_first_for_as_long_as_an_overflow_table(redis, book, operator):
    group = TableGroup(operator, "abcde")
    group.leave("abcd")
    list(trim(redis, book, before=2**45))
    assert group.seating == ["", "e"]
    assert seated(group.join("f")) == ["e", "f"]
    group.leave("ef")
    for _ in range(2):
        list(trim(redis, book, before=2**45))
    assert (group.tables, leftovers(redis, book)) == ([], [])


class Counting:
    """Stands before a Redis client, and notes how many things each script returned."""

    def __init__(self, redis):
        self._redis, self.replies = redis, []

    def run(self, *args, **keywords):
        reply = self._redis.run(*args, **keywords)
        self.replies.append(len(reply))
        return reply

    def __getattr__(self, name):
        return getattr(self._redis, name)


def join_directly(redis, book, table, player):
    return seats.join(Request(redis, Caller(book, player)), table["id"], Join(player)).body


def test_joining_costs_no_more_with_a_hundred_overflow_tables_than_with_one(redis, book, operator):
    first, costs = TableGroup(operator).first, []
    for number in range(202):
        counting = Counting(redis)
        join_directly(counting, book, first, str(number))
        costs.append(counting.replies)
    assert costs[-2:] == costs[2:4]


def test_overflow_tables_are_bounded(redis, book, operator, monkeypatch):
    monkeypatch.setattr(seats, "MOST_OVERFLOW_TABLES", 2)
    group = TableGroup(operator, "abcdef")
    with pytest.raises(Refusal, match="2 overflow tables are full"):
        join_directly(redis, book, group.first, "g")
    group.leave("d")
    assert seated(join_directly(redis, book, group.first, "g")) == ["c", "g"]


def test_the_audit_finds_a_table_group_that_has_come_apart(redis, book, operator):
    first, overflow = TableGroup(operator, "abc").tables
    index, document = keys.overflow_tables(first["id"]), keys.table_group(first["id"])
    redis.call("ZREM", book.key(index), ids.member(overflow["id"]))
    redis.call("ZADD", book.key(index), 0, "0")
    assert set(faults(redis, book)) == {
        f"{index} lacks {overflow['id']}",
        f"{index} has tbl_0, which is no open overflow table",
    }
    stored = redis.call("GET", book.key(document))
    redis.call("DEL", book.key(index), book.key(document))
    assert f"{document} is missing" in faults(redis, book)
    operator.post(f"tables/{first['id']}/close").ok()
    redis.call("SET", book.key(document), stored)
    assert f"{document} has outlived its table, and keeps the overflow tables open" in faults(redis, book)
