"""Changing a webhook, its headers, its test event and its list of tries."""

import json
from contextlib import closing

import pytest
from standardwebhooks import Webhook

from blackjack.outbound.client import Client
from blackjack.service.history.events import webhook_attempts
from blackjack.settings import networks
from blackjack.store import keys
from blackjack.store.history.webhook_attempts import MOST_KEPT
from tests.archive.test_senders import Rig
from tests.support.contract import check
from tests.support.endpoint import Endpoint

TOKEN = "Bearer s3cret-t0ken"
HEADERS = {"Authorization": TOKEN}


class Hook(Rig):
    def patch(self, **body):
        return self.operator.send("PATCH", f"webhooks/{self.id}", json.dumps(body).encode())

    def test(self, operator=None):
        return (operator or self.operator).post(f"webhooks/{self.id}/test")

    def attempts(self):
        return self.operator.get(f"webhooks/{self.id}/attempts").ok()["data"]


@pytest.fixture
def hook(site):
    with Endpoint() as endpoint, closing(Client(networks("127.0.0.1"))) as client:
        hook = Hook(site, endpoint, client)
        hook.register(headers=HEADERS)
        yield hook


def test_a_change_keeps_the_position_and_retries_at_once(hook):
    hook.deposit(1)
    hook.drain()
    hook.endpoint.answer = lambda call: 500
    hook.deposit(2, 3, 4)
    hook.turn()
    before = hook.read()
    assert hook.patch().ok() == hook.patch(url=before["url"]).ok() == before

    hook.endpoint.answer = lambda call: 204
    after = hook.patch(max_batch=2).ok()
    assert (before["status"], after["status"], after["after"]) == ("failing", "active", before["after"])
    hook.drain()
    assert hook.pages() == [[1], [2, 3, 4], [2, 3], [4]]
    assert {call.headers["authorization"] for call in hook.endpoint.calls} == {TOKEN}

    assert hook.patch(types=None).ok()["types"] is None
    hook.site.archive()
    changes = hook.operator.get("events", types="webhook.changed").ok()["data"]
    assert [each["data"]["change"] for each in changes] == ["created", "updated", "updated"]


def test_a_new_url_during_a_delivery_gets_that_page_and_no_old_header(hook):
    with Endpoint() as new:

        def move_and_go(call):
            hook.patch(url=new.url).ok()
            return 410

        hook.endpoint.answer = move_and_go
        hook.deposit(1)
        hook.drain()
        [call] = new.calls
    assert (call.body, "authorization" in call.headers) == (hook.endpoint.calls[0].body, False)
    assert (hook.read()["status"], hook.read()["header_names"]) == ("active", [])
    assert [each["status"] for each in hook.attempts()] == [204, 410]

    assert hook.patch(url=hook.endpoint.url, headers={"X-Token": "1"}).ok()["header_names"] == ["X-Token"]
    assert hook.patch(headers=None).ok()["header_names"] == []


def test_a_paused_webhook_stays_paused_and_can_be_tested(hook):
    hook.endpoint.answer = lambda call: 410
    hook.deposit(1)
    hook.drain()
    hook.endpoint.answer = lambda call: 204
    changed = hook.patch(max_batch=1).ok()
    assert (changed["status"], changed["last_error"]) == ("paused", "The endpoint answered 410.")
    assert hook.test().ok()["status"] == 204
    assert hook.read() == changed


def test_neither_a_header_nor_a_reply_is_shown_or_archived(hook, caplog):
    site, operator = hook.site, hook.operator
    hook.endpoint.answer = lambda call: (401, call.headers["authorization"].encode())
    wallet = operator.with_key("w").post("wallets", currency="GEMS", url=hook.endpoint.url, headers=HEADERS)
    hook.deposit(1)
    hook.turn()
    shown = [wallet.ok(), hook.test().ok(), hook.patch(max_batch=5).ok(), hook.attempts()]
    site.archive()
    shown += [operator.get(path).ok() for path in ("webhooks", "wallets", "events")]
    assert "s3cret" not in repr([shown, site.back_up_database(), caplog.text])
    holders = {name for _, name, *rest in site.back_up_redis() if TOKEN.encode().hex() in repr(rest)}
    assert holders == {keys.WEBHOOKS, keys.external_wallet("GEMS")}


def test_bad_changes_name_the_field_and_change_nothing(hook):
    before = hook.read()
    for body, pointer in [
        ({"url": "ftp://127.0.0.1"}, "/url"),
        ({"types": []}, "/types"),
        ({"max_batch": 0}, "/max_batch"),
        ({"after": 0}, "/after"),
        ({"headers": ["s3cret"]}, "/headers"),
        ({"headers": {"Authorization: s3cret": ""}}, "/headers"),
        ({"headers": {"Webhook-Id": "s3cret"}}, "/headers/Webhook-Id"),
        ({"headers": {"X-Token": "s3cret\r\nHost: x"}}, "/headers/X-Token"),
    ]:
        answer = hook.patch(**{"max_batch": 7, **body})
        assert "s3cret" not in answer.invalid(pointer) + repr(answer.body)
    assert hook.read() == before


def test_a_test_is_signed_sent_once_and_kept_out_of_the_feed(hook):
    secret = hook.operator.post(f"webhooks/{hook.id}/rotate").ok()["secret"]
    hook.endpoint.answer = lambda call: 503
    before = hook.read()
    first, repeat = (hook.test(hook.operator.with_key("once")).ok(200) for _ in range(2))
    check("WebhookAttempt", first)
    assert (first["status"], first["test"], first["first_seq"]) == (503, True, None)
    assert [first] == [repeat] == hook.attempts()

    [call] = hook.endpoint.calls
    page = Webhook(secret).verify(call.body, call.headers)
    check("FeedPage", page)
    assert ([each["type"] for each in page["data"]], page["next_after"]) == (
        ["webhook.test"],
        before["after"],
    )
    assert (call.headers["authorization"], hook.read()) == (TOKEN, before)
    hook.site.archive()
    assert hook.operator.get("events", types="webhook.test").ok()["data"] == []


def test_a_test_passes_the_outbound_guard(hook, monkeypatch):
    """The receiver's network was allowed when the webhook was made, and no longer is."""
    post = Client.post
    with closing(Client(())) as strict:
        monkeypatch.setattr(Client, "post", lambda _, *args, **terms: post(strict, *args, **terms))
        outcome = hook.test().ok()
    assert (outcome["status"], hook.endpoint.connections) == (None, [])
    assert "BLACKJACK_OUTBOUND_ALLOW" in outcome["error"]


def test_tests_are_limited_and_only_the_last_tries_are_kept(hook):
    for _ in range(webhook_attempts.TESTS_AN_HOUR):
        hook.test().ok()
    assert int(hook.test().headers["Retry-After"]) > 0
    assert len(hook.endpoint.calls) == webhook_attempts.TESTS_AN_HOUR

    hook.deposit(1, 2, 3)
    hook.drain()
    latest, *earlier = hook.attempts()
    seqs = [event["seq"] for event in hook.endpoint.calls[-1].json["data"]]
    assert (latest["first_seq"], latest["last_seq"], latest["events"]) == (seqs[0], seqs[-1], 3)
    assert (latest["status"], latest["error"], len(earlier)) == (204, None, MOST_KEPT - 1)


def test_tries_go_with_a_webhook_that_is_deleted_during_one(hook):
    hook.test().ok()
    hook.endpoint.answer = lambda call: hook.operator.delete(f"webhooks/{hook.id}").status
    hook.deposit(1)
    hook.turn()
    assert not hook.site.redis.call("EXISTS", hook.site.book.key(keys.webhook_attempts(hook.id)))
    for answer in (hook.operator.get(f"webhooks/{hook.id}/attempts"), hook.test(), hook.patch(max_batch=1)):
        answer.refused("not_found")
