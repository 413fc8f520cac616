"""The feed's events, and how they are read."""

import json
import re

import pytest

from blackjack.archive.queries import Archive
from blackjack.archive.queries import feed as queries
from blackjack.service.history.events.feed import FeedFilter, read_page
from blackjack.store import keys
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.snapshot import load
from blackjack.web.schemas.history.feed import FEED_SCHEMAS
from tests.archive.feed import await_events, feed_of, follow_feed, types_of
from tests.archive.history import NOTES
from tests.books.play import deal_at, lose, play, play_at, seat
from tests.support.manual import ROOT, run_blocks, shell_blocks
from tests.tables.evening import add_bot, bet, leave, round_when

DAY_SECONDS = 86_400
PAGE = "docs/integrating/events.md"


@pytest.fixture
def read_feed(studio, book, operator):
    def events(**query):
        studio.caught_up(book)
        return feed_of(operator, **query)

    return events


def test_a_round_reads_as_it_did_to_a_spectator_at_its_end(studio, book, operator, ann, read_feed):
    operator.post("rulesets", id="lasting", rules={"decks": 2, "cut_card": 52}).ok()
    table, seen = seat(operator, "ann", "bob"), []
    for end in (
        lambda: play(operator, "ann", metadata=NOTES),
        lambda: ann.play_out(ann.post("rounds", ruleset="lasting", amount=100, deal=True).ok()),
        lambda: operator.post(f"rounds/{ann.post('rounds', amount=100).ok()['id']}/void").ok(),
        lambda: play_at(operator, table, "ann", "bob"),
    ):
        seen.append(operator.get(f"rounds/{end()['id']}").ok())
    events = read_feed(types="round.ended")
    assert [(each["at"], each["data"]) for each in events] == [(round["ended_at"], round) for round in seen]
    studio.trim(book)
    assert read_feed(types="round.ended") == events


def test_a_bot_is_marked_as_one_and_its_moves_are_the_systems(operator, ann, read_feed):
    table = seat(operator, "ann")
    add_bot(operator, table, player="rob").ok()
    operator.stack("AS KH", dealer="TD 7C", table=table["id"])
    bet(ann, table).ok()
    round_when(ann, table, "settled")
    leave(ann, table).ok()
    events = read_feed(player="rob")
    assert [(each["type"], each["data"].get("bot"), each["actor"]["type"]) for each in events] == [
        ("table.joined", True, "key"),
        ("turn.awaited", True, "key"),
        ("round.ended", None, "system"),
        ("table.left", True, "key"),
    ]


def test_each_event_says_who_caused_it(redis, operator, operator_name, ann, read_feed):
    [key] = [each.id for each in ApiKeys(redis).list() if each.operator == operator_name]
    deposit, app = operator.transfer("ann", "in", 500), operator.token_for("bob")
    operator.stack("AS KH", dealer="TD 7C", player="ann")
    by_key = ann.post("rounds", amount=100, deal=True)
    operator.stack("AS KH", dealer="TD 7C", player="bob")
    by_token = app.post("rounds", amount=100, deal=True)
    table = seat(operator, "cat", "dan", bank="house", bet_seconds=1)
    operator.acting_for("cat").post("rounds", table=table["id"]).ok()
    await_events(operator, "round.ended", 3)
    nobody = dict.fromkeys(("key", "key_name", "name", "player", "request_id"))
    assert [each["actor"] for each in read_feed(types="transfer.created,round.ended")] == [
        nobody | {"type": "key", "key": key, "request_id": deposit.headers["Request-Id"]},
        nobody | {"type": "key", "key": key, "player": "ann", "request_id": by_key.headers["Request-Id"]},
        nobody | {"type": "token", "player": "bob", "request_id": by_token.headers["Request-Id"]},
        nobody | {"type": "clock"},
    ]


def test_a_tables_evening(operator, ann, bob, read_feed):
    table = seat(operator, "ann", "bob", name="Friday")
    round = deal_at(operator, table, "bob", hand="2S 3H", draws="4C")
    bob.act(round, "hit").ok()
    bob.act(round, "stand").ok()
    ann.act(round, "stand").ok()
    bob.post(f"tables/{table['id']}/leave").ok()
    operator.post(f"tables/{table['id']}/close").ok()
    events = read_feed()
    assert [
        (each["type"], *(each["data"].get(field) for field in ("player", "status", "reason")))
        for each in events
    ] == [
        ("table.created", None, None, None),
        ("table.joined", "ann", None, None),
        ("table.joined", "bob", None, None),
        ("turn.awaited", "bob", "playing", None),
        ("turn.awaited", "ann", "banker", None),
        ("round.ended", None, "settled", None),
        ("table.left", "bob", None, "left"),
        ("table.left", "ann", None, "closed"),
        ("table.closed", None, None, None),
    ]
    assert events[0]["data"] == events[-1]["data"]
    assert {"id": table["id"], "name": "Friday"}.items() <= events[0]["data"].items() <= table.items()
    turn = {"table": table["id"], "round": round["id"], "player": "bob", "bot": False, "status": "playing"}
    assert turn | {"deadline": round["deadline"]["at"]} in [each["data"] for each in events]


def test_everyone_who_may_bet_or_insure_is_awaited_once(operator, ann, bob, read_feed):
    table = seat(operator, "ann", "bob", bank="house", ruleset="classic")
    operator.stack("TS 9H", "TC 9D", dealer="9S AC", table=table["id"])
    round = ann.post("rounds", table=table["id"], amount=1000, deal=True).ok()
    bob.move(round, "bet", amount=500).ok()
    bob.move(round, "deal").ok()
    ann.move(round, "insure", accept=False).ok()
    turns = [(each["data"]["player"], each["data"]["status"]) for each in read_feed(types="turn.awaited")]
    assert turns == [("bob", "betting"), ("ann", "insurance"), ("bob", "insurance")]


def test_what_the_operator_changes_is_in_the_feed_once(operator, read_feed):
    order = {"reference": "order-1", "player": "ann", "direction": "in", "amount": 500, "metadata": NOTES}
    for _ in range(2):
        transfer = operator.post("transfers", **order).ok()
        ruleset = operator.post("rulesets", id="vegas", rules={"blackjack_pays": [6, 5]}).ok()
    for _ in range(2):
        archived = operator.post("rulesets/vegas/archive").ok()
        suspended = (
            operator.with_key("once")
            .post("players/ann/suspend", until="2999-01-01", reason="chargeback")
            .ok()
        )
    for _ in range(2):
        operator.delete("players/ann/suspend").ok()
    operator.delete("players/ann/tokens").ok()
    operator.transfer("ann", "out", 10**9).refused("insufficient_funds")
    assert [(each["type"], each["data"]) for each in read_feed()] == [
        ("transfer.created", transfer),
        ("ruleset.created", ruleset),
        ("ruleset.archived", archived),
        ("player.suspended", {"player": "ann", **suspended["suspension"]}),
        ("player.reinstated", {"player": "ann"}),
        ("player.tokens_revoked", {"player": "ann"}),
    ]


def test_keys_are_told_of_without_their_secrets(studio, operator, operator_name):
    secret = ApiKeys(studio.redis).create(operator_name, live=False, name="support", scopes=["read"])
    ApiKeys(studio.redis).revoke(secret)
    events = await_events(operator, "key.created,key.revoked", 3)
    assert sorted((each["type"], each["data"]["name"] or "", each["data"]["scopes"]) for each in events) == [
        ("key.created", "", ["read", "play", "money", "manage", "support", "keys"]),
        ("key.created", "support", ["read"]),
        ("key.revoked", "support", ["read"]),
    ]
    assert {each["actor"]["type"] for each in events} == {"system"}
    assert "sk_" not in json.dumps(events)


def test_filters_and_pages_give_the_same_events(
    studio, book, operator, live_operator, read_feed, monkeypatch
):
    table = seat(operator, "ann", "bob")
    play(operator, "ann")
    operator.transfer("bob", "in", 500).ok()
    play_at(operator, table, "ann", "bob")
    lose(operator, "cat")
    await_events(operator, "key.created")
    events = read_feed()
    assert [each["seq"] for each in events] == sorted({each["seq"] for each in events})
    assert len({each["id"] for each in events}) == len(events)
    assert (read_feed(limit=2), feed_of(live_operator)) == (events, [])

    def is_about(player, data):
        return player in (data.get("player"), *(result["player"] for result in data.get("results", ())))

    types = "round.ended,table.joined"
    chosen = [each for each in events if each["type"] in types]
    assert read_feed(types=types, limit=1) == chosen
    for player in ("ann", "bob", "nobody"):
        assert read_feed(player=player, limit=2) == [
            each for each in events if is_about(player, each["data"])
        ]
        assert read_feed(player=player, types=types) == [
            each for each in chosen if is_about(player, each["data"])
        ]

    end = follow_feed(operator)[1]
    for nothing in ({"types": "book.rewound"}, {"player": "nobody"}, {"after": "now"}):
        assert operator.get("events", **nothing).ok() == {"data": [], "next_after": end}
    assert operator.get("events", after=end + 5).ok()["next_after"] == end + 5

    monkeypatch.setattr(queries, "MOST_LOOKED_AT", 1)
    # Neither the first event of these types nor Bob's first event is a match.
    wanted = FeedFilter(0, frozenset(["table.created", "transfer.created"]), "bob")
    first = read_page(studio.redis, Archive(studio.database), book, wanted)
    second = read_page(studio.redis, Archive(studio.database), book, wanted._replace(after=first.next_after))
    assert (first.events, first.is_at_end, types_of(second.events)) == ([], False, ["transfer.created"])


def test_a_long_page_is_read_in_parts(studio, book, operator, read_feed, monkeypatch):
    for amount in range(1, 8):
        operator.transfer("ann", "in", amount).ok()
    await_events(operator, "key.created")
    events, counts, read = read_feed(types="transfer.created"), [], queries.read
    monkeypatch.setattr("blackjack.service.history.events.feed.AT_ONCE", 2)
    monkeypatch.setattr(
        queries, "read", lambda at, **terms: counts.append(terms["count"]) or read(at, **terms)
    )
    archive, wanted = Archive(studio.database), FeedFilter(0, frozenset(["transfer.created"]), limit=5)
    first = read_page(studio.redis, archive, book, wanted)
    assert (first, counts) == ((events[:5], events[4]["seq"], False), [2, 2, 1])
    rest = read_page(studio.redis, archive, book, wanted._replace(after=first.next_after))
    assert (rest.events, rest.is_at_end) == (events[5:], True)


def test_it_is_for_the_operator_and_says_what_is_wrong(operator, ann):
    ann.get("events").refused("forbidden")
    operator.token_for("ann").get("events").refused("forbidden")
    assert "Did you mean round.ended?" in operator.get("events", types="table.left,round.end").invalid(
        "/types"
    )
    for name, value in (
        ("after", "-1"),
        ("after", ""),
        ("after", 2**53),
        ("types", ""),
        ("wait", 31),
        ("limit", 0),
    ):
        operator.get("events", **{name: value}).invalid(f"/{name}")


def test_turns_and_seats_are_kept_for_a_week(studio, operator_name, live_operator):
    book = keys.Book.of(operator_name, live=True)
    for player in ("ann", "bob"):
        live_operator.transfer(player, "in", 5000).ok()
    table = seat(live_operator, "ann", "bob", bank="house")
    round = live_operator.acting_for("ann").post("rounds", table=table["id"]).ok()
    live_operator.post(f"rounds/{round['id']}/void").ok()
    live_operator.post(f"tables/{table['id']}/close").ok()
    studio.trim(book, after_seconds=7 * DAY_SECONDS - 600)
    events = feed_of(live_operator)
    short_lived = {"turn.awaited", "table.joined", "table.left"}
    assert short_lived < set(types_of(events))
    studio.trim(book, after_seconds=7 * DAY_SECONDS + 1)
    assert feed_of(live_operator) == [each for each in events if each["type"] not in short_lived]
    orphans = "SELECT * FROM feed_players WHERE seq NOT IN (SELECT seq FROM feed)"
    assert studio.sql(orphans) == []


def test_in_test_mode_events_go_with_the_rest_of_history(studio, book, operator, read_feed):
    play(operator, "ann")
    operator.post("players/ann/suspend").ok()
    await_events(operator, "key.created")
    assert len(read_feed()) == 2
    studio.trim(book, after_seconds=7 * DAY_SECONDS + 1)
    assert studio.sql("SELECT type FROM feed WHERE book = :book", book=book.id) == [("key.created",)]


def test_after_an_erasure_every_event_has_the_alias(studio, book, operator, bob, read_feed):
    id, words = "zelda-3318", "Princess Zelda"
    operator.post("transfers", reference="a", player=id, direction="in", amount=5, metadata={"a": words}).ok()
    play(operator, id, metadata={"a": words})
    table, app = seat(operator, "bob"), operator.token_for(id)
    app.post("tables").ok()
    app.post(f"tables/{table['id']}/join", display_name=words).ok()
    play_at(operator, table, "bob", id)
    app.post(f"tables/{table['id']}/leave").ok()
    operator.post(f"players/{id}/suspend", reason=words).ok()
    operator.delete(f"players/{id}/suspend").ok()
    before = read_feed(player=id)
    asked = operator.delete(f"players/{id}")
    studio.trim(book)

    after = read_feed(player=asked.ok(202)["alias"])
    assert [each["id"] for each in after[:-1]] == [each["id"] for each in before]
    assert (after[-1]["type"], after[-1]["data"]) == ("player.erased", {"player": asked.body["alias"]})
    assert after[-1]["actor"]["request_id"] == asked.headers["Request-Id"]
    assert ("zelda" in json.dumps(read_feed()).lower(), read_feed(player=id)) == (False, [])


def test_no_event_holds_a_hidden_card_a_live_seed_or_a_secret(redis, book, operator, ann, bob, read_feed):
    table, app = seat(operator, "ann", "bob"), operator.token_for("bob")
    play(operator, "ann")
    play_at(operator, table, "ann", "bob")
    operator.stack("2D 3D", dealer="4D 5D", draws="6D 7D 8D", table=table["id"])
    round = ann.post("rounds", table=table["id"], amount=1000, deal=True).ok()
    ann.act(round, "hit").ok()
    operator.stack("2D 3D", dealer="4D 5D", player="bob")
    solo = app.post("rounds", amount=100, deal=True).ok()
    await_events(operator, "key.created")
    read_feed()
    shown = json.dumps(follow_feed(operator)[0])
    assert round["id"] in shown
    assert not re.search(r'"[2-8]D"|sk_|pt_|whsec_', shown)

    snapshot = load(redis, book, [keys.table(table["id"]), keys.round(solo["id"])])
    seeds = [snapshot.round(each["id"]).seed for each in (round, solo)]
    seeds += [snapshot.table(table["id"]).place.next_seed, snapshot.account("ann").solo.place.next_seed]
    assert not any(seed.text in shown for seed in seeds)
    assert seeds[-1].hash in shown


def test_the_manual_runs_and_lists_every_type(operator):
    blocks = shell_blocks(PAGE)
    printed = "".join(run_blocks(blocks, operator)).splitlines()
    assert printed == re.findall(r"^# (.*)$", "".join(blocks), re.MULTILINE)
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / PAGE).read_text(), re.MULTILINE)
    assert set(re.findall(r"`(\w+\.[\w.]+)`", " ".join(rows))) - {"actor.type"} == set(FEED_SCHEMAS)
