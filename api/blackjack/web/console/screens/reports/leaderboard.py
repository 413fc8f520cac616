"""The leaderboards."""

from collections import Counter
from operator import itemgetter
from typing import NamedTuple

from flask import Response, render_template, request
from markupsafe import Markup
from wtforms import SelectField

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.amounts import units_per_chip
from blackjack.web.console.charts import chart
from blackjack.web.console.page import page
from blackjack.web.console.screens.reports import files
from blackjack.web.console.screens.reports.choices import Days, GameField, currency_field
from blackjack.web.routes.history import get_leaderboard
from blackjack.web.routes.reports import get_revenue_report

IN_A_FILE = 200
"""One page of the API. Play between two pages could move a player out of both."""
_CHARTED = 20
_MEASURES = {"net": "Net winnings", "rounds": "Rounds played", "best_round": "Best round"}


class BoardChoices(Days):
    advice = Days.advice | {"/since": "These days can no longer be counted in this time zone. Pick UTC."}
    advice |= {
        "/until": advice["/since"],
        "/cursor": "This link is out of date. Press Filter to start again.",
    }

    # Not `by`, which the other reports use for the length of a period.
    measure = SelectField("Ranked by", choices=[*_MEASURES.items()], default="net")
    currency = currency_field()
    game = GameField()


class Board(NamedTuple):
    currency: str
    other_currencies: list[str]
    heading: str
    page: View
    chart: Markup | None


@page("/reports/leaderboard", calls=get_leaderboard)
def leaderboard() -> str:
    choices = BoardChoices()
    report = choices.read(_board)
    return render_template(
        "reports/leaderboard.html", title="Reports", form=choices, report=report, most=IN_A_FILE
    )


@page("/reports/leaderboard.csv", calls=get_leaderboard)
def leaderboard_file() -> Response:
    return files.download(BoardChoices(), f"leaderboard-top-{IN_A_FILE}", _file)


def _board(choices: BoardChoices) -> Board:
    currency, *others = _currencies(choices)
    found = _entries(choices, currency, cursor=request.args.get("cursor"))
    heading, first = _MEASURES[choices.measure.data], found["data"][:_CHARTED]
    per = 1 if choices.measure.data == "rounds" else units_per_chip(currency)
    ranks, values = [f"#{each['rank']}" for each in first], [each["value"] / per for each in first]
    image = chart("bar", f"{heading} by rank", ranks, {heading: values}) if len(first) > 1 else None
    return Board(currency, others, heading, found, image)


def _currencies(choices: BoardChoices) -> list[str]:
    """The one to rank in, and then the others that were played. By default it is the most played."""
    query = choices.query() | {"by": "month", "players": False, "currency": None, "measure": None}
    rounds: Counter[str] = Counter()
    for row in api.call(get_revenue_report, **query)["data"]:
        rounds[row["currency"]] += row["rounds"]
    played = [currency for currency, _ in rounds.most_common()]
    return [*dict.fromkeys(filter(None, [choices.currency.data, *played]))] or ["PLAY"]


def _entries(choices: BoardChoices, currency: str, **paging: object) -> View:
    asked = {"by": choices.measure.data, "currency": currency, "game": choices.game.data}
    return api.call(get_leaderboard, **asked, **choices.moments(), **paging)


def _file(choices: BoardChoices) -> Response:
    currency, heading = _currencies(choices)[0], _MEASURES[choices.measure.data]
    value: files.Columns = (
        {heading: itemgetter("value")}
        if choices.measure.data == "rounds"
        else {f"{heading} (chips)": files.in_chips("value"), "Units per chip": files.per_chip}
    )
    columns = {"Rank": itemgetter("rank"), "Player": itemgetter("player"), "Currency": itemgetter("currency")}
    entries = _entries(choices, currency, limit=IN_A_FILE)["data"]
    return files.whole_file({**columns, **value}, (each | {"currency": currency} for each in entries))
