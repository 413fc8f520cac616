"""Compares servers on a machine whose speed varies, by giving them short turns in random order."""

import random
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

from bench import rig
from bench.load import Crowd, Run, Script

TURN_SECONDS = 0.2
WARM_UP_TURNS = 5


class Contender(NamedTuple):
    port: int
    scripts: Sequence[Script]
    pids: Sequence[int] = ()
    """The processes whose CPU time is measured."""


class Outcome(NamedTuple):
    run: Run
    """All of one contender's turns together."""
    cpu_us: list[float]
    """The CPU time that a request took in each process. It includes what they did between their turns."""


def take_turns(contenders: Sequence[Contender], turns: int) -> list[Outcome]:
    """Gives each server this many turns. Its connections and its players last from turn to turn."""
    with ExitStack() as stack:
        crowds = [stack.enter_context(closing(Crowd(each.port, each.scripts))) for each in contenders]
        _play(crowds, WARM_UP_TURNS)
        before = [[rig.cpu_seconds(pid) for pid in each.pids] for each in contenders]
        runs = _play(crowds, turns)
        outcomes = []
        for contender, run, earlier in zip(contenders, runs, before, strict=True):
            # The players repeat a request that is refused for overload, and a refusal is cheap.
            if refused := [status for status in run.statuses if status >= 400]:
                raise RuntimeError(f"A server answered {refused}, so its figures would be wrong.")
            spent = [rig.cpu_seconds(pid) - then for pid, then in zip(contender.pids, earlier, strict=True)]
            outcomes.append(Outcome(run, [seconds / run.requests * 1e6 for seconds in spent]))
        return outcomes


def _play(crowds: Sequence[Crowd], turns: int) -> list[Run]:
    runs = [Run() for _ in crowds]
    for _ in range(turns):
        for index in random.sample(range(len(crowds)), len(crowds)):
            crowds[index].play(runs[index], TURN_SECONDS)
    return runs
