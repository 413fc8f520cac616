"""Schemas of requests about webhooks. The webhook's own schema is in `feed.py`, whose events include it."""

from blackjack.outbound.guard import LONGEST_URL
from blackjack.service.history.webhooks import DEFAULT_BATCH, LARGEST_BATCH
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Choice, Several, Text, Whole
from blackjack.web.schemas.history.feed import FEED_SCHEMAS, Webhook
from blackjack.web.schemas.paging import LARGEST_SEQ
from blackjack.web.schemas.shown import flag, many, text


class CreateWebhookRequest(Input):
    url = Text(LONGEST_URL, "HTTPS at a public address, unless the service allows more.", required=True)
    types = Several(Choice(FEED_SCHEMAS), 1, 100, "Only events of these types. By default all.")
    max_batch = Whole(1, LARGEST_BATCH, f"The most events in one delivery. {DEFAULT_BATCH} by default.")


class ResumeWebhookRequest(Input):
    after = Whole(
        0, LARGEST_SEQ, "Go on from this `seq`, to replay or to skip. By default, from where it is."
    )


class WebhookWithSecret(Webhook):
    secret = text("`whsec_…`, to verify deliveries with. No read shows it again.")


class WebhookList(Output):
    data = many(Webhook, "All of them, oldest first.")


class DeletedWebhook(Output):
    id = text()
    deleted = flag()
