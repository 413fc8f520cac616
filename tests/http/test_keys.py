"""Creating, listing and revoking keys through the API."""

import time
from functools import partial
from types import SimpleNamespace
from typing import get_args
from unittest.mock import patch

import pytest

from blackjack.redis_client import Unavailable
from blackjack.service.access import api_keys
from blackjack.service.access import credentials as credentials_module
from blackjack.service.access.credentials import Credentials
from blackjack.service.core.caller import Request
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store import keys
from blackjack.store.format.records import Scope
from blackjack.store.registry.api_keys import ApiKeys
from tests.store.golden import raw_book
from tests.support.calendar import ms
from tests.support.client import Client
from tests.support.crowd import at_once
from tests.support.redis_process import wait_until

ALL = list(get_args(Scope))


def make(maker, *scopes, **terms):
    """The new key's view, and a client that holds it."""
    made = maker.post("keys", scopes=scopes, **terms).ok(201)
    return made, Client(maker.port, made["secret"])


def listed(operator):
    return {key["id"]: key for key in operator.get("keys", limit=200).ok()["data"]}


def in_process(redis, operator, idempotency_key=None):
    """`create_key` for this operator, with no server in between."""
    request = Request(redis, Credentials(redis).check(operator.secret).caller, idempotency_key)
    return partial(api_keys.create_key, request, operator.secret, ["read"])


def test_a_key_works_at_once_and_until_it_is_revoked(operator):
    [root] = listed(operator).values()
    made, dana = make(operator, "support", "read", "read", name="Dana")
    assert (made["scopes"], made["created_by"]) == (["read", "support"], root["id"])
    assert (root["scopes"], root["created_by"]) == (ALL, None)
    assert made.pop("secret").endswith(made["last4"])
    assert operator.get("keys").ok()["data"][0] == made
    assert (made["last_used_at"], made["expires_at"]) == (None, None)

    dana.post("players/ann/suspend").ok()
    used_at = wait_until(lambda: listed(operator)[made["id"]]["last_used_at"], "its use")
    assert ms(made["created_at"]) - 1000 < ms(used_at) <= time.time() * 1000

    first, again = (operator.delete(f"keys/{made['id']}").ok() for _ in range(2))
    assert (
        first["revoked_at"] == again["revoked_at"] == listed(operator)[made["id"]]["revoked_at"] is not None
    )
    wait_until(lambda: dana.get("ledger").status == 401, "the key to stop working")


def test_a_key_reaches_only_its_own_operator_and_mode(operator, live_operator, other_operator):
    made, _ = make(live_operator, "read")
    assert made["secret"].startswith("sk_live_")
    for stranger in (operator, other_operator):
        assert made["id"] not in listed(stranger)
        stranger.delete(f"keys/{made['id']}").refused("not_found")
    live_operator.delete(f"keys/{made['secret']}").refused("not_found")
    assert listed(live_operator)[made["id"]]["revoked_at"] is None


def test_a_key_neither_grants_nor_revokes_more_than_it_has(operator):
    [root] = listed(operator)
    (cashier, _), (reader, _) = make(operator, "read", "money"), make(operator, "read")
    _, admin = make(operator, "keys", "read", "manage", expires_at="2999-01-01")
    before = listed(operator).keys()
    assert "money" in admin.post("keys", scopes=["read", "money"]).refused("forbidden")["detail"]
    for id in (root, cashier["id"]):
        admin.delete(f"keys/{id}").refused("forbidden")
    assert listed(operator).keys() == before
    assert not any(key["revoked_at"] for key in listed(operator).values())

    admin.delete(f"keys/{reader['id']}").ok()
    make(operator, *ALL)[1].delete(f"keys/{root}").ok()


def test_manage_can_grant_and_revoke_support_and_not_the_other_way_round(operator):
    manager, admin = make(operator, "keys", "manage")
    made, lead = make(admin, "keys", "support")
    assert (manager["scopes"], made["scopes"]) == (["manage", "keys"], ["support", "keys"])
    lead.post("keys", scopes=["manage"]).refused("forbidden")
    lead.delete(f"keys/{manager['id']}").refused("forbidden")
    admin.delete(f"keys/{made['id']}").ok()


@pytest.mark.parametrize("name", ["Dana O'Brien (support)", "सीता", "dana+night@acme.example"])
def test_a_key_can_have_anyones_name(operator, name):
    made, _ = make(operator, "read", name=name)
    assert listed(operator)[made["id"]]["name"] == name


def test_a_new_key_expires_no_later_than_its_maker(operator):
    maker, admin = make(operator, "keys", expires_at="2999-01-01")
    assert make(admin, "keys")[0]["expires_at"] == maker["expires_at"]
    assert make(admin, "keys", expires_at="2998-01-01")[0]["expires_at"].startswith("2998-01-01T00:00")
    late = admin.post("keys", scopes=["keys"], expires_at="2999-01-01T00:00:00.001Z")
    assert maker["expires_at"] in late.invalid("/expires_at")


def test_a_remembered_key_is_refused_from_the_moment_that_it_expires(redis, operator, monkeypatch):
    made, _ = make(operator, "read", expires_at="2999-01-01")
    credentials, started, passed = Credentials(redis), time.monotonic(), 0
    monkeypatch.setattr(credentials_module, "time", SimpleNamespace(monotonic=lambda: started + passed))
    monkeypatch.setattr(ApiKeys, "_now", lambda _: ms(made["expires_at"]) - 1000 + passed * 1000)
    assert credentials.check(made["secret"]).expires_at == started + 1
    passed = 1
    with pytest.raises(ServiceRefusal, match="expired"):
        credentials.check(made["secret"])


def test_a_key_that_revokes_itself_makes_no_successor_and_leaves_what_it_made(operator):
    made, admin = make(operator, "keys", "play", "read")
    token, (_, child) = admin.token_for("ann"), make(admin, "read")
    admin.delete(f"keys/{made['id']}").ok()
    for _ in range(6):
        admin.post("keys", scopes=["keys"]).refused("unauthorized")
    token.get("me").ok()
    child.get("ledger").ok()


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({"scopes": None}, "/scopes"),
        ({"scopes": []}, "/scopes"),
        ({"scopes": "read"}, "/scopes"),
        ({"scopes": ["write"]}, "/scopes/0"),
        ({"name": ""}, "/name"),
        ({"name": "two\nlines"}, "/name"),
        ({"name": "x" * 65}, "/name"),
        ({"name": " "}, "/name"),
        ({"name": "Dana\u202e"}, "/name"),
        ({"expires_at": "1970-01-01"}, "/expires_at"),
        ({"expires_at": "soon"}, "/expires_at"),
        ({"operator": "rival"}, "/operator"),
    ],
)
def test_bad_input_makes_no_key(operator, body, pointer):
    operator.post("keys", **{"scopes": ["read"], **body}).invalid(pointer)
    assert len(listed(operator)) == 1


def test_repeats_make_one_key_whose_secret_redis_never_holds(redis, book, operator):
    send = partial(operator.with_key("once").post, "keys", scopes=["read"])
    [(id, secret)] = {(each.ok(201)["id"], each.body["secret"]) for each in at_once(*[send] * 6)}
    assert len(listed(operator)) == 2
    stored = repr([raw_book.dump(redis, book), redis.call("HGETALL", keys.API_KEYS)])
    assert secret.removeprefix("sk_test_") not in stored

    operator.delete(f"keys/{id}").ok()
    assert send().ok()["revoked_at"]
    _, colleague = make(operator, "keys", "read")
    colleague.with_key("once").post("keys", scopes=["read"]).refused("idempotency_key_reused")


@pytest.mark.parametrize("step", ["add", "_announce"])
def test_a_repeat_finishes_a_request_that_failed_halfway(redis, operator, step):
    def fail(*_):
        raise Unavailable("The registry is away.")

    create = in_process(redis, operator, "once")
    with patch.object(ApiKeys, step, fail), pytest.raises(Unavailable):
        create()
    Client(operator.port, create().body["secret"]).get("ledger").ok()
    assert len(listed(operator)) == 2


def test_the_limits_hold_in_a_race(redis, operator, monkeypatch):
    monkeypatch.setattr(api_keys, "MOST_WORKING", 4)
    monkeypatch.setattr(api_keys, "MOST_EVER", 5)
    create = in_process(redis, operator)

    def attempt():
        try:
            return create().body["id"]
        except ServiceRefusal as refusal:
            return refusal.code

    made = [id for id in at_once(*[attempt] * 12) if id != "too_many_keys"]
    assert len(made) == 3
    for id in made:
        operator.delete(f"keys/{id}").ok()
    assert [attempt() == "too_many_keys" for _ in range(2)] == [False, True]


def test_a_long_list_is_paged(redis, operator, operator_name):
    for _ in range(119):
        ApiKeys(redis).create(operator_name, live=False)
    pages = [operator.get("keys").ok()]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(operator.get("keys", cursor=cursor).ok())
    assert [len(page["data"]) for page in pages] == [50, 50, 20]
    assert [key["id"] for page in pages for key in page["data"]] == list(listed(operator))
    operator.get("keys", cursor="nonsense").invalid("/cursor")
