"""Scripts for the load generator: players who play whole rounds, and a caller of the bare route."""

import os
from collections.abc import Generator, Iterable
from itertools import count
from typing import Any

import msgspec

from bench.load import Script, request

CONNECTIONS = 16
BANKROLL = 10**9

Json = dict[str, Any]


class Caller:
    def __init__(self, key: str, player: str | None = None) -> None:
        self.player = player
        self.headers = f"Authorization: Bearer {key}\r\n" + (f"Player-Id: {player}\r\n" if player else "")

    def post(self, path: str, body: str = "") -> Generator[bytes, tuple[int, bytes], Json]:
        """With an Idempotency-Key. A refusal for overload is sent again; any other stops the benchmark."""
        sent = request(
            "POST", f"/v1/{path}", f"{self.headers}Idempotency-Key: {os.urandom(18).hex()}\r\n", body
        )
        while (answer := (yield sent))[0] in (429, 503):
            pass
        return _decoded(*answer)

    def get(self, path: str) -> Generator[bytes, tuple[int, bytes], Json]:
        return _decoded(*(yield request("GET", f"/v1/{path}", self.headers)))


def _decoded(status: int, body: bytes) -> Json:
    if status >= 400:
        raise RuntimeError(body.decode())
    decoded: Json = msgspec.json.decode(body)
    return decoded


def fund(key: str, player: str) -> Generator[bytes, tuple[int, bytes], Json]:
    body = f'{{"reference":"{os.urandom(8).hex()}","player":"{player}","direction":"in","amount":{BANKROLL}}}'
    return (yield from Caller(key).post("transfers", body))


def next_move(round: Json, stands_on: int = 17) -> tuple[str, str]:
    """Declines insurance, and hits below `stands_on`. Returns the verb's path and its body."""
    you = round["you"]
    if "insure" in you["actions"]:
        return f"rounds/{round['id']}/insure", '{"accept":false}'
    hand = next((hand for hand in round["hands"] if hand["id"] == you["hand"]), round["dealer"])
    return f"rounds/{round['id']}/act", '{"action":"hit"}' if hand[
        "total"
    ] < stands_on else '{"action":"stand"}'


def solo_player(key: str, player: str, rounds: Iterable[int] | None = None, currency: str = "") -> Script:
    """Plays by the five verbs. A `currency` is one that an external wallet holds."""
    if not currency:
        yield from fund(key, player)
    terms = currency and f'{{"currency":"{currency}"}}'
    yield from solo_rounds(Caller(key, player), count() if rounds is None else rounds, terms)


def solo_rounds(caller: Caller, rounds: Iterable[int], terms: str = "") -> Script:
    for _ in rounds:
        id = (yield from caller.post("rounds", terms))["id"]
        yield from caller.post(f"rounds/{id}/bet", '{"amount":1000}')
        round = yield from caller.post(f"rounds/{id}/deal")
        while round["ended_at"] is None:
            round = yield from caller.post(*next_move(round))


def solo_players(key: str, connections: int = CONNECTIONS) -> list[Script]:
    """New players each time, since a timed run leaves their last rounds open."""
    return [solo_player(key, f"player-{os.urandom(4).hex()}") for _ in range(connections)]


def bare_callers(key: str) -> list[Script]:
    """With a move's headers and body, so that the server has as much to parse."""

    def caller() -> Script:
        player = Caller(key, f"player-{os.urandom(4).hex()}")
        while True:
            yield from player.post("echo", '{"action":"stand"}')

    return [caller() for _ in range(CONNECTIONS)]


def quick_player(key: str, player: str, rounds: int) -> Script:
    """Fills a store: the one-request form, and then the shortest way to the end."""
    caller = Caller(key, player)
    yield from fund(key, player)
    for _ in range(rounds):
        round = yield from caller.post("rounds", '{"amount":1000,"deal":true}')
        while round["ended_at"] is None:
            round = yield from caller.post(*next_move(round, stands_on=0))


class FullTable:
    """Seven players of `friends`, who take their turns over one connection."""

    def __init__(self, key: str) -> None:
        self.id = ""
        self._key = key
        self.callers = {
            name: Caller(key, name) for name in (f"guest-{os.urandom(4).hex()}" for _ in range(7))
        }

    def sit_down(self) -> Script:
        self.id = (
            yield from Caller(self._key).post("tables", '{"seats":7,"turn_seconds":600,"bet_seconds":600}')
        )["id"]
        for name, caller in self.callers.items():
            yield from fund(self._key, name)
            yield from caller.post(f"tables/{self.id}/join")

    def play(self) -> Script:
        anyone = next(iter(self.callers.values()))
        while True:
            round = yield from anyone.post("rounds", f'{{"table":"{self.id}"}}')
            while round["ended_at"] is None:
                caller, path = self.callers[round["waiting_on"][0]["player"]], f"rounds/{round['id']}"
                if round["status"] == "betting":
                    yield from caller.post(f"{path}/bet", '{"amount":1000}')
                    round = yield from caller.post(f"{path}/deal")
                elif round["status"] == "insurance":
                    round = yield from caller.post(f"{path}/insure", '{"accept":false}')
                else:
                    round = yield from caller.post(f"{path}/act", _table_action(round))


def _table_action(round: Json) -> str:
    """The view is the last mover's, so it goes by the cards that everyone sees."""
    if round["status"] == "banker":
        hits = round["dealer"]["total"] < 17
    else:
        cards = next(hand["cards"] for hand in round["hands"] if hand["status"] == "active")
        hits = len(cards) == 2 and cards[1][0] in "23456"
    return '{"action":"hit"}' if hits else '{"action":"stand"}'
