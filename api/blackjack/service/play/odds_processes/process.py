"""Runs one odds process: a child process, with a bounded queue of questions and a cache of answers."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from blackjack.engine.refusal import Refusal
from blackjack.service.core.refusal import ServiceRefusal

PATIENCE_SECONDS = 30
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}
_CHILD_GONE = (EOFError, OSError, pickle.UnpicklingError)

Answer = dict[str, Any]


class OddsProcess:
    def __init__(self, most_waiting: int, most_remembered: int, slot_seconds: float = 0) -> None:
        """With `slot_seconds`, each question keeps the next waiting for a whole number of such slots."""
        self._slot_seconds = slot_seconds
        self._free_at = 0.0
        self._most_waiting = most_waiting
        self._most_remembered = most_remembered
        self._answers: OrderedDict[Hashable, Answer] = OrderedDict()
        self._waiting: dict[Hashable, Future[Answer]] = {}
        self._one_at_a_time = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def answer(self, key: Hashable, question: object) -> Answer:
        """Answers a question. Callers who ask with the same key share one computation."""
        if key in self._answers:
            self._answers.move_to_end(key)
            return self._answers[key]
        future = self._waiting.get(key)
        if future is None:
            if len(self._waiting) >= self._most_waiting:
                raise _busy()
            future = self._waiting[key] = Future()
            # The work runs separately, so that its answer is cached even if the first caller has given up.
            threading.Thread(target=self._work_out, args=(key, question, future), daemon=True).start()
        try:
            return future.result(PATIENCE_SECONDS)
        except TimeoutError:
            raise _busy() from None

    def _work_out(self, key: Hashable, question: object, future: Future[Answer]) -> None:
        try:
            with self._one_at_a_time:
                answer = self._answers[key] = self._ask_in_slot(question)
            if len(self._answers) > self._most_remembered:
                self._answers.popitem(last=False)
            future.set_result(answer)
        except Exception as error:
            future.set_exception(error)
        finally:
            del self._waiting[key]

    def _ask_in_slot(self, question: object) -> Answer:
        if not self._slot_seconds:
            return self._ask(question)
        time.sleep(max(self._free_at - time.monotonic(), 0))
        started = time.monotonic()
        answer = self._ask(question)
        slots = (time.monotonic() - started) // self._slot_seconds + 1
        self._free_at = started + slots * self._slot_seconds
        return answer

    def _ask(self, question: object) -> Answer:
        # Try twice, since the child may have been killed while idle. If it dies again, the question is the
        # cause.
        with suppress(*_CHILD_GONE):
            return self._exchange(question)
        return self._exchange(question)

    def _exchange(self, question: object) -> Answer:
        child = self._child = self._child or _start_child()
        assert child.stdin
        assert child.stdout
        try:
            child.stdin.write(pickle.dumps(question))
            child.stdin.flush()
            answer: Answer = pickle.load(child.stdout)
        except _CHILD_GONE:
            self._child = None
            child.kill()
            with suppress(OSError):
                child.communicate()
            raise
        return answer


def _start_child() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "blackjack.service.play.odds_processes.child"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | _ONE_THREAD
    )


def _busy() -> Refusal:
    return ServiceRefusal(
        "unavailable", "Too many analyses are waiting. Play is not affected; ask again.", retry_after=2
    )
