"""`python -m bench rebuild`: rebuilding an emptied Redis from the archive."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bench.archive import copies
from bench.archive.databases import BOOK, archived_service, databases, wait_until_copied
from bench.report import Figure
from blackjack.archive.database import Database
from blackjack.engine.commands import Deal, Finish, Open, PlaceBets
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Caller, Request
from blackjack.service.money.protection import exclude, set_limits
from blackjack.service.money.transfers import create_transfer
from blackjack.service.play import rounds
from blackjack.store import keys
from blackjack.store.format.records import Account, Protections
from blackjack.store.snapshot import IN_PLAY, load
from tests.support.redis_servers import Standalone
from tests.support.server import BLACKJACK, clean_environment

MANY_PLAYERS = 1_000_000
MOST_SECONDS = 600
MOST_GROWTH = 1.25
MODELS = [f"player-{number}" for number in range(200)]
LIMITED, EXCLUDED, PLAYING = MODELS[:10], MODELS[10:12], MODELS[-1]
DEPOSIT, STAKE = 50_000, 1000


class _Player(NamedTuple):
    amounts: dict[str, int]
    """Their balance with any open stake refunded, and what they have lost against a limit."""
    protections: Protections


def rebuild(players: int = MANY_PLAYERS) -> Iterator[Figure]:
    """The time and the command's memory for a million players, each with a deposit and a round."""
    with databases("PostgreSQL") as new:
        _, few_bytes = _measure(new("few"), players // 10)
        seconds, many_bytes = _measure(new("many"), players)
    yield Figure(f"{players:,} players", f"{seconds:.0f} s", f"{MOST_SECONDS} s", seconds < MOST_SECONDS)
    growth = many_bytes / few_bytes
    what = "peak memory, as a multiple of that for a tenth"
    yield Figure(what, f"{growth:.2f} ({many_bytes / 1e6:.0f} MB)", f"{MOST_GROWTH}", growth <= MOST_GROWTH)


def _measure(url: str, count: int) -> tuple[float, int]:
    """The command's seconds, and its peak resident bytes."""
    models, times = _play_models(url), count // len(MODELS)
    with closing(Database(url)) as database, database.writing() as connection:
        copies.multiply(connection, times)
        connection.exec_driver_sql("ANALYZE")  # As autovacuum would have done by now.
    with (
        tempfile.TemporaryDirectory(prefix="blackjack-bench-") as folder,
        Standalone(Path(folder)) as setup,
        closing(Redis(setup.url, timeout_seconds=30)) as redis,
    ):
        env = clean_environment({"REDIS_URL": setup.url, "BLACKJACK_DATABASE_URL": url})
        started, peak = time.monotonic(), 0
        command = [*BLACKJACK, "recover", "--from-archive", "--yes"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            while process.poll() is None:
                peak = max(peak, _peak_bytes(process.pid))
                time.sleep(0.1)
            seconds, printed = time.monotonic() - started, process.communicate()[0]

        assert process.returncode == 0, printed
        assert f"used references {count:,}, players {count:,}" in printed, printed
        assert f"Open rounds refunded: {times:,}." in printed, printed
        for copy in (0, times // 2, times - 1):
            assert [_read(redis, copies.name_in(copy, each)) for each in MODELS] == models
    return seconds, peak


def _play_models(url: str) -> list[_Player]:
    """Plays the model players on a real service, and returns their state in Redis once it is archived."""
    with archived_service(url, env={"BLACKJACK_ALLOW_UNSAFE_REDIS": "1"}) as service:
        redis = service.redis
        operator = Request(redis, Caller(BOOK))
        for player in MODELS:
            create_transfer(operator, f"order-of-{player}", player, "in", DEPOSIT)
            if player in LIMITED:
                set_limits(operator, player, "PLAY", {"month": DEPOSIT})
            request, bet = Request(redis, Caller(BOOK, player)), PlaceBets(player, amount=STAKE)
            round = rounds.open_solo(request, Open(player), [bet, Deal(player)]).body
            if round["ended_at"] is None:
                rounds.command_round(operator, round["id"], Finish())
            if player == PLAYING:
                rounds.open_solo(request, Open(player), [bet])
        # These come last because a solo bet has no outbox entry, and is copied with the next one.
        for player in EXCLUDED:
            exclude(operator, player, None, None)
        wait_until_copied(service)
        return [_read(redis, player) for player in MODELS]


def _read(redis: Redis, player: str) -> _Player:
    snapshot = load(redis, BOOK, [keys.account(player), keys.wallet(player)])
    amounts = dict(snapshot.wallet(player))
    amounts["PLAY"] += amounts.pop("PLAY" + IN_PLAY, 0)
    protections = snapshot.need(keys.account(player), Account).protections
    return _Player({name: amount for name, amount in amounts.items() if amount}, protections)


def _peak_bytes(pid: int) -> int:
    """A process's peak memory. `getrusage` would start a child's peak at the size of its parent."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM"))
