"""The stored records of webhooks, and of attempts to deliver to them.

Records are stored by position, so add fields at the end, with defaults.
"""

from blackjack.engine.round import Fact
from blackjack.outbound.headers import NO_HEADERS, SecretHeaders
from blackjack.outbound.signing import Secrets


class Webhook(Fact, frozen=True):
    id: str
    url: str
    types: list[str]
    """The types of event to deliver. Empty means all types."""
    max_batch: int
    secrets: Secrets
    created_at: int
    after: int
    """The position in the feed at which the webhook began, or to which it was last moved."""
    moved_us: int = 0
    resumed_us: int = 0
    """When the webhook was last resumed. `moved_us` is when it was last given an `after`."""
    paused: bool = False
    headers: SecretHeaders = NO_HEADERS
    needs_secret: bool = False
    needs_headers: bool = False
    """`needs_secret` and `needs_headers` are set by a rebuild, since the archive has neither.

    Nothing is sent to the webhook until it has both again.
    """

    @property
    def waiting_for(self) -> list[str]:
        return ["secret"] * self.needs_secret + ["headers"] * self.needs_headers


class Webhooks(Fact, frozen=True):
    all: list[Webhook]


class WebhookAttempt(Fact, frozen=True):
    """One try at a webhook. Nothing of the reply is kept but its status."""

    at: int
    duration_ms: int
    status: int | None
    error: str | None
    events: int
    first_seq: int | None
    last_seq: int | None
    """Both seqs are None for a test, whose event is not in the feed."""
