"""Webhooks as an operator meets them: a real server, and receivers of our own on loopback."""

import json
import re
import runpy
import sys
import threading
import time
from contextlib import ExitStack

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from blackjack.outbound.signing import Secrets
from tests.archive.feed import await_events, feed_of
from tests.books.play import play
from tests.support.contract import CONTRACT, check
from tests.support.endpoint import Endpoint
from tests.support.manual import ROOT, run_blocks, shell_blocks
from tests.support.redis_process import free_port, wait_until

TRANSFERS = ["transfer.created"]
DELIVERY = CONTRACT["webhooks"]["delivery"]["post"]


def eventually(check, what):
    return wait_until(check, what, 90)


class Receiver(Endpoint):
    def register(self, operator, **terms):
        self.operator, self.created = operator, operator.post("webhooks", url=self.url, **terms).ok(201)
        self.path = f"webhooks/{self.created['id']}"
        return self

    def read(self):
        return self.operator.get(self.path).ok()

    def events(self):
        return [event for call in list(self.calls) for event in call.json["data"]]

    def amounts(self, count):
        eventually(lambda: len(self.events()) >= count, f"{count} events")
        return [event["data"]["amount"] for event in self.events()]

    def await_status(self, status):
        return eventually(lambda: (read := self.read())["status"] == status and read, status)

    def await_end(self):
        """Waits until the service knows that every event so far was accepted."""
        last = self.events()[-1]["seq"]
        eventually(lambda: self.read()["after"] >= last, "its position to move")


@pytest.fixture
def receiver(operator):
    """Makes them. Their webhooks are deleted at the end, or they would call whoever next has the port."""
    with ExitStack() as stack:
        yield lambda answer=lambda call: 204, **terms: stack.enter_context(Receiver(answer)).register(
            operator, **terms
        )
        for webhook in operator.get("webhooks").ok()["data"]:
            operator.delete(f"webhooks/{webhook['id']}").ok()


def deposit(operator, *amounts):
    for amount in amounts:
        operator.transfer("ann", "in", amount).ok()


def test_it_gets_the_feed_from_its_making_on_signed_and_in_order(operator, live_operator, receiver):
    deposit(operator, 1)
    hook = receiver(max_batch=2)
    deposit(live_operator, 2)
    play(operator, "ann")
    deposit(operator, 3, 4, 5)
    eventually(lambda: len(hook.events()) >= 5, "five events")

    assert hook.events() == feed_of(operator)[1:]
    assert [event["type"] for event in hook.events()] == ["webhook.changed", "round.ended", *TRANSFERS * 3]
    for call in hook.calls:
        page = Webhook(hook.created["secret"]).verify(call.body, call.headers)
        check(DELIVERY["requestBody"]["content"]["application/json"]["schema"], page)
        assert {each["name"] for each in DELIVERY["parameters"]} <= call.headers.keys()
        assert 1 <= len(page["data"]) <= 2
    assert len({call.headers["webhook-id"] for call in hook.calls}) == len(hook.calls)
    hook.await_end()
    assert hook.read()["status"] == "active"


def test_a_failed_page_comes_again_as_it_was_and_holds_back_only_its_own_webhook(operator, receiver):
    release = threading.Event()
    failing, working = receiver(lambda call: 500, types=TRANSFERS), receiver(types=TRANSFERS)
    hanging = receiver(lambda call: release.wait(90) and 204, types=TRANSFERS)
    deposit(operator, 1)
    read = failing.await_status("failing")
    assert read["last_error"] == "The endpoint answered 500."
    assert read["after"] < failing.events()[0]["seq"]
    assert read["failing_since"] < read["next_try_at"]
    hanging.amounts(1)
    deposit(operator, 2)
    assert working.amounts(2) == [1, 2]
    assert {event["data"]["amount"] for event in hanging.events()} == {1}

    release.set()
    failing.answer = lambda call: 200
    eventually(lambda: failing.events()[-1]["data"]["amount"] == 2, "the next page")
    first, *again, last = failing.calls
    assert {(call.headers["webhook-id"], str(call.json["data"])) for call in again} == {
        (first.headers["webhook-id"], str(first.json["data"]))
    }
    assert last.headers["webhook-id"] != first.headers["webhook-id"]
    assert failing.await_status("active")["last_error"] is None


def test_a_410_pauses_it_until_it_is_resumed_and_nothing_is_dropped(operator, receiver):
    hook = receiver(lambda call: 410, types=TRANSFERS)
    deposit(operator, 1)
    read = hook.await_status("paused")
    assert (read["last_error"], read["next_try_at"]) == ("The endpoint answered 410.", None)
    deposit(operator, 2)
    await_events(operator, "transfer.created", 2)

    hook.answer = lambda call: 204
    assert operator.post(f"{hook.path}/resume").ok()["status"] == "active"
    assert hook.amounts(3) == [1, 1, 2]
    changes = await_events(operator, "webhook.changed", 3)
    assert [(each["data"]["change"], each["data"]["status"], each["actor"]["type"]) for each in changes] == [
        ("created", "active", "key"),
        ("paused", "paused", "system"),
        ("resumed", "active", "key"),
    ]


def test_a_resume_replays_or_skips(operator, receiver):
    deposit(operator, 1)
    hook = receiver(types=TRANSFERS)
    deposit(operator, 2)
    hook.amounts(1)
    assert operator.post(f"{hook.path}/resume", after=0).ok()["after"] == 0
    assert hook.amounts(3) == [2, 1, 2]
    hook.await_end()

    hook.answer = lambda call: 410
    deposit(operator, 3)
    hook.await_status("paused")
    hook.answer = lambda call: 204
    operator.post(f"{hook.path}/resume", after=hook.events()[-1]["seq"]).ok()
    deposit(operator, 4)
    assert hook.amounts(5) == [2, 1, 2, 3, 4]
    assert "not come so far" in operator.post(f"{hook.path}/resume", after=2**53 - 1).invalid("/after")


def test_both_secrets_sign_after_a_rotation_and_neither_is_shown_again(studio, book, operator, receiver):
    hook = receiver(types=TRANSFERS)
    rotate = operator.with_key("once")
    old, new = hook.created["secret"], rotate.post(f"{hook.path}/rotate").ok()["secret"]
    assert old != new == rotate.post(f"{hook.path}/rotate").ok()["secret"]
    deposit(operator, 1)
    hook.amounts(1)
    hook.await_end()
    body, headers = hook.calls[0].body, hook.calls[0].headers
    assert Webhook(old).verify(body, headers) == Webhook(new).verify(body, headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(receiver().created["secret"]).verify(body, headers)

    changes = await_events(operator, "webhook.changed", 3)
    in_sql = [
        studio.sql(f"SELECT * FROM {name} WHERE book = :book", book=book.id)
        for name in ("deliveries", "feed")
    ]
    seen = str([hook.read(), operator.get("webhooks").ok(), changes, in_sql, studio.server.log()])
    assert hook.created["id"] in str(in_sql)
    assert [secret for secret in (old, new) if secret.removeprefix("whsec_") in seen] == []


def test_a_deleted_one_is_gone_and_gets_nothing_more(studio, operator, receiver):
    gone, kept = receiver(types=TRANSFERS), receiver(types=TRANSFERS)
    id = gone.created["id"]
    deposit(operator, 1)
    gone.amounts(1)
    gone.await_end()
    assert operator.delete(gone.path).ok() == {"id": id, "deleted": True}
    deposit(operator, 2)
    eventually(lambda: not studio.sql("SELECT 1 FROM deliveries WHERE webhook = :id", id=id), "its row to go")
    assert (kept.amounts(2), gone.amounts(1)) == ([1, 2], [1])
    assert [each["id"] for each in operator.get("webhooks").ok()["data"]] == [kept.created["id"]]
    assert await_events(operator, "webhook.changed", 3)[-1]["data"]["change"] == "deleted"
    operator.delete(gone.path).refused("not_found")


def test_there_are_ten_at_most_and_a_retry_makes_no_other(operator, receiver):
    hook = receiver(types=TRANSFERS)
    terms = {"url": hook.url, "types": TRANSFERS * 2}
    first, again = (operator.with_key("once").post("webhooks", **terms).ok(201) for _ in range(2))
    assert (first["id"], first["secret"], first["types"]) == (again["id"], again["secret"], TRANSFERS)
    statuses = [operator.post("webhooks", **terms).status for _ in range(10)]
    assert statuses == [201] * 8 + [409] * 2
    operator.delete(hook.path).ok()
    operator.post("webhooks", **terms).ok(201)


def test_it_is_its_operators_alone(operator, live_operator, other_operator, receiver):
    path = receiver().path
    for stranger in (live_operator, other_operator):
        assert stranger.get("webhooks").ok() == {"data": []}
        for answer in (stranger.get(path), stranger.post(f"{path}/rotate"), stranger.post(f"{path}/resume")):
            answer.refused("not_found")
    for player in (operator.acting_for("ann"), operator.token_for("ann")):
        player.get(path).refused("forbidden")


@pytest.mark.parametrize(
    ("terms", "pointer", "says"),
    [
        ({"url": None}, "/url", "required"),
        ({"url": "http://[::1]:9"}, "/url", "BLACKJACK_OUTBOUND_ALLOW"),
        ({"url": "http://ann:pw@127.0.0.1:9"}, "/url", "password"),
        ({"types": ["round.end"]}, "/types/0", "Did you mean round.ended?"),
        ({"types": []}, "/types", "1 to 100"),
        ({"max_batch": 0}, "/max_batch", "1 to 1000"),
    ],
)
def test_bad_terms_make_nothing(operator, terms, pointer, says):
    assert says in operator.post("webhooks", **{"url": "http://127.0.0.1:9"} | terms).invalid(pointer)
    assert operator.get("webhooks").ok() == {"data": []}


def test_the_manuals_receiver_awards_xp_once(operator, receiver, tmp_path):
    blocks = shell_blocks("docs/integrating/webhooks.md")
    setting = f"""cd {ROOT}; export XP_DATABASE={tmp_path}/xp; trap 'kill $! 2>/dev/null || true' EXIT
        flask() {{ exec {sys.executable} -m flask "$@"; }}
    """
    port = str(free_port())
    printed = "".join(run_blocks([setting, *(block.replace("9000", port) for block in blocks)], operator))
    assert printed.splitlines() == re.findall(r" # (.*)$", "".join(blocks), re.MULTILINE)


def test_the_manuals_receiver_takes_back_the_xp_of_a_round_whose_end_was_lost(tmp_path, monkeypatch):
    def ended(id, net):
        results = [{"player": "ann", "net": net}]
        return {"type": "round.ended", "data": {"id": id, "status": "settled", "results": results}}

    def xp_after(*events):
        body = json.dumps({"data": events}).encode()
        headers = secrets.headers("msg_1", body, time.time_ns() // 1_000_000)
        assert client.post("/blackjack", data=body, headers=headers).status_code == 204
        return client.get("/xp/ann").json["xp"]

    secrets = Secrets.new()
    monkeypatch.setenv("WEBHOOK_SECRET", secrets.current)
    monkeypatch.setenv("XP_DATABASE", str(tmp_path / "xp"))
    client = runpy.run_path(ROOT / "examples/webhooks/receiver.py")["app"].test_client()
    rewound = {"type": "book.rewound", "data": {"ledger_seq": 3, "rounds": ["lost"], "transfers": []}}
    events = [ended("kept", 1000), ended("lost", 1000), rewound, ended("lost", -1000)]
    assert [xp_after(event) for event in events] == [25, 50, 25, 35]
    assert xp_after(*events) == 35
