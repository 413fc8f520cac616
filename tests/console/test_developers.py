"""Keys, webhooks and wallets at the console."""

import re
from typing import get_args

import msgspec
import pytest
from standardwebhooks import Webhook as Verifier

from blackjack.outbound.headers import NO_HEADERS
from blackjack.outbound.signing import Secrets
from blackjack.service.money.wallets import restore_lost_wallet
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import ExternalWallet, Scope, Webhooks
from blackjack.store.snapshot import load
from blackjack.web.console.screens.developers.lists import KEYS_A_PAGE
from blackjack.web.console.sentences import key_label
from tests.console.staff import Staff, signed_in
from tests.support.client import Client
from tests.support.crowd import at_once
from tests.support.endpoint import Endpoint
from tests.support.redis_process import wait_until


@pytest.fixture
def receiver():
    with Endpoint() as endpoint:
        yield endpoint


@pytest.fixture
def hook(operator, receiver):
    """The path of a webhook, under /v1 and under /console/developers."""
    made = operator.post("webhooks", url=receiver.url, types=["round.ended"], headers={"X-Pass": "hunter2"})
    return f"webhooks/{made.ok()['id']}"


def secret_on(page):
    return page.ok().fields["secret"][0]


def double_click(page, **typed):
    """Both requests at once, and then one that comes late."""
    return [*at_once(*[lambda: page.send(**typed)] * 2), page.send(**typed)]


def test_a_new_key_works_and_its_secret_is_only_on_one_page(staff, operator, studio):
    form = staff.open("developers/keys/new")
    pages = double_click(form, name="Sam", scopes=["read", "support"], expires_at="2099-01-01T09:30")
    [secret] = set(map(secret_on, pages))
    key, _ = operator.get("keys").ok()["data"]
    assert (key["name"], key["scopes"]) == ("Sam", ["read", "support"])
    assert key["expires_at"].startswith("2099-01-01T09:30")
    Client(operator.port, secret).get("games").ok()
    wait_until(lambda: f'"{key["id"]}"' in studio.server.log(), "the log")
    elsewhere = [staff.open("developers").html, staff.cookies.output(), studio.server.log()]
    assert secret not in "".join([*elsewhere, *(f"{page.path}{page.headers}{page.links}" for page in pages)])


def test_every_scope_is_offered_but_a_session_hands_out_only_its_own(staff, operator):
    def offered(page):
        return set(re.findall(r'name="scopes" value="(\w+)"', page.html))

    assert offered(staff.open("developers/keys/new")) == set(get_args(Scope))
    form = signed_in(operator, scopes=["keys", "read"]).open("developers/keys/new")
    assert offered(form) == {"keys", "read"}
    refused = form.send(name="Sam", scopes=["read", "money"])
    assert (refused.status, refused.fields["name"], refused.fields["scopes"]) == (403, ["Sam"], ["read"])
    assert "Tick at least one" in form.send(name="Sam").text
    [own] = operator.get("keys").ok()["data"]
    assert form.staff.open(f"developers/keys/{own['id']}/revoke").send().status == 403
    assert "Revoke" not in form.staff.open("developers").text


def test_revoking_says_which_key_and_ends_its_sessions(staff, operator, other_operator):
    key = operator.post("keys", name="Sam", scopes=["read"]).ok()
    sam = Staff(operator.port).open("sign-in").send(key=key["secret"]).staff
    form = staff.open(f"developers/keys/{key['id']}/revoke")
    assert f"Sam, which ends in {key['last4']}" in form.text
    assert "cannot be undone" in form.text
    assert {page.ok().path for page in double_click(form)} == {"/console/developers"}
    assert operator.get(f"keys/{key['id']}").ok()["revoked_at"]
    assert not sam.is_signed_in
    other_operator.get(f"keys/{key['id']}").refused("not_found")


def test_older_keys_are_on_the_next_page(staff, operator):
    for number in range(KEYS_A_PAGE):
        operator.post("keys", name=f"Key {number}", scopes=["read"]).ok()
    first = staff.open("developers")
    assert "(yours)" not in first.text
    assert "(yours)" in staff.open(next(link for link in first.links if "developers?cursor" in link)).text


def test_a_new_webhook_is_signed_with_the_secret_that_was_shown(staff, operator, receiver):
    form = staff.open("developers/webhooks/new")
    pages = double_click(form, url=receiver.url, types=["round.ended"], headers="X-Pass: a:b \r\n\r\nUrl: c")
    [secret], [made] = set(map(secret_on, pages)), operator.get("webhooks").ok()["data"]
    assert made["types"] == ["round.ended"]
    tested = double_click(staff.open(f"developers/webhooks/{made['id']}/test"))
    assert "accepted the test" in tested[-1].text
    assert "Accepted (204) A test" in tested[-1].text
    assert {page.status for page in tested} == {200}
    [call] = receiver.calls
    Verifier(secret).verify(call.body, call.headers)
    assert (call.headers["x-pass"], call.headers["url"]) == ("a:b", "c")


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ({"url": "receiver"}, "Must begin with https://"),
        ({"headers": "hunter2"}, "its name, a colon and its value"),
        ({"headers": "A: 1\nA: 2"}, "Give it once"),
        ({"headers": "Host: x"}, "The service sets this header"),
        ({"max_batch": "1001"}, "1000"),
    ],
)
def test_a_refused_webhook_keeps_what_was_typed(staff, operator, receiver, typed, advice):
    page = staff.open("developers/webhooks/new").send(**{"url": receiver.url} | typed)
    assert (page.status, operator.get("webhooks").ok()["data"]) == (422, [])
    assert advice in page.text
    assert {name: page.fields[name][0] for name in typed} == typed


def test_a_failed_test_says_why(staff, hook, receiver):
    receiver.answer = lambda call: 500
    assert "The test failed. The endpoint answered 500." in staff.open(f"developers/{hook}/test").send().text


def test_editing_never_shows_secret_headers_and_drops_them_only_when_told(staff, operator, hook, receiver):
    form = staff.open(f"developers/{hook}/edit")
    assert "hunter2" not in form.html
    form.send(max_batch="5", types=None).ok()
    saved = operator.get(hook).ok()
    assert (saved["max_batch"], saved["types"], saved["header_names"]) == (5, None, ["X-Pass"])
    form = staff.open(f"developers/{hook}/edit").send(url=f"{receiver.url}/new")
    assert "Type them again" in form.text
    assert {page.status for page in double_click(form, remove_headers="y")} == {200}
    saved = operator.get(hook).ok()
    assert (saved["url"], saved["header_names"]) == (f"{receiver.url}/new", [])


def test_a_paused_webhook_gets_what_it_missed_once_it_is_resumed(
    staff, operator, hook, receiver, studio, book
):
    assert "Nothing is being sent" in staff.open(f"developers/{hook}/pause").send().text
    operator.post(f"{hook}/pause").ok()
    ann = operator.acting_for("ann")
    round = ann.play_out(ann.post("rounds", amount=100, deal=True).ok())
    studio.caught_up(book)
    changes = operator.get("events", types="webhook.changed").ok()["data"]
    assert [each["data"]["change"] for each in changes] == ["created", "paused"]
    assert (operator.get(hook).ok()["status"], receiver.calls) == ("paused", [])
    staff.open(f"developers/{hook}/resume").send().ok()
    wait_until(lambda: receiver.calls, "the delivery", 90)
    assert receiver.calls[0].json["data"][0]["data"]["id"] == round["id"]


def test_a_webhook_that_was_restored_says_what_it_waits_for(staff, operator, hook, studio, book):
    commit = Commit(load(studio.redis, book, [keys.WEBHOOKS]))
    [whole] = commit.snapshot.need(keys.WEBHOOKS, Webhooks).all
    restored = msgspec.structs.replace(whole, headers=NO_HEADERS, needs_secret=True, needs_headers=True)
    commit.put(keys.WEBHOOKS, Webhooks([restored]))
    assert commit.send(studio.redis)
    assert "until you replace its secret and headers" in staff.open("").text
    assert "type its secret headers again" in staff.open(f"developers/{hook}").text
    staff.open(f"developers/{hook}/edit").send().ok()
    assert operator.get(hook).ok()["waiting_for"] == ["secret"]
    staff.open(f"developers/{hook}/rotate").send().ok()
    assert operator.get(hook).ok()["status"] == "active"


def test_a_replaced_secret_signs_the_next_call(staff, operator, hook, receiver):
    [secret] = set(map(secret_on, double_click(staff.open(f"developers/{hook}/rotate"))))
    operator.post(f"{hook}/test").ok()
    Verifier(secret).verify(receiver.calls[0].body, receiver.calls[0].headers)
    assert len(receiver.calls[0].headers["webhook-signature"].split()) == 2


def test_a_double_click_on_delete_ends_at_the_list(staff, operator, hook):
    pages = double_click(staff.open(f"developers/{hook}/delete"))
    assert {page.ok().path for page in pages} == {"/console/developers"}
    operator.get(hook).refused("not_found")


def test_a_wallet_is_connected_only_after_asking_and_is_then_edited(staff, operator, receiver):
    question = staff.open("developers/wallets/new").send(currency="GEMS", url=receiver.url, headers="A: b")
    assert "cannot be undone" in question.text
    assert operator.get("wallets").ok()["data"] == []
    [first] = set(map(secret_on, double_click(question)))
    again = staff.open("developers/wallets/new").send(currency="GEMS", url=f"{receiver.url}/other")
    assert "has a wallet already" in again.text
    staff.open("developers/wallets/GEMS/edit").send(url=f"{receiver.url}/new", headers="C: d").ok()
    wallet = operator.get("wallets/GEMS").ok()
    assert (wallet["url"], wallet["header_names"]) == (f"{receiver.url}/new", ["C"])
    staff.open("developers/wallets/GEMS/edit").send(remove_headers="y").ok()
    assert operator.get("wallets/GEMS").ok()["header_names"] == []
    assert secret_on(staff.open("developers/wallets/GEMS/rotate").send()) != first


def test_a_wallet_from_the_archive_says_what_it_waits_for(staff, operator, receiver, redis, book):
    lost = ExternalWallet("GEMS", receiver.url, Secrets.new(), 0, needs_secret=True, missing_headers=("A",))
    restore_lost_wallet(redis, book, lost)
    assert "until you replace its secret and headers" in staff.open("").ok().text
    assert "type its secret headers again" in staff.open("developers/wallets/GEMS").ok().text
    edit = staff.open("developers/wallets/GEMS/edit")
    assert "type them again: A." in edit.text
    edit.send(headers="A: b").ok()
    assert operator.get("wallets/GEMS").ok()["waiting_for"] == ["secret"]
    assert secret_on(staff.open("developers/wallets/GEMS/rotate").send())
    assert "is not called" not in staff.open("developers/wallets/GEMS").ok().text


def test_a_key_with_no_name_is_called_the_same_here_as_in_the_activity(staff, operator):
    key = operator.post("keys", scopes=["read"]).ok()
    assert f"{key_label(key['id'], None)} {key['last4']}" in staff.open("developers").ok().text
