"""The leaderboards."""

from collections import Counter
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import NamedTuple

from flask import Response, render_template, request
from markupsafe import Markup
from wtforms import SelectField

from blackjack.engine.views.view import View
from blackjack.web import csv_file
from blackjack.web.console import api
from blackjack.web.console.amounts import units_per_chip
from blackjack.web.console.charts import chart
from blackjack.web.console.fields import CurrencyField, choices_from
from blackjack.web.console.filters import GameField
from blackjack.web.console.page import page
from blackjack.web.console.screens.reports import files
from blackjack.web.console.screens.reports.choices import Days
from blackjack.web.routes.history import get_leaderboard
from blackjack.web.routes.reports import get_revenue_report

AT_ONCE = 200
"""The largest page that the API gives."""
_CHARTED = 20
_MEASURES = {"net": "Net winnings", "rounds": "Rounds played", "best_round": "Best round"}


class BoardChoices(Days):
    advice = Days.advice | {"/since": "These days can no longer be counted in this time zone. Pick UTC."}
    advice |= {
        "/until": advice["/since"],
        "/cursor": "This link is out of date. Press Filter to start again.",
    }

    # Not `by`, which the other reports use for the length of a period.
    measure = SelectField("Ranked by", choices=choices_from(_MEASURES), default="net")
    currency = CurrencyField("Currency")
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
    return render_template("reports/leaderboard.html", title="Reports", form=choices, report=report)


@page("/reports/leaderboard.csv", calls=get_leaderboard)
def leaderboard_file() -> Response:
    return files.download(BoardChoices(), "leaderboard", _file)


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
    columns: dict[str, Callable[[View], object]] = {
        "Rank": itemgetter("rank"),
        "Player": itemgetter("player"),
        "Currency": itemgetter("currency"),
    }
    columns |= value

    def read(cursor: str | None) -> tuple[list[View], str | None]:
        found = _entries(choices, currency, limit=AT_ONCE, cursor=cursor)
        return files.cells(columns, (each | {"currency": currency} for each in found["data"])), found[
            "next_cursor"
        ]

    read_later = files.after_the_request(read)

    def pages(rows: list[View], cursor: str | None) -> Iterator[list[View]]:
        yield rows
        while cursor:
            rows, cursor = read_later(cursor)
            yield rows

    # The first page is read now, so that a refusal gives an error page and no file.
    return csv_file.csv_stream([*columns], pages(*read(None)))
