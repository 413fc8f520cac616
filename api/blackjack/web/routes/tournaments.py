"""Tournaments: everyone gets the same chips and the same number of solo rounds, and the most chips wins."""

from blackjack.service.core.caller import Reply
from blackjack.service.history.listing import entry_lists, tournament_lists
from blackjack.service.promotions.tournaments import entering, managing, reading
from blackjack.store.format.tournaments import Prize
from blackjack.web.route import Call, route
from blackjack.web.routes.players import player_in_path
from blackjack.web.schemas.paging import PageQuery
from blackjack.web.schemas.play.entries import OperatorEntry, OperatorEntryList, TournamentEntry
from blackjack.web.schemas.play.tournaments import (
    CreateTournamentRequest,
    DisqualifyRequest,
    JoinTournamentRequest,
    StandingsQuery,
    Tournament,
    TournamentList,
    TournamentQuery,
    TournamentStandings,
)


@route(
    "POST",
    "/v1/tournaments",
    audience="operator",
    scope="manage",
    body=CreateTournamentRequest(),
    example={
        "id": "friday-night",
        "name": "Friday night",
        "game": "high-rollers",
        "buy_in": 1000,
        "stack": 50000,
        "rounds": 20,
        "ends_at": "2040-01-06T22:00:00Z",
        "prizes": [{"pool_basis_points": 6000}, {"pool_basis_points": 3000}, {"amount": 1000}],
    },
    returns={201: Tournament, 200: Tournament},
    refusals=("not_found", "tournament_exists", "too_many_tournaments", "game_disabled"),
)
def create_tournament(call: Call) -> Reply:
    """Create a tournament.

    Repeated alike it answers 200. Changing or disabling the game afterwards does not affect it. Each
    mode can have 1,000 tournaments that are not over.
    """
    new = managing.NewTournament(**call.body)._replace(prizes=[Prize(**each) for each in call.body["prizes"]])
    return managing.create_tournament(call.request, new)


@route(
    "GET",
    "/v1/tournaments",
    audience="any",
    scope="read",
    query=TournamentQuery(),
    returns={200: TournamentList},
)
def list_tournaments(call: Call) -> Reply:
    """List tournaments.

    A player gets those of the games that they may play, each with their own entry.
    """
    return tournament_lists.list_tournaments(call.request, **call.query)


@route("GET", "/v1/tournaments/{id}", audience="any", scope="read", returns={200: Tournament})
def get_tournament(call: Call, id: str) -> Reply:
    """Read a tournament."""
    return reading.get_tournament(call.request, id)


@route(
    "POST",
    "/v1/tournaments/{id}/join",
    audience="player",
    scope="play",
    body=JoinTournamentRequest(),
    example={"display_name": "Ann"},
    returns={201: Tournament, 200: Tournament},
    refusals=(
        "tournament_ended",
        "tournament_full",
        "player_suspended",
        "paused",
        "insufficient_funds",
        "wallet_refused",
        "loss_limit",
        "balance_limit",
    ),
    past_watermark="allowed unless it creates",
)
def join_tournament(call: Call, id: str) -> Reply:
    """Join a tournament.

    It takes the buy-in, at any time until `ends_at`. For a player who has joined already, it changes
    nothing and answers 200. To play, create a round with `tournament`. Those rounds have the currency
    `TOURNAMENT_CHIPS`, offer no hints, and are left out of the ledger, the reports and the leaderboard.

    Until the tournament ends, the buy-in is part of the player's `in_play` and counts against their loss
    limits, and the player cannot be erased. Afterwards the limits count the buy-in less the prize. The ledger
    has a `stake` row for the buy-in, and then `payout` and `house` rows, or a `refund` row.
    """
    return entering.join(call.request, id, **call.body)


@route(
    "GET",
    "/v1/tournaments/{id}/standings",
    audience="any",
    scope="read",
    query=StandingsQuery(),
    returns={200: TournamentStandings},
)
def list_standings(call: Call, id: str) -> Reply:
    """Read a tournament's standings.

    They are live, so an entrant whose chips change between two pages can be on both, or on neither.
    """
    return tournament_lists.list_standings(call.request, id, **call.query)


@route(
    "GET",
    "/v1/players/{id}/tournament-entries",
    audience="operator",
    scope="read",
    query=PageQuery(),
    returns={200: OperatorEntryList},
)
def list_player_entries(call: Call, id: str) -> Reply:
    """List a player's entries in tournaments."""
    return entry_lists.list_player_entries(call.request, player_in_path(id), **call.query)


@route("GET", "/v1/tournament-entries/{id}", audience="operator", scope="read", returns={200: OperatorEntry})
def get_entry(call: Call, id: str) -> Reply:
    """Read an entry in a tournament.

    Its id is the `round` of a buy-in, a prize or a refund, in the ledger and in a wallet call.
    """
    return entry_lists.get_entry(call.request, id)


@route(
    "POST",
    "/v1/tournaments/{id}/cancel",
    audience="operator",
    scope="manage",
    returns={200: Tournament},
    refusals=("tournament_ended",),
    past_watermark="allowed",
)
def cancel_tournament(call: Call, id: str) -> Reply:
    """Cancel a tournament.

    It works until the ranks are fixed. Open rounds are voided, and every buy-in is refunded. In a large
    tournament the refunds go on after the answer, until it has a `finished_at`.
    """
    return managing.cancel(call.request, id)


@route(
    "POST",
    "/v1/tournaments/{id}/disqualify",
    audience="operator",
    scope="support",
    body=DisqualifyRequest(),
    example={"player": "ann", "reason": "Two accounts."},
    returns={200: TournamentEntry},
    refusals=("not_entered", "tournament_ended"),
    past_watermark="allowed",
)
def disqualify_entrant(call: Call, id: str) -> Reply:
    """Disqualify an entrant.

    It works until the ranks are fixed, and cannot be undone. They play no more and win nothing, and the
    rest move up. Their buy-in stays in the pool.
    """
    return managing.disqualify(call.request, id, **call.body)


@route(
    "POST",
    "/v1/test/tournaments/{id}/end",
    audience="test operator",
    scope="play",
    returns={200: Tournament},
    refusals=("tournament_ended",),
    past_watermark="allowed",
)
def end_tournament(call: Call, id: str) -> Reply:
    """Make a tournament end now.

    A small one is `finished` in the answer. A larger one is `settling`.
    """
    return managing.end_now(call.request, id)
