"""What a round costs to keep, and what keeping many costs a request."""

import os
from collections.abc import Callable, Iterator
from statistics import median

from bench import rig
from bench.load import Script, drive
from bench.players import CONNECTIONS, Caller, fund, quick_player, solo_player, solo_players
from bench.report import Figure

FEW_ROUNDS = 20_000
MANY_ROUNDS = 200_000
PLAYERS = 2000
DAILY_PLAYERS = 160
DAILY_ROUNDS = 60
TURNS = 15
LONGEST_FILL_SECONDS = 1800


def memory() -> Iterator[Figure]:
    """Redis memory, over 20,000 rounds by the five verbs."""
    with rig.service() as service:
        drive(service.port, solo_players(service.key), seconds=0.1)
        service.drop_receipts()
        nobody = service.used_bytes()
        drive(service.port, [_newcomers(service.key)], LONGEST_FILL_SECONDS)
        deposit_receipts = _receipt_bytes(service)
        empty = service.used_bytes()
        yield Figure("A new player, with a deposit", f"{(empty - nobody) / PLAYERS:,.0f} bytes")
        yield Figure("A deposit's receipt, for a day", f"{deposit_receipts / PLAYERS:,.0f} bytes")

        players = [solo_player(service.key, name, range(FEW_ROUNDS // CONNECTIONS)) for name in _names()]
        run = drive(service.port, players, LONGEST_FILL_SECONDS)
        regulars_receipts = _receipt_bytes(service)
        a_round = (service.used_bytes() - empty) / FEW_ROUNDS
        yield Figure(
            "A hot round, with events, its moves' receipts, ledger and indexes",
            f"{a_round:,.0f} bytes",
            "1,500",
            a_round <= 1500,
        )
        yield Figure("Requests a round", f"{run.requests / FEW_ROUNDS:.2f}")

        drive(service.port, [_daily_players(service.key) for _ in range(CONNECTIONS)], LONGEST_FILL_SECONDS)
        for rounds_each, each in (
            (DAILY_ROUNDS, _receipt_bytes(service) / (DAILY_PLAYERS * DAILY_ROUNDS)),
            (FEW_ROUNDS // CONNECTIONS, regulars_receipts / FEW_ROUNDS),
        ):
            name = f"What stays of a round for a day, at {rounds_each:,} rounds a player"
            yield Figure(name, f"{each:,.0f} bytes", "120", each <= 120)


def _receipt_bytes(service: rig.Service) -> int:
    """Measures the receipts that are not in a round, by deleting them."""
    before = service.used_bytes()
    service.drop_receipts()
    return before - service.used_bytes()


def _daily_players(key: str) -> Script:
    for _ in range(DAILY_PLAYERS // CONNECTIONS):
        yield from solo_player(key, f"player-{os.urandom(4).hex()}", range(DAILY_ROUNDS))


def scale() -> Iterator[Figure]:
    """Speed at 200,000 stored rounds against 20,000, and the worker's memory on the way."""
    with rig.service() as small, rig.service() as large:
        _fill(small, FEW_ROUNDS)
        resident = []
        for _ in range(MANY_ROUNDS // FEW_ROUNDS):
            _fill(large, FEW_ROUNDS)
            resident.append(rig.resident_bytes(large.worker_pid) / 2**20)
        grown = resident[-1] / resident[0] - 1
        value = f"{resident[0]:.1f} to {resident[-1]:.1f} MiB"
        yield Figure("Worker memory, from round 20,000 to round 200,000", value, "flat", grown < 0.02)

        # Moves come last, since they add rounds.
        loads: dict[str, Callable[[rig.Service], list[Script]]] = {
            "Lists of rounds": lambda service: [_lists(service.key)],
            "Ledger pages": lambda service: [_ledger_pages(service.key)],
            "Moves": lambda service: [solo_player(service.key, name) for name in _names()],
        }
        for name, scripts in loads.items():
            rates = [
                [drive(each.port, scripts(each), 0.5).rate for each in (small, large)] for _ in range(TURNS)
            ]
            share = median(many / few for few, many in rates)
            yield Figure(f"{name}, as a share of their rate at 20,000", f"{share:.2f}", "0.90", share >= 0.9)


def _names() -> list[str]:
    """The same few every time, so that each has a long history."""
    return [f"regular-{number}" for number in range(CONNECTIONS)]


def _fill(service: rig.Service, rounds: int) -> None:
    players = [quick_player(service.key, name, rounds // CONNECTIONS) for name in _names()]
    drive(service.port, players, LONGEST_FILL_SECONDS)


def _newcomers(key: str) -> Script:
    for _ in range(PLAYERS):
        yield from fund(key, f"player-{os.urandom(4).hex()}")


def _lists(key: str) -> Script:
    operator, player = Caller(key), Caller(key, _names()[0])
    while True:
        for caller, query in (
            (operator, ""),
            (player, ""),
            (operator, "status=ended"),
            (player, "status=open"),
        ):
            page = yield from caller.get(f"rounds?{query}")
            if page["next_cursor"]:
                yield from caller.get(f"rounds?{query}&cursor={page['next_cursor']}")


def _ledger_pages(key: str) -> Script:
    operator = Caller(key)
    row = (yield from operator.get(f"ledger?after={FEW_ROUNDS}"))["data"][-1]
    filters = (f"after={row['seq']}", f"since={row['at']}", f"round={row['round']}")
    while True:
        for query in (*filters, f"player={_names()[0]}&after={row['seq']}"):
            yield from operator.get(f"ledger?{query}")
