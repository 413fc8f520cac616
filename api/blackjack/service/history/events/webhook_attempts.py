"""Making one try at a webhook, for a delivery or a test, and keeping a record of the latest tries."""

import hashlib
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from math import ceil

import msgspec

from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.outbound.client import CallFailed, Client
from blackjack.redis_client import Redis, ResponseError, Unavailable
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.presenting import actor_view
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.core.request_receipt import RECEIPT_SECONDS
from blackjack.service.history.events.webhooks import get_webhook, known_webhook, webhooks_in, why_waiting
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Webhook, WebhookAttempt
from blackjack.store.history import webhook_attempts
from blackjack.store.limits import allowances
from blackjack.store.snapshot import Snapshot, load

TEST = "webhook.test"
TIMEOUT_SECONDS = 10
TESTS_AN_HOUR = 120
"""The limit is for all of a book's webhooks together, so creating more does not raise it."""
PAUSE_SECONDS = 0.1


def try_webhook(
    client: Client, webhook: Webhook, body: bytes, now: int, seqs: Sequence[int], timeout_seconds: float
) -> tuple[WebhookAttempt, int]:
    """Sends a body whose events have these seqs. Also returns the reply's `Retry-After`, in milliseconds."""
    first, last = (seqs[0], seqs[-1]) if seqs else (None, None)
    if reason := why_waiting(webhook):
        return WebhookAttempt(now, 0, None, reason, len(seqs) or 1, first, last), 0
    # A receiver may skip an id that it has seen, so another body must always have another id.
    id = "msg_" + hashlib.blake2b(webhook.id.encode() + body, digest_size=16).hexdigest()
    started, status, error, retry_after_ms = time.monotonic(), None, None, 0
    try:
        status, _, retry_after_ms = client.post(
            webhook.url,
            body,
            id=id,
            secrets=webhook.secrets,
            timeout_seconds=timeout_seconds,
            headers=webhook.headers,
        )
        if status // 100 != 2:
            advice = " Redirects are not followed." if status // 100 == 3 else ""
            error = f"The endpoint answered {status}.{advice}"
    except CallFailed as failure:
        error = str(failure)
    duration_ms = ceil(1000 * (time.monotonic() - started))
    return WebhookAttempt(now, duration_ms, status, error, len(seqs) or 1, first, last), retry_after_ms


def record_attempt(redis: Redis, snapshot: Snapshot, id: str, attempt: WebhookAttempt) -> None:
    """Saves an attempt, unless Redis fails. Raising an error here would have the events sent again."""
    with suppress(Unavailable, ResponseError):
        for _ in Attempts():
            if id not in webhooks_in(snapshot) or webhook_attempts.add(redis, snapshot, id, attempt):
                return
            snapshot = load(redis, snapshot.book, [keys.WEBHOOKS])


def list_attempts(request: Request, id: str) -> Reply:
    request.require_archive()
    redis, book = request.redis, request.caller.book
    known_webhook(load(redis, book, [keys.WEBHOOKS]), id)
    return Reply({"data": [*map(_view, webhook_attempts.newest_first(redis, book, id))]})


def send_test(request: Request, client: Client, id: str) -> Reply:
    """Sends a test event to a webhook.

    The receipt is written before the event is sent, so that copies of a request send only one.
    """
    redis, book = request.redis, request.caller.book
    position = get_webhook(request, id).body["after"]

    def decide(commit: Commit) -> Effect:
        known_webhook(commit.snapshot, id)
        if seconds := allowances.count_in(commit, keys.WEBHOOK_TESTS, TESTS_AN_HOUR):
            detail = f"You may send {TESTS_AN_HOUR} tests an hour. Try again in {ceil(seconds / 60)} min."
            raise ServiceRefusal("rate_limited", detail, retry_after=seconds)
        return Effect(keys.webhook_test(os.urandom(12).hex()))

    reply = transact(
        request, [keys.WEBHOOKS, keys.WEBHOOK_TESTS], decide, lambda _, made: {"id": made.id}, own_key=True
    )
    test = reply.body["id"]
    if reply.replayed:
        return Reply(_view(_await_outcome(request, test)), replayed=True)

    snapshot = load(redis, book, [keys.WEBHOOKS])
    key = request.caller.key
    # The event is not in the feed. It has the webhook's position, so a receiver may safely save its seq.
    event = {
        "id": f"evt_{test}",
        "seq": position,
        "type": TEST,
        "at": rfc3339(snapshot.now),
        "livemode": book.live,
        "actor": actor_view(request.actor, key.name if key else None),
        "data": {"webhook": id},
    }
    body = msgspec.json.encode({"data": [event], "next_after": position})
    attempt, _ = try_webhook(client, known_webhook(snapshot, id), body, snapshot.now, [], TIMEOUT_SECONDS)
    if request.idempotency_key:
        webhook_attempts.keep_test(redis, book, test, attempt, RECEIPT_SECONDS)
    record_attempt(redis, snapshot, id, attempt)
    return Reply(_view(attempt))


def _await_outcome(request: Request, test: str) -> WebhookAttempt:
    """Waits for the result of a test that an earlier copy of the request sent. That copy may have crashed."""
    give_up_at = time.monotonic() + TIMEOUT_SECONDS + 1
    while (attempt := webhook_attempts.kept_test(request.redis, request.caller.book, test)) is None:
        if time.monotonic() > give_up_at:
            detail = "That test's outcome is not known. Send another, under a new Idempotency-Key."
            raise ServiceRefusal("unavailable", detail)
        time.sleep(PAUSE_SECONDS)
    return attempt


def _view(attempt: WebhookAttempt) -> View:
    return {
        "at": rfc3339(attempt.at),
        "duration_ms": attempt.duration_ms,
        "status": attempt.status,
        "error": attempt.error,
        "test": attempt.first_seq is None,
        "events": attempt.events,
        "first_seq": attempt.first_seq,
        "last_seq": attempt.last_seq,
    }
