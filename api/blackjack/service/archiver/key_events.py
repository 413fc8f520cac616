"""Following the key registry: copying keys to SQL, and adding `key.created` and `key.revoked` to the feed.

API keys are stored in another cluster slot than their book, so no commit can write these events to the
outbox. Instead the key registry is compared with the feed, and missing events are added to the outbox. A
crash therefore loses none, and the feed drops duplicates.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import TypeAlias

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.writing import api_keys
from blackjack.archive.writing.feed import event_id, key_events
from blackjack.pacing import with_jitter
from blackjack.redis_client import ResponseError, Unavailable
from blackjack.service.access.api_keys import key_view
from blackjack.service.archiver.copying.api_keys import copy_keys, not_copied
from blackjack.service.archiver.reapplying.api_keys import reapply_keys
from blackjack.service.archiver.stores import Stores
from blackjack.service.jobs.agenda import Agenda
from blackjack.service.jobs.subscriptions import Subscriptions
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Actor, ApiKey, FeedNote
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.registry.api_keys import ApiKeys

PAUSE_SECONDS = 0.25
RETRY_SECONDS = 1
COMPARE_SECONDS = 60
"""A change to a key publishes a notice. Comparing this often as well makes up for a lost notice."""

Missing: TypeAlias = dict[Book, list[tuple[Actor | None, FeedNote]]]


class KeyEvents:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._missing: Missing = {}
        self._not_copied: dict[str, ApiKey] = {}
        self._agenda: Agenda[str] = Agenda()
        self._agenda.add(keys.API_KEYS)
        self._subscriptions = Subscriptions(stores.redis, self._agenda.on_notice)
        self._subscriptions.add(keys.API_KEYS, keys.API_KEYS)

    def publish(self) -> None:
        if self._agenda.due():
            self._agenda.put_off(keys.API_KEYS, COMPARE_SECONDS)
            try:
                self._missing = self._compare()
            except (ArchiveUnavailable, Unavailable):
                self._agenda.due_within(keys.API_KEYS, with_jitter(RETRY_SECONDS))
        if self._not_copied:
            with suppress(ArchiveUnavailable, Unavailable):
                self._not_copied = copy_keys(self._stores, self._not_copied)
        for book in [*self._missing]:
            # The archiver's main loop already logs a book's errors.
            with suppress(Unavailable, Unreadable, ResponseError):
                page = entries.read(self._stores.redis, book, 0)
                if page.link:
                    for actor, theirs in groupby(self._missing[book], itemgetter(0)):
                        notes = [note for _, note in theirs]
                        entries.enqueue(self._stores.redis, book, page.now, [], notes, actor)
                    del self._missing[book]

    def _compare(self) -> Missing:
        registry = ApiKeys(self._stores.redis)
        copies = self._stores.database.ask(api_keys.read)
        by_digest = registry.read().by_digest
        reapply_keys(self._stores, by_digest, copies)
        self._not_copied = not_copied(by_digest, copies)
        listed = sorted(by_digest.values(), key=lambda key: key.created_at)
        notes = [(Book.of(key.operator, key.live), *each) for key in listed for each in _notes(key)]
        in_feed = self._stores.database.ask(partial(key_events, books={book.id for book, _, _ in notes}))
        missing: Missing = {}
        for book, actor, note in notes:
            if event_id(book.id, note.type, note.subject, note.at) not in in_feed:
                missing.setdefault(book, []).append((actor, note))
        if missing:
            registry.require_safe(listed)
        return missing


def _notes(key: ApiKey) -> Iterator[tuple[Actor | None, FeedNote]]:
    """Each of the key's events, with who caused it."""
    view = key_view(key)
    created = FeedNote("key.created", view | {"revoked_at": None}, subject=key.id, at=key.created_at)
    yield key.created_by, created
    if key.revoked_at:
        yield key.revoked_by, FeedNote("key.revoked", view, subject=key.id, at=key.revoked_at)
