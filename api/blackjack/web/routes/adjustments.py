"""Compensate a player after a round. The house pays, and the round stays as it was."""

from blackjack.service.core.caller import Reply
from blackjack.service.history.listing import player_and_transfer_lists as lists
from blackjack.service.money import adjustments
from blackjack.web.route import Call, route
from blackjack.web.schemas.money.adjustments import (
    Adjustment,
    AdjustmentList,
    AdjustmentQuery,
    CreateAdjustmentRequest,
)
from blackjack.web.schemas.paging import PageQuery


@route(
    "POST",
    "/v1/rounds/{id}/adjustments",
    audience="operator",
    scope="money",
    body=CreateAdjustmentRequest(),
    example={
        "reference": "ticket-311",
        "player": "ann",
        "amount": 1000,
        "reason": "Our outage cost her a turn",
    },
    returns={201: Adjustment, 200: Adjustment},
    refusals=("reference_conflict", "wrong_phase", "action_not_allowed", "balance_limit", "player_erasing"),
    past_watermark="allowed",
)
def create_adjustment(call: Call, id: str) -> Reply:
    """Compensate a player of an ended round.

    A reference works once, for ever. Repeated alike it answers 200 and moves nothing. An external wallet
    gets a credit whose `reason` is `adjustment`. Statistics, leaderboards and loss limits leave it out.

    The round can be void, or of any age. A suspended or excluded player can be paid, but an erased one
    cannot. A tournament's round is refused, because it was played for chips.
    """
    return adjustments.create_adjustment(call.request, id, **call.body)


@route(
    "GET",
    "/v1/rounds/{id}/adjustments",
    audience="operator",
    scope="read",
    query=PageQuery(),
    returns={200: AdjustmentList},
)
def list_round_adjustments(call: Call, id: str) -> Reply:
    """List a round's adjustments."""
    return lists.list_round_adjustments(call.request, id, **call.query)


@route(
    "GET",
    "/v1/adjustments",
    audience="operator",
    scope="read",
    query=AdjustmentQuery(),
    returns={200: AdjustmentList},
    refusals=("archive_required",),
)
def list_adjustments(call: Call) -> Reply:
    """List adjustments."""
    return lists.list_adjustments(call.request, **call.query)


@route("GET", "/v1/adjustments/{reference}", audience="operator", scope="read", returns={200: Adjustment})
def get_adjustment(call: Call, reference: str) -> Reply:
    """Read an adjustment."""
    return adjustments.get_adjustment(call.request, reference)
