"""The revenue report."""

from collections import Counter
from operator import itemgetter
from typing import Any, NamedTuple

from flask import Response, render_template
from markupsafe import Markup

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.fields import CurrencyField
from blackjack.web.console.filters import GameField
from blackjack.web.console.page import page
from blackjack.web.console.screens.reports import files, showing
from blackjack.web.console.screens.reports.choices import Days, period_field
from blackjack.web.routes.reports import get_players_report, get_revenue_report

MOST_ROUNDS_TO_COUNT_BY_ROW = 200_000
"""Beyond this, counting each row's players would keep the page waiting. The CSV always has them."""
MOST_CURRENCIES_COUNTED = 20

_AMOUNTS = {
    "Staked": "staked",
    "Returned": "returned",
    "Rake": "rake",
    "Compensation": "adjustments",
    "Revenue": "house_net",
}
_OF_PROMOTIONS = {
    "Free bets' cost": "free_bet_cost",
    "Tournament buy-ins": "tournament_buy_ins",
    "Tournament prizes": "tournament_prizes",
}


class RevenueChoices(Days):
    by = period_field()
    currency = CurrencyField("Currency")
    game = GameField()


class Revenue(NamedTuple):
    totals: dict[str, Counter[str]]
    players: dict[str, int]
    """By currency, and counted once over all the days."""
    charts: dict[str, Markup]
    rows: showing.Rows
    promotions: dict[str, str]
    """The fields of promotions that have any amount on these days, by their headings in a table."""


@page("/reports", calls=get_revenue_report)
def reports() -> str:
    choices = RevenueChoices()
    return render_template(
        "reports/revenue.html", title="Reports", form=choices, report=choices.read(_revenue)
    )


@page("/reports/revenue.csv", calls=get_revenue_report)
def revenue_file() -> Response:
    return files.download(RevenueChoices(), "revenue", _file)


def _revenue(choices: RevenueChoices) -> Revenue:
    query, by, zone = choices.query(), choices.by.data, choices.zone
    rows = _rows(query | {"players": False})
    if 0 < sum(row["rounds"] + row["bots_rounds"] for row in rows) <= MOST_ROUNDS_TO_COUNT_BY_ROW:
        rows = _rows(query)
    totals = showing.totals_of(
        rows,
        ["rounds", *_AMOUNTS.values(), *_OF_PROMOTIONS.values(), "bots_rounds", "bots_house_net", "bots_net"],
    )
    players = {each: _players(query | {"currency": each}) for each in [*totals][:MOST_CURRENCIES_COUNTED]}
    charts = showing.charts_of("Revenue", rows, {"Revenue": "house_net"}, by, zone)
    promotions = {
        f"{name}>": field for name, field in _OF_PROMOTIONS.items() if any(row[field] for row in rows)
    }
    return Revenue(totals, players, charts, showing.page_of(rows, by, zone), promotions)


def _rows(query: dict[str, Any]) -> list[View]:
    rows = api.call(get_revenue_report, **query)["data"]
    return [row | {f"bots_{name}": each for name, each in row["bots"].items()} for row in rows]


def _players(query: dict[str, Any]) -> int:
    whole = api.call(get_players_report, **query | {"by": None})["data"]
    return int(whole[0]["players"]) if whole else 0


def _file(choices: RevenueChoices) -> Response:
    columns: files.Columns = {
        **files.period_columns(choices.zone),
        "Game": itemgetter("game"),
        "Rounds": itemgetter("rounds"),
        "Players (do not add up)": itemgetter("players"),
        **{f"{heading} (chips)": files.in_chips(field) for heading, field in _AMOUNTS.items()},
        "Bots' rounds": itemgetter("bots_rounds"),
        **{
            f"Bots' {name.lower()} (chips)": files.in_chips(f"bots_{field}")
            for name, field in _AMOUNTS.items()
        },
        "Bots' winnings (chips)": files.in_chips("bots_net"),
        "Units per chip": files.per_chip,
        **{f"{heading} (chips)": files.in_chips(field) for heading, field in _OF_PROMOTIONS.items()},
        "Free bets' rounds": itemgetter("free_bet_rounds"),
    }
    return files.whole_file(columns, _rows(choices.query()))
