"""Reading an archive of a million rounds, against one of 100,000."""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from bench import rig
from bench.archive.databases import KINDS, archived_service, databases, wait_until_copied
from bench.archive.filling import PLAYERS, RARE_CURRENCY, RARE_RULESET, TABLE, Past
from bench.load import Script, drive, percentile
from bench.players import Caller, fund, solo_player
from bench.report import Figure
from blackjack.engine.views.times import rfc3339

FEW_ROUNDS = 100_000
MANY_ROUNDS = 1_000_000
TURNS = 9
ASKS_A_TURN = 5
STALL_SECONDS = 10


def archive_scale() -> Iterator[Figure]:
    """The time to read from a million archived rounds, as a multiple of that from 100,000."""
    for kind in KINDS:
        with databases(kind) as new, ExitStack() as stack:
            books = []
            for rounds in (FEW_ROUNDS, MANY_ROUNDS):
                url = new(f"rounds-{rounds}")
                past = Past(url, rounds)
                service = stack.enter_context(archived_service(url, prepare=past.write))
                drive(service.port, [_enrol(service.key)], seconds=600)
                wait_until_copied(service)
                books.append((service, past))
            for name in paths(books[0][1]):
                # The first turn is the warm-up.
                turns = [[_seconds(*book, name) for book in books] for _ in range(TURNS + 1)][1:]
                ratio, longer = median(many / few for few, many in turns), median(many for _, many in turns)
                yield Figure(f"{kind}: {name}", f"{ratio:.2f} ({longer * 1000:.1f} ms)", "1.5", ratio <= 1.5)
            yield _beside_reports(kind, books[-1][0])


def paths(past: Past) -> dict[str, str]:
    """Each time about another player and another moment, so that no cache stands in for the database."""
    number, player = random.randrange(past.rounds // 10, past.rounds // 2), random.choice(PLAYERS)
    id, seq = past.id_of(number), past.ledger_rows * number // past.rounds
    moment, soon = (rfc3339(past.time_of(each)) for each in (number, number + 20))
    return {
        "an old round": f"rounds/{id}",
        "rounds": "rounds",
        "rounds by status": "rounds?status=ended",
        "rounds by player": f"rounds?player={player}",
        "rounds by table": f"rounds?table={TABLE}",
        "rounds by ruleset": f"rounds?ruleset={RARE_RULESET}",
        "rounds by currency": f"rounds?currency={RARE_CURRENCY}",
        "rounds by a currency that has none": "rounds?currency=NONE",
        "rounds by since": f"rounds?since={moment}",
        "rounds by until": f"rounds?until={moment}",
        "rounds by ended_since": f"rounds?ended_since={moment}",
        "rounds by ended_until": f"rounds?ended_until={moment}",
        "rounds that ended in a short period": f"rounds?ended_since={moment}&ended_until={soon}",
        "ledger by after": f"ledger?after={seq}",
        "ledger by player": f"ledger?player={player}&after={seq}",
        "ledger by round": f"ledger?round={id}",
        "ledger by since": f"ledger?since={moment}",
        "ledger by until": f"ledger?until={moment}",
        "a player's statistics": f"players/{player}/stats",
        "players": "players",
        "transfers by player": f"transfers?player={player}",
    }


def _enrol(key: str) -> Script:
    """A round is shown with its players' accounts."""
    for player in PLAYERS:
        yield from fund(key, player)


def _seconds(service: rig.Service, past: Past, name: str) -> float:
    def ask() -> Script:
        for _ in range(ASKS_A_TURN):
            answer = yield from Caller(service.key).get(paths(past)[name])
            if not answer.get("data", True) and "none" not in name:
                raise RuntimeError(f"Nothing was found for {name}.")

    return median(drive(service.port, [ask()], seconds=600).latencies)


def _beside_reports(kind: str, service: rig.Service) -> Figure:
    """A query that held the worker would make some move wait for as long as it took."""
    moves: list[float] = []
    reports: list[float] = []

    def leaderboards() -> Script:
        while True:
            yield from Caller(service.key).get(f"leaderboard?player={PLAYERS[0]}")

    scripts = [_timed(solo_player(service.key, "bystander"), moves), _timed(leaderboards(), reports)]
    drive(service.port, scripts, STALL_SECONDS)
    wait, report = percentile(moves, 0.99), median(reports)
    return Figure(
        f"{kind}: a move's p99, beside all-time leaderboards",
        f"{wait * 1000:.1f} ms, beside {report * 1000:.0f}",
        "a quarter",
        wait <= report / 4,
    )


def _timed(script: Script, seconds: list[float]) -> Script:
    request = next(script)
    while True:
        sent_at = time.perf_counter()
        answer = yield request
        seconds.append(time.perf_counter() - sent_at)
        request = script.send(answer)
