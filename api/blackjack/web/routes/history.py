"""Questions about all play so far. They need the archive, and may trail play by a second or two.

They return 503 while the archive is down, over a minute behind or still copying earlier history. A sum over
very many large bets can exceed 2^53, which JavaScript rounds.
"""

from flask import Response

from blackjack.service.core.caller import Reply
from blackjack.service.reports import leaderboard, statistics
from blackjack.web import csv_file
from blackjack.web.responses import json_response
from blackjack.web.route import Call, route
from blackjack.web.schemas.history.leaderboard import LEADERBOARD_COLUMNS, Leaderboard, LeaderboardQuery
from blackjack.web.schemas.history.statistics import EdgeQuery, EdgeReport


@route(
    "GET",
    "/v1/leaderboard",
    audience="operator",
    scope="read",
    query=LeaderboardQuery(),
    returns={200: Leaderboard},
    other_media={
        csv_file.MEDIA_TYPE: "With `Accept: text/csv`: a header line, and then the entries of `data`."
    },
    response_headers=("Next-Cursor",),
    refusals=("archive_required",),
)
def get_leaderboard(call: Call) -> Response:
    """Rank the players.

    A settled round counts at the time that it ended. Suspended, excluded and erased players are left out,
    and so is play as a bot. With 10,000 players or more, a board may trail play by up to a minute.

    At that size, the leaderboards for all time and for the current UTC day, week and month are precomputed,
    for each currency and each game. A request with `players` is fast too. Any other request adds up every
    player in the period, and returns 503 if that takes over 20 seconds.

    A player whose value changes while you page can be missed or seen twice.
    """
    page = leaderboard.leaderboard(call.request, **call.query).body
    if csv_file.prefers_csv(call.environ):
        response = csv_file.csv_response(LEADERBOARD_COLUMNS, page["data"])
    else:
        response = json_response(page)
    response.headers.add("Vary", "Accept")
    if page["next_cursor"]:
        response.headers["Next-Cursor"] = page["next_cursor"]
    return response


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

    Each row's `interval` treats a round as one sample, because its hands face the same dealer. For n rounds
    with initial bets b, house net w and observed edge e, it is e ± 1.96 * sqrt(sum((w - e * b)^2) * n / (n -
    1)) / sum(b). This is a normal approximation, so it needs several hundred rounds, and more if a few bets
    are much larger than the rest.
    """
    return statistics.edge_report(call.request, call.runtime.odds_processes, **call.query)
