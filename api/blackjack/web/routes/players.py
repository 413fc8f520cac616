"""Players are your own ids. They exist from first use, and in test mode start with 100000 `PLAY` units."""

from flask import Response

from blackjack.service.access import tokens
from blackjack.service.core.caller import Reply
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.history.events.feed import DAMAGED_TYPES
from blackjack.service.history.listing import player_and_transfer_lists
from blackjack.service.history.personal_data import erasure, export
from blackjack.service.money import players, protection
from blackjack.service.reports import statistics
from blackjack.web import json_stream
from blackjack.web.route import Call, route
from blackjack.web.schemas.history.feed import FEED_SCHEMAS
from blackjack.web.schemas.history.statistics import (
    PlayerExport,
    PlayerList,
    PlayerQuery,
    PlayerStats,
    StatsQuery,
)
from blackjack.web.schemas.money.players import (
    Access,
    CreateTokenRequest,
    Erasure,
    ExportQuery,
    LookQuery,
    Player,
    Token,
)
from blackjack.web.schemas.money.protection import ExcludeRequest, SetLimitsRequest, SuspendRequest
from blackjack.web.schemas.names import PLAYER_ID


@route("GET", "/v1/me", audience="player", scope="play", returns={200: Player})
def get_me(call: Call) -> Reply:
    """Read your own balances."""
    return players.get_player(call.request, call.request.player)


@route("GET", "/v1/me/access", audience="player", scope="play", returns={200: Access})
def get_my_access(call: Call) -> Reply:
    """Read what your token is for, and how long it lasts.

    A key has no such bounds.
    """
    return tokens.describe_access(call.request)


@route(
    "GET",
    "/v1/me/stats",
    audience="player",
    scope="play",
    query=StatsQuery(),
    returns={200: PlayerStats},
    refusals=("archive_required",),
)
def get_my_stats(call: Call) -> Reply:
    """Read your own statistics.

    With a token, only the rule sets and currencies that it is for are counted.
    """
    return statistics.player_stats(call.request, call.request.player, **call.query)


@route(
    "GET",
    "/v1/players",
    audience="operator",
    scope="read",
    query=PlayerQuery(),
    returns={200: PlayerList},
    refusals=("archive_required",),
)
def list_players(call: Call) -> Reply:
    """List players.

    A new one may take a second or two to appear.
    """
    return player_and_transfer_lists.list_players(call.request, **call.query)


@route("GET", "/v1/players/{id}", audience="operator", scope="read", query=LookQuery(), returns={200: Player})
def get_player(call: Call, id: str) -> Reply:
    """Read a player.

    A first look creates them. With `create=false`, or to a key without the scope `play`, an unknown player
    is a 404.
    """
    return players.get_player(call.request, player_in_path(id), **call.query)


@route(
    "GET",
    "/v1/players/{id}/stats",
    audience="operator",
    scope="read",
    query=StatsQuery(),
    returns={200: PlayerStats},
    refusals=("archive_required",),
)
def get_player_stats(call: Call, id: str) -> Reply:
    """Read a player's statistics.

    A settled round counts at the time that it ended. Asking creates no player: an unknown one is a 404.
    """
    return statistics.player_stats(call.request, player_in_path(id), **call.query)


@route(
    "GET",
    "/v1/players/{id}/export",
    audience="operator",
    scope="read",
    query=ExportQuery(),
    returns={200: PlayerExport},
    refusals=("archive_required",),
)
def export_player(call: Call, id: str) -> Response:
    """Export all that is held on a player.

    By default it is safe to hand to the player: others appear as `player 2`, `player 3` and so on, and your
    reasons for suspensions, exclusions and voids are left out.

    It is streamed. If it breaks off, the connection is cut and the body is not valid JSON: ask again.

    The default export also leaves out the names of your staff and keys, and the `promotion` of free bets. No
    export contains a token or its `session`.
    """
    # Rounds and transfers have lists of their own.
    event_types = frozenset(FEED_SCHEMAS) - {*DAMAGED_TYPES, *DAMAGED_TYPES.values()}
    player, lists = export.export_player(call.request, player_in_path(id), event_types, **call.query)
    return json_stream.response({"player": player}, lists)


@route(
    "POST",
    "/v1/players/{id}/tokens",
    audience="operator",
    scope="play",
    body=CreateTokenRequest(),
    example={"expires_in": 1800, "rulesets": ["classic", "friends"]},
    returns={201: Token},
    past_watermark="allowed",
)
def create_token(call: Call, id: str) -> Reply:
    """Create a player token.

    It is what a browser or a phone holds in place of your key. A repeat under the same `Idempotency-Key`
    gives a fresh token, and the first one stays valid.
    """
    return tokens.create_token(call.request, player_in_path(id), tokens.TokenTerms(**call.body))


@route(
    "DELETE",
    "/v1/players/{id}/tokens",
    audience="operator",
    scope="support",
    returns={200: Player},
    past_watermark="allowed",
)
def revoke_tokens(call: Call, id: str) -> Reply:
    """Revoke all of a player's tokens.

    They stop working within 5 seconds.
    """
    return tokens.revoke_tokens(call.request, player_in_path(id))


@route(
    "POST",
    "/v1/players/{id}/suspend",
    audience="operator",
    scope="support",
    body=SuspendRequest(),
    example={"until": "2099-01-01T00:00:00Z", "reason": "Chargeback under review"},
    returns={200: Player},
    past_watermark="allowed",
)
def suspend_player(call: Call, id: str) -> Reply:
    """Suspend a player.

    They cannot bet, bank, open a round, or create or join a table. Their undealt bets at tables come back.
    Dealt rounds finish, and their money can leave. They cannot be erased while it lasts.

    A new suspension replaces the last one, even if it is shorter. If the player is the banker of a round that
    is taking bets, that round is voided. Each round that they sit out counts as a timeout, so they eventually
    lose their seat. Bets in an undealt solo round come back when the player clears them or the round expires.
    """
    return protection.suspend(call.request, player_in_path(id), **call.body)


@route("DELETE", "/v1/players/{id}/suspend", audience="operator", scope="support", returns={200: Player})
def lift_suspension(call: Call, id: str) -> Reply:
    """Lift a suspension.

    An exclusion stays.
    """
    return protection.lift_suspension(call.request, player_in_path(id))


@route(
    "POST",
    "/v1/players/{id}/exclude",
    audience="operator",
    scope="support",
    body=ExcludeRequest(),
    example={"until": "2099-01-01", "reason": "At their own request"},
    returns={200: Player},
    refusals=("player_excluded",),
    past_watermark="allowed",
)
def exclude_player(call: Call, id: str) -> Reply:
    """Exclude a player.

    It is a suspension that nobody can shorten or lift, only lengthen. While it lasts they can be neither
    given a deposit nor erased.
    """
    body = call.body
    return protection.exclude(
        call.request, player_in_path(id), body.get("until"), body.get("reason"), body.get("eject", False)
    )


@route(
    "POST",
    "/v1/players/{id}/limits",
    audience="operator",
    scope="support",
    body=SetLimitsRequest(),
    example={"currency": "PLAY", "loss_per_day": 5000, "loss_per_month": 50_000},
    returns={200: Player},
    past_watermark="allowed",
)
def set_limits(call: Call, id: str) -> Reply:
    """Set a player's loss limits.

    A tighter limit holds at once. A looser one, or none, is `pending` for 24 hours.

    Asking for the same looser limit again keeps its `effective_at`. A different looser limit restarts the
    wait, and the current limit or a tighter one cancels it.

    Losses count from when the player first has a limit in the currency. A round counts when it ends.
    Transfers, adjustments and void rounds do not count. A player can have limits in 100 currencies.

    A stake that does not fit is refused with `loss_limit`, even if several are sent at once. Bets already
    placed stand, and lowering a bet is always allowed. If a banker's limit is too low to cover a bet, the
    bettor gets `bank_cannot_cover`.
    """
    body = call.body
    amounts = {
        period: body.get(name)
        for period, name in players.LIMIT_NAMES.items()
        if name in body or name in body.get("remove", ())
    }
    return protection.set_limits(call.request, player_in_path(id), body.get("currency", "PLAY"), amounts)


@route(
    "DELETE",
    "/v1/players/{id}",
    audience="operator",
    scope="manage",
    returns={202: Erasure},
    refusals=(
        "player_suspended",
        "player_excluded",
        "player_in_play",
        "player_has_money",
        "archive_required",
    ),
    past_watermark="allowed",
)
def erase_player(call: Call, id: str) -> Reply:
    """Erase a player.

    It cannot be undone. Their tokens end at once, and nothing more is written for the id. When their history
    has left Redis, a random alias takes its place, and their display names, their metadata and your reasons
    about them go.

    Until then, repeating the request returns the same response, and any other write for the id returns
    `player_erasing`. The erasure waits while others are playing a round that names the player.

    Afterwards, the id counts as a new player, with no bans or loss limits. To check that the erasure is done
    without storing the id again, read the player with `create=false` and expect 404.
    """
    return erasure.erase_player(call.request, player_in_path(id), call.runtime.settings.longest_hot_seconds)


def player_in_path(id: str) -> str:
    if not PLAYER_ID.fits(id):
        raise ServiceRefusal("not_found", f"No player can have this id. {PLAYER_ID.advice}")
    return id
