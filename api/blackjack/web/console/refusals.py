"""The API's refusals, in words for staff. The API's own advice is for programmers."""

from typing import cast

from flask import request
from werkzeug.exceptions import MethodNotAllowed, NotFound

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.refusal import Refusal
from blackjack.redis_client import Unavailable
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web import responses
from blackjack.web.common_headers import SERVED
from blackjack.web.problems import PROBLEM_TYPES, Code

_ADVICE = {
    "archive_required": "This needs the archive database, and the service runs without one. "
    "Ask whoever runs it to set BLACKJACK_DATABASE_URL.",
    "body_too_large": "That was too much to send at once, so nothing was done. "
    "Go back, and send it in smaller parts.",
    "idempotency_key_reused": "This form has already been sent, with other values. "
    "Check what that did. If you also want this, send it again.",
    "internal_error": "The service has a fault. Try again, and if it goes on, tell whoever runs it.",
}


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, NotFound | MethodNotAllowed):
        return ServiceRefusal("not_found", "There is no such page. Check the link, or use the search box.")
    refusal = responses.as_refusal(error)
    if isinstance(error, ArchiveUnavailable):
        refusal.detail = "This needs the archive database, which is not answering. Try again shortly."
    elif type(error) is Unavailable:
        refusal.detail = "Redis did not answer. Try again shortly: sending the same form twice acts once."
    request.environ[SERVED].code = refusal.code
    return refusal


def advice_for(refusal: Refusal) -> str:
    if scope := refusal.facts.get("scope"):
        return f"This needs the scope {scope}, which you do not have. Ask whoever gave you your key or link."
    return _ADVICE.get(refusal.code, refusal.detail)


def status_of(refusal: Refusal) -> int:
    return PROBLEM_TYPES[cast(Code, refusal.code)].status
