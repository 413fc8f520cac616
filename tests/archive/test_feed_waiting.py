"""Long polls of the feed."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from blackjack.archive.queries import Archive
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.history.events.feed import FeedFilter
from blackjack.service.live import feed_waiters
from blackjack.service.live.feed_waiters import FeedWaiters
from blackjack.store import keys
from blackjack.store.outbox import feed_notices
from blackjack.store.registry.api_keys import ApiKeys
from tests.archive.feed import await_events, follow_feed, types_of
from tests.archive.site import BOOK
from tests.books.play import play
from tests.support.redis_process import wait_until

FOR_EVER = 600


def await_listeners(redis, book):
    wait_until(lambda: redis.call("PUBSUB", "NUMSUB", book.key(keys.FEED))[1], "a listener", 60)


class Crowd:
    """Waiters in one process, and the reads that they make."""

    def __init__(self, waiters, pool, reads):
        self.waiters, self.pool, self.reads = waiters, pool, reads

    def gather(self, *filters):
        pages = [self.pool.submit(self.waiters.next_page, BOOK, wanted, FOR_EVER) for wanted in filters]
        wait_until(lambda: len(self.positions()) == len(filters), "them to wait", 60)
        return pages

    def positions(self):
        return [each.after for channel in self.waiters._subscriptions.channels for each in channel.listeners]


@pytest.fixture
def crowd(site, monkeypatch):
    reads, read_page = [], feed_waiters.read_page
    monkeypatch.setattr(feed_waiters, "read_page", lambda *args: reads.append(args[-1]) or read_page(*args))
    monkeypatch.setattr(feed_waiters, "MISSED_NOTICE_SECONDS", FOR_EVER)
    with ThreadPoolExecutor(30) as pool, closing(FeedWaiters(site.redis, Archive(site.database))) as waiters:
        yield Crowd(waiters, pool, reads)


def test_a_long_poll_ends_with_the_event_that_it_waits_for_or_with_its_time(operator):
    await_events(operator, "key.created")
    # Not `now`, which a request that starts late would find to be after the round.
    start = follow_feed(operator)[1]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(operator.get, "events", after=start, types="round.ended", wait=30)
        operator.transfer("ann", "in", 500).ok()
        round = play(operator, "ann")
        assert [each["data"]["id"] for each in waiting.result().ok()["data"]] == [round["id"]]
    end = follow_feed(operator)[1]
    assert operator.get("events", player="bob", wait=1).ok() == {"data": [], "next_after": end}


def test_events_for_others_move_a_waiter_on_without_a_query(site, crowd):
    def passes_unread():
        crowd.reads.clear()
        play(site.operator, "ann")
        site.archive()
        end = follow_feed(site.operator)[1]
        wait_until(lambda: set(crowd.positions()) == {end}, "them to move on", 60)
        return not any(wanted.player or wanted.types for wanted in crowd.reads)

    others = [FeedFilter(player=f"player-{number}") for number in range(10)]
    *passed_by, bobs = crowd.gather(
        *others, FeedFilter(types=frozenset(["table.created"])), FeedFilter(player="bob")
    )
    # At first they read, when they arrive and when the subscription begins.
    wait_until(passes_unread, "the long polls to pass over other events", 60)
    end = follow_feed(site.operator)[1]
    play(site.operator, "bob")
    site.archive()
    assert types_of(bobs.result(60).events) == ["round.ended"]
    crowd.waiters.close()
    assert all(page.result(60).next_after >= end for page in passed_by)


def test_a_lost_notice_only_delays_them(site, crowd, monkeypatch):
    monkeypatch.setattr(feed_waiters, "MISSED_NOTICE_SECONDS", 0.2)
    monkeypatch.setattr(feed_notices, "publish", lambda *_: None)
    pages = crowd.gather(*[FeedFilter()] * 5)
    play(site.operator, "ann")
    site.archive()
    assert [types_of(page.result(60).events) for page in pages] == [["round.ended"]] * 5


def test_only_so_many_may_wait_on_one_book(site, crowd, monkeypatch):
    monkeypatch.setattr(feed_waiters, "MOST_WAITERS", 2)
    crowd.gather(FeedFilter(), FeedFilter())
    assert crowd.waiters.count == 2
    for _ in range(20):
        with pytest.raises(ServiceRefusal, match="2 requests are waiting"):
            crowd.waiters.next_page(BOOK, FeedFilter(), FOR_EVER)
    assert crowd.waiters.next_page(BOOK, FeedFilter(), 0).events == []
    assert crowd.waiters.next_page(keys.Book.of("other", live=False), FeedFilter(), 0.01).events == []


def test_a_key_that_is_revoked_while_it_waits_gets_no_events(site, monkeypatch):
    monkeypatch.setattr("blackjack.service.access.credentials.TRUST_SECONDS", 0)
    follower = type(site.operator)(0, ApiKeys(site.redis).create("acme", live=False))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(follower.get, "events", wait=30)
        await_listeners(site.redis, BOOK)
        ApiKeys(site.redis).revoke(follower.secret)
        play(site.operator, "ann")
        site.archive()
        waiting.result().refused("unauthorized")
