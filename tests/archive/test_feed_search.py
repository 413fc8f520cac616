"""Looking things up in the feed: by key, by period and newest first."""

import random
from itertools import product

import pytest
import sqlalchemy as sa

from blackjack.archive import schema
from blackjack.archive.queries import feed as queries
from blackjack.archive.writing import feed as writing
from blackjack.engine.views.times import rfc3339
from blackjack.service.archiver.key_events import KeyEvents
from blackjack.service.history import key_names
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
