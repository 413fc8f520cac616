"""Money is whole units. Every movement of it is in a double-entry ledger."""

from flask import Response

from blackjack.service.core.caller import Reply
from blackjack.service.history import ledger_export
from blackjack.service.history.ledger import LedgerFilter, read_ledger
from blackjack.service.history.listing import player_and_transfer_lists
from blackjack.service.money import transfers
from blackjack.service.reports import summary
from blackjack.web import csv_file, json_stream
from blackjack.web.responses import json_response
from blackjack.web.route import Call, route
from blackjack.web.schemas.history.statistics import SummaryQuery, TransferList, TransferQuery
from blackjack.web.schemas.money.books import (
    LEDGER_COLUMNS,
    Ledger,
    LedgerExport,
    LedgerExportQuery,
    LedgerQuery,
    Summary,
)
from blackjack.web.schemas.money.players import CreateTransferRequest, Transfer


@route(
    "POST",
    "/v1/transfers",
    audience="operator",
    scope="money",
    body=CreateTransferRequest(),
    example={"reference": "order-1042", "player": "ann", "direction": "in", "amount": 5000},
    returns={201: Transfer, 200: Transfer},
    refusals=(
        "reference_conflict",
        "external_wallet",
        "insufficient_funds",
        "balance_limit",
        "player_excluded",
        "player_erasing",
    ),
    past_watermark="allowed",
)
def create_transfer(call: Call) -> Reply:
    """Move money into or out of a wallet.

    A reference works once, for ever. Repeated alike it answers 200 and moves nothing.

    A player's `available` and `in_play` together may not pass 10^13 units. A deposit, or a bet whose win
    could pass that limit, returns `balance_limit`. A payout is never refused.
    """
    return transfers.create_transfer(call.request, **call.body)


@route(
    "GET",
    "/v1/transfers",
    audience="operator",
    scope="read",
    query=TransferQuery(),
    returns={200: TransferList},
    refusals=("archive_required",),
)
def list_transfers(call: Call) -> Reply:
    """List transfers."""
    return player_and_transfer_lists.list_transfers(call.request, **call.query)


@route("GET", "/v1/transfers/{reference}", audience="operator", scope="read", returns={200: Transfer})
def get_transfer(call: Call, reference: str) -> Reply:
    """Read a transfer."""
    return transfers.get_transfer(call.request, reference)


@route(
    "GET",
    "/v1/ledger",
    audience="operator",
    scope="read",
    query=LedgerQuery(),
    returns={200: Ledger},
    other_media={csv_file.MEDIA_TYPE: "With `Accept: text/csv`: a header line, and then the same rows."},
    response_headers=("Ledger-Rewinds",),
)
def get_ledger(call: Call) -> Response:
    """Read the ledger.

    Oldest first. To follow it, under any filters, send the last `seq` that you got as `after`:
    no row is missed or repeated.

    A page that reaches a damaged row returns 503. In test mode the oldest rows expire, so `seq` jumps if you
    fall further behind than that.
    """
    page = read_ledger(call.request, LedgerFilter(**call.query))
    if csv_file.prefers_csv(call.environ):
        response = csv_file.csv_response(list(LEDGER_COLUMNS), page["data"])
    else:
        response = json_response(page)
    return _with_ledger_headers(response, page["rewinds"])


@route(
    "GET",
    "/v1/ledger/export",
    audience="operator",
    scope="read",
    query=LedgerExportQuery(),
    returns={200: LedgerExport},
    other_media={csv_file.MEDIA_TYPE: "With `Accept: text/csv`: a header line, and then the same rows."},
    response_headers=("Ledger-Rewinds",),
)
def export_ledger(call: Call) -> Response:
    """Export the ledger.

    Every row that the filters keep, in one streamed answer. If it breaks off, the connection is cut and the
    body is not valid JSON or CSV: ask again, with the last `seq` that you got as `after`.

    If `Ledger-Rewinds` has risen meanwhile, Redis has lost rows, so start again from an earlier one.

    No CSV cell can start a spreadsheet formula. Import ids as text, or a spreadsheet may read `007` as a
    number.
    """
    rewinds, pages = ledger_export.export_ledger(call.request, LedgerFilter(**call.query))
    if csv_file.prefers_csv(call.environ):
        response = csv_file.csv_stream(list(LEDGER_COLUMNS), pages)
    else:
        response = json_stream.response({"rewinds": rewinds}, {"data": pages})
    return _with_ledger_headers(response, rewinds)


def _with_ledger_headers(response: Response, rewinds: int) -> Response:
    response.headers.add("Vary", "Accept")
    response.headers["Ledger-Rewinds"] = str(rewinds)
    return response


@route(
    "GET",
    "/v1/reports/summary",
    audience="operator",
    scope="read",
    query=SummaryQuery(),
    returns={200: Summary},
    refusals=("archive_required",),
)
def get_summary(call: Call) -> Reply:
    """Read the daily summary.

    One row for each UTC day and currency. A round counts at the time that it ended.
    If `since` or `until` falls within a day, that day's row counts only the part inside the period.

    Releases before 1.2 kept only daily totals, so a part of such a day is counted again from its history.
    That returns 422 if some of the history has expired, or if the day has over 1,000,000 rounds, or over
    30,000 ledger entries without an archive. You can still ask for the whole day.
    """
    return summary.summary(call.request, **call.query)
