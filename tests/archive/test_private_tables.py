"""Private tables, changes to tables and pauses: in the feed, the archive and the audit."""

import json
import time

from blackjack.engine.views.times import rfc3339
from blackjack.service.audit import audit
from blackjack.store import keys
from tests.archive.feed import await_events, feed_of
from tests.archive.history import names_in_redis
from tests.archive.site import BOOK
from tests.books.play import play_at
from tests.store.golden import raw_book
from tests.support.redis_process import wait_until
from tests.tables.evening import look_at
from tests.tables.test_changes import change
from tests.tables.test_private import enter, invite, is_hidden, private_table


def faults(site):
    return list(audit(site.redis, [BOOK], database=site.database))


def test_a_private_table_stays_private_in_the_archive_and_no_code_reaches_it(site):
    operator = site.operator
    ann, bob, cat, dan = map(operator.acting_for, ("ann", "bob", "cat", "dan"))
    table = private_table(operator, ann, bob, cat, bank="players", seats=3)
    cat.post(f"tables/{table['id']}/leave").ok()
    round = play_at(operator, table, banker="ann", bettor="bob")
    codes = [table["invite_code"], invite(operator, table).ok()["invite_code"]]
    change(operator, table, name="Ours").ok()
    site.archive()
    assert faults(site) == []
    operator.post(f"tables/{table['id']}/close").ok()
    site.archive()
    site.trim()

    assert not names_in_redis(site.redis, BOOK, "table", "round", "invite")
    assert look_at(cat, table)["name"] == "Ours"
    for path in (f"rounds/{round['id']}", f"tables/{table['id']}/events", f"rounds?table={table['id']}"):
        cat.get(path).ok()
        dan.get(path).refused("not_found")
    assert is_hidden(dan, table)
    [updated] = feed_of(operator, types="table.updated")
    assert (updated["data"]["name"], updated["data"]["private"], updated["actor"]["type"]) == (
        "Ours",
        True,
        "key",
    )
    assert len(feed_of(operator, types="table.invite_replaced")) == 1
    kept = json.dumps(feed_of(operator)) + repr(site.back_up_database())
    assert not any(code in kept for code in codes)
    assert faults(site) == []


def test_an_erased_creator_leaves_no_trace_and_their_id_is_no_way_in(site):
    zelda = site.operator.acting_for("zelda")
    table = zelda.post("tables", private=True).ok()
    enter(site.operator.acting_for("bob"), table).ok()
    zelda.post("tables/join", code="wrong").refused("not_found")
    assert site.operator.get("players/zelda").ok()["invited_to"] == [table["id"]]
    alias = site.operator.delete("players/zelda").ok(202)["alias"]
    site.archive()
    site.trim()
    site.archive()
    assert look_at(site.operator, table)["creator"] == alias
    assert site.operator.get(f"players/{alias}").ok()["invited_to"] == []
    for _, name, *values in raw_book.dump(site.redis, BOOK):
        assert b"zelda" not in b" ".join([name.encode(), *map(raw_book.as_bytes, values)])
    assert is_hidden(zelda, table)


def test_the_audit_finds_a_code_that_leads_nowhere_and_one_that_outlived_its_table(site):
    table = private_table(site.operator)
    site.archive()
    name = keys.invite(table["invite_code"])
    site.redis.call("RENAME", BOOK.key(name), BOOK.key(keys.invite("AAAAAAAA")))
    found = repr(faults(site))
    assert "cannot be found by its invite code" in found
    assert "does not have this code" in found
    assert table["invite_code"] not in found


def test_the_feed_says_who_paused_play_and_who_resumed_it(operator):
    for _ in range(2):
        operator.post("maintenance", message="Soon").ok()
    for _ in range(2):
        operator.delete("maintenance").ok()

    def pause_briefly():
        return operator.post("maintenance", until=rfc3339(int(time.time() * 1000) + 1000)).status == 200

    wait_until(pause_briefly, "a pause")
    events = await_events(operator, "maintenance.started,maintenance.ended", 4)
    assert [(event["type"], event["actor"]["type"], event["data"]["message"]) for event in events] == [
        ("maintenance.started", "key", "Soon"),
        ("maintenance.ended", "key", "Soon"),
        ("maintenance.started", "key", None),
        ("maintenance.ended", "clock", None),
    ]
