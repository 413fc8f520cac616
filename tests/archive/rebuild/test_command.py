"""`blackjack recover --from-archive`, beside real servers."""

from contextlib import closing

import pytest
from standardwebhooks import Webhook

from blackjack.redis_client import Redis
from blackjack.store.keys import Book
from tests.archive.feed import await_events
from tests.archive.history import deposit
from tests.archive.studio import PATIENCE_SECONDS, Studio
from tests.support.endpoint import Endpoint
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Standalone

LIVE = Book.of("acme", live=True)
RECOVER = ("recover", "--from-archive")


@pytest.fixture
def studio(new_database, tmp_path):
    settings = {"outbound_allow": "127.0.0.1", "allow_unsafe_redis": 1}
    with Studio(Standalone(tmp_path / "redis"), new_database(), **settings) as studio:
        yield studio


@pytest.fixture
def operator(studio):
    operator = studio.operator("acme", live=True)
    deposit(operator).ok(201)
    await_events(operator, "key.created")
    studio.caught_up(LIVE)
    return operator


def test_from_the_refusal_to_serve_until_play_goes_on(studio, operator):
    operator.acting_for("ann").post("rounds", amount=1000).ok(201)
    studio.caught_up(LIVE)
    studio.server.stop()
    studio.redis.call("FLUSHALL")

    for command in (("serve", "--bind=127.0.0.1:0"), ("keys", "create", "--operator=acme", "--live")):
        refused = studio.command(*command)
        assert (refused.returncode, "`blackjack recover --from-archive`" in refused.stderr) == (1, True)
    names = set(studio.redis.call("KEYS", "*"))
    planned = studio.command(*RECOVER)
    assert (planned.returncode, set(studio.redis.call("KEYS", "*"))) == (0, names)
    assert "would be rebuilt, since Redis does not have it" in planned.stdout
    assert "Add --yes" in planned.stdout

    done = studio.command(*RECOVER, "--yes")
    assert done.returncode == 0, done.stderr
    studio.server.start()
    operator = operator.at(studio.server.port)
    [event] = await_events(operator, "book.rebuilt")
    assert f"The last commit in the archive was at {event['data']['last_commit_at']}." in done.stdout
    assert "Open rounds refunded: 1." in done.stdout
    assert operator.acting_for("ann").balance() == (5000, 0)
    studio.caught_up(LIVE)
    assert "left as it is" in studio.command(*RECOVER, "--yes").stdout
    assert "The books hold" in studio.command("audit").stdout


def test_a_webhook_waits_for_its_secret_and_headers_and_then_catches_up(studio, operator):
    """The server keeps running throughout."""
    with Endpoint() as endpoint:
        wanted = {"url": endpoint.url, "types": ["transfer.created"], "headers": {"X-Token": "hush"}}
        created = operator.post("webhooks", **wanted).ok(201)
        path = f"webhooks/{created['id']}"
        operator.transfer("ann", "in", 1).ok()
        wait_until(
            lambda: operator.get(path).ok()["after"] > created["after"] and endpoint.calls, "a delivery"
        )
        operator.post(f"{path}/pause").ok()
        operator.transfer("ann", "in", 2).ok()
        studio.caught_up(LIVE)
        [(copy,)] = studio.sql("SELECT document FROM book_settings")
        assert not any(secret in bytes(copy) for secret in (b"hush", b"X-Token", b"whsec_"))
        studio.redis.call("FLUSHALL")
        to_do = studio.command(*RECOVER, "--yes").stdout
        assert f"Rotate the secret of webhook {created['id']} with POST /v1/{path}/rotate" in to_do

        wait_until(lambda: operator.get(path).status == 200, "the key to work again")
        waiting = operator.post(f"{path}/resume").ok()
        assert (waiting["status"], waiting["waiting_for"]) == ("paused", ["secret", "headers"])
        assert "rotate its secret" in waiting["last_error"]
        assert operator.post(f"{path}/test").ok()["error"] == waiting["last_error"]
        endpoint.calls.clear()
        secret = operator.post(f"{path}/rotate").ok()["secret"]
        assert operator.patch(path, headers={"X-Token": "new"}).ok()["status"] == "active"
        wait_until(lambda: endpoint.calls, "it to catch up", PATIENCE_SECONDS)
        call = endpoint.calls[0]
        assert [
            each["data"]["amount"] for each in Webhook(secret).verify(call.body, call.headers)["data"]
        ] == [2]


def test_a_book_that_another_redis_is_serving_is_refused(studio, operator, tmp_path):
    with Standalone(tmp_path / "other") as other, closing(Redis(other.url)) as redis:
        refused = studio.command(*RECOVER, "--yes", REDIS_URL=other.url)
        assert (refused.returncode, "Another Redis is still serving it" in refused.stdout) == (1, True)
        assert redis.call("KEYS", LIVE.key("*")) == []
