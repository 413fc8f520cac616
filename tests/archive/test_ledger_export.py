"""The whole ledger in one streamed answer, which cannot pass for whole if it is not."""

import csv
import gc
import io
import json
import subprocess
import tracemalloc
from contextlib import ExitStack, closing
from itertools import islice

import pytest

from blackjack.app import create_app
from blackjack.redis_client import Unavailable
from blackjack.service.history import ledger_export
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.outbox.link import read_link, update_link
from tests.archive.history import make_a_past
from tests.books.play import follow, play
from tests.support.redis_process import wait_until

CSV = {"Accept": "text/csv"}


@pytest.fixture
def studio(workshop):
    return workshop


@pytest.fixture
def app(studio, monkeypatch):
    """Its exports have three rows to a page, and go on only as the test reads them."""
    monkeypatch.setattr(ledger_export, "AT_ONCE", 3)
    env = {"REDIS_URL": studio.setup.url, "BLACKJACK_LOG_REQUESTS": "false", **studio.env}
    app = create_app(Settings.from_environment(env), chores=False)
    runtime = app.extensions["blackjack"].runtime
    with closing(runtime.archive.database), closing(runtime.redis):
        yield app


def exporting(app, operator, **filters):
    return app.test_client().get("/v1/ledger/export", query_string=filters, headers=operator.all_headers())


def test_it_has_the_rows_of_the_pages_under_every_filter_wherever_they_are_kept(studio, book, operator, app):
    make_a_past(operator)
    studio.trim(book)
    round = play(operator, "ann")["id"]
    rows = follow(operator)
    early, late = rows[len(rows) // 4], rows[-5]
    for filters in (
        {},
        {"after": early["seq"]},
        {"player": "ann"},
        {"player": "nobody"},
        {"round": round},
        {"round": next(row["round"] for row in rows if row["round"])},
        {"since": early["at"], "until": late["at"]},
        {"since": early["at"], "player": "bob"},
    ):
        due = {"rewinds": 0, "data": follow(operator, **filters)}
        assert exporting(app, operator, **filters).json == due, filters
    assert operator.get("ledger/export").ok()["data"] == rows
    as_csv = operator.with_headers(CSV)
    assert exporting(app, as_csv).text == as_csv.get("ledger", limit=200).ok()
    operator.get("ledger/export", limit=5).invalid("/limit")


@pytest.mark.parametrize("path", ["ledger/export", "adjustments"])
def test_a_period_that_ends_before_it_begins_is_refused(operator, path):
    operator.get(path, since="2030-01-02", until="2030-01-01").invalid("/until")


def test_it_ends_where_the_ledger_did_and_holds_no_connection_between_pages(studio, book, operator, app):
    for _ in range(4):
        play(operator, "ann")
    studio.trim(book)
    play(operator, "ann")
    rows, pieces = follow(operator), []
    pool = app.extensions["blackjack"].runtime.archive.database._engine.pool
    for piece in exporting(app, operator).iter_encoded():
        pieces.append(piece)
        wait_until(lambda: pool.checkedout() == 0, "the connection to go back to the pool")
        operator.transfer("ann", "in", 1).ok()
    assert json.loads(b"".join(pieces))["data"] == rows
    assert len(pieces) > len(rows) // 3


def test_its_memory_does_not_grow_with_its_rows(studio, book, operator, app, monkeypatch):
    monkeypatch.setattr(ledger_export, "AT_ONCE", 10)
    for number in range(300):
        operator.post("transfers", reference=f"{number:0255}", player="ann", direction="in", amount=1).ok()
        if number == 150:
            studio.trim(book)

    def read(body, pieces):
        """How many bytes came, and how much memory is then in use."""
        size = sum(map(len, islice(body, pieces)))
        gc.collect()
        return size, tracemalloc.get_traced_memory()[0]

    exporting(app, operator).get_data()  # Imports are slow while memory is traced.
    with ExitStack() as stack:
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        # The first export fills caches, whose size is fixed.
        exporting(app, operator).get_data()
        for asking in (operator, operator.with_headers(CSV)):
            _, before = read([], 0)
            with exporting(app, asking) as answer:
                size, near_the_end = read(answer.iter_encoded(), 29)
            # Keeping the rows, even as the bytes that were sent, would take more than their size.
            assert near_the_end - before < size


@pytest.mark.parametrize("mishap", ["a rewind", "a shorter ledger", "expiry"])
def test_it_fails_if_the_past_changes_under_it(studio, redis, book, operator, app, mishap):
    for _ in range(4):
        play(operator, "ann")
    studio.caught_up(book)
    body = exporting(app, operator.with_headers(CSV)).iter_encoded()
    pieces = [next(body), next(body)]
    if mishap == "a rewind":
        update_link(redis, book, read_link(redis, book), rewinds=1)
    elif mishap == "a shorter ledger":
        redis.call("SET", book.key(keys.LEDGER_HEAD), "1-1")
    else:
        studio.trim(book, after_seconds=8 * 86_400)
    with pytest.raises(Unavailable):
        pieces.extend(body)
    with pytest.raises(csv.Error):
        list(csv.reader(io.StringIO(b"".join(pieces).decode()), strict=True))


def test_curl_sees_a_cut_stream_as_a_failure(studio, book, operator):
    for _ in range(ledger_export.AT_ONCE + 10):
        operator.transfer("ann", "in", 1).ok()
    studio.trim(book)

    def curl(accept, query=""):
        headers = ["-H", f"Authorization: Bearer {operator.secret}", "-H", f"Accept: {accept}"]
        url = f"http://127.0.0.1:{operator.port}/v1/ledger/export{query}"
        return subprocess.run(
            ["curl", "-sf", "--noproxy", "*", *headers, url], capture_output=True, check=False
        )

    whole = curl("application/json")
    assert (whole.returncode, json.loads(whole.stdout)["data"]) == (0, follow(operator))
    lost = ledger_export.AT_ONCE + 1
    studio.sql("DELETE FROM ledger_rows WHERE book = :book AND seq = :seq", book=book.id, seq=lost)
    partial_file = 18
    assert curl("application/json").returncode == partial_file
    assert curl("text/csv", "?since=2020-01-01").returncode == partial_file
    operator.get("ledger/export", after=lost - 1).refused("unavailable")
