"""In test mode, choose the cards and the clock, to reach any situation on purpose."""

from blackjack.engine.carryover import Stack
from blackjack.engine.commands import TimeOut
from blackjack.service.core.caller import Reply
from blackjack.service.play import rounds, sandbox
from blackjack.web.route import Call, route
from blackjack.web.schemas.play.rounds import Round
from blackjack.web.schemas.play.sandbox import StackedShoe, StackShoeRequest


@route(
    "POST",
    "/v1/test/shoes",
    audience="test operator",
    scope="play",
    body=StackShoeRequest(),
    example={"player": "ann", "hands": [["8S", "8H"]], "dealer": ["TD", "7C"], "draws": ["3D", "TS"]},
    returns={201: StackedShoe},
    refusals=("not_found", "player_erasing"),
)
def stack_shoe(call: Call) -> Reply:
    """Stack the next deal.

    That round says `algorithm: "stacked"`, and takes no cards from a shoe that has a `cut_card`.

    You may stack more copies of a card than the decks hold. If a side bet wins only because of the extra
    copies, a player who banks has not covered that win, and pays the next best line instead.
    """
    body = call.body
    stack = Stack(body.get("hands", []), body.get("dealer", []), body.get("draws", []))
    return sandbox.stack_shoe(call.request, stack, body.get("player"), body.get("table"))


@route(
    "POST",
    "/v1/test/rounds/{id}/timeout",
    audience="test operator",
    scope="play",
    returns={200: Round},
    refusals=("wrong_phase",),
    past_watermark="allowed",
)
def time_out_round(call: Call, id: str) -> Reply:
    """Make a round's deadline pass now."""
    return rounds.command_round(call.request, id, TimeOut())
