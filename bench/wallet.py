"""Play from an external wallet, against play on the service's own balances in the same run."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from statistics import median

from bench import rig
from bench.load import Script, drive
from bench.players import BANKROLL, CONNECTIONS, Caller, solo_player, solo_players
from bench.report import Figure
from bench.throughput import SECONDS, TURNS, Comparison, costs
from blackjack.store.registry.api_keys import ApiKeys
from tests.support.wallet import Call, Wallet

CURRENCY = "GEMS"
WALLET_SECONDS = 0.020
TIMED_ROUNDS = 200


def wallet() -> Iterator[Figure]:
    """Whole solo rounds from an external wallet that takes 20 ms to answer."""
    with (
        _slow_wallet() as (url, count_calls),
        rig.service(env={"BLACKJACK_OUTBOUND_ALLOW": "127.0.0.1"}) as service,
    ):
        port, key = service.port, service.key
        drive(port, [_connect(key, url)], seconds=60)

        # A player's first round also asks for their balance.
        drive(port, [solo_player(key, "ann", range(1), CURRENCY)], seconds=60)
        before = count_calls()
        external = _latencies(port, solo_player(key, "ann", range(TIMED_ROUNDS), CURRENCY))
        calls = (count_calls() - before) / TIMED_ROUNDS
        yield Figure("Calls a plain round", f"{calls:.2f}", "2", calls == 2)
        inside = _latencies(port, solo_player(key, "ann", range(TIMED_ROUNDS)))
        for kind, seconds in external.items():
            added = f"{(seconds - inside[kind]) * 1000:+.1f} ms, to {seconds * 1000:.1f}"
            yield Figure(f"Median latency of {kind}", added)

        def from_the_wallet() -> list[Script]:
            return [solo_player(key, os.urandom(5).hex(), currency=CURRENCY) for _ in range(CONNECTIONS)]

        both = _in_turns(port, lambda: solo_players(key), from_the_wallet)
        yield Figure("Throughput, as a share of that with no wallet", both.share_in_words())
        yield Figure("Requests a second", f"{median(run.rate for run in both.ours):,.0f}")
        yield from costs(service, from_the_wallet)

        other = ApiKeys(service.redis).create("with-no-wallet", live=False)
        both = _in_turns(port, lambda: solo_players(other), lambda: solo_players(key))
        what = "Another currency's, against an operator with no wallet"
        yield Figure(what, both.share_in_words(), "0.95", median(both.shares) >= 0.95)


def _connect(key: str, url: str) -> Script:
    yield from Caller(key).post("wallets", f'{{"currency":"{CURRENCY}","url":"{url}"}}')


def _in_turns(
    port: int, baseline: Callable[[], list[Script]], ours: Callable[[], list[Script]]
) -> Comparison:
    _, *pairs = [(drive(port, baseline(), SECONDS), drive(port, ours(), SECONDS)) for _ in range(TURNS + 1)]
    return Comparison([first for first, _ in pairs], [second for _, second in pairs])


def _latencies(port: int, script: Script) -> dict[str, float]:
    """The median for each kind of request, on one connection."""
    kinds = []

    def sorting() -> Script:
        with suppress(StopIteration):
            request = next(script)
            while True:
                status, body = yield request
                if b"/bet " in request:
                    kinds.append("a bet")
                else:
                    kinds.append("a round's last move" if b'"status":"settled"' in body else "any other move")
                request = script.send((status, body))

    run, seconds = drive(port, [sorting()], seconds=600), defaultdict(list)
    for kind, latency in zip(kinds, run.latencies, strict=True):
        seconds[kind].append(latency)
    return {kind: median(seconds[kind]) for kind in sorted(seconds)}


@contextmanager
def _slow_wallet() -> Iterator[tuple[str, Callable[[], int]]]:
    """Yields its URL, and what counts its calls. It has a process of its own, on the load's core."""
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()

    def count_calls() -> int:
        ours.send(None)
        return int(ours.recv())

    try:
        yield ours.recv(), count_calls
    finally:
        process.terminate()
        process.join()


class _SlowAndRich(Wallet):
    def by_default(self, call: Call) -> object:
        time.sleep(WALLET_SECONDS)
        self.balances.setdefault(call.body["player"], BANKROLL)
        return super().by_default(call)


def _serve(pipe: Connection) -> None:
    os.sched_setaffinity(0, {rig.LOAD_CORE})
    with _SlowAndRich() as served:
        pipe.send(served.url)
        while pipe.recv() is None:
            pipe.send(len(served.calls))
