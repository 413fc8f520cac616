"""What a day's play costs in memory, processor and disk: the figures of the manual's sizing guide."""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

import psycopg

from bench import rig
from bench.archive.databases import archived_service, databases, wait_until_copied, wait_until_trimmed
from bench.load import Script, drive
from bench.players import CONNECTIONS, Caller, fund, solo_rounds
from bench.report import Figure

PLAYERS = 320
ROUNDS_EACH = 60
ROUNDS = PLAYERS * ROUNDS_EACH
STUDIO_PLAYERS = 300_000
STUDIO_BYTES = 8 * 10**9
SHORT_WINDOW_SECONDS = 10
LONGEST_PLAY_SECONDS = 1800


class Used(NamedTuple):
    redis_bytes: float
    disk_bytes: float
    log_bytes: float
    worker_seconds: float
    redis_seconds: float
    archiver_seconds: float
    database_seconds: float


def sizing() -> Iterator[Figure]:
    """320 players, who each get a token and a deposit and play 60 rounds by the five verbs, on PostgreSQL."""
    with databases("PostgreSQL") as new:
        trimmed, hot = _a_day(new("trimmed"), SHORT_WINDOW_SECONDS), _a_day(new("hot"), None)
    a_player, a_round = trimmed.redis_bytes / PLAYERS, (hot.redis_bytes - trimmed.redis_bytes) / ROUNDS
    yield Figure("Redis: a daily player, with token and receipts", f"{a_player:,.0f} bytes")
    yield Figure("Redis: a round in the hot window", f"{a_round:,.0f} bytes")
    yield Figure("PostgreSQL: a round, with its indexes", f"{trimmed.disk_bytes / ROUNDS:,.0f} bytes")
    yield Figure("PostgreSQL: a round's write-ahead log", f"{trimmed.log_bytes / ROUNDS:,.0f} bytes")
    each = ", ".join(f"{seconds / ROUNDS * 1000:.2f}" for seconds in trimmed[3:])
    yield Figure("CPU a round: worker, Redis, archiver, PostgreSQL", f"{each} ms")
    # The default window shrinks to keep Redis half empty.
    room = STUDIO_BYTES / 2 - STUDIO_PLAYERS * a_player
    hours = room / (STUDIO_PLAYERS * ROUNDS_EACH * a_round / 24)
    yield Figure("The hot window of 300,000 such players in 8 GB", f"{hours:.1f} hours", "1", hours >= 1)


def _a_day(url: str, hot_seconds: int | None) -> Used:
    """Measures a day's play. The first few players are left out, since they cause one-time allocations."""
    with archived_service(url, hot_seconds) as service:
        marks = []
        for players in (CONNECTIONS, PLAYERS):
            scripts = [_players(service.key, players // CONNECTIONS) for _ in range(CONNECTIONS)]
            drive(service.port, scripts, LONGEST_PLAY_SECONDS)
            (wait_until_trimmed if hot_seconds else wait_until_copied)(service)
            marks.append(_used(service, url))
    return Used(*(after - before for before, after in zip(*marks, strict=True)))


def _players(key: str, count: int) -> Script:
    for _ in range(count):
        player = f"player-{os.urandom(4).hex()}"
        yield from fund(key, player)
        token = yield from Caller(key).post(f"players/{player}/tokens", '{"rulesets":["classic"]}')
        yield from solo_rounds(Caller(token["token"]), range(ROUNDS_EACH))


def _used(service: rig.Service, url: str) -> Used:
    assert service.archiver_pid
    with psycopg.connect(url) as connection:
        others = connection.execute("SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()")
        database_seconds = sum(rig.cpu_seconds(pid) for (pid,) in others)
        sizes = "SELECT pg_database_size(current_database()), (pg_current_wal_lsn() - '0/0')::bigint"
        [(disk_bytes, log_bytes)] = connection.execute(sizes)
    seconds = [rig.cpu_seconds(pid) for pid in (service.worker_pid, service.redis_pid, service.archiver_pid)]
    # Redis shrinks its tables and buffers in the background.
    time.sleep(5)
    return Used._make([service.used_bytes(), disk_bytes, log_bytes, *seconds, database_seconds])
