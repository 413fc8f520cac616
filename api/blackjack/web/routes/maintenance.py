"""Pause all play. Test mode and live mode are paused separately."""

from blackjack.service.core.caller import Reply
from blackjack.service.play import maintenance
from blackjack.web.route import Call, route
from blackjack.web.schemas.play.maintenance import Maintenance, PauseRequest


@route(
    "POST",
    "/v1/maintenance",
    audience="operator",
    scope="manage",
    body=PauseRequest(),
    example={"message": "We are updating the tables, and will be back soon."},
    returns={200: Maintenance},
    past_watermark="allowed",
)
def pause_play(call: Call) -> Reply:
    """Pause play.

    A new round is then refused as `paused`. Open rounds play to their end, money still moves, and nobody
    loses a seat for being idle or away. Sent during a pause, it replaces both `message` and `until`.
    """
    return maintenance.pause_play(call.request, **call.body)


@route("GET", "/v1/maintenance", audience="any", scope="read", returns={200: Maintenance})
def get_maintenance(call: Call) -> Reply:
    """See whether play is paused.

    A client that was refused as `paused` can ask every few seconds, to know when to go on.
    """
    return maintenance.get_maintenance(call.request)


@route(
    "DELETE",
    "/v1/maintenance",
    audience="operator",
    scope="manage",
    returns={200: Maintenance},
    past_watermark="allowed",
)
def resume_play(call: Call) -> Reply:
    """Resume play.

    If play is not paused, nothing changes.
    """
    return maintenance.resume_play(call.request)
