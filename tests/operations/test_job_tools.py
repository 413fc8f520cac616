"""The job pool, the agenda and the subscriptions that background work is built from."""

import queue
import threading
from concurrent.futures import wait
from contextlib import closing

from blackjack.redis_client import Unavailable
from blackjack.service.jobs.agenda import Agenda
from blackjack.service.jobs.pool import JobPool, start_job
from blackjack.service.jobs.subscriptions import Subscriptions
from tests.support.redis_process import wait_until

PATIENCE_SECONDS = 60


def test_a_pool_limits_each_group_and_the_whole_and_has_room_again_once_jobs_end():
    pool, let_go = JobPool(most=3, most_in_a_group=2), threading.Event()
    jobs = [pool.start(let_go.wait, "A job", group=group) for group in "aaabc"]
    assert [job is not None for job in jobs] == [True, True, False, True, False]
    let_go.set()
    wait(filter(None, jobs), PATIENCE_SECONDS)
    assert pool.start(let_go.wait, "A job", group="a")


def test_a_full_pool_gives_back_the_running_job_that_has_the_same_key():
    pool, let_go = JobPool(most=1), threading.Event()
    first = pool.start(let_go.wait, "A job", key="k")
    assert pool.start(let_go.wait, "A job", key="k") is first
    assert pool.is_running("k")
    let_go.set()
    first.result(PATIENCE_SECONDS)
    assert not pool.is_running("k")


def test_a_job_that_fails_is_logged_and_frees_its_place(caplog):
    pool = JobPool(most=1)
    for _ in range(2):
        assert pool.start(lambda: 1 / 0, "Dividing").result(PATIENCE_SECONDS) is None
    assert caplog.messages.count("Dividing failed") == 2


def test_a_job_leaves_an_outage_of_redis_for_requests_to_report(caplog):
    def read():
        raise Unavailable("Redis is away.")

    assert start_job(read, "Reading").result(PATIENCE_SECONDS) is None
    assert "Reading failed" not in caplog.messages


def test_a_notice_that_comes_during_the_work_is_not_lost():
    agenda = Agenda()
    for item in ("noticed", "quiet"):
        agenda.add(item)
        agenda.put_off(item)
    agenda.due_within("noticed", 0)
    for item in ("noticed", "quiet", "unknown"):
        agenda.due_within(item, 3600)
    assert agenda.due() == ["noticed"]


def test_a_channel_is_subscribed_from_its_first_listener_to_its_last(redis, book):
    name, heard = book.key("channel"), queue.Queue()

    def on_notice(channel, message):
        heard.put((sorted(channel.listeners), message))

    with closing(Subscriptions(redis, on_notice)) as subscriptions:
        subscriptions.add(name, "ann")
        assert heard.get(timeout=PATIENCE_SECONDS) == (["ann"], None)
        subscriptions.add(name, "bob")
        subscriptions.remove(name, "ann")
        redis.call("PUBLISH", name, "hello")
        wait_until(lambda: (["bob"], b"hello") in list(heard.queue), "the notice", PATIENCE_SECONDS)
        subscriptions.remove(name, "bob")
        assert subscriptions.channels == []
        wait_until(lambda: not redis.call("PUBLISH", name, ""), "the subscription to end", PATIENCE_SECONDS)
