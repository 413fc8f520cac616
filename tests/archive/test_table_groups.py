"""Overflow tables and bans in the feed, and once their history has left Redis."""

from blackjack.service.audit import audit
from blackjack.store import keys
from tests.archive.feed import feed_of
from tests.archive.history import names_in_redis
from tests.books.play import play_at
from tests.tables.evening import join, kick, look_at, set_table


def test_the_feed_has_each_overflow_table_kick_and_ban_once(studio, book, operator, ann, bob):
    first = set_table(operator, ann, bob, overflow=True, seats=2)
    overflow = join(operator.acting_for("cat"), first).ok()
    for ban in (True, True, False, False):
        kick(operator, overflow, "cat", ban=ban).ok()
    studio.caught_up(book)
    created = [event["data"] for event in feed_of(operator, types="table.created")]
    assert [(each["id"], each["overflow_of"]) for each in created] == [
        (first["id"], None),
        (overflow["id"], first["id"]),
    ]
    assert [(event["type"], event["data"]) for event in feed_of(operator, player="cat")][1:] == [
        ("table.left", {"player": "cat", "table": overflow["id"], "bot": False, "reason": "kicked"}),
        ("player.banned", {"player": "cat", "table": first["id"]}),
        ("player.unbanned", {"player": "cat", "table": first["id"]}),
    ]


def test_a_closed_table_group_leaves_redis_whole_and_reads_as_it_did(studio, book, operator, ann, bob):
    first = set_table(operator, ann, bob, overflow=True, seats=2)
    cat, dan = map(operator.acting_for, ("cat", "dan"))
    overflow, _ = join(cat, first).ok(), join(dan, first).ok()
    round = play_at(operator, overflow, banker="cat", bettor="dan")
    kick(operator, overflow, "ann", ban=True).ok()
    operator.post(f"tables/{first['id']}/close").ok()
    before = operator.get("tables").ok()["data"]
    assert [(table["status"], table["overflow_of"]) for table in before] == [
        ("closed", first["id"]),
        ("closed", None),
    ]

    studio.trim(book)
    left = {keys.parse(name)[0] for name in names_in_redis(studio.redis, book)}
    assert left.isdisjoint({"table", "round", "family", "twins"})
    assert operator.get("tables", currency="PLAY", listed="false").ok()["data"] == before
    assert operator.get("tables", currency="GEM").ok()["data"] == []
    for table in (first, overflow):
        assert look_at(operator, table) in before
        join(bob, table).refused("table_closed")
        ann.get(f"tables/{table['id']}/events").refused("not_found")
    ann.get(f"rounds/{round['id']}").refused("not_found")
    events = bob.get(f"tables/{first['id']}/events").ok()["data"]
    assert [event["reason"] for event in events if event["type"] == "player.left"] == ["kicked", "closed"]
    assert list(audit(studio.redis, [book], database=studio.stores.database)) == []


def test_a_ban_is_exported_and_is_erased_with_the_player(studio, book, operator, ann):
    table = set_table(operator)
    kick(operator, table, "ann", ban=True).ok()
    assert operator.get("players/ann/export").ok()["player"]["banned_from"] == [table["id"]]
    alias = operator.delete("players/ann").ok(202)["alias"]
    kick(operator, table, "ann", ban=False).refused("player_erasing")
    studio.trim(book, after_seconds=72 * 3600 + 1, hot_seconds=60)
    studio.caught_up(book)
    assert [event["data"]["player"] for event in feed_of(operator, types="player.banned")] == [alias]
    assert operator.get(f"players/{alias}").ok()["banned_from"] == []
    join(ann, table).ok()
