"""Reading the feed, which lists every event of a book in one order, with who caused it."""

import hashlib
import logging
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import to_builtins

from blackjack.engine.round import SEALED, Seed
from blackjack.engine.rules import BUILT_IN, Rules
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View, Viewer, round_view
from blackjack.redis_client import Redis
from blackjack.service.core.presenting import actor_view
from blackjack.service.history.events.key_names import key_names
from blackjack.service.money.transfers import transfer_view
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.saving import NEVER_CUSTOM
from blackjack.store.snapshot import Snapshot, load

if TYPE_CHECKING:
    from blackjack.archive.queries import Archive
    from blackjack.archive.queries.feed import StoredEvent

log = logging.getLogger(__name__)

AT_ONCE = 100
"""The most events in one query. A longer page is read in parts, so that other requests run in between."""
MOST_SHORT_READS = 20
"""How many queries that find too little a search makes before it answers with a short page."""
CATCH_UP_SECONDS = 2.0
PAUSE_SECONDS = 0.05
DAMAGED_TYPES = {"round.ended": "round.damaged", "transfer.created": "transfer.damaged"}
"""The type that an event is given when its round or transfer cannot be read. These types are never stored."""


class FeedFilter(NamedTuple):
    after: int = 0
    types: frozenset[str] = frozenset()
    """Empty means every type."""
    player: str | None = None
    limit: int = 100
    key: str | None = None
    since: int | None = None
    until: int | None = None
    order: Literal["asc", "desc"] = "asc"
    actor_name: str | None = None

    @property
    def is_search(self) -> bool:
        """Whether the caller is looking something up, and so needs to know when there is no more."""
        searched_by = (self.key, self.actor_name, self.since, self.until)
        return self.order == "desc" or any(each is not None for each in searched_by)


class FeedPage(NamedTuple):
    events: list[View]
    next_after: int
    is_at_end: bool
    """Whether the read reached the end of the feed."""

    @property
    def view(self) -> View:
        return {"data": self.events, "next_after": self.next_after}


def read_page(redis: Redis, archive: "Archive", book: Book, wanted: FeedFilter) -> FeedPage:
    from blackjack.archive.queries import feed, feed_search  # SQLAlchemy is slow to load.

    after, types, limit = wanted.after, wanted.types, wanted.limit
    replaced = {type for type, damaged in DAMAGED_TYPES.items() if damaged in types}
    stored = sorted(types.difference(DAMAGED_TYPES.values()) | replaced)
    conditions = feed_search.Conditions(
        stored, wanted.player, wanted.key, wanted.since, wanted.until, wanted.actor_name
    )
    query = partial(feed.read, book=book.id, wanted=conditions, descending=wanted.order == "desc")
    unwanted_if_whole = replaced - types
    short_reads_left = MOST_SHORT_READS if wanted.is_search else 1
    events: list[View] = []
    while True:
        count = min(limit - len(events), AT_ONCE)
        found, after, is_at_end = archive.database.ask(partial(query, after=after, count=count))
        shown = [
            each for each in _shown(redis, archive, book, found) if each["type"] not in unwanted_if_whole
        ]
        events += shown
        short_reads_left -= len(shown) < count
        if is_at_end or not short_reads_left or len(events) == limit:
            return FeedPage(events, after, is_at_end)


def present_end(redis: Redis, archive: "Archive", book: Book) -> int:
    """The value of `after` that gives only future events. It waits briefly for the archiver."""
    from blackjack.archive.queries import feed

    page, give_up_at = entries.read(redis, book, 0), time.monotonic() + CATCH_UP_SECONDS
    link, head = page.link, page.link.head if page.link else 0
    while link and link.copied < head and time.monotonic() < give_up_at:
        time.sleep(PAUSE_SECONDS)
        link = entries.read(redis, book, 0).link
    return archive.database.ask(partial(feed.last_by, book=book.id, time=page.now))


def _shown(redis: Redis, archive: "Archive", book: Book, events: list["StoredEvent"]) -> Iterator[View]:
    from blackjack.archive.queries.feed import Damaged, Ended, Transferred

    played = {each.data.round.ruleset for each in events if isinstance(each.data, Ended)}
    rules = _rules(redis, archive, book, played)
    names = key_names(redis, archive, book, {each.actor.key for each in events if each.actor.key})
    for id, seq, type, at, actor, data in events:
        if isinstance(data, Ended) and data.round.ruleset not in rules:
            data = Damaged(data.round.id)
        if isinstance(data, Damaged):
            data = {"id" if type == "round.ended" else "reference": data.subject}
            # With an id of its own, the mended event is not mistaken for a repeat of this one.
            id, type = hashlib.blake2b(id, digest_size=len(id)).digest(), DAMAGED_TYPES[type]
        elif isinstance(data, Ended):
            next_seed, spectator = Seed(data.next_seed_hash, SEALED), Viewer(at, book.live)
            data = round_view(data.round, rules[data.round.ruleset], next_seed, spectator, [])
        elif isinstance(data, Transferred):
            data = transfer_view(data.transfer, data.balance_after, book.live)
        elif type.startswith(("ruleset.", "game.")):
            # An event that is older than an option lacks it, and the option's default is how the game played.
            data = {**data, "rules": to_builtins(Rules()) | data["rules"]}
        elif type in ("table.created", "table.closed"):
            # An event from before release 1.2 lacks these settings, which no table had then.
            data = {"game": None, "private": False, **data}
        yield {
            "id": "evt_" + id.hex(),
            "seq": seq,
            "type": type,
            "at": rfc3339(at),
            "livemode": book.live,
            "actor": actor_view(actor, names.get(actor.key or "")),
            "data": data,
        }


def _rules(redis: Redis, archive: "Archive", book: Book, ids: Collection[str]) -> dict[str, Rules]:
    """The rules of these rule sets, by id, without any that neither Redis nor the feed has."""
    if not (custom := [id for id in ids if id not in NEVER_CUSTOM]):
        return dict(BUILT_IN)
    snapshot = load(redis, book, [*map(keys.ruleset, custom)])
    found = {id: _rules_of(archive, snapshot, id) for id in custom}
    return {id: rules for id, rules in {**BUILT_IN, **found}.items() if rules}


def _rules_of(archive: "Archive", snapshot: Snapshot, id: str) -> Rules | None:
    """A rule set's rules from Redis, or else from the feed, so that a lost one does not stop the feed."""
    from blackjack.archive.queries import feed

    book = snapshot.book
    try:
        if rules := snapshot.rules(id):
            return rules
    except Unreadable as error:
        log.error("The feed of book %s goes on without a rule set: %s", book.id, error)
    with suppress(Unreadable):
        if options := archive.database.ask(partial(feed.options_as_created, book=book.id, ruleset=id)):
            # These two options are all that a spectator's view of a round needs.
            return Rules(decks=options["decks"], cut_card=options["cut_card"])
    log.error("The feed of book %s reports the rounds of rule set %s as damaged: it is lost", book.id, id)
    return None
