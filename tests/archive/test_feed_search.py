"""Looking things up in the feed: by key, by period and newest first."""

import random
from functools import partial
from itertools import product

import pytest
import sqlalchemy as sa

from blackjack.archive import schema
from blackjack.archive.queries import feed as queries
from blackjack.archive.queries.feed_search import Conditions
from blackjack.archive.writing import feed as writing
from blackjack.engine.views.times import rfc3339
from blackjack.service.archiver.key_events import KeyEvents
from blackjack.service.history.events import key_names
from blackjack.store import keys
from tests.archive.feed import await_events
from tests.support.client import Client
from tests.support.crowd import at_once

START = 1_600_000_000_000
DANA, BACKEND = "key_" + "d" * 12, "key_" + "b" * 12
NAMES = ("Zoë", "Sam", None)
TYPES = ("player.reinstated", "player.tokens_revoked")


def search(operator, **query):
    events, after = [], 0
    for _ in range(1000):
        page = operator.get("events", after=after, **query).ok()
        events, after = events + page["data"], page["next_after"]
        if not page.get("has_more", page["data"]):
            assert operator.get("events", after=after, **query).ok()["data"] == []
            return events
    raise AssertionError("The pages never end.")


def add_events(site, count, describe):
    """`describe` gives the nth event's type, time, player and key."""
    for player in ("ann", "bob"):
        site.operator.get(f"players/{player}").ok()
    site.archive()
    with site.database.writing() as connection:
        numbers = dict(connection.execute(sa.select(schema.players.c.id, schema.players.c.number)).all())
        events = [
            writing.Event(
                writing.event_id(n), type, at, None, str(numbers[player]), "key", key, actor_name=NAMES[n % 3]
            )
            for n, (type, at, player, key) in enumerate(map(describe, range(count)))
        ]
        writing.append(connection, site.book.id, events, START + count)


def test_every_mix_of_filters_pages_to_the_same_events_both_ways(site, monkeypatch):
    dice = random.Random(1)

    def describe(n):
        # Some events reach the feed long after they happened.
        at = START + (dice.randrange(n + 1) if n % 7 == 0 else n)
        return dice.choice(TYPES), at, dice.choice(["ann", "bob"]), dice.choice([DANA, BACKEND, BACKEND])

    add_events(site, 60, describe)
    everything = search(site.operator)
    assert len(everything) == 60
    monkeypatch.setattr(queries, "MOST_LOOKED_AT", 8)
    since, until = rfc3339(START + 20), rfc3339(START + 35)
    filters = {
        ("types", TYPES[0]): lambda event: event["type"] == TYPES[0],
        ("player", "ann"): lambda event: event["data"]["player"] == "ann",
        ("key", DANA): lambda event: event["actor"]["key"] == DANA,
        ("actor_name", "Zoë"): lambda event: event["actor"]["name"] == "Zoë",
        ("since", since): lambda event: event["at"] >= since,
        ("until", until): lambda event: event["at"] <= until,
    }
    for used in product((False, True), repeat=len(filters)):
        chosen = [each for each, is_used in zip(filters, used, strict=True) if is_used]
        expected = [event for event in everything if all(filters[each](event) for each in chosen)]
        assert search(site.operator, **dict(chosen), order="desc", limit=7) == expected[::-1], chosen
        query = {"since": "1970-01-01", **dict(chosen)} if used[0] and used[1] else dict(chosen)
        assert search(site.operator, **query, limit=7) == expected, chosen


def test_a_few_events_among_many_take_one_request_and_few_queries(site, monkeypatch):
    add_events(site, 30_000, lambda n: (TYPES[0], START + n, "ann", DANA if n % 10_000 == 5 else BACKEND))
    reads, read = [], queries.read
    monkeypatch.setattr(queries, "read", lambda *args, **terms: reads.append(1) or read(*args, **terms))
    period = {"since": rfc3339(START + 15_000), "until": rfc3339(START + 15_002)}
    for order, query in product(("asc", "desc"), ({"key": DANA}, period, {"key": BACKEND, **period})):
        reads.clear()
        page = site.operator.get("events", order=order, **query).ok()
        assert (len(page["data"]), page["has_more"]) == (3, False)
        assert len(reads) <= 2


def test_a_rare_type_among_one_players_many_events_takes_one_query(site, monkeypatch):
    add_events(site, 200, lambda n: (TYPES[n == 5], START + n, "ann", BACKEND))
    monkeypatch.setattr(queries, "MOST_LOOKED_AT", 10)
    reads, read = [], queries.read
    monkeypatch.setattr(queries, "read", lambda *args, **terms: reads.append(1) or read(*args, **terms))
    page = site.operator.get("events", order="desc", player="ann", types=TYPES[1]).ok()
    assert (len(page["data"]), page["has_more"], len(reads)) == (1, False, 1)


def add_timed_events(site, times):
    """Each is the time at which an event reached the feed, and the time at which it happened."""
    blank = {"book": site.book.id, "type": TYPES[0], "actor": "system"}
    rows = [blank | {"seq": added * 1000, "id": writing.event_id(added), "at": at} for added, at in times]
    with site.database.writing() as connection:
        connection.execute(schema.feed.insert(), rows)
        connection.execute(schema.feed_heads.insert().values(book=site.book.id, seq=rows[-1]["seq"]))


def seqs_in(connection, book, since, until, descending):
    seqs, page = [], queries.EventPage([], 0, False)
    while not page.is_at_end:
        page = queries.read(
            connection, book.id, page.reached, 100, Conditions(since=since, until=until), descending
        )
        seqs += [event.seq for event in page.events]
    return seqs


def test_a_period_has_its_events_however_late_or_early_they_reached_the_feed(site, monkeypatch):
    dice, edge = random.Random(2), schema.LATE_AFTER_MS
    delays = [0, 0, 0, edge // 2, edge, edge + 1, -edge, -edge - 1, 30 * edge, -30 * edge]
    times = [(added, added - dice.choice(delays)) for added in range(START, START + 40 * edge, edge // 4)]
    add_timed_events(site, times)
    monkeypatch.setattr(queries, "MOST_LOOKED_AT", 2)
    for _ in range(25):
        since = dice.choice(times)[1]
        until = since + dice.choice([0, edge, 5 * edge])
        due = [added * 1000 for added, at in times if since <= at <= until]
        for descending in (False, True):
            find = partial(seqs_in, book=site.book, since=since, until=until, descending=descending)
            assert site.database.ask(find) == (due[::-1] if descending else due)


def test_entering_or_leaving_a_long_period_is_no_more_work_than_a_short_one(site, monkeypatch):
    add_timed_events(site, [(at, at) for at in range(START, START + 20_000_000, 1000)])
    monkeypatch.setattr(queries, "MOST_LOOKED_AT", 10)

    def work(connection, seconds, after_seconds, descending):
        """SQLite's steps, or the index entries that PostgreSQL reads, for a page that starts outside."""
        since = START + 100_000
        after = (since + after_seconds * 1000) * 1000
        wanted = Conditions(since=since, until=since + seconds * 1000)
        if site.database.is_sqlite:
            steps = []
            connection.connection.set_progress_handler(lambda: steps.append(1), 10)
            queries.read(connection, site.book.id, after, 5, wanted, descending)
            connection.connection.set_progress_handler(None, 0)
            return len(steps)
        read = sa.text(
            "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class "
            "WHERE relname LIKE 'feed%' OR relname = 'late_events'"
        )
        before = connection.scalar(read)
        queries.read(connection, site.book.id, after, 5, wanted, descending)
        return connection.scalar(read) - before

    if not site.database.is_sqlite:
        with site.database.writing() as connection:
            connection.exec_driver_sql("ANALYZE feed")
    for is_before, descending in product((True, False), repeat=2):
        short, long = (
            site.database.ask(
                partial(
                    work, seconds=each, after_seconds=-50 if is_before else each + 50, descending=descending
                ),
                snapshot=True,
            )
            for each in (100, 19_000)
        )
        assert 0 < long < 3 * short, (is_before, descending)


def test_the_feed_names_who_made_used_and_revoked_a_key(site):
    root = site.operator
    admin, dana = (
        root.post("keys", name=name, scopes=["keys", "support"]).ok() for name in ("Admin", "Dana")
    )
    type(root)(0, dana["secret"]).post("players/ann/suspend").ok()
    site.archive()

    def deeds(key):
        return [(each["type"], each["actor"]["key_name"]) for each in search(root, key=key)]

    # The key's own event has not reached the feed yet.
    assert deeds(dana["id"]) == [("player.suspended", "Dana")]
    type(root)(0, admin["secret"]).delete(f"keys/{dana['id']}").ok()
    root.delete(f"keys/{dana['id']}").ok()
    KeyEvents(site.stores).publish()
    site.archive()
    assert deeds(admin["id"]) == [("key.revoked", "Admin")]
    assert deeds(dana["created_by"]) == [("key.created", None)] * 2

    # The name outlives the registry's record. The caller's own key is still there.
    stored = site.redis.call("HGETALL", keys.API_KEYS)
    [digest] = [name for name, data in zip(stored[::2], stored[1::2], strict=True) if b"Dana" in data]
    site.redis.call("HDEL", keys.API_KEYS, digest)
    key_names._remembered.clear()
    assert deeds(dana["id"]) == [("player.suspended", "Dana")]


def test_a_long_poll_waits_for_one_keys_event(operator):
    made = operator.post("keys", name="Dana", scopes=["support"]).ok()
    await_events(operator, "key.created", 2)

    def act():
        operator.post("players/ann/suspend").ok()
        await_events(operator, "player.suspended")
        Client(operator.port, made["secret"]).post("players/bob/suspend").ok()

    page, _ = at_once(lambda: operator.get("events", key=made["id"], since="2020-01-01", wait=30).ok(), act)
    assert [event["data"]["player"] for event in page["data"]] == ["bob"]


@pytest.mark.parametrize(
    ("query", "pointer"),
    [
        ({"order": "newest"}, "/order"),
        ({"order": "desc", "wait": 5}, "/wait"),
        ({"key": "Dana"}, "/key"),
        ({"actor_name": "x" * 41}, "/actor_name"),
        ({"since": "yesterday"}, "/since"),
        ({"since": "2030-01-02", "until": "2030-01-01"}, "/until"),
    ],
)
def test_a_bad_search_names_its_parameter(operator, query, pointer):
    operator.get("events", **query).invalid(pointer)


def test_a_players_export_does_not_name_staff(site):
    dana = site.operator.post("keys", name="Dana", scopes=["support"]).ok()
    type(site.operator)(0, dana["secret"]).post("players/ann/suspend").ok()
    site.archive()
    safe, full = (site.operator.get("players/ann/export", full=full).ok() for full in ("false", "true"))
    assert [[each["actor"]["key_name"] for each in one["events"]] for one in (safe, full)] == [
        [None],
        ["Dana"],
    ]
