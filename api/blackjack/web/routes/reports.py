"""Reports for finance, by the periods of any time zone. They need the archive, and agree with the ledger."""

from collections.abc import Iterable, Sequence

from flask import Response

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply
from blackjack.service.reports import finance, tournaments
from blackjack.web import csv_file
from blackjack.web.responses import reply_response
from blackjack.web.route import Call, route
from blackjack.web.schemas.money.reports import (
    REVENUE_COLUMNS,
    TRANSFERS_COLUMNS,
    PlayersReport,
    PlayersReportQuery,
    RevenueQuery,
    RevenueReport,
    TournamentsReport,
    TournamentsReportQuery,
    TransfersReport,
    TransfersReportQuery,
)


@route(
    "GET",
    "/v1/reports/revenue",
    audience="operator",
    scope="read",
    query=RevenueQuery(),
    returns={200: RevenueReport},
    other_media={
        csv_file.MEDIA_TYPE: "With `Accept: text/csv`: the same rows. `bots.rounds` is `bots_rounds`."
    },
    refusals=("archive_required",),
)
def get_revenue_report(call: Call) -> Response:
    """Read revenue by period, currency and game.

    A round counts whole at the time that it ended, and a void round does not count.
    A report has at most 10,000 rows.

    The house's result from people and bots is `house_net` plus `bots.house_net`. If you fund the bots
    yourself, also add `bots.net` and `bots.adjustments`.

    Releases before 1.2 could date a round's last ledger rows a few milliseconds after the round. If a period
    began in between, this report counts the round one period earlier than the ledger does.
    """
    reply = finance.revenue_report(call.request, **call.query)
    flat = (row | {f"bots_{name}": each for name, each in row["bots"].items()} for row in reply.body["data"])
    return _json_or_csv(call, reply, REVENUE_COLUMNS, flat)


@route(
    "GET",
    "/v1/reports/transfers",
    audience="operator",
    scope="read",
    query=TransfersReportQuery(),
    returns={200: TransfersReport},
    other_media={csv_file.MEDIA_TYPE: "With `Accept: text/csv`: a header line, and then the same rows."},
    refusals=("archive_required",),
)
def get_transfers_report(call: Call) -> Response:
    """Read deposits and withdrawals by period, with what players held.

    A report has at most 10,000 rows.

    Each `held` is the previous one, plus `deposits`, `grants` and `wallet_debits`, less `withdrawals`,
    `wallet_credits` and `house_net`.
    """
    reply = finance.transfers_report(call.request, **call.query)
    return _json_or_csv(call, reply, TRANSFERS_COLUMNS, reply.body["data"])


@route(
    "GET",
    "/v1/reports/players",
    audience="operator",
    scope="read",
    query=PlayersReportQuery(),
    returns={200: PlayersReport},
    refusals=("archive_required",),
)
def get_players_report(call: Call) -> Reply:
    """Count the people who played.

    Someone counts once in a period, however many games and currencies they played in it.
    """
    return finance.players_report(call.request, **call.query)


@route(
    "GET",
    "/v1/reports/tournaments",
    audience="operator",
    scope="read",
    query=TournamentsReportQuery(),
    returns={200: TournamentsReport},
    refusals=("archive_required",),
)
def get_tournaments_report(call: Call) -> Reply:
    """Read what each tournament cost the house, or earned it."""
    return tournaments.tournaments_report(call.request, **call.query)


def _json_or_csv(call: Call, reply: Reply, columns: Sequence[str], rows: Iterable[View]) -> Response:
    response = (
        csv_file.csv_response(columns, rows) if csv_file.prefers_csv(call.environ) else reply_response(reply)
    )
    response.headers.add("Vary", "Accept")
    return response
