"""The error raised when a request is refused. The service and the web layer add codes of their own."""

import json
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

GameCode: TypeAlias = Literal[
    "wrong_phase",
    "not_your_turn",
    "stale_turn",
    "action_not_allowed",
    "no_bets",
    "nothing_to_repeat",
    "insufficient_funds",
    "loss_limit",
    "balance_limit",
    "too_many_open_rounds",
    "ruleset_archived",
    "game_disabled",
    "player_suspended",
    "paused",
    "seed_changed",
    "table_full",
    "table_closed",
    "not_seated",
    "not_enough_players",
    "bank_cannot_cover",
    "price_changed",
    "validation_failed",
]


class Refusal(Exception):
    """A request that changed nothing. `detail` says what to do next, and never depends on an unseen card."""

    def __init__(self, code: GameCode, detail: str, **facts: Any) -> None:
        super().__init__(detail)
        self.code: str = code
        self.detail = detail
        self.facts = facts


class Flaw(NamedTuple):
    pointer: str
    """A JSON Pointer into the request."""
    detail: str


ROOM_FOR_FLAWS = 12 * 1024
"""The most bytes of JSON that a list of flaws may take.

This keeps the whole error response, whose detail repeats the first flaw, within 16 KiB.
"""


def invalid(flaws: Iterable[Flaw]) -> Refusal:
    """Lists the first flaws, as many as there is room for, and does not look for the rest."""
    first, *others = listed = _fitting(flaws)
    where = f"{first.pointer[1:]}: " if first.pointer else ""
    more = f" See errors for {len(others)} more." if others else ""
    errors = [flaw._asdict() for flaw in listed]
    return Refusal("validation_failed", f"{where}{first.detail}{more}", errors=errors)


def _fitting(flaws: Iterable[Flaw]) -> list[Flaw]:
    listed: list[Flaw] = []
    room = ROOM_FOR_FLAWS
    for flaw in flaws:
        room -= len(json.dumps(flaw._asdict()))
        if room < 0 and listed:
            break
        listed.append(flaw)
    return listed
