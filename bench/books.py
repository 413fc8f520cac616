"""What an audit and trimming cost as a book grows: `python -m bench.books [ROUNDS...]`."""

import resource
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from blackjack.engine.commands import Deal, Finish, Open, PlaceBets
from blackjack.redis_client import Redis
from blackjack.service.audit import audit
from blackjack.service.background.trimmer import trim
from blackjack.service.core.caller import Caller, Request
from blackjack.service.money.transfers import create_transfer
from blackjack.service.play import rounds
from blackjack.store.registry.books import open_book
from tests.support.redis_servers import Standalone


def play(operator: Request, number: int) -> None:
    """Half of all rounds are one player's. The rest are played ten each, so the players grow too."""
    player = "regular" if number % 2 else f"visitor-{number // 20}"
    request = Request(operator.redis, Caller(operator.caller.book, player))
    moves = [PlaceBets(player, amount=100), Deal(player)]
    round = rounds.open_solo(request, Open(player), moves).body
    if round["ended_at"] is None:
        rounds.command_round(operator, round["id"], Finish())


def time_audit(operator: Request) -> None:
    checked: Counter[str] = Counter()
    start = time.process_time()
    faults = list(audit(operator.redis, [operator.caller.book], checked))
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"  audit of {dict(checked)}: {len(faults)} faults, {seconds:.1f} s of CPU, peak {peak:.0f} MiB")


def main(sizes: list[int]) -> None:
    with TemporaryDirectory() as folder, Standalone(Path(folder)) as setup:
        redis = Redis(setup.url, timeout_seconds=30)
        redis.each_primary("CONFIG", "SET", "appendonly", "no")
        operator = Request(redis, Caller(open_book(redis, "bench", live=False)))
        create_transfer(operator, "float", "regular", "in", 10**9)
        for played, size in zip([0, *sizes], sizes, strict=False):
            for number in range(played, size):
                play(operator, number)
            print(f"{size:,} rounds")
            time_audit(operator)
        start = time.process_time()
        steps = sum(trim(redis, operator.caller.book, before=int(time.time() * 1000) + 1000))
        print(f"trimmed in {steps:,} steps, {time.process_time() - start:.1f} s of CPU")
        time_audit(operator)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1000, 20_000])
