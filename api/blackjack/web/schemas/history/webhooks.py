"""Schemas of requests about webhooks. `feed.py` has the fields that its events show too."""

from typing import Any

from blackjack.outbound.guard import LONGEST_URL
from blackjack.outbound.headers import NO_HEADERS
from blackjack.service.history.events.webhooks import DEFAULT_BATCH, LARGEST_BATCH
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Choice, Several, Text, Whole
from blackjack.web.schemas.headers import Headers
from blackjack.web.schemas.history.feed import FEED_SCHEMAS, WebhookState
from blackjack.web.schemas.paging import LARGEST_SEQ
from blackjack.web.schemas.shown import choice, flag, many, moment, text, whole


class CreateWebhookRequest(Input):
    url = Text(LONGEST_URL, "HTTPS at a public address, unless the service allows more.", required=True)
    types = Several(Choice(FEED_SCHEMAS), 1, 100, "Only events of these types. By default all.")
    max_batch = Whole(1, LARGEST_BATCH, f"The most events in one delivery. {DEFAULT_BATCH} by default.")
    headers = Headers()


class UpdateWebhookRequest(Input):
    """A field that is left out stays as it is."""

    keeps_null = ("types", "headers")

    url = Text(LONGEST_URL, "A new URL drops the headers, unless they are sent again with it.")
    types = Several(Choice(FEED_SCHEMAS), 1, 100, "Only events of these types. Null for all.")
    max_batch = Whole(1, LARGEST_BATCH, "The most events in one delivery.")
    headers = Headers("They replace all that it had, so `{}` or null removes them.")

    def check(self, given: dict[str, Any]) -> None:
        for name, nothing in (("types", []), ("headers", NO_HEADERS)):
            if name in given and given[name] is None:
                given[name] = nothing


class ResumeWebhookRequest(Input):
    after = Whole(
        0, LARGEST_SEQ, "Go on from this `seq`, to replay or to skip. By default, from where it is."
    )


class Webhook(WebhookState):
    header_names = many(text(), "The names of its `headers`.")
    waiting_for = many(
        choice(("secret", "headers")),
        "What it lacks since it was restored from the archive, which has no secrets. "
        "It is `paused` meanwhile. For `secret`, rotate it. For `headers`, set them again, or send `{}`.",
    )


class WebhookWithSecret(Webhook):
    secret = text("`whsec_…`, to verify deliveries with. No read shows it again.")


class WebhookList(Output):
    data = many(Webhook, "All of them, oldest first.")


class WebhookAttempt(Output):
    at = moment("When it was sent.")
    duration_ms = whole("How long the receiver took to answer, or the try to fail.")
    status = whole("The receiver's HTTP status. Null if it gave none.", null=True)
    error = text("Why it failed. Null if the status is 2xx.", null=True)
    test = flag("Whether it was a `webhook.test`.")
    events = whole("How many events it held.")
    first_seq = whole("The `seq` of its first event. Null for a test.", null=True)
    last_seq = whole("The `seq` of its last event. Null for a test.", null=True)


class WebhookAttemptList(Output):
    data = many(WebhookAttempt, "The last 100, newest first.")


class DeletedWebhook(Output):
    id = text()
    deleted = flag()
