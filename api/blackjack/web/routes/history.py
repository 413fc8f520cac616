"""Questions about all play so far. They need the archive, and may trail play by a second or two."""

from blackjack.service.core.caller import Reply
from blackjack.service.reports import leaderboard, statistics
from blackjack.web.route import Call, route
from blackjack.web.schemas.history.leaderboard import Leaderboard, LeaderboardQuery
from blackjack.web.schemas.history.statistics import EdgeQuery, EdgeReport


@route(
    "GET",
    "/v1/leaderboard",
    audience="operator",
    scope="read",
    query=LeaderboardQuery(),
    returns={200: Leaderboard},
    refusals=("archive_required",),
)
def get_leaderboard(call: Call) -> Reply:
    """Rank the players.

    A settled round counts at the time that it ended.
    """
    return leaderboard.leaderboard(call.request, **call.query)


@route(
    "GET",
    "/v1/reports/edge",
    audience="operator",
    scope="read",
    query=EdgeQuery(),
    returns={200: EdgeReport},
    refusals=("archive_required",),
)
def get_edge_report(call: Call) -> Reply:
    """Hold the house's winnings against the odds.

    One row for each currency and rule set, of the rounds that the house banked.
    """
    return statistics.edge_report(call.request, call.runtime.odds_processes, **call.query)
