"""Redis's CPU time for a request, against that of an earlier commit's code in the same run."""

import io
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from bench.archive.databases import archived_service, databases
from bench.players import solo_players
from bench.report import Figure, median_and_range
from bench.turns import Contender, Outcome, take_turns

BASELINE = "fbaa8db"
"""Release 1.1.0, which the target is set against."""
MOST_SHARE = 0.75
STARTS = 4
TURNS = 35


def redis_time(revision: str = BASELINE) -> Iterator[Figure]:
    """Redis's time for a solo request with the archive on, in turns with an earlier commit's code."""
    with _checked_out(revision) as code:
        starts = [_one_start(code) for _ in range(STARTS)]
    shares = [ours.cpu_us[1] / earlier.cpu_us[1] for earlier, ours in starts]
    what, value = f"Redis's CPU a request, as a share of {revision}'s", median_and_range(shares)
    if revision == BASELINE:
        yield Figure(what, value, str(MOST_SHARE), median(shares) <= MOST_SHARE)
    else:
        yield Figure(what, value)
    for name, outcomes in zip((revision, "this code"), zip(*starts, strict=True), strict=True):
        worker, redis = (median(each.cpu_us[process] for each in outcomes) for process in (0, 1))
        yield Figure(f"CPU a request in the worker and Redis: {name}", f"{worker:,.0f}, {redis:,.0f} µs")


def _one_start(code: Path) -> list[Outcome]:
    """The earlier code's outcome, and then this code's."""
    with (
        databases("SQLite") as new,
        archived_service(new("earlier"), code=code) as earlier,
        archived_service(new("ours")) as ours,
    ):
        contenders = [
            Contender(each.port, solo_players(each.key), (each.worker_pid, each.redis_pid))
            for each in (earlier, ours)
        ]
        return take_turns(contenders, TURNS)


@contextmanager
def _checked_out(revision: str) -> Iterator[Path]:
    """Yields a temporary folder that holds the revision's `blackjack` package."""
    command = ["git", "archive", "--end-of-options", revision, "api"]
    git = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True)
    if git.returncode:
        sys.exit(f"Cannot check out {revision}. Is the clone shallow? {git.stderr.decode().strip()}")
    with tempfile.TemporaryDirectory(prefix="blackjack-bench-") as folder:
        with tarfile.open(fileobj=io.BytesIO(git.stdout)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder, "api")
