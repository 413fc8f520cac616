"""What is left in Redis, and what the archiver takes from play."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from bench import rig
from bench.archive.databases import (
    BOOK,
    KINDS,
    archived_service,
    databases,
    wait_until_copied,
    wait_until_trimmed,
)
from bench.load import Run, Script, drive
from bench.players import CONNECTIONS, fund, quick_player, solo_player, solo_players
from bench.report import Figure
from blackjack.service.archiver.status import lag_seconds

COUNT = 20_000
HOT_COUNT = 8000
LONGEST_FILL_SECONDS = 1800
TURNS = 20
SECONDS = 2
SHORT_WINDOW_SECONDS = 10
_REGULARS = [f"regular-{number}" for number in range(CONNECTIONS)]


def archive_memory() -> Iterator[Figure]:
    """Redis memory within the hot window, and once it has passed."""
    with databases("SQLite") as new, archived_service(new("hot")) as service:
        marks = []
        for count in (HOT_COUNT // 10, HOT_COUNT):
            players = [solo_player(service.key, name, range(count // CONNECTIONS)) for name in _REGULARS]
            drive(service.port, players, LONGEST_FILL_SECONDS)
            wait_until_copied(service)
            service.drop_receipts()
            marks.append(service.used_bytes())
        each = (marks[1] - marks[0]) / HOT_COUNT
        yield Figure("A hot round, with its outbox entry", f"{each:,.0f} bytes", "1,500", each <= 1500)

    with databases("SQLite") as new, archived_service(new("memory"), hot_seconds=1) as service:
        # Redis's notes on itself are bounded, but would pass for a few bytes a round.
        service.redis.each_primary("CONFIG", "SET", "latency-tracking", "no", "slowlog-max-len", 0)

        def rounds(count: int) -> list[Script]:
            return [quick_player(service.key, name, count // CONNECTIONS) for name in _REGULARS]

        def transfers(count: int) -> list[Script]:
            return [_deposits(service.key, name, count // CONNECTIONS) for name in _REGULARS]

        # The players, and what Redis allocates for a command or a script that it meets for the first time.
        used = _left_after(service, rounds(COUNT // 20))
        for what, scripts, most in (("A round", rounds(COUNT), 20), ("A transfer", transfers(COUNT), 40)):
            before, used = used, _left_after(service, scripts)
            each = (used - before) / COUNT
            yield Figure(f"{what} after that, receipts apart", f"{each:.1f} bytes", str(most), each <= most)


def _deposits(key: str, player: str, count: int) -> Script:
    for _ in range(count):
        yield from fund(key, player)


def _left_after(service: rig.Service, scripts: list[Script]) -> int:
    drive(service.port, scripts, LONGEST_FILL_SECONDS)
    wait_until_trimmed(service)
    service.drop_receipts()
    # Redis shrinks its tables and buffers in the background.
    time.sleep(5)
    return service.used_bytes()


def archiver() -> Iterator[Figure]:
    """Solo rounds with the archiver copying and trimming on the same core, in turns with no archive."""
    with rig.service(live=True) as plain:
        for kind in KINDS:
            with databases(kind) as new, archived_service(new("play"), SHORT_WINDOW_SECONDS) as service:
                yield from _against(plain, service, kind)


def _against(plain: rig.Service, archived: rig.Service, kind: str) -> Iterator[Figure]:
    """The archiver's work spills into the other's turns, so what a core can give is told by CPU a request."""

    def turn() -> tuple[int, int, float]:
        without = drive(plain.port, solo_players(plain.key), SECONDS)
        run, lag = _watching_lag(archived)
        return without.requests, run.requests, lag

    # Until as much is trimmed as is played.
    for _ in range(SHORT_WINDOW_SECONDS // SECONDS):
        turn()
    before = [_cpu_seconds(service) for service in (plain, archived)]
    plain_requests, requests, lags = zip(*[turn() for _ in range(TURNS)], strict=True)
    plain_spent, spent = (
        [now - then for now, then in zip(_cpu_seconds(service), earlier, strict=True)]
        for service, earlier in zip((plain, archived), before, strict=True)
    )
    share = (sum(requests) / sum(spent)) / (sum(plain_requests) / sum(plain_spent))
    yield Figure(f"{kind}: throughput, as a share of that with none", f"{share:.2f}", "0.90", share >= 0.9)
    each = ", ".join(f"{seconds / sum(requests) * 1e6:,.0f}" for seconds in spent)
    yield Figure(f"{kind}: CPU a request in worker, Redis, archiver", f"{each} µs")
    yield Figure(f"{kind}: the longest lag", f"{max(lags):.2f} s", "2", max(lags) < 2)


def _cpu_seconds(service: rig.Service) -> list[float]:
    """The archiver's comes last."""
    return [
        rig.cpu_seconds(pid) for pid in (service.worker_pid, service.redis_pid, service.archiver_pid) if pid
    ]


def _watching_lag(service: rig.Service) -> tuple[Run, float]:
    ended = threading.Event()

    def longest_lag() -> float:
        longest = 0.0
        while not ended.wait(0.1):
            longest = max(longest, lag_seconds(service.redis, BOOK))
        return longest

    with ThreadPoolExecutor(1) as watcher:
        lag = watcher.submit(longest_lag)
        try:
            run = drive(service.port, solo_players(service.key), SECONDS)
        finally:
            ended.set()
    return run, lag.result()
