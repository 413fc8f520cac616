"""Losing a site's Redis, and rebuilding it."""

from blackjack.service.archiver.key_events import KeyEvents
from blackjack.service.audit import audit
from blackjack.service.rebuild.assessing import assess
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.service.rebuild.running import rebuild_book


def empty_redis(site):
    """The archive is brought up to date first, so nothing is lost but Redis."""
    site.archive()  # Keys are copied only from a Redis that the archiver follows.
    KeyEvents(site.stores).publish()
    site.archive()
    site.redis.call("FLUSHALL")


def state_of(site):
    return assess(site.stores, site.book, "acme").state


def rebuild(site):
    done = rebuild_book(site.stores, site.book, "acme")
    assert isinstance(done, Rebuild), done.state
    assert_books_hold(site)
    site.archive()
    assert_books_hold(site)
    return done


def lose_and_rebuild(site):
    empty_redis(site)
    return rebuild(site)


def assert_books_hold(site):
    assert [str(finding) for finding in audit(site.redis, [site.book], database=site.database)] == []


def without_seeds(answer):
    """Less the hash of the next seed, which is new after a rebuild."""
    if isinstance(answer, dict):
        return {name: without_seeds(each) for name, each in answer.items() if name != "next_server_seed_hash"}
    return [without_seeds(each) for each in answer] if isinstance(answer, list) else answer
