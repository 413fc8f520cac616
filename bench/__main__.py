"""`python -m bench [PART...]` runs those parts, or all. It exits with 1 if a target is missed."""

import sys
from collections.abc import Callable, Iterator

from bench import bystander, event_latency, growth, odds, streams, throughput, wallet
from bench.archive import console, feed, leaderboards, lookups, sizing, upkeep
from bench.report import Figure

PARTS: dict[str, Callable[[], Iterator[Figure]]] = {
    part.__name__: part
    for part in (
        throughput.solo,
        throughput.fsync_always,
        throughput.full_tables,
        throughput.overload,
        wallet.wallet,
        bystander.bystander,
        event_latency.events,
        streams.streams,
        odds.odds,
        growth.memory,
        growth.scale,
        upkeep.archive_memory,
        upkeep.archiver,
        sizing.sizing,
        feed.feed,
        lookups.archive_scale,
        leaderboards.leaderboards,
        console.console,
    )
}


def main(names: list[str]) -> int:
    if not set(names) <= set(PARTS):
        sys.exit(f"Choose from: {' '.join(PARTS)}")
    all_met = True
    for name in names or PARTS:
        print(f"{name}: {PARTS[name].__doc__}", flush=True)
        for figure in PARTS[name]():
            print(figure, flush=True)
            all_met = all_met and figure.met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
