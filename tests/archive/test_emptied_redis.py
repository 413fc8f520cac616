"""Redis has lost everything, even its list of books, and the database still has them."""

import pytest

from blackjack.store import keys
from blackjack.store.keys import Book
from tests.archive.history import pages
from tests.archive.studio import Studio
from tests.books.play import play
from tests.support.redis_servers import Standalone

ACME, ZENITH = Book.of("acme", live=False), Book.of("zenith", live=False)


@pytest.fixture
def studio(new_database, tmp_path):
    """Its server is stopped, and each of two operators has a round in the archive."""
    with Studio(Standalone(tmp_path), new_database()) as studio:
        for name, book in (("acme", ACME), ("zenith", ZENITH)):
            play(studio.operator(name), "ann")
            studio.caught_up(book)
        studio.server.stop()
        yield studio


def status(studio, *options):
    result = studio.command("archive", "status", *options)
    return result.returncode, result.stdout.splitlines()


def counts(studio):
    return studio.sql("SELECT (SELECT count(*) FROM rounds), (SELECT count(*) FROM set_aside_rounds)")[0]


def test_status_fails_until_each_lost_book_is_accepted(studio):
    studio.redis.call("FLUSHALL")
    code, lines = status(studio, "--wait")
    assert (code, sorted(line.split()[0] for line in lines)) == (1, ["acme", "zenith"])
    assert all("Restore Redis" in line and "`blackjack archive accept`" in line for line in lines)
    assert all("give up the balances" in line for line in lines)

    assert "goes on" in studio.command("archive", "accept", "--yes", "--operator=acme").stdout
    assert (status(studio, "--operator=acme")[0], status(studio, "--operator=zenith")[0]) == (0, 1)
    assert counts(studio) == (1, 1)

    studio.server.start()
    assert f"Warning: zenith (test, book {ZENITH.id}): is in the archive" in studio.server.log()
    assert studio.command("archive", "accept", "--yes").returncode == 0
    operator = studio.operator("zenith")
    round = play(operator, "ann")
    studio.trim(ZENITH)
    assert [each["id"] for each in pages(operator, "rounds")] == [round["id"]]
    assert (status(studio, "--wait")[0], counts(studio)) == (0, (1, 2))
    assert "The books hold" in studio.command("audit").stdout


def test_accepting_sets_nothing_aside_if_only_the_list_of_books_was_lost(studio):
    """As when the shard of a cluster that holds the list is emptied."""
    studio.redis.call("DEL", keys.BOOKS)
    assert status(studio)[0] == 1
    assert studio.command("archive", "accept", "--yes").returncode == 0
    assert (status(studio)[0], counts(studio)) == (0, (2, 0))
