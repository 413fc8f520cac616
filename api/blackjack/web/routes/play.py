"""The browser table, the JavaScript client, and guests' tokens for trying them. None needs a key."""

from functools import cache
from html import escape
from pathlib import Path
from string import Template

from flask import Response

from blackjack.service.access import guests
from blackjack.service.core.caller import Reply
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.pages import MEDIA_TYPES, STATIC, file_response, page_response
from blackjack.web.proxies import path_prefix
from blackjack.web.route import Call, route
from blackjack.web.schemas.money.players import Guest, GuestRequest

FOLDER = STATIC / "play"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)


@route(
    "POST",
    "/v1/demo/guests",
    audience="public",
    body=GuestRequest(),
    example={},
    returns={201: Guest, 200: Guest},
    refusals=("not_found", "rate_limited", "unavailable"),
    past_watermark="allowed unless it creates",
)
def create_guest(call: Call) -> Reply:
    """Get a guest's token, for test money only.

    It answers 404 unless the server runs with `--demo`. A known `guest_pass` gets a new token for that
    guest (200). Anything else gets a new guest (201). A repeat from the same address, under the same
    `Idempotency-Key`, gets the same guest and pass, so choose a key that nobody can guess. A token lasts an
    hour, and a pass can renew it 30 times an hour.
    """
    address = call.environ.get("REMOTE_ADDR", "")
    return guests.admit_guest(call.request, call.runtime.settings, address, call.body.get("guest_pass"))


@route("GET", "/play", audience="public", returns={200: None}, other_media={"text/html": "The page."})
def get_play_page(call: Call) -> Response:
    """Open the browser table.

    Its fragment may give `token`, `game`, `table`, `code`, `tournament`, `free_bet`, `ruleset` and
    `currency`, as in `/play#token=pt_…`. The page refuses a secret key. `ruleset` is `classic` by default, or
    else the first that the token may play. `currency` is by default one that the token allows and the player
    holds, with `PLAY` last. Set the fragment again to replace the token. The player stays where they are,
    unless it names another place. An empty `table=` means solo play. Another player's token starts afresh.

    In a frame, the page exchanges messages only with its own origin and those that `BLACKJACK_CORS_ORIGINS`
    names. It does not repeat a `token.` message about the same token within two minutes. The `reason` of its
    `table.left` message is that of the `player.left` event, or `banned`.
    """
    settings = call.runtime.settings
    framers = [origin for origin in settings.cors_origins if origin != "*"]
    page = Template((FOLDER / "index.html").read_text("utf-8")).substitute(
        demo="on" if settings.demo else "off", framers=escape(" ".join(framers))
    )
    return page_response(page, " ".join([f"{POLICY}; frame-ancestors 'self'", *framers]))


@route(
    "GET",
    "/play/{folder}/{file}",
    audience="public",
    returns={200: None},
    other_media={"text/javascript": "A module.", "text/css": "A style sheet."},
)
def get_play_file(call: Call, folder: str, file: str) -> Response:
    """Read one of the browser table's own files."""
    path = _files().get((folder, file))
    if path is None:
        raise ServiceRefusal("not_found", f"The browser table has no such file. Open {path_prefix()}/play.")
    return file_response(path)


@route(
    "GET", "/client.js", audience="public", returns={200: None}, other_media={"text/javascript": "A module."}
)
def get_client(call: Call) -> Response:
    """Read the JavaScript client.

    It is one ES module with no dependency, for all that a player's token can do.
    """
    return file_response(STATIC / "client.js")


@cache
def _files() -> dict[tuple[str, str], Path]:
    """The files that may be served.

    A request only chooses among these, so its text never reaches the file system.
    """
    return {(path.parent.name, path.name): path for path in FOLDER.glob("*/*") if path.suffix in MEDIA_TYPES}
