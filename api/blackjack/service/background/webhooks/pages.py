"""Choosing the events of one delivery, so that its body is small enough for the receiver."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from blackjack.engine.views.times import rfc3339
from blackjack.service.history.events.feed import FeedFilter, FeedPage
from blackjack.store.format.records import Webhook

MOST_BYTES = 64 * 1024
"""Well within the 100 KB that Express takes by default."""
READ_AT_ONCE = 34
"""About 50 rounds fill a body. Reading in parts avoids building hundreds of events that will not fit."""


class Entry(NamedTuple):
    json: bytes
    seq: int
    read: int
    """How many events were read up to and including this one, counting those that are not sent."""


class Page(NamedTuple):
    entries: list[Entry]
    next_after: int
    """Where the feed is read from once this page is accepted."""
    is_at_end: bool

    @property
    def body(self) -> bytes:
        """The body depends only on the events, so a retry has the same bytes however the feed has grown."""
        return _body(b",".join(entry.json for entry in self.entries), self.entries[-1].seq)


def next_page(
    read: Callable[[FeedFilter], FeedPage], webhook: Webhook, after: int, most_events: int, most_bytes: int
) -> Page:
    """The events that follow `after`, within both limits. An event that is too large by itself goes alone."""
    # Events older than the webhook can reach the feed late. Skip them, unless its position has been set.
    since = "" if webhook.moved_us else rfc3339(webhook.created_at)
    entries: list[Entry] = []
    count = size = 0
    while True:
        limit = min(most_events - count, READ_AT_ONCE)
        part = read(FeedFilter(after, frozenset(webhook.types), limit=limit))
        for event in part.events:
            count += 1
            if event["at"] < since:
                continue
            entry = Entry(msgspec.json.encode(event), event["seq"], count)
            size += len(entry.json) + (len(b",") if entries else 0)
            if entries and size + len(_body(b"", entry.seq)) > most_bytes:
                return Page(entries, entries[-1].seq, is_at_end=False)
            entries.append(entry)
        after = part.next_after
        if part.is_at_end or len(part.events) < limit or count >= most_events:
            return Page(entries, after, part.is_at_end)


def _body(events: bytes, next_after: int) -> bytes:
    return b'{"data":[%b],"next_after":%d}' % (events, next_after)
