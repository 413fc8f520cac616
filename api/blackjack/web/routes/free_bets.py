"""Give a player free bets. They keep what the bets win, and never get the stakes."""

from blackjack.service.core.caller import Reply
from blackjack.service.history.listing import free_bet_lists
from blackjack.service.promotions.free_bets import granting
from blackjack.service.reports.free_bets import free_bets_report
from blackjack.web.route import Call, route
from blackjack.web.routes.players import player_in_path
from blackjack.web.schemas.money.free_bets import (
    FreeBets,
    FreeBetsList,
    FreeBetsQuery,
    FreeBetsReport,
    FreeBetsReportQuery,
    GrantFreeBetsRequest,
    OwnFreeBetsList,
    PlayerFreeBetsQuery,
)


@route(
    "POST",
    "/v1/players/{id}/free-bets",
    audience="operator",
    scope="money",
    body=GrantFreeBetsRequest(),
    example={
        "reference": "welcome-1042",
        "game": "high-rollers",
        "amount": 1000,
        "count": 3,
        "expires_at": "2099-01-31T18:00:00Z",
    },
    returns={201: FreeBets, 200: FreeBets},
    refusals=("reference_conflict", "player_excluded", "too_many_free_bets", "player_erasing"),
)
def grant_free_bets(call: Call, id: str) -> Reply:
    """Grant free bets to a player.

    A reference works once, for ever. Repeated alike it answers 200 and grants nothing more. A player has
    at most 100 live grants.

    A bet is played for the granted amount even if the game's limits change. A disabled game, a pause or a
    suspension stops play, but does not delay the expiry. A free stake does not count against a loss limit,
    and has no ledger row. Its winnings are a `house` row and a `payout` row. After a split, the free bet is
    on the first hand. Its rounds use a fresh shoe, and are left out of the leaderboard and the player's
    statistics. Erasing a player revokes their live grants.
    """
    return granting.grant_free_bets(call.request, player_in_path(id), **call.body)


@route(
    "GET",
    "/v1/players/{id}/free-bets",
    audience="operator",
    scope="read",
    query=PlayerFreeBetsQuery(),
    returns={200: FreeBetsList},
)
def list_player_free_bets(call: Call, id: str) -> Reply:
    """List a player's grants of free bets.

    Those that are spent, expired or revoked are listed too.
    """
    return free_bet_lists.list_player_free_bets(call.request, player_in_path(id), **call.query)


@route(
    "GET",
    "/v1/players/{id}/free-bets/{reference}",
    audience="operator",
    scope="read",
    returns={200: FreeBets},
)
def get_free_bets(call: Call, id: str, reference: str) -> Reply:
    """Read a grant of free bets."""
    return granting.get_grant(call.request, player_in_path(id), reference)


@route(
    "DELETE",
    "/v1/players/{id}/free-bets/{reference}",
    audience="operator",
    scope="money",
    returns={200: FreeBets},
    past_watermark="allowed",
)
def revoke_free_bets(call: Call, id: str, reference: str) -> Reply:
    """Revoke what is left of a grant of free bets.

    A round that is open plays on and keeps what it wins, but a push no longer gives its bet back. A grant
    that is not live stays as it is.
    """
    return granting.revoke_free_bets(call.request, player_in_path(id), reference)


@route("GET", "/v1/me/free-bets", audience="player", scope="play", returns={200: OwnFreeBetsList})
def list_my_free_bets(call: Call) -> Reply:
    """List your own free bets.

    Only grants that have a bet left are listed, and with a token only those of games that it may play.
    """
    return free_bet_lists.list_own_free_bets(call.request)


@route(
    "GET",
    "/v1/free-bets",
    audience="operator",
    scope="read",
    query=FreeBetsQuery(),
    returns={200: FreeBetsList},
    refusals=("archive_required",),
)
def list_free_bets(call: Call) -> Reply:
    """List all players' grants of free bets."""
    return free_bet_lists.list_free_bets(call.request, **call.query)


@route(
    "GET",
    "/v1/reports/free-bets",
    audience="operator",
    scope="read",
    query=FreeBetsReportQuery(),
    returns={200: FreeBetsReport},
    refusals=("archive_required",),
)
def get_free_bets_report(call: Call) -> Reply:
    """Read what each promotion's free bets have cost.

    A grant counts whole, at the time that it was made. For the cost by the day on which it was paid, read
    revenue. A report has at most 10,000 rows.
    """
    return free_bets_report(call.request, **call.query)
