"""The one way to say no."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

Code: TypeAlias = Literal[
    "malformed_request",
    "player_required",
    "unauthorized",
    "token_expired",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "body_too_large",
    "wrong_phase",
    "not_your_turn",
    "stale_turn",
    "action_not_allowed",
    "no_bets",
    "nothing_to_repeat",
    "insufficient_funds",
    "balance_limit",
    "too_many_open_rounds",
    "reference_conflict",
    "ruleset_exists",
    "ruleset_archived",
    "player_suspended",
    "seed_changed",
    "table_full",
    "table_closed",
    "not_seated",
    "not_enough_players",
    "bank_cannot_cover",
    "validation_failed",
    "idempotency_key_reused",
    "rate_limited",
    "unavailable",
    "internal_error",
]


class Refusal(Exception):
    """A request that changed nothing. `detail` says what to do next, and never depends on an unseen card."""

    def __init__(self, code: Code, detail: str, **facts: Any) -> None:
        super().__init__(detail)
        self.code: Code = code
        self.detail = detail
        self.facts = facts


class Flaw(NamedTuple):
    pointer: str
    """A JSON Pointer into the request."""
    detail: str


def invalid(flaws: Sequence[Flaw]) -> Refusal:
    first = flaws[0]
    where = f"{first.pointer[1:]}: " if first.pointer else ""
    more = f" See errors for {len(flaws) - 1} more." if len(flaws) > 1 else ""
    errors = [flaw._asdict() for flaw in flaws]
    return Refusal("validation_failed", f"{where}{first.detail}{more}", errors=errors)
