"""`python -m bench rebuild`: rebuilding an emptied Redis from the archive."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bench.archive.databases import BOOK, KINDS, databases
from bench.archive.filling import Past
from bench.report import Figure
from blackjack.archive.database import Database
from blackjack.archive.writing import batches, sources
from blackjack.archive.writing.batches import ArchiveBatch, MadeTransfer
from blackjack.archive.writing.sources import Position
from blackjack.engine.round import SEALED, Party, Round, Seed
from blackjack.pacing import batches as in_batches
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format.codec import Stamp
from blackjack.store.format.records import Posting, TransferRecord
from blackjack.store.history.ledger import Row
from blackjack.store.snapshot import load
from tests.support.redis_servers import Standalone
from tests.support.server import BLACKJACK, clean_environment

MANY_PLAYERS = 1_000_000
MOST_SECONDS = 600
MOST_GROWTH = 1.25
OPEN_ROUND_ONE_IN = 200
DEPOSIT, STAKE = 50_000, 1000
_AT_ONCE = 5000


def rebuild(players: int = MANY_PLAYERS) -> Iterator[Figure]:
    """The time and the command's memory for a million players, with a deposit and a round for each."""
    for kind in KINDS:
        with databases(kind) as new:
            _, few_bytes = _measure(new("few"), players // 10)
            seconds, many_bytes = _measure(new("many"), players)
        yield Figure(f"{kind}: {players:,} players", f"{seconds:.0f} s", "600 s", seconds < MOST_SECONDS)
        growth = many_bytes / few_bytes
        what = f"{kind}: peak memory, as a multiple of that for a tenth"
        yield Figure(
            what, f"{growth:.2f} ({many_bytes / 1e6:.0f} MB)", f"{MOST_GROWTH}", growth <= MOST_GROWTH
        )


def _measure(url: str, count: int) -> tuple[float, int]:
    """The command's seconds, and its peak resident bytes."""
    players = [f"player-{number}" for number in range(count)]
    with (
        tempfile.TemporaryDirectory(prefix="blackjack-bench-") as folder,
        Standalone(Path(folder)) as setup,
        closing(Redis(setup.url, timeout_seconds=30)) as redis,
    ):
        past = Past(url, count, players, rounds_a_day=100_000)
        past.write(redis)
        _add_deposits_and_open_rounds(url, past, players)
        redis.call("FLUSHALL")

        env = clean_environment({"REDIS_URL": setup.url, "BLACKJACK_DATABASE_URL": url})
        started, peak = time.monotonic(), 0
        command = [*BLACKJACK, "recover", "--from-archive", "--yes"]
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, _peak_bytes(process.pid))
                time.sleep(0.1)
        seconds = time.monotonic() - started

        # The first player had a round open, and the last had none.
        wallets = load(redis, BOOK, [keys.wallet(players[0]), keys.wallet(players[-1])])
        assert process.returncode == 0
        assert redis.call("ZCARD", BOOK.key(keys.PLAYERS)) == count
        assert wallets.wallet(players[0])["PLAY"] == wallets.wallet(players[-1])["PLAY"] == DEPOSIT
    return seconds, peak


def _peak_bytes(pid: int) -> int:
    """`getrusage` would not do, since a child's peak starts at the size of its parent."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM"))


def _add_deposits_and_open_rounds(url: str, past: Past, players: list[str]) -> None:
    at, seq = past.time_of(past.rounds), past.ledger_rows
    with closing(Database(url)) as database:
        [source] = database.ask(lambda connection: sources.sources_of(connection, BOOK))
        for some in in_batches(enumerate(players), _AT_ONCE):
            batch, entry = ArchiveBatch([], at), source.position.entry + 1
            for number, player in some:
                seq += 1
                made = TransferRecord(f"order-{number}", player, "in", DEPOSIT, "PLAY", {}, at)
                deposit = Posting("deposit", player, DEPOSIT, "PLAY")
                batch.ledger.append([Row(seq, at, deposit, DEPOSIT, None, made.reference)])
                batch.transfers.append(MadeTransfer(entry, made, Stamp(seq, DEPOSIT)))
                if number % OPEN_ROUND_ONE_IN == 0:
                    seq += 1
                    outline = _outline(past.id_of(past.rounds + number), player, at)
                    stake = Posting("stake", player, STAKE, "PLAY")
                    batch.ledger.append([Row(seq, at, stake, DEPOSIT - STAKE, outline.id, None)])
                    batch.outlines.append(outline)
            batch.positions.append(Position(entry, os.urandom(8), seq))
            with database.writing() as connection:
                source = batches.write(connection, source, batch)
        if not database.is_sqlite:
            with database.writing() as connection:
                connection.exec_driver_sql("ANALYZE")


def _outline(id: str, player: str, at: int) -> Round:
    return Round(id, "classic", "PLAY", None, None, None, Seed(bytes(32), SEALED), {}, at, [Party(player, 1)])
