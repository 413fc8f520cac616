"""The reports as CSV for a spreadsheet: headings in words, and amounts in chips as plain numbers."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from flask import Response, copy_current_request_context, g

from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.views.view import View
from blackjack.web import csv_file
from blackjack.web.console import api
from blackjack.web.console.amounts import units_per_chip
from blackjack.web.console.screens.reports.choices import Days

A = TypeVar("A")
T = TypeVar("T")
Columns = Mapping[str, Callable[[View], object]]
"""How to get each cell from a row of the API, by the column's heading."""

_LEAST_PLACES = 12


def in_chips(field: str) -> Callable[[View], Decimal]:
    """Makes the cell for an amount in chips.

    It is a number and not text, so that a spreadsheet adds it up and does not take its minus for a formula.
    """

    def cell(row: View) -> Decimal:
        whole, part = divmod(abs(row[field]), per_chip := units_per_chip(row["currency"]))
        # Enough places that chips times units per chip always rounds back to the exact units.
        places = max(_LEAST_PLACES, len(str(per_chip)))
        decimals = f"{Decimal(part) / per_chip:.{places}f}"[1:].rstrip("0").rstrip(".")
        return Decimal(f"{'-' if row[field] < 0 else ''}{whole}{decimals}")

    return cell


def per_chip(row: View) -> int:
    return units_per_chip(row["currency"])


def local_time(field: str, zone: ZoneInfo) -> Callable[[View], str]:
    return lambda row: f"{datetime.fromisoformat(row[field]).astimezone(zone):%Y-%m-%d %H:%M:%S}"


def period_columns(zone: ZoneInfo) -> Columns:
    return {
        "Period": lambda row: row["period"],
        f"From ({zone.key})": local_time("since", zone),
        f"To ({zone.key})": local_time("until", zone),
        "Currency": lambda row: row["currency"],
    }


def cells(columns: Columns, rows: Iterable[View]) -> list[View]:
    return [{heading: cell(row) for heading, cell in columns.items()} for row in rows]


def whole_file(columns: Columns, rows: Iterable[View]) -> Response:
    return csv_file.csv_response([*columns], cells(columns, rows))


def after_the_request(work: Callable[[A], T]) -> Callable[[A], T]:
    """Lets a streamed file go on calling the API, which it does once the request's handler has returned.

    Flask's `stream_with_context` does not work in an app that is served from within another.
    """
    session, chips_known = api.session(), g.setdefault("units_per_chip", {})

    @copy_current_request_context
    def resumed(argument: A) -> T:
        g.session, g.units_per_chip = session, chips_known
        return work(argument)

    return resumed


def download(choices: Days, report: str, make: Callable[[Any], Response]) -> Response:
    """Sends a report as a file. If it cannot be made, the visitor gets an error page and no file."""
    if not choices.validate():
        raise _bad_choices(choices)
    try:
        response = make(choices)
    except Refusal as refusal:
        if refusal.code != "validation_failed":
            raise
        choices.show(refusal)
        raise _bad_choices(choices) from None
    response.headers.set("Content-Disposition", "attachment", filename=choices.file_name(report))
    return response


def _bad_choices(choices: Days) -> Refusal:
    errors = " ".join(f"{field.label.text}: {error}" for field in choices for error in field.errors)
    return invalid([Flaw("", f"No file was made. Go back to the report, and correct it. {errors}")])
