"""A record that is damaged in the database is reported in the feed, in the place of its event."""

import runpy
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from blackjack.archive.queries import Archive
from blackjack.archive.schema import feed, players, rounds, transfers
from blackjack.outbound.client import Client
from blackjack.service.background.webhooks import sender
from blackjack.settings import networks
from blackjack.store import keys
from tests.archive.feed import feed_of, types_of
from tests.archive.site import BOOK, Site
from tests.books.play import play
from tests.support.endpoint import Endpoint
from tests.support.manual import ROOT


@pytest.fixture
def studio(workshop):
    return workshop


def change(stores, statement):
    with stores.database.writing() as connection:
        assert connection.execute(statement).rowcount == 1


@pytest.mark.parametrize("damage", [{"document": b"junk"}, {"metadata": "{"}, {"metadata": "[]"}])
def test_a_damaged_round_is_reported_in_its_place_until_it_is_mended(studio, book, operator, damage):
    _, id, _ = (play(operator, player)["id"] for player in ("ann", "bob", "ann"))
    studio.trim(book)
    first, whole, last = feed_of(operator)
    its_row = rounds.c.id == id
    row = studio.database.ask(lambda connection: connection.execute(rounds.select().where(its_row)).one())
    change(studio, rounds.update().where(its_row).values(damage))

    [damaged] = feed_of(operator, types="round.damaged", limit=1)
    assert damaged == whole | {"id": damaged["id"], "type": "round.damaged", "data": {"id": id}}
    assert damaged["id"] != whole["id"]
    for query in ({}, {"limit": 1}, {"types": "round.ended"}, {"types": "round.ended,round.damaged"}):
        assert feed_of(operator, **query) == [first, damaged, last]
    assert feed_of(operator, player="bob", types="round.ended") == [damaged]
    assert feed_of(operator, types="transfer.created") == []
    assert operator.get("events", types="round.damaged", limit=1, wait=30).ok()["data"] == [damaged]

    change(studio, rounds.update().where(its_row).values(document=row.document, metadata=row.metadata))
    assert feed_of(operator, after=damaged["seq"] - 1) == [whole, last]


def test_a_damaged_transfer_and_a_missing_player_are_reported_too(studio, book, operator):
    for player in ("ann", "bob", "cat"):
        operator.post("transfers", reference=player, player=player, direction="in", amount=5).ok()
    lost, kept = (play(operator, player)["id"] for player in ("bob", "cat"))
    studio.trim(book)
    of_ann = (transfers.c.book == book.id, transfers.c.reference == "ann")
    change(studio, transfers.update().where(*of_ann).values(metadata="{"))
    change(studio, players.delete().where(players.c.book == book.id, players.c.id == "bob"))
    events = feed_of(operator, types="transfer.created,round.ended")
    assert [(each["type"], each["data"].get("reference") or each["data"]["id"]) for each in events] == [
        ("transfer.damaged", "ann"),
        ("transfer.damaged", "bob"),
        ("transfer.created", "cat"),
        ("round.damaged", lost),
        ("round.ended", kept),
    ]


def test_a_live_round_whose_row_is_lost_is_reported(tmp_path, new_database):
    with Site(tmp_path, new_database(), live=True) as site:
        id = site.operator.acting_for("ann").post("rounds").ok()["id"]
        site.operator.post(f"rounds/{id}/void").ok()
        site.archive()
        change(site, rounds.delete())
        events = feed_of(site.operator, types="round.ended")
    assert [(each["type"], each["data"]) for each in events] == [("round.damaged", {"id": id})]


def test_a_round_is_not_shown_under_rules_that_are_not_its_own(site):
    site.operator.post("rulesets", id="short", rules={"decks": 2}).ok(201)
    play(site.operator, "ann", ruleset="short")
    play(site.operator, "ann")
    site.archive()
    site.redis.call("DEL", BOOK.key(keys.ruleset("short")))
    created = feed.c.type == "ruleset.created"
    cut_short = feed.update().where(created).values(data=sa.func.substr(feed.c.data, 1, 30))
    for statement in (cut_short, feed.delete().where(created)):
        change(site, statement)
        assert types_of(feed_of(site.operator, types="round.ended")) == ["round.damaged", "round.ended"]


def test_a_reader_is_not_led_past_an_event_whose_own_row_is_damaged(site, caplog):
    site.operator.post("players/ann/suspend").ok()
    site.archive()
    [event] = feed_of(site.operator)
    change(site, feed.update().where(feed.c.seq == event["seq"]).values(data="{"))
    site.operator.get("events").refused("unavailable")
    assert f"feed event {event['seq']}" in caplog.text


def test_a_webhook_is_sent_the_report_and_the_example_receiver_skips_it(site, tmp_path, monkeypatch):
    # So that a busy machine is taken for neither a hung endpoint nor a lost lease.
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 100)
    monkeypatch.setattr(sender, "LEASE_MS", 120_000)
    with Endpoint() as endpoint, closing(Client(networks("127.0.0.1"))) as client:
        hook = site.operator.post("webhooks", url=endpoint.url, types=["round.ended"]).ok()
        damaged, _ = (play(site.operator, "ann")["id"] for _ in range(2))
        site.archive()
        change(site, rounds.update().where(rounds.c.id == damaged).values(document=b"junk"))
        resources = sender.SenderResources(
            site.redis, Archive(site.database), client, threading.Lock(), threading.Lock()
        )
        sender.Sender(resources, BOOK, hook["id"]).turn()
    [call] = endpoint.calls
    assert types_of(call.json["data"]) == ["round.damaged", "round.ended"]

    monkeypatch.setenv("WEBHOOK_SECRET", hook["secret"])
    monkeypatch.setenv("XP_DATABASE", str(tmp_path / "xp"))
    receiver = runpy.run_path(ROOT / "examples/webhooks/receiver.py")["app"].test_client()
    assert receiver.post("/blackjack", data=call.body, headers=call.headers).status_code == 204
    assert receiver.get("/xp/ann").json == {"xp": 25}
