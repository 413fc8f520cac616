"""Requests a second and latency, as ratios to the bare route's in the same run."""

from collections.abc import Callable, Iterator
from statistics import median
from typing import NamedTuple

from bench import rig
from bench.load import Run, Script, drive
from bench.players import CONNECTIONS, FullTable, bare_callers, solo_players
from bench.report import Figure, median_and_range
from bench.turns import Contender, Outcome, take_turns

TURNS = 15
SECONDS = 2
STARTS = 5
TURNS_A_START = 40
LEAST_SHARE = 0.40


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
        return median_and_range(self.shares)


class Start(NamedTuple):
    """What one fresh start of the servers gave. The service's CPU times are the worker's and Redis's."""

    bare: Outcome
    ours: Outcome


def _against_bare_route(
    scripts: Callable[[rig.Service], list[Script]], starts: int, appendfsync: str = "everysec"
) -> list[Start]:
    """Measures the service and a bare Flask route in turns.

    The servers are started afresh several times, since a process can be slower for its whole life.
    """
    results = []
    for _ in range(starts):
        with rig.service(appendfsync) as service, rig.bare_route() as bare:
            contenders = (
                Contender(bare.port, bare_callers(service.key), [bare.worker_pid]),
                Contender(service.port, scripts(service), [service.worker_pid, service.redis_pid]),
            )
            results.append(Start(*take_turns(contenders, TURNS_A_START)))
    return results


def _figures(starts: list[Start], has_targets: bool = False) -> Iterator[Figure]:
    both = Comparison([start.bare.run for start in starts], [start.ours.run for start in starts])
    share = Figure("Throughput, as a share of the bare route's", both.share_in_words())
    p99 = Figure("p99 latency, against the bare route's", f"{both.p99_ratio:.1f} times")
    if has_targets:
        share = share._replace(target=f"{LEAST_SHARE:.2f}", met=median(both.shares) >= LEAST_SHARE)
        p99 = p99._replace(target="3", met=both.p99_ratio <= 3)
    yield share
    by_cpu = [sum(start.bare.cpu_us) / sum(start.ours.cpu_us) for start in starts]
    yield Figure("The same share, worked out from CPU time", median_and_range(by_cpu))
    yield p99
    for name, runs in (("The service", both.ours), ("The bare route", both.bare)):
        rate, seconds = median(run.rate for run in runs), median(run.p99 for run in runs)
        yield Figure(name, f"{rate:,.0f}/s, p99 {seconds * 1000:.1f} ms")
    times = zip(*[start.ours.cpu_us + start.bare.cpu_us for start in starts], strict=True)
    each = ", ".join(f"{median(process):,.0f}" for process in times)
    yield Figure("CPU a request in the worker, Redis, the bare route", f"{each} µs")


def _solo_players(service: rig.Service) -> list[Script]:
    return solo_players(service.key)


def solo() -> Iterator[Figure]:
    """Whole solo rounds by the five verbs."""
    yield from _figures(_against_bare_route(_solo_players, STARTS), has_targets=True)
    with rig.service() as service:
        drive(service.port, solo_players(service.key, connections=1), SECONDS)
        # On one connection nothing is pipelined together, so each read by Redis is a round trip.
        before = int(service.info("stats")["total_reads_processed"])
        run = drive(service.port, solo_players(service.key, connections=1), SECONDS)
        trips = (int(service.info("stats")["total_reads_processed"]) - before) / run.requests
    yield Figure(
        "Redis round trips a move, background jobs included", f"{trips:.2f}", "2", round(trips, 1) <= 2
    )


def fsync_always() -> Iterator[Figure]:
    """Solo rounds, with appendfsync always."""
    yield from _figures(_against_bare_route(_solo_players, 2, appendfsync="always"))


def full_tables() -> Iterator[Figure]:
    """Tables of seven playing friends, one a connection."""

    def scripts(service: rig.Service) -> list[Script]:
        tables = [FullTable(service.key) for _ in range(CONNECTIONS)]
        drive(service.port, [table.sit_down() for table in tables], seconds=60)
        return [table.play() for table in tables]

    yield from _figures(_against_bare_route(scripts, 2))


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
