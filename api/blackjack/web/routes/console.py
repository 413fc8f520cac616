"""Sign your staff in to the console at `/console`, from your own single sign-on."""

from msgspec.structs import replace

from blackjack.service.access import console_sessions
from blackjack.service.core.caller import Reply
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.auth import bearer_secret
from blackjack.web.console_paths import link_path
from blackjack.web.proxies import public_url
from blackjack.web.route import Call, route
from blackjack.web.schemas.keys import ConsoleLink, CreateConsoleLinkRequest


@route(
    "POST",
    "/v1/console/links",
    audience="operator",
    scope="any",
    body=CreateConsoleLinkRequest(),
    example={"name": "Dana at support", "scopes": ["read", "support"]},
    returns={201: ConsoleLink},
    refusals=("not_found",),
    past_watermark="allowed",
)
def create_console_link(call: Call) -> Reply:
    """Create a link that signs one person in.

    It works once, within five minutes. Fetching it does not use it up: the person presses a button there.
    Their session ends after 12 hours, or when your key does. A key gets 1000 links and sign-ins an hour.
    """
    if not call.runtime.settings.console:
        raise ServiceRefusal("not_found", "The console is turned off here, by BLACKJACK_CONSOLE=false.")
    reply = console_sessions.create_link(call.request, bearer_secret(call.environ), **call.body)
    url = public_url() + link_path(reply.body["secret"])
    return replace(reply, body={"url": url, "expires_at": reply.body["expires_at"]})
