"""No wait for a hint, long or short, tells anyone a card that is hidden from them."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import pairwise
from types import SimpleNamespace

import pytest

from blackjack.service.play.odds_processes import process as process_module
from blackjack.service.play.odds_processes.process import OddsProcess
from tests.support.server import Server, children_of
from tests.tables.evening import deal, set_table


@pytest.fixture(scope="module")
def one_worker(redis_setup):
    with Server(redis_setup.url, workers=1) as server:
        yield server


@contextmanager
def nothing_new_is_worked_out(server):
    children = children_of(server.worker_pids()[0])
    for child in children:
        os.kill(child, signal.SIGSTOP)
    try:
        yield
    finally:
        for child in children:
            os.kill(child, signal.SIGCONT)


def hint_for(operator, name, ruleset):
    """Deals the same cards at a new table, and gives the way to ask for their hint."""
    banker, player = operator.acting_for("banker"), operator.acting_for(name)
    table = set_table(operator, banker, player, ruleset=ruleset, seats=2)
    round = deal(operator, table, [(player, "TS 6H")], dealer="TD 7C")
    return lambda: player.get(f"rounds/{round['id']}/hint").ok()


def test_a_hint_on_a_hidden_card_is_remembered_for_its_viewer_alone(one_worker, operator, other_operator):
    operator, other_operator = operator.at(one_worker.port), other_operator.at(one_worker.port)
    other_operator.post("rulesets", id="face-up", base="friends", rules={"hide_first_card": False}).ok()
    own = hint_for(operator, "ann", "friends")
    guesses = [
        hint_for(other_operator, "ann", "friends"),
        hint_for(other_operator, "ann", "face-up"),
        hint_for(operator, "bob", "friends"),
        hint_for(operator, "ann", "friends"),
    ]
    open_hands = [hint_for(each, "cat", "classic") for each in (operator, other_operator)]
    hidden_hint, open_hint = own(), open_hands[0]()

    with ThreadPoolExecutor(len(guesses)) as crowd:
        with nothing_new_is_worked_out(one_worker):
            asked = [crowd.submit(guess) for guess in guesses]
            assert (own(), open_hands[1]()) == (hidden_hint, open_hint)
            assert not wait(asked, timeout=1).done
        assert [future.result() for future in asked] == [hidden_hint] * len(guesses)


def test_a_question_keeps_the_next_waiting_for_whole_slots_however_easy_it_is(monkeypatch):
    now, starts = [1000.0], []

    def sleep(seconds):
        now[0] += seconds

    def work(seconds):
        starts.append(now[0])
        sleep(seconds)
        return {}

    process = OddsProcess(most_waiting=4, most_remembered=4, slot_seconds=8)
    monkeypatch.setattr(process, "_ask", work)
    monkeypatch.setattr(process_module, "time", SimpleNamespace(monotonic=lambda: now[0], sleep=sleep))
    for seconds in (1, 7, 9, 2):
        process.answer(seconds, seconds)
    assert [later - earlier for earlier, later in pairwise(starts)] == [8, 8, 16]
