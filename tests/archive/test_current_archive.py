"""The database answers for a whole book only if it has that book's past, and all of it."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.queries import Archive
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Caller, Request
from blackjack.service.history import current_archive
from blackjack.service.history.current_archive import require_current_archive
from blackjack.store import keys
from blackjack.store.history.indexes import PlayerSearch
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import detach, read_link, update_link
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import play
from tests.support.client import Client
from tests.support.redis_process import wait_until

QUESTIONS = ("players/ann/stats", "leaderboard", "reports/edge", "players", "transfers", "players/ann/export")


@pytest.fixture
def studio(workshop):
    return workshop


@pytest.fixture
def asking(studio, redis, book, operator, monkeypatch):
    """A request about a book with some trimmed history, whose archiver has been held off."""
    monkeypatch.setattr(current_archive, "WAIT_SECONDS", 0)
    play(operator, "ann")
    studio.trim(book)
    wait_until(lambda: read_link(redis, book).asleep, "the archiver to rest", 60)
    redis.call("SET", book.key(keys.ARCHIVE_LEASE), "the test")
    request = Request(redis, Caller(book), archive=Archive(studio.database))
    assert require_current_archive(request, up_to_now=True).link.mark == read_link(redis, book).head
    return request


def refuses(request, reason="does not have all", **how):
    with pytest.raises(ArchiveUnavailable, match=reason):
        require_current_archive(request, **how)


def test_a_database_that_lacks_what_was_trimmed(studio, book, asking):
    link = require_current_archive(asking).link
    with pytest.raises(ArchiveUnavailable, match="lacks"):
        asking.archive.of_book(book, replace(link, mark=link.mark + 1)).lists.players(
            PlayerSearch(), 0, 1, None
        )
    [(token,)] = studio.sql("SELECT token FROM entries WHERE source = :id AND entry = 0", id=link.source)
    studio.sql("UPDATE sources SET position = 0, token = :token WHERE id = :id", token=token, id=link.source)
    refuses(asking)
    studio.sql("DELETE FROM sources WHERE book = :book", book=book.id)
    refuses(asking)


def test_a_database_with_commits_that_redis_has_lost(studio, book, asking):
    studio.sql("UPDATE sources SET position = position + 1 WHERE book = :book", book=book.id)
    refuses(asking)
    studio.sql("UPDATE sources SET position = position - 1, token = :t WHERE book = :b", b=book.id, t=b"lost")
    refuses(asking)


def test_a_redis_that_is_a_copy_or_was_begun_again_gets_none_of_the_past(book, operator, asking):
    update_link(asking.redis, book, read_link(asking.redis, book), rival=True)
    refuses(asking, "another past")
    detach(asking.redis, book)
    for path in QUESTIONS:
        operator.get(path).refused("unavailable")


def test_it_may_trail_play_a_little_but_not_far_nor_lack_earlier_history(book, operator, asking, monkeypatch):
    redis = asking.redis
    update_link(redis, book, read_link(redis, book), scanned_at=0)
    refuses(asking)
    update_link(redis, book, read_link(redis, book), scanned_at=1)

    operator.transfer("ann", "in", 1).ok()
    require_current_archive(asking)
    refuses(asking, up_to_now=True)
    now = entries.read(redis, book, 0).now
    monkeypatch.setattr(current_archive, "MOST_LAG_SECONDS", 0)
    wait_until(lambda: entries.read(redis, book, 0).now > now, "a millisecond")
    refuses(asking)


def test_without_a_database_each_question_says_what_it_needs(server, redis_setup, operator_name):
    with closing(Redis(redis_setup.url, timeout_seconds=20)) as redis:
        operator = Client(server.port, ApiKeys(redis).create(operator_name, live=False))
    for answer in (
        *map(operator.get, QUESTIONS),
        operator.get("events"),
        operator.get("webhooks"),
        operator.post("webhooks", url="http://127.0.0.1:9"),
        operator.acting_for("ann").get("me/stats"),
    ):
        assert answer.status == 501
        assert "BLACKJACK_DATABASE_URL" in answer.refused("archive_required")["detail"]
