"""A private table is entered by its code, and to everyone else it does not exist."""

import json
from collections import Counter
from functools import partial
from unittest.mock import patch

import pytest

from blackjack.engine.table.state import UNUSED_MS
from blackjack.service.background.trimmer import trim
from blackjack.service.core.invitations import MOST_INVITATIONS
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.play import invites
from blackjack.store.saving import table_links
from blackjack.store.snapshot import load
from blackjack.web.routes import all_routes
from tests.support.crowd import at_once
from tests.support.hands_on import local_worker
from tests.support.stream import Stream
from tests.tables.evening import add_bot, bet, join, kick, leave, look_at, round_when, set_table

WRONG = "2222-2222"


def private_table(operator, *players, **settings):
    table = set_table(operator, private=True, **{"bank": "house"} | settings)
    for player in players:
        enter(player, table).ok(200)
    return table


def enter(player, table, **body):
    return player.post("tables/join", code=table["invite_code"], **body)


def invite(caller, table):
    return caller.post(f"tables/{table['id']}/invite")


def is_hidden(viewer, table):
    return viewer.get(f"tables/{table['id']}").status == 404


def test_a_code_can_be_typed_as_it_was_heard(operator, ann):
    table = private_table(operator)
    code = table["invite_code"]
    assert len(code) == 8
    assert set(code) <= set(invites.ALPHABET) - set("0O1IL5S8B")
    seated = ann.post("tables/join", code=f" {code[:4].lower()} - {code[4:]}", display_name="Ann").ok()
    assert (seated["id"], seated["private"], seated["invite_code"]) == (table["id"], True, code)
    assert seated["players"][0]["display_name"] == "Ann"
    assert [each["id"] for each in ann.get("tables").ok()["data"]] == [table["id"]]


def test_every_route_answers_an_outsider_as_if_there_were_no_such_table(operator, ann, bob):
    table = private_table(operator, ann)
    operator.stack("TS 9H", dealer="TD 7C", table=table["id"])
    round = bet(ann, table, amount=1000, deal=True).ok()
    bodies = {"bet": {"amount": 1000}, "act": {"action": "hit"}, "insure": {"accept": False}}

    def answers(caller, ids):
        found = [
            caller.get("rounds", table=ids["tables"]),
            caller.post("rounds", table=ids["tables"], amount=1000),
        ]
        for route in all_routes():
            parts = route.path.split("/")
            if "{id}" in parts and parts[2] in ids:
                body = json.dumps(bodies[parts[-1]]).encode() if parts[-1] in bodies else None
                found.append(caller.send(route.method, route.path.format(id=ids[parts[2]]), body))
        return [(answer.status, answer.body) for answer in found]

    real = {"tables": table["id"], "rounds": round["id"]}
    unreal = {kind: id[:-4] + "0000" for kind, id in real.items()}
    for outsider in (bob, operator.token_for("bob"), operator.token_for("bob", currencies=["GEMS"])):
        assert answers(outsider, real) == answers(outsider, unreal)
        assert {status for status, _ in answers(outsider, real)} == {403, 404}
        assert outsider.get("tables").ok()["data"] == outsider.get("rounds").ok()["data"] == []


def test_one_who_left_can_watch_and_come_back_but_sees_no_code_meanwhile(operator, ann, bob):
    table = private_table(operator, ann, bob)
    assert leave(bob, table).ok()["invite_code"] is None
    code = invite(operator, table).ok()["invite_code"]
    assert look_at(ann, table)["invite_code"] == code
    assert code not in json.dumps([look_at(bob, table), bob.get(f"tables/{table['id']}/events").ok()])
    assert join(bob, table).ok()["invite_code"] == code


def test_a_kicked_player_needs_the_code_again(operator, ann, bob):
    table = private_table(operator, ann, bob)
    operator.stack("TS 9H", "TC 9D", dealer="TD 7C", table=table["id"])
    round = bet(ann, table, amount=1000, deal=True).ok()
    bet(bob, table, amount=1000, deal=True).ok()
    kick(operator, table, "bob").ok()
    assert join(bob, table).ok()["invite_code"] is None
    ann.act(round, "stand").ok()
    assert is_hidden(bob, table)
    join(bob, table).refused("not_found")
    assert bob.get(f"rounds/{round['id']}").ok()["status"] == "settled"
    enter(bob, table).ok()


def test_streams_that_share_a_read_show_the_code_only_to_those_seated(pair, operator_name):
    operator = pair.operator(operator_name)
    ann, bob = map(operator.acting_for, ("ann", "bob"))
    table = private_table(operator, ann, bob)
    leave(bob, table).ok()
    with Stream(ann, table) as seated, Stream(bob, table) as watching:
        code = invite(operator, table).ok()["invite_code"]
        seated.table(lambda shown: shown["invite_code"] == code)
        watching.catch_up(join(ann, table, display_name="Ann").ok())
    assert {shown["invite_code"] for shown in watching.tables} == {None}
    assert code not in watching.text + pair.near.log()


def test_a_kicked_players_stream_ends_with_their_seat(operator, ann, bob):
    table = private_table(operator, ann, bob)
    operator.stack("TS 9H", "TC 9D", dealer="TD 7C", table=table["id"])
    round = bet(ann, table, amount=1000, deal=True).ok()
    bet(bob, table, amount=1000, deal=True).ok()
    with Stream(bob, table) as stream:
        stream.catch_up(kick(operator, table, "bob").ok())
        ann.act(round, "stand").ok()
        stream.read_to_end()


def test_a_banned_player_is_told_that_the_code_is_wrong(operator, ann):
    table = private_table(operator, ann)
    kick(operator, table, "ann", ban=True).ok()
    assert enter(ann, table).refused("not_found") == ann.post("tables/join", code=WRONG).body
    kick(operator, table, "ann", ban=False).ok()
    assert is_hidden(ann, table)


def test_a_refused_join_lets_nobody_in(operator, ann, bob, cat):
    table = private_table(operator, ann, bob, seats=2)
    enter(cat, table).refused("table_full")
    leave(bob, table).ok()
    enter(operator.token_for("cat", currencies=["GEMS"]), table).refused("forbidden")
    assert is_hidden(cat, table)


def test_the_creator_replaces_the_code_and_a_guest_cannot(operator, ann, bob, cat):
    table = ann.post("tables", private=True).ok(201)
    assert (table["creator"], look_at(ann, table)["invite_code"]) == ("ann", None)
    joining = partial(enter, bob.with_key("once"), table)
    joining().ok()
    invite(bob, table).refused("forbidden")
    new = invite(ann, table).ok()
    enter(cat, table).refused("not_found")
    enter(cat, new).ok()
    assert joining().headers["Idempotent-Replayed"] == "true"
    invite(operator, set_table(operator)).refused("action_not_allowed")


def test_a_private_table_is_never_listed(operator):
    operator.post("tables", private=True, listed=True).invalid("/listed")
    operator.send("PATCH", f"tables/{private_table(operator)['id']}", b'{"listed":true}').invalid("/listed")


def test_a_code_is_of_one_book(operator, other_operator):
    enter(other_operator.acting_for("ann"), private_table(operator)).refused("not_found")


@pytest.mark.parametrize("with_token", [False, True])
def test_a_player_gets_twenty_wrong_codes_an_hour_even_at_once(operator, ann, bob, with_token):
    table, guesser = private_table(operator), operator.token_for("ann") if with_token else ann
    enter(guesser, table).ok()
    guess = partial(guesser.post, "tables/join", code=WRONG)
    answers = [answer for _ in range(5) for answer in at_once(*[guess] * 6)]
    assert Counter(answer.status for answer in answers) == {404: 20, 429: 10}
    refused = enter(ann, table)
    refused.refused("rate_limited")
    assert 0 < int(refused.headers["Retry-After"]) <= 3600
    enter(bob, table).ok()


def test_two_tables_never_share_a_code_and_a_closed_table_frees_its_own(redis_setup, operator, ann):
    codes = ["AAAAAAAA", "AAAAAAAA", "CCCCCCCC", "AAAAAAAA"]
    with (
        local_worker(redis_setup.service_url, operator.secret) as local,
        patch.object(invites, "new_code", side_effect=codes),
    ):
        first, second = private_table(local), private_table(local)
        assert (first["invite_code"], second["invite_code"]) == ("AAAAAAAA", "CCCCCCCC")
        assert operator.post(f"tables/{first['id']}/close").ok()["invite_code"] is None
        enter(ann, first).refused("not_found")
        invite(operator, first).refused("table_closed")
        third = private_table(local)
    assert enter(ann, first).ok()["id"] == third["id"]


def test_a_test_table_that_expires_frees_its_code(operator, ann, redis, book):
    table = ann.post("tables", private=True).ok()
    list(trim(redis, book, before=2**45))
    assert is_hidden(operator, table)
    assert not redis.call("ZCARD", book.key(keys.DEADLINES))
    assert not redis.call("EXISTS", book.key(keys.invite(table["invite_code"])))


def test_one_code_serves_a_table_and_its_overflow_tables(operator, ann, bob, cat):
    table = private_table(operator, ann, bob, seats=2, overflow=True)
    extra = enter(cat, table).ok()
    assert (extra["overflow_of"], extra["invite_code"]) == (table["id"], table["invite_code"])
    assert look_at(cat, table)["invite_code"] is None
    assert is_hidden(operator.acting_for("dan"), extra)
    code = invite(operator, table).ok()["invite_code"]
    assert look_at(cat, extra)["invite_code"] == code
    kick(operator, table, "cat").ok()
    assert is_hidden(cat, table)
    assert is_hidden(cat, extra)


def test_a_stream_at_an_overflow_table_is_sent_a_new_code(operator, ann, bob, cat):
    table = private_table(operator, ann, bob, seats=2, overflow=True)
    with Stream(cat, enter(cat, table).ok()) as stream:
        stream.table(lambda shown: shown["invite_code"] == table["invite_code"])
        code = invite(operator, table).ok()["invite_code"]
        stream.table(lambda shown: shown["invite_code"] == code)


def test_a_bot_plays_at_a_private_table(operator, ann):
    table = private_table(operator, ann)
    add_bot(ann, table).ok()
    operator.stack("TS 9H", "TC 9D", dealer="TD 7C", table=table["id"])
    bet(ann, table, amount=1000, deal=True).ok()
    ann.act(round_when(ann, table, "playing"), "stand").ok()
    assert len(round_when(ann, table, "settled")["results"]) == 2


def test_a_player_is_remembered_at_a_limited_number_of_tables(operator, ann, redis, book):
    kept, left = private_table(operator, ann), private_table(operator, ann)
    leave(ann, left).ok()
    for _ in range(10 * MOST_INVITATIONS):
        ann.post("tables", private=True).ok()
    assert len(load(redis, book, [keys.account("ann")]).account("ann").invited_to) == MOST_INVITATIONS
    assert is_hidden(ann, left)
    assert look_at(ann, kept)["invite_code"] == kept["invite_code"]
    leave(ann, kept).ok()


@pytest.fixture
def friend(live_operator):
    """A live token with a game that players bank, and one that the house does."""
    for id, ruleset, bank in (("social", "friends", "players"), ("casino", "classic", "house")):
        live_operator.post("games", id=id, name=id, ruleset=ruleset, currency="GOLD", bank=bank).ok()
    return live_operator.token_for("ann", games=["social", "casino"])


def test_in_live_mode_friends_need_only_their_tokens(live_operator, friend):
    table = friend.post("tables", game="social", private=True, name="Ours", seats=3).ok(201)
    assert (table["game"], table["currency"], table["name"], table["seats"]) == ("social", "GOLD", "Ours", 3)
    join(friend, table, bank_limit=0).ok()
    bob = live_operator.token_for("bob", games=["social"])
    enter(bob, table).invalid("/bank_limit")
    assert len(enter(bob, invite(friend, table).ok(), bank_limit=0).ok()["players"]) == 2


@pytest.mark.parametrize(
    "asked",
    [
        *({"bet_seconds": 1}, {"turn_seconds": 1}, {"on_timeout": "quit"}, {"overflow": True}),
        *({"listed": True}, {"metadata": {"a": "b"}}, {"private": False}, {"game": "casino"}),
    ],
    ids=str,
)
def test_a_live_player_chooses_nothing_but_the_name_and_the_seats(live_operator, friend, asked):
    friend.post("tables", **{"game": "social", "private": True} | asked).refused("forbidden")
    assert live_operator.get("tables").ok()["data"] == []


def test_a_live_player_needs_a_token_with_games_and_keeps_to_the_hourly_limit(live_operator, friend):
    for player in (
        live_operator.acting_for("ann"),
        live_operator.token_for("ann", rulesets=["friends"], currencies=["GOLD"], banks=["players"]),
    ):
        player.post("tables", game="social", private=True).refused("forbidden")
    for _ in range(Settings().tables_per_hour):
        friend.post("tables", game="social", private=True).ok()
    friend.post("tables", game="social", private=True).refused("rate_limited")


def test_a_players_own_table_closes_once_it_has_long_gone_unused(operator, ann, bob, redis, book):
    shown = ann.post("tables", private=True).ok()
    name = keys.table(shown["id"])
    table = load(redis, book, [name]).table(shown["id"])
    assert float(redis.call("ZSCORE", book.key(keys.DEADLINES), name)) == table.created_at + UNUSED_MS
    table.created_at -= UNUSED_MS
    redis.call("SET", book.key(name), codec.pack_document(table, table_links(table)))
    enter(bob, shown).refused("not_found")
    assert look_at(ann, shown)["status"] == "closed"
    assert not redis.call("EXISTS", book.key(keys.invite(shown["invite_code"])))
