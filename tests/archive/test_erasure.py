"""Erasing a player."""

from inspect import getmembers, isfunction, signature
from uuid import uuid4

import pytest

from blackjack.archive import schema
from blackjack.engine.proof.check import prove
from blackjack.service.access import guests
from blackjack.service.core.caller import Caller, Request
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.keys import Book
from tests.archive.history import pages
from tests.books.play import deal_at, follow, leave_open, play, seat
from tests.store.golden import raw_book
from tests.support.crowd import at_once

ID, NAME, NOTE = "zelda-7741", "Princess Zelda", "lives at 9 Castle Road"


def all_that_is_stored(studio, book):
    """Of the whole database, and of the book in Redis, with what is compressed written out."""
    found = [
        bytes(value) if isinstance(value, bytes | memoryview) else str(value).encode()
        for table in schema.metadata.tables
        for row in studio.sql(f"SELECT * FROM {table}")
        for value in row
    ]
    for command, name, *rest in raw_book.dump(studio.redis, book):
        values = [raw_book.as_bytes(text) for text in rest]
        found += [name.encode(), *values]
        if command == "SET" and name.startswith("round:"):
            found.append(codec.body_of(name, values[0]))
        elif name.startswith("round-log:"):
            found += [codec.body_of(name, part) for part in codec.parts_of(values[0])]
    return b"\n".join(found)


def play_out_between(table, banker, bettor):
    round = bettor.post("rounds", table=table["id"], amount=100, deal=True, client_seed="lucky").ok()
    bettor.play_out(round)
    return banker.play_out(banker.get(f"rounds/{round['id']}").ok())


@pytest.fixture
def zelda(operator):
    return operator.acting_for(ID)


@pytest.fixture
def player():
    """An id that no other test has left in the database."""
    return uuid4().hex


def test_nothing_names_them_afterwards_and_others_keep_their_rounds(studio, book, operator, zelda, bob):
    token = operator.token_for(ID)
    operator.post(
        "transfers", reference="order-9", player=ID, direction="in", amount=500, metadata={"a": NOTE}
    ).ok()
    solo = play(operator, ID, metadata={"address": NOTE})
    operator.stack("AS KH", dealer="TD 7C", player=ID)
    zelda.with_key("first").post("rounds", amount=100, deal=True).ok(201)
    closed, table = seat(operator, "bob"), seat(operator, "bob")
    shared = []
    for at in (closed, table):
        zelda.with_key(at["id"]).post(f"tables/{at['id']}/join", display_name=NAME).ok()
        shared.append(play_out_between(at, bob, zelda))
        # Enough changes of bet for the log to be set aside, in what will be the table's last round.
        last = bob.post("rounds", table=at["id"], amount=100).ok()
        for change in range(200 if at is table else 0):
            bob.move(last, "bet", amount=200 + change % 2 * 100).ok()
        zelda.post(f"tables/{at['id']}/leave").ok()
    operator.post(f"tables/{closed['id']}/close").ok()
    rows, events = follow(operator), bob.get(f"rounds/{last['id']}/events").ok()["data"]

    assert studio.redis.call("EXISTS", book.key(keys.round_log(last["id"])))
    asked = operator.delete(f"players/{ID}").ok(202)
    alias = asked["alias"]
    assert (asked["id"], operator.delete(f"players/{ID}").ok(202)) == (ID, asked)
    studio.trim(book, after_seconds=72 * 3600 - 400)
    assert ID.encode() in all_that_is_stored(studio, book)
    studio.trim(book, after_seconds=72 * 3600 + 1, hot_seconds=60)
    studio.caught_up(book)

    stored = all_that_is_stored(studio, book)
    assert [secret for secret in (ID, NAME, NOTE) if secret.encode() in stored] == []
    assert b"bob" in stored
    for before in shared:
        after = bob.get(f"rounds/{before['id']}").ok()
        assert [(hand["player"], hand["cards"]) for hand in after["hands"]] == [
            (alias, hand["cards"]) for hand in before["hands"]
        ]
        assert after["you"]["net"] == before["you"]["net"]
        prove(after)
    assert str(bob.get(f"rounds/{last['id']}/events").ok()["data"]) == str(events).replace(ID, alias)
    assert str(follow(operator)) == str(rows).replace(ID, alias)
    assert operator.get(f"rounds/{solo['id']}").ok()["metadata"] == {}
    transfer = operator.get("transfers/order-9").ok()
    assert (transfer["player"], transfer["metadata"]) == (alias, {})
    assert len(pages(operator, "rounds", player=alias)) == 6
    seen = bob.get(f"tables/{table['id']}/events").ok()["data"]
    assert {event["display_name"] for event in seen if event.get("player") == alias and "seat" in event} == {
        None
    }

    token.get("me").refused("unauthorized")
    assert (pages(zelda, "rounds"), zelda.balance()) == ([], (100_000, 0))
    assert "Idempotent-Replayed" not in zelda.with_key("first").post("rounds", amount=100, deal=True).headers
    again = zelda.with_key(table["id"]).post(f"tables/{table['id']}/join", display_name=NAME).ok()
    assert [seat["player"] for seat in again["players"]] == ["bob", ID]
    operator.transfer(alias, "in", 1).refused("player_erasing")


def test_at_once_their_tokens_end_and_nothing_is_written_for_them(operator, ann):
    token, round, table = operator.token_for("ann"), play(operator, "ann"), seat(operator)
    token.get("me").ok()
    operator.delete("players/ann").ok(202)
    token.get("me").refused("unauthorized")
    for answer in (
        ann.post("rounds"),
        ann.act(round, "hit"),
        ann.post("tables"),
        ann.post(f"tables/{table['id']}/join"),
        operator.transfer("ann", "in", 100),
        operator.post("players/ann/tokens"),
        operator.delete("players/ann/tokens"),
        operator.post("players/ann/suspend"),
        operator.post("test/shoes", player="ann"),
    ):
        answer.refused("player_erasing")
    assert ann.get(f"rounds/{round['id']}").ok()["you"]["net"] == 1000


def test_not_with_a_seat_or_an_open_round(operator, ann, bob):
    round, table = leave_open(operator, "ann"), seat(operator, "bob")
    for player in ("ann", "bob"):
        operator.delete(f"players/{player}").refused("player_in_play")
    ann.act(round, "stand").ok()
    bob.post(f"tables/{table['id']}/leave").ok()
    for player in ("ann", "bob"):
        operator.delete(f"players/{player}").ok(202)


def test_not_with_a_live_balance(studio, operator_name, live_operator):
    book = Book.of(operator_name, live=True)
    live_operator.transfer("ann", "in", 500, currency="GOLD").ok()
    live_operator.delete("players/ann").refused("player_has_money")
    live_operator.transfer("ann", "out", 500, currency="GOLD").ok()
    alias = live_operator.delete("players/ann").ok(202)["alias"]
    studio.trim(book)
    assert [row["player"] for row in follow(live_operator)] == [alias, alias]


def test_a_deposit_or_a_seat_never_gets_in_beside_it(live_operator):
    table = live_operator.post("tables", ruleset="classic", bank="house", seats=3).ok()
    for number in range(12):
        player = live_operator.acting_for(f"p{number}")
        player.get("me").ok()
        erased, other = at_once(
            lambda player=player: live_operator.delete(f"players/{player.player}"),
            (lambda player=player: player.post(f"tables/{table['id']}/join"))
            if number % 4 == 0
            else lambda player=player: live_operator.transfer(player.player, "in", 100),
        )
        assert sorted([erased.status == 409, other.status == 409]) == [False, True]


def test_it_waits_for_a_round_that_others_are_still_playing(studio, book, operator, bob):
    table = seat(operator, "bob", "cat", "dan")
    cat, dan = map(operator.acting_for, ("cat", "dan"))
    operator.stack("TS 9H", dealer="TD 7C", table=table["id"])
    round = dan.post(
        "rounds", table=table["id"], amount=100, side_bets=[{"type": "pair", "amount": 100, "on": "cat"}]
    ).ok()
    cat.post(f"tables/{table['id']}/leave").ok()
    alias = operator.delete("players/cat").ok(202)["alias"]
    studio.trim(book)
    cat.post("rounds").refused("player_erasing")

    bob.act(dan.act(dan.move(round, "deal").ok(), "stand").ok(), "stand").ok()
    studio.trim(book)
    assert bob.get(f"tables/{table['id']}").ok()["round"]["side_bets"][0]["on"] == alias
    assert studio.redis.call("EXISTS", book.key(keys.account("cat"))) == 0
    assert deal_at(operator, table, "bob")["status"] == "playing"


def test_every_key_that_is_named_after_a_player_is_known():
    named = {
        name_of(ID)
        for _, name_of in getmembers(keys, isfunction)
        if [*signature(name_of).parameters] == ["player"] and name_of is not keys.named_after
    }
    in_outbox_or_deadlines = {keys.protections(ID), keys.ejection(ID)}
    assert set(keys.named_after(ID)) == named - in_outbox_or_deadlines


def test_their_hourly_counts_do_not_outlast_them(studio, book, operator, player):
    token = operator.token_for(player)
    token.post("tables").ok()
    operator.move(token.post("rounds").ok(), "void").ok()
    operator.delete(f"players/{player}").ok(202)
    studio.trim(book)
    assert player.encode() not in all_that_is_stored(studio, book)


def test_a_busy_table_that_remembers_their_bet_does_not_hold_it_up(studio, book, operator, player, bob):
    zelda = operator.acting_for(player)
    table = seat(operator, "bob", player)
    play_out_between(table, bob, zelda)
    zelda.post(f"tables/{table['id']}/leave").ok()
    operator.delete(f"players/{player}").ok(202)
    studio.caught_up(book)
    for step, _ in enumerate(studio.trimming(book)):
        bob.post(f"tables/{table['id']}/join", display_name=f"Bob {step}").ok()
    assert player.encode() not in all_that_is_stored(studio, book)


def test_a_guests_pass_goes_with_them(studio, book, operator, monkeypatch):
    monkeypatch.setattr(guests, "_guest_book", lambda redis: book)
    request = Request(studio.redis, Caller(book), idempotency_key="first")
    guest = guests.admit_guest(request, Settings(demo=True), "127.0.0.1", None).body
    assert guest["guest_pass"].encode() in all_that_is_stored(studio, book)
    operator.delete(f"players/{guest['player']}").ok(202)
    studio.trim(book, after_seconds=72 * 3600 + 1, hot_seconds=60)
    studio.caught_up(book)
    assert guest["guest_pass"].encode() not in all_that_is_stored(studio, book)
