"""The report of money in and out, and of what players hold."""

from collections import Counter
from typing import NamedTuple

from flask import Response, render_template
from markupsafe import Markup

from blackjack.web.console import api
from blackjack.web.console.fields import CurrencyField
from blackjack.web.console.page import page
from blackjack.web.console.screens.reports import files, showing
from blackjack.web.console.screens.reports.choices import Days, period_field
from blackjack.web.routes.reports import get_transfers_report

_ALWAYS = {"Deposits": "deposits", "Withdrawals": "withdrawals"}
_IF_ANY = {
    "Test money given": "grants",
    "From your wallet": "wallet_debits",
    "To your wallet": "wallet_credits",
}
_OUTCOME = {"House's gain": "house_net", "Held at the end": "held"}
_ALL = _ALWAYS | _IF_ANY | _OUTCOME


class TransfersChoices(Days):
    by = period_field()
    currency = CurrencyField("Currency")


class Transfers(NamedTuple):
    columns: dict[str, str]
    """The fields to show, by heading."""
    totals: dict[str, Counter[str]]
    charts: dict[str, Markup]
    rows: showing.Rows


@page("/reports/transfers", calls=get_transfers_report)
def transfers_report() -> str:
    choices = TransfersChoices()
    report = choices.read(_transfers)
    return render_template("reports/transfers.html", title="Reports", form=choices, report=report)


@page("/reports/transfers.csv", calls=get_transfers_report)
def transfers_file() -> Response:
    return files.download(TransfersChoices(), "transfers", _file)


def _transfers(choices: TransfersChoices) -> Transfers:
    rows, by, zone = api.call(get_transfers_report, **choices.query())["data"], choices.by.data, choices.zone
    totals = showing.totals_of(rows, [*_ALL.values()])
    for row in rows:
        # What players hold is a balance, so its total is its last value.
        totals[row["currency"]]["held"] = row["held"]
    in_use = {heading: field for heading, field in _IF_ANY.items() if any(row[field] for row in rows)}
    flows = [
        row
        | {"in": row["deposits"] + row["wallet_debits"], "out": row["withdrawals"] + row["wallet_credits"]}
        for row in rows
    ]
    moved = {row["currency"] for row in flows if row["in"] or row["out"]}
    charted = [row for row in flows if row["currency"] in moved]
    charts = showing.charts_of("Money in and out", charted, {"In": "in", "Out": "out"}, by, zone)
    return Transfers(_ALWAYS | in_use | _OUTCOME, totals, charts, showing.page_of(rows, by, zone))


def _file(choices: TransfersChoices) -> Response:
    columns = {
        **files.period_columns(choices.zone),
        **{f"{heading} (chips)": files.in_chips(field) for heading, field in _ALL.items()},
        "Compensation, already off the gain (chips)": files.in_chips("adjustments"),
        "Units per chip": files.per_chip,
    }
    return files.whole_file(columns, api.call(get_transfers_report, **choices.query())["data"])
