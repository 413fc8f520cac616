"""An operator's status. The console's tests have the states of an archive."""

from blackjack.service import status
from blackjack.service.core.caller import Caller, Request
from blackjack.service.core.watermark import Watermark
from blackjack.settings import Settings
from tests.books.play import leave_open, play


def test_it_counts_only_this_books_open_rounds_and_tables(operator, live_operator, other_operator):
    play(operator, "ann")
    leave_open(operator, "ann")
    closed, *_ = (operator.post("tables", listed=listed).ok() for listed in (True, True, False))
    operator.post(f"tables/{closed['id']}/close").ok()
    seen = operator.get("status").ok()
    assert (seen["open_rounds"], seen["open_tables"], seen["open_tables_exact"]) == (1, 2, True)
    assert seen["store"] == {"memory": "ok", "durable": True, "replicas_missing": 0}
    assert seen["archive"] == {"state": "none", "lag_seconds": None}
    assert live_operator.get("status").ok()["open_rounds"] == 0
    assert other_operator.get("status").ok()["open_tables"] == 0


def test_beyond_the_newest_tables_only_listed_ones_count(redis, book, operator, monkeypatch):
    for number in range(20):
        operator.post("tables", listed=number % 2 == 0).ok()
    monkeypatch.setattr(status, "MOST_TABLES_READ", 2)
    request = Request(redis, Caller(book), watermark=Watermark(redis, 90))
    seen = status.get_status(request, Settings()).body
    assert (seen["open_tables"], seen["open_tables_exact"]) == (2 + 9, False)
