"""Authenticates a request from its headers, and checks that the caller may use the route."""

from typing import Any, Literal, TypeAlias, get_args

from blackjack.service.access.credentials import Credentials
from blackjack.service.core.caller import Caller, scopes_that_include
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store.format.records import Scope
from blackjack.web.problems import HttpRefusal
from blackjack.web.schemas.names import PLAYER_ID

Audience: TypeAlias = Literal["public", "any", "player", "operator", "test operator"]
NeededScope: TypeAlias = Literal[Scope, "any"]


def bearer_secret(environ: dict[str, Any]) -> str:
    scheme, _, secret = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise ServiceRefusal("unauthorized", "Send a key or a player token as Authorization: Bearer.")
    return str(secret.strip())


def identify(credentials: Credentials, environ: dict[str, Any]) -> Caller:
    caller = credentials.check(bearer_secret(environ)).caller
    player = environ.get("HTTP_PLAYER_ID")
    if player is not None and player != caller.player:
        if caller.token:
            raise ServiceRefusal("forbidden", "This token is for another player. Leave out Player-Id.")
        if not PLAYER_ID.fits(player):
            raise HttpRefusal("malformed_request", f"Player-Id is not valid. {PLAYER_ID.advice}")
        caller = Caller(caller.book, player, None, caller.key)
    return caller


def scopes_that_allow(scope: NeededScope) -> tuple[Scope, ...]:
    """The scopes of which a key needs one, on a route that names this one."""
    return get_args(Scope) if scope == "any" else scopes_that_include(scope)


def authorise(caller: Caller, audience: Audience, scope: NeededScope) -> None:
    # A key that may not play would gain nothing by sending Player-Id.
    if audience == "player" and caller.player is None and caller.has_scope("play"):
        raise ServiceRefusal(
            "player_required", "Only a player can do this. Send Player-Id with the key, or a token."
        )
    if audience in ("operator", "test operator") and caller.player is not None:
        raise ServiceRefusal("forbidden", "Only the operator can do this. Send a key, without Player-Id.")
    if audience == "test operator" and caller.book.live:
        raise ServiceRefusal("forbidden", "This works only in test mode. Send an sk_test_ key.")
    # Even to read as a player is to see their hidden cards.
    needed = "play" if audience == "player" or caller.player else scope
    enough = scopes_that_allow(needed)
    if not any(map(caller.has_scope, enough)):
        lacking = " and ".join(f"the scope {each}" for each in enough)
        detail = f"This key lacks {lacking}. Use another: blackjack keys create --scope {needed} makes one."
        raise ServiceRefusal("forbidden", detail, scope=needed)


def check_metadata(caller: Caller, body: dict[str, Any]) -> None:
    if caller.token and body.get("metadata"):
        raise ServiceRefusal("forbidden", "Metadata is the operator's own. Leave it out, or send a key.")
