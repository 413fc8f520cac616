"""`python -m bench [PART...]` runs those parts, or all. It exits with 1 if a target is missed."""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial

from bench import bystander, event_latency, growth, odds, redis_time, streams, throughput, tournaments, wallet
from bench.archive import console, feed, leaderboards, lookups, rebuild, sizing, upkeep
from bench.report import Figure

PARTS: dict[str, Callable[[], Iterator[Figure]]] = {
    part.__name__: part
    for part in (
        throughput.solo,
        redis_time.redis_time,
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
        tournaments.tournaments,
        upkeep.archive_memory,
        upkeep.archiver,
        sizing.sizing,
        feed.feed,
        lookups.archive_scale,
        leaderboards.leaderboards,
        console.console,
        rebuild.rebuild,
    )
}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"One of: {' '.join(PARTS)}")
    parser.add_argument(
        "--against",
        default=redis_time.BASELINE,
        metavar="REVISION",
        help="The git revision that redis_time compares with. The default is %(default)s.",
    )
    options = parser.parse_args(arguments)
    if not set(options.parts) <= set(PARTS):
        parser.error(f"Choose from: {' '.join(PARTS)}")
    parts = PARTS | {"redis_time": partial(redis_time.redis_time, options.against)}
    all_met = True
    for name in options.parts or PARTS:
        print(f"{name}: {PARTS[name].__doc__}", flush=True)
        for figure in parts[name]():
            print(figure, flush=True)
            all_met = all_met and figure.met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
