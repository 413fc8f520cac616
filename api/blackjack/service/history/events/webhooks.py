"""Creating, reading and changing an operator's webhooks. `background/webhooks` delivers to them."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal, TypeAlias

from msgspec.structs import replace

from blackjack.archive.progress import Progress, progress_of
from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.outbound.guard import check_url
from blackjack.outbound.headers import NO_HEADERS, SecretHeaders
from blackjack.outbound.signing import Secrets
from blackjack.redis_client import Redis
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.history.events.feed import present_end
from blackjack.service.issuing import transact_with_secret
from blackjack.service.transaction import Effect
from blackjack.settings import Network
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import records
from blackjack.store.format.records import Webhook, Webhooks
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot, load

Change: TypeAlias = Literal["created", "updated", "rotated", "resumed", "paused", "deleted"]
Status: TypeAlias = Literal["active", "failing", "paused"]

CHANGED = "webhook.changed"
MOST_WEBHOOKS = 10
DEFAULT_BATCH = 100
LARGEST_BATCH = 1000


def create_webhook(
    request: Request,
    allowed: Sequence[Network],
    url: str,
    types: Sequence[str] = (),
    max_batch: int = DEFAULT_BATCH,
    headers: SecretHeaders = NO_HEADERS,
) -> Reply:
    archive = request.require_archive()
    check_url(url, allowed)
    after = present_end(request.redis, archive, request.caller.book)

    def create(snapshot: Snapshot) -> Webhook:
        if len(webhooks_in(snapshot)) >= MOST_WEBHOOKS:
            raise ServiceRefusal("too_many_webhooks", f"You may have {MOST_WEBHOOKS}. Delete one first.")
        id, wanted = "wh_" + os.urandom(12).hex(), list(dict.fromkeys(types))
        return Webhook(id, url, wanted, max_batch, Secrets.new(), snapshot.now, after, headers=headers)

    return _change(request, "created", create)


def update_webhook(
    request: Request,
    allowed: Sequence[Network],
    id: str,
    url: str | None = None,
    types: Sequence[str] | None = None,
    max_batch: int | None = None,
    headers: SecretHeaders | None = None,
) -> Reply:
    """Changes a webhook. None leaves a setting as it is, and empty `types` means all types."""
    if url is not None:
        check_url(url, allowed)

    def update(snapshot: Snapshot) -> Webhook:
        before = known_webhook(snapshot, id)
        # Headers are secrets for one receiver, so they never follow the webhook to another URL.
        kept = before.headers if url in (None, before.url) else NO_HEADERS
        after = replace(
            before,
            url=url or before.url,
            types=before.types if types is None else list(dict.fromkeys(types)),
            max_batch=max_batch or before.max_batch,
            headers=kept if headers is None else headers,
            needs_headers=before.needs_headers and headers is None and url in (None, before.url),
        )
        # As with a resume, the next try is at once, and the failure of a delivery under way is not counted.
        return after if after == before or after.paused else _restarted(after, snapshot)

    return _change(request, "updated", update)


def rotate_secret(request: Request, id: str) -> Reply:
    def rotate(snapshot: Snapshot) -> Webhook:
        webhook = known_webhook(snapshot, id)
        if not webhook.needs_secret:
            return replace(webhook, secrets=webhook.secrets.rotated(snapshot.now))
        # Failures from before the rebuild are forgotten, or the wait would count towards giving up.
        restarted = webhook if webhook.paused else _restarted(webhook, snapshot)
        return replace(restarted, secrets=Secrets.new(), needs_secret=False)

    return _change(request, "rotated", rotate)


def pause_webhook(request: Request, id: str) -> Reply:
    return _change(request, "paused", lambda snapshot: replace(known_webhook(snapshot, id), paused=True))


def resume_webhook(request: Request, id: str, after: int | None = None) -> Reply:
    archive, book = request.require_archive(), request.caller.book
    last_seq = archive.last_seq(book) if after else 0

    def resume(snapshot: Snapshot) -> Webhook:
        webhook = _restarted(known_webhook(snapshot, id), snapshot)
        if after is None:
            return webhook
        # A seq is at least the time in microseconds, so a higher `after` would skip future events.
        if after > max(last_seq, snapshot.now_us):
            raise invalid(
                [Flaw("/after", "The feed has not come so far. Give a seq or a next_after of its.")]
            )
        return replace(webhook, after=after, moved_us=webhook.resumed_us)

    return _change(request, "resumed", resume)


def delete_webhook(request: Request, id: str) -> Reply:
    return _change(request, "deleted", partial(known_webhook, id=id))


def get_webhook(request: Request, id: str) -> Reply:
    stored, snapshot = _read(request)
    return Reply(_view(snapshot.book, known_webhook(snapshot, id), stored))


def list_webhooks(request: Request) -> Reply:
    stored, snapshot = _read(request)
    return Reply({"data": [_view(snapshot.book, each, stored) for each in webhooks_in(snapshot).values()]})


def pause(redis: Redis, book: Book, as_read: Webhook, stored: Mapping[str, Progress]) -> bool:
    """Pauses a webhook. Returns False if it has been resumed, paused or deleted since it was read."""
    for _ in Attempts():
        snapshot = load(redis, book, [keys.WEBHOOKS])
        webhook = webhooks_in(snapshot).get(as_read.id)
        if webhook is None or webhook.paused or webhook.resumed_us != as_read.resumed_us:
            return False
        commit = Commit(snapshot)
        _save(commit, "paused", replace(webhook, paused=True), stored)
        if commit.send(redis):
            break
    return True


def pause_all(redis: Redis, book: Book) -> int:
    """Pauses all the book's webhooks, and returns how many were not paused before."""
    return sum(
        pause(redis, book, each, {}) for each in webhooks_in(load(redis, book, [keys.WEBHOOKS])).values()
    )


def webhooks_in(snapshot: Snapshot) -> dict[str, Webhook]:
    """The book's webhooks by id, oldest first."""
    record = snapshot.get(keys.WEBHOOKS, Webhooks)
    return {each.id: each for each in record.all} if record else {}


def status_of(webhook: Webhook, progress: Progress) -> Status:
    return "paused" if webhook.paused or webhook.waiting_for else "failing" if progress.failures else "active"


def why_waiting(webhook: Webhook) -> str | None:
    if not webhook.waiting_for:
        return None
    tasks = ["set its headers again"] * webhook.needs_headers + ["rotate its secret"] * webhook.needs_secret
    return f"It was restored from the archive, which keeps no secrets. To go on, {' and '.join(tasks)}."


def _restarted(webhook: Webhook, snapshot: Snapshot) -> Webhook:
    """The webhook, resumed. A sender forgets its failures when `resumed_us` rises, so it always rises."""
    return replace(webhook, paused=False, resumed_us=max(snapshot.now_us, webhook.resumed_us + 1))


def _read(request: Request) -> tuple[dict[str, Progress], Snapshot]:
    """Reads the webhooks from Redis, and then their progress from SQL.

    A sender writes its error to SQL before it pauses a webhook in Redis. Reading in the opposite order means
    that a paused webhook always shows its error.
    """
    archive, book = request.require_archive(), request.caller.book
    snapshot = load(request.redis, book, [keys.WEBHOOKS])
    return archive.deliveries(book), snapshot


def _change(request: Request, change: Change, changed: Callable[[Snapshot], Webhook]) -> Reply:
    stored = request.require_archive().deliveries(request.caller.book)

    def decide(commit: Commit) -> Effect:
        webhook = changed(commit.snapshot)
        if change not in ("updated", "paused") or webhook != known_webhook(commit.snapshot, webhook.id):
            _save(commit, change, webhook, stored)
        return Effect(keys.webhook(webhook.id), 201 if change == "created" else 200)

    def present(snapshot: Snapshot, effect: Effect) -> View:
        if change == "deleted":
            return {"id": effect.id, "deleted": True}
        return _view(snapshot.book, known_webhook(snapshot, effect.id), stored)

    def secret_of(snapshot: Snapshot, effect: Effect) -> str | None:
        return (
            known_webhook(snapshot, effect.id).secrets.current if change in ("created", "rotated") else None
        )

    return transact_with_secret(request, [keys.WEBHOOKS], decide, present, secret_of)


def _save(commit: Commit, change: Change, webhook: Webhook, stored: Mapping[str, Progress]) -> None:
    webhooks = webhooks_in(commit.snapshot) | {webhook.id: webhook}
    if change == "deleted":
        del webhooks[webhook.id]
        commit.write("DEL", keys.webhook_attempts(webhook.id))
    commit.put(keys.WEBHOOKS, Webhooks(list(webhooks.values())))
    commit.add_to_outbox(records.Change(keys.WEBHOOKS_COPY))
    commit.add_feed_event(CHANGED, _feed_view(commit.snapshot.book, webhook, stored) | {"change": change})


def known_webhook(snapshot: Snapshot, id: str) -> Webhook:
    webhook = webhooks_in(snapshot).get(id)
    if webhook is None:
        raise not_found("webhook")
    return webhook


def _view(book: Book, webhook: Webhook, stored: Mapping[str, Progress]) -> View:
    of_secrets = {"header_names": webhook.headers.names, "waiting_for": webhook.waiting_for}
    return _feed_view(book, webhook, stored) | of_secrets


def _feed_view(book: Book, webhook: Webhook, stored: Mapping[str, Progress]) -> View:
    """A webhook as the feed shows it. The feed is in SQL, so this has nothing of the secret headers."""
    progress = progress_of(webhook, stored.get(webhook.id))
    next_try_at = None if webhook.paused or webhook.waiting_for else progress.next_try_at
    return {
        "id": webhook.id,
        "livemode": book.live,
        "url": webhook.url,
        "types": webhook.types or None,
        "max_batch": webhook.max_batch,
        "status": status_of(webhook, progress),
        "after": progress.after,
        "last_error": why_waiting(webhook) or progress.last_error,
        "failing_since": progress.failing_since and rfc3339(progress.failing_since),
        "next_try_at": next_try_at and rfc3339(next_try_at),
        "created_at": rfc3339(webhook.created_at),
    }
