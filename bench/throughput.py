"""Requests a second and latency, as ratios to the bare route's in the same run."""

from collections.abc import Callable, Iterator
from statistics import median
from typing import NamedTuple

from bench import rig
from bench.load import Run, Script, drive
from bench.players import CONNECTIONS, FullTable, bare_callers, solo_players
from bench.report import Figure

TURNS = 15
SECONDS = 2


class Comparison(NamedTuple):
    bare: list[Run]
    ours: list[Run]

    @property
    def shares(self) -> list[float]:
        return [ours.rate / bare.rate for bare, ours in zip(self.bare, self.ours, strict=True)]

    @property
    def p99_ratio(self) -> float:
        return median(ours.p99 / bare.p99 for bare, ours in zip(self.bare, self.ours, strict=True))

    def share_in_words(self) -> str:
        return f"{median(self.shares):.2f} ({min(self.shares):.2f} to {max(self.shares):.2f})"


def in_turns(service: rig.Service, scripts: Callable[[], list[Script]], turns: int = TURNS) -> Comparison:
    """Taking turns makes a slow spell of the machine count against both."""
    with rig.bare_route() as bare:
        pairs = [
            (drive(bare, bare_callers(service.key), SECONDS), drive(service.port, scripts(), SECONDS))
            for _ in range(turns + 1)
        ]
    # The first turn is the warm-up.
    return Comparison([bare for bare, _ in pairs[1:]], [ours for _, ours in pairs[1:]])


def solo() -> Iterator[Figure]:
    """Whole solo rounds by the five verbs."""
    with rig.service() as service:
        both = in_turns(service, lambda: solo_players(service.key))
        share = median(both.shares)
        yield Figure(
            "Throughput, as a share of the bare route's", both.share_in_words(), "0.40", share >= 0.40
        )
        yield Figure(
            "p99 latency, against the bare route's", f"{both.p99_ratio:.1f} times", "3", both.p99_ratio <= 3
        )
        for name, runs in (("The service", both.ours), ("The bare route", both.bare)):
            rate, p99 = median(run.rate for run in runs), median(run.p99 for run in runs)
            yield Figure(name, f"{rate:,.0f}/s, p99 {p99 * 1000:.1f} ms")
        yield from costs(service, lambda: solo_players(service.key))

        # On one connection nothing is pipelined together, so each read by Redis is a round trip.
        before = int(service.info("stats")["total_reads_processed"])
        run = drive(service.port, solo_players(service.key, connections=1), SECONDS)
        trips = (int(service.info("stats")["total_reads_processed"]) - before) / run.requests
        yield Figure(
            "Redis round trips a move, background jobs included", f"{trips:.2f}", "2", round(trips, 1) <= 2
        )


def fsync_always() -> Iterator[Figure]:
    """The same, with appendfsync always."""
    with rig.service(appendfsync="always") as service:
        both = in_turns(service, lambda: solo_players(service.key), turns=5)
    yield Figure("Throughput, as a share of the bare route's", both.share_in_words())
    yield Figure("p99 latency, against the bare route's", f"{both.p99_ratio:.1f} times")


def full_tables() -> Iterator[Figure]:
    """Tables of seven playing friends, one a connection."""
    with rig.service() as service:

        def scripts() -> list[Script]:
            tables = [FullTable(service.key) for _ in range(CONNECTIONS)]
            drive(service.port, [table.sit_down() for table in tables], seconds=60)
            return [table.play() for table in tables]

        both = in_turns(service, scripts, turns=5)
        yield Figure("Throughput, as a share of the bare route's", both.share_in_words())
        yield Figure("p99 latency, against the bare route's", f"{both.p99_ratio:.1f} times")
        yield from costs(service, scripts)


def overload() -> Iterator[Figure]:
    """Ten times the connections, and then the usual number again."""
    with rig.service() as service:
        drive(service.port, solo_players(service.key), SECONDS)
        for name, connections in (
            ("Before", CONNECTIONS),
            ("Overloaded", 10 * CONNECTIONS),
            ("After", CONNECTIONS),
        ):
            run = drive(service.port, solo_players(service.key, connections), 3 * SECONDS)
            refused = sum(count for status, count in run.statuses.items() if status >= 400)
            what = f"{name}: {connections} connections, {refused} refused"
            yield Figure(what, f"{run.rate:,.0f}/s, p99 {run.p99 * 1000:.1f} ms")


def costs(service: rig.Service, scripts: Callable[[], list[Script]]) -> Iterator[Figure]:
    players, pids = scripts(), {"the worker": service.worker_pid, "Redis": service.redis_pid}
    before = {name: rig.cpu_seconds(pid) for name, pid in pids.items()}
    run = drive(service.port, players, 2 * SECONDS)
    for name, pid in pids.items():
        yield Figure(
            f"CPU a request, in {name}",
            f"{(rig.cpu_seconds(pid) - before[name]) / run.requests * 1e6:.0f} µs",
        )
