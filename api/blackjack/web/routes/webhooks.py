"""Have the feed sent to you, signed and in order. They need the archive."""

from functools import partial

from blackjack.service.core.caller import Reply
from blackjack.service.history import webhooks
from blackjack.web.route import Call, route
from blackjack.web.schemas.history.feed import Webhook
from blackjack.web.schemas.history.webhooks import (
    CreateWebhookRequest,
    DeletedWebhook,
    ResumeWebhookRequest,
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
    "DELETE", "/v1/webhooks/{id}", scope="manage", returns={200: DeletedWebhook}, past_watermark="allowed"
)
def delete_webhook(call: Call, id: str) -> Reply:
    """Delete a webhook."""
    return webhooks.delete_webhook(call.request, id)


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
    """
    return webhooks.rotate_secret(call.request, id)
