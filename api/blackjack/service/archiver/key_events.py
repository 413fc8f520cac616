"""Adding `key.created` and `key.revoked` events to the feed.

API keys are stored in another cluster slot than their book, so no commit can write these events to the
outbox. Instead the key registry is compared with the feed, and missing events are added to the outbox. A
crash therefore loses none, and the feed drops duplicates.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import get_args

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.writing.feed import event_id, key_events
from blackjack.engine.views.times import rfc3339
from blackjack.pacing import with_jitter
from blackjack.redis_client import ResponseError, Unavailable
from blackjack.service.archiver.stores import Stores
from blackjack.service.jobs.agenda import Agenda
from blackjack.service.jobs.subscriptions import Subscriptions
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import ApiKey, FeedNote, Scope
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.registry.api_keys import ApiKeys

PAUSE_SECONDS = 0.25
RETRY_SECONDS = 1
COMPARE_SECONDS = 60
"""A change to a key publishes a notice. Comparing this often as well makes up for a lost notice."""


class KeyEvents:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._missing: dict[Book, list[FeedNote]] = {}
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
        for book in [*self._missing]:
            # The archiver's main loop already logs a book's errors.
            with suppress(Unavailable, Unreadable, ResponseError):
                page = entries.read(self._stores.redis, book, 0)
                if page.link:
                    entries.enqueue(self._stores.redis, book, page.now, [], self._missing[book])
                    del self._missing[book]

    def _compare(self) -> dict[Book, list[FeedNote]]:
        registry = ApiKeys(self._stores.redis)
        listed = registry.list()
        notes = [(Book.of(key.operator, key.live), note) for key in listed for note in _notes(key)]
        in_feed = self._stores.database.ask(partial(key_events, books={book.id for book, _ in notes}))
        missing: dict[Book, list[FeedNote]] = {}
        for book, note in notes:
            if event_id(book.id, note.type, note.subject, note.at) not in in_feed:
                missing.setdefault(book, []).append(note)
        if missing:
            registry.require_safe(listed)
        return missing


def _notes(key: ApiKey) -> Iterator[FeedNote]:
    scopes = [scope for scope in get_args(Scope) if key.may(scope)]
    view = {"id": key.id, "name": key.name, "scopes": scopes, "created_at": rfc3339(key.created_at)}
    yield FeedNote("key.created", view | {"revoked_at": None}, subject=key.id, at=key.created_at)
    if at := key.revoked_at:
        yield FeedNote("key.revoked", view | {"revoked_at": rfc3339(at)}, subject=key.id, at=at)
