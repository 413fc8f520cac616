"""What a tournament costs as it grows: `python -m bench.tournaments [ENTRANTS]` tries another size."""

import json
import sys
import time
from collections.abc import Callable, Generator, Iterator
from statistics import median

from bench import rig
from bench.load import Script, drive
from bench.players import CONNECTIONS, Caller, Json, next_move, solo_players
from bench.report import Figure, latency_figure

FEW_ENTRANTS = 100
MANY_ENTRANTS = 100_000
TURNS = 15
LONGEST_SECONDS = 3600


def tournaments(entrants: int = MANY_ENTRANTS) -> Iterator[Figure]:
    """A tournament of 100,000 entrants against one of 100, and play beside its settlement."""
    with rig.service() as small, rig.service() as large:
        _fill(small, FEW_ENTRANTS)
        _fill(large, entrants)
        loads: dict[str, Callable[[str], list[Script]]] = {
            "Pages of standings": lambda key: [_pages(key)],
            "Moves": lambda key: [_regular(key, number) for number in range(CONNECTIONS)],
        }
        for name, scripts in loads.items():
            rates = [
                [drive(each.port, scripts(each.key), 0.5).rate for each in (small, large)]
                for _ in range(TURNS)
            ]
            share = median(many / few for few, many in rates)
            what = f"{name} at {entrants:,}, as a share of their rate at {FEW_ENTRANTS}"
            yield Figure(what, f"{share:.2f}", "0.90", share >= 0.9)

        alone = drive(large.port, solo_players(large.key, 1), 3)
        yield latency_figure("A solo player's moves", alone.latencies)
        started, beside = time.perf_counter(), []
        tournament = _ask(large, Caller(large.key).post("test/tournaments/cup/end"))
        while True:
            beside += drive(large.port, solo_players(large.key, 1), 1).latencies
            if tournament["finished_at"]:
                break
            tournament = _ask(large, Caller(large.key).get("tournaments/cup"))
        yield latency_figure("The same during the settlement", beside)
        yield Figure(
            f"Settling {entrants:,} entries beside that player", f"{time.perf_counter() - started:,.0f} s"
        )


def _ask(service: rig.Service, request: Generator[bytes, tuple[int, bytes], Json]) -> Json:
    answers = []

    def script() -> Script:
        answers.append((yield from request))

    drive(service.port, [script()], LONGEST_SECONDS)
    return answers[0]


def _fill(service: rig.Service, entrants: int) -> None:
    operator = Caller(service.key)
    game = {"id": "main", "name": "Main", "ruleset": "classic", "currency": "PLAY"}
    terms = {"id": "cup", "name": "Cup", "game": "main", "buy_in": 1000, "stack": 10**8, "rounds": 10_000}
    ending = {"ends_at": "2999-01-01", "prizes": [{"pool_basis_points": 90}] * 100}
    _ask(service, operator.post("games", json.dumps(game)))
    _ask(service, operator.post("tournaments", json.dumps(terms | ending)))
    shares = (range(first, entrants, CONNECTIONS) for first in range(CONNECTIONS))
    drive(service.port, [_newcomers(service.key, share) for share in shares], LONGEST_SECONDS)


def _newcomers(key: str, numbers: range) -> Script:
    for number in numbers:
        caller = Caller(key, f"entrant-{number}")
        yield from caller.post("tournaments/cup/join", f'{{"display_name":"Entrant {number}"}}')
        yield from _round(caller, 100 + 100 * (number % 1000))


def _round(caller: Caller, amount: int) -> Script:
    round = yield from caller.post("rounds", f'{{"tournament":"cup","amount":{amount},"deal":true}}')
    yield from _play_out(caller, round)


def _play_out(caller: Caller, round: Json) -> Script:
    while round["ended_at"] is None:
        round = yield from caller.post(*next_move(round))


def _regular(key: str, number: int) -> Script:
    caller = Caller(key, f"entrant-{number}")
    # A timed run may have left a round open.
    for round in (yield from caller.get("rounds?status=open"))["data"]:
        yield from _play_out(caller, round)
    while True:
        yield from _round(caller, 1000)


def _pages(key: str) -> Script:
    while True:
        for number in range(FEW_ENTRANTS):
            caller, path = Caller(key, f"entrant-{number}"), "tournaments/cup/standings?limit=20"
            yield from caller.get(f"{path}&around={caller.player}")
            first = yield from caller.get(path)
            yield from caller.get(f"{path}&cursor={first['next_cursor']}")


if __name__ == "__main__":
    for figure in tournaments(*map(int, sys.argv[1:])):
        print(figure, flush=True)
