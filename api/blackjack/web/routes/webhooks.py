"""Have the feed sent to you, signed and in order. They need the archive."""

from functools import partial

from blackjack.service.core.caller import Reply
from blackjack.service.history.events import webhook_attempts, webhooks
from blackjack.web.route import Call, route
from blackjack.web.schemas.history.webhooks import (
    CreateWebhookRequest,
    DeletedWebhook,
    ResumeWebhookRequest,
    UpdateWebhookRequest,
    Webhook,
    WebhookAttempt,
    WebhookAttemptList,
    WebhookList,
    WebhookWithSecret,
)

_route = partial(route, audience="operator", refusals=("archive_required",))


@_route(
    "POST",
    "/v1/webhooks",
    scope="manage",
    body=CreateWebhookRequest(),
    example={"url": "http://127.0.0.1:9000/blackjack", "types": ["round.ended"]},
    returns={201: WebhookWithSecret},
    refusals=("too_many_webhooks", "archive_required"),
)
def create_webhook(call: Call) -> Reply:
    """Create a webhook.

    It gets what happens from now on. You may have 10.
    """
    return webhooks.create_webhook(call.request, call.runtime.settings.outbound_allow, **call.body)


@_route("GET", "/v1/webhooks", scope="read", returns={200: WebhookList})
def list_webhooks(call: Call) -> Reply:
    """List webhooks."""
    return webhooks.list_webhooks(call.request)


@_route("GET", "/v1/webhooks/{id}", scope="read", returns={200: Webhook})
def get_webhook(call: Call, id: str) -> Reply:
    """Read a webhook."""
    return webhooks.get_webhook(call.request, id)


@_route(
    "PATCH",
    "/v1/webhooks/{id}",
    scope="manage",
    body=UpdateWebhookRequest(),
    example={"max_batch": 50, "headers": {"Authorization": "Bearer gateway-token"}},
    returns={200: Webhook},
    past_watermark="allowed",
)
def update_webhook(call: Call, id: str) -> Reply:
    """Change a webhook.

    It keeps its position and its secret. One that is `failing` is tried again at once, and one that is
    `paused` stays so. A delivery that is under way goes on to its end, with the old URL and headers.
    """
    return webhooks.update_webhook(call.request, call.runtime.settings.outbound_allow, id, **call.body)


@_route("POST", "/v1/webhooks/{id}/test", scope="manage", returns={200: WebhookAttempt})
def send_webhook_test(call: Call, id: str) -> Reply:
    """Send a webhook a test event.

    It sends one signed `webhook.test` now, whatever the webhook's `types` and `status`, and changes neither
    its status nor its position. The answer is 200 however the receiver replies. You may send 120 an hour.
    """
    return webhook_attempts.send_test(call.request, call.runtime.outbound, id)


@_route("GET", "/v1/webhooks/{id}/attempts", scope="read", returns={200: WebhookAttemptList})
def list_webhook_attempts(call: Call, id: str) -> Reply:
    """List a webhook's latest tries."""
    return webhook_attempts.list_attempts(call.request, id)


@_route(
    "DELETE", "/v1/webhooks/{id}", scope="manage", returns={200: DeletedWebhook}, past_watermark="allowed"
)
def delete_webhook(call: Call, id: str) -> Reply:
    """Delete a webhook."""
    return webhooks.delete_webhook(call.request, id)


@_route("POST", "/v1/webhooks/{id}/pause", scope="manage", returns={200: Webhook}, past_watermark="allowed")
def pause_webhook(call: Call, id: str) -> Reply:
    """Pause a webhook.

    It keeps its position, and its events wait until you resume it. A delivery that is under way goes on.
    """
    return webhooks.pause_webhook(call.request, id)


@_route(
    "POST",
    "/v1/webhooks/{id}/resume",
    scope="manage",
    body=ResumeWebhookRequest(),
    example={"after": 0},
    returns={200: Webhook},
)
def resume_webhook(call: Call, id: str) -> Reply:
    """Try a webhook again at once.

    This is the only way out of `paused`. With `after` it replays or skips.
    """
    return webhooks.resume_webhook(call.request, id, **call.body)


@_route(
    "POST",
    "/v1/webhooks/{id}/rotate",
    scope="manage",
    returns={200: WebhookWithSecret},
    past_watermark="allowed",
)
def rotate_webhook_secret(call: Call, id: str) -> Reply:
    """Give a webhook a new secret.

    The old one signs too, for 24 hours.

    If you rotate again within that time, up to four old secrets sign. A retry with the same `Idempotency-Key`
    returns the same secret.
    """
    return webhooks.rotate_secret(call.request, id)
