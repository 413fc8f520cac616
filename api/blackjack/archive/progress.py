"""A webhook's delivery progress, as stored in SQL. Its settings and secrets stay in Redis."""

from typing import NamedTuple

from blackjack.store.format.records import Webhook


class Progress(NamedTuple):
    after: int
    resumed_us: int
    """The webhook's `resumed_us` when this progress began, which shows whether it was resumed since."""
    batch: int = 0
    """The number of events in the page that failed, so that the retry sends the same page."""
    failures: int = 0
    failing_since: int | None = None
    next_try_at: int | None = None
    last_error: str | None = None


def progress_of(webhook: Webhook, stored: Progress | None) -> Progress:
    """A resume is written to Redis alone, and overrides whatever was stored, or under way, before it."""
    if stored is None or stored.resumed_us < webhook.moved_us:
        return Progress(webhook.after, webhook.resumed_us)
    if stored.resumed_us < webhook.resumed_us:
        return Progress(stored.after, webhook.resumed_us, stored.batch)
    return stored
