"""How large a webhook's deliveries are, and when a refused one comes again."""

import json
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from blackjack.service.background.webhooks import sender
from blackjack.service.background.webhooks.sender import Sender
from tests.archive.site import BOOK
from tests.archive.test_senders import rig as rig

MOST_BYTES = 64 * 1024
HOUR_MS = 60 * 60 * 1000


def refusal(status, retry_after):
    head = f"HTTP/1.1 {status} X\r\nRetry-After: {retry_after}\r\nConnection: close\r\nContent-Length: 0"
    return [f"{head}\r\n\r\n".encode()]


def deposit_with_metadata(rig, amounts, value):
    metadata = {f"key{number}": value for number in range(20)}
    for amount in amounts:
        terms = {"reference": f"order-{amount}", "player": "ann", "direction": "in", "amount": amount}
        rig.operator.post("transfers", **terms, metadata=metadata).ok()
    rig.site.archive()


def drain(sending):
    while sending.turn() == 0:
        pass


def assert_one_body_for_each_id(calls):
    sent = {(call.headers["webhook-id"], call.body) for call in calls}
    assert len(sent) == len({id for id, _ in sent}) == len({body for _, body in sent})


@pytest.mark.parametrize("value", ["x" * 300, "♠" * 500], ids=["small", "large"])
def test_a_backlog_of_ten_pages_fills_each_up_to_64_kib(rig, value):
    amounts = range(1, 100 if value.isascii() else 22)
    rig.register(max_batch=1000)
    deposit_with_metadata(rig, amounts, value)
    rig.drain()
    assert [amount for page in rig.pages() for amount in page] == [*amounts]
    calls = rig.endpoint.calls
    assert len(calls) >= 10
    for call, following in pairwise(calls):
        event = json.dumps(following.json["data"][0], separators=(",", ":"), ensure_ascii=False).encode()
        assert len(call.body) <= MOST_BYTES < len(call.body) + len(b"," + event)
        assert call.json["next_after"] == call.json["data"][-1]["seq"]


def test_an_event_that_is_too_large_by_itself_goes_alone(rig, monkeypatch):
    monkeypatch.setattr(sender, "MOST_BYTES", 5000)
    rig.register()
    rig.deposit(1, 2)
    deposit_with_metadata(rig, [3], "x" * 500)
    rig.deposit(4, 5)
    rig.drain()
    assert rig.pages() == [[1, 2], [3], [4, 5]]


def test_a_413_halves_the_page_at_once_even_across_restarts(rig):
    rig.register()
    rig.deposit(*range(1, 9))
    rig.endpoint.answer = lambda call: 413 if len(call.json["data"]) > 2 else 204
    rig.drain()
    assert rig.pages()[:3] == [[1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 3, 4], [1, 2]]
    assert [amount for page in rig.pages() if len(page) <= 2 for amount in page] == [*range(1, 9)]
    assert rig.read()["status"] == "active"
    assert_one_body_for_each_id(rig.endpoint.calls)


@pytest.mark.parametrize(("seconds", "is_refused_again"), [(3600, False), (0, True)])
def test_later_pages_stay_small_for_a_while(rig, monkeypatch, seconds, is_refused_again):
    monkeypatch.setattr(sender, "SMALL_PAGES_SECONDS", seconds)
    rig.register()
    rig.deposit(*range(10, 50))
    rig.endpoint.answer = lambda call: 413 if len(call.json["data"]) > 5 else 204
    drain(Sender(rig.resources, BOOK, rig.id))
    sizes = [len(page) for page in rig.pages()]
    assert (sizes[:4], max(sizes[4:]) > 5) == ([40, 20, 10, 5], is_refused_again)
    assert [amount for page in rig.pages() if len(page) <= 5 for amount in page] == [*range(10, 50)]


def test_a_413_to_one_event_is_a_failure_and_drops_nothing(rig):
    rig.register()
    rig.deposit(1, 2, 3)
    rig.endpoint.answer = lambda call: 413
    assert (rig.turn(), rig.turn()) == (0, 0)
    assert (rig.read()["status"], rig.read()["last_error"]) == ("failing", "The endpoint answered 413.")
    rig.endpoint.answer = lambda call: 204
    rig.alter(next_try_at=0)
    rig.drain()
    assert rig.pages() == [[1, 2, 3], [1], [1], [2, 3]]


def test_a_retry_has_the_same_id_and_bytes_though_the_feed_has_moved_on(rig):
    rig.register()
    rig.deposit(1, 2)
    rig.endpoint.answer = lambda call: 500
    for amount in (3, 4, 5):
        rig.operator.post("players/bob/suspend").ok()
        rig.site.archive()
        rig.turn()
        rig.deposit(amount)
        rig.alter(next_try_at=0)
    assert rig.pages() == [[1, 2]] * 3
    assert len({(call.headers["webhook-id"], call.body) for call in rig.endpoint.calls}) == 1


def test_an_event_that_a_restore_numbered_anew_comes_under_another_id(rig):
    rig.register()
    rig.site.archive()
    backup = rig.site.back_up_database()
    rig.deposit(1)
    rig.drain()
    rig.site.restore_database(backup)
    rig.site.archive()
    rig.drain()
    assert rig.pages() == [[1], [1]]
    assert_one_body_for_each_id(rig.endpoint.calls)


def test_retry_after_is_heeded_up_to_an_hour(rig):
    rig.register()
    rig.deposit(1, 2)
    in_a_day = formatdate(time.time() + 86_400, usegmt=True)
    for status, header, asked_ms in (
        (429, 120, 120_000),
        (503, in_a_day, HOUR_MS),
        (413, 600, 600_000),
        (500, 10**12, HOUR_MS),
    ):
        answer = refusal(status, header)
        rig.endpoint.answer = lambda call, answer=answer: answer
        before = rig.now()
        rig.turn()
        assert before + asked_ms <= rig.progress.next_try_at <= rig.now() + 1.1 * asked_ms
        assert rig.turn() > 0
        rig.alter(next_try_at=0)
    assert rig.pages() == [[1, 2], [1, 2], [1, 2], [1]]
