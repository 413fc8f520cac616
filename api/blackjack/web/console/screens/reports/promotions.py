"""What each tournament and each promotion of free bets cost."""

from operator import itemgetter
from typing import Any, NamedTuple

from flask import Response, render_template, request

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.fields import CurrencyField
from blackjack.web.console.filters import PAGE_SIZE, GameField
from blackjack.web.console.page import page
from blackjack.web.console.screens.reports import files
from blackjack.web.console.screens.reports.choices import Days
from blackjack.web.routes.free_bets import get_free_bets_report
from blackjack.web.routes.reports import get_tournaments_report

_ROWS_AT_ONCE = 200


class PromotionChoices(Days):
    currency = CurrencyField("Currency")
    game = GameField()

    def query(self) -> dict[str, Any]:
        return {"currency": self.currency.data, "game": self.game.data, **self.moments()}


class Costs(NamedTuple):
    tournaments: View
    """A page of them."""
    free_bets: list[View]
    next_row: int | None
    """Where the next page of `free_bets` starts."""


@page("/reports/promotions", calls=get_tournaments_report)
def promotions_report() -> str:
    choices = PromotionChoices()
    return render_template(
        "reports/promotions.html", title="Reports", form=choices, report=choices.read(_costs)
    )


@page("/reports/tournaments.csv", calls=get_tournaments_report)
def tournaments_file() -> Response:
    return files.download(PromotionChoices(), "tournaments", _tournaments_file)


@page("/reports/free-bets.csv", calls=get_free_bets_report)
def free_bets_file() -> Response:
    return files.download(PromotionChoices(), "free-bets", _free_bets_file)


def _costs(choices: PromotionChoices) -> Costs:
    query, start = choices.query(), max(request.args.get("row", 0, int), 0)
    tournaments = api.call(
        get_tournaments_report, **query, limit=PAGE_SIZE, cursor=request.args.get("cursor")
    )
    free_bets, end = api.call(get_free_bets_report, **query)["data"], start + PAGE_SIZE
    return Costs(tournaments, free_bets[start:end], end if end < len(free_bets) else None)


def _tournaments_file(choices: PromotionChoices) -> Response:
    amounts = {"Buy-ins": "buy_ins", "Refunds": "refunds", "Prizes": "prizes", "Held": "held", "Cost": "cost"}
    columns: files.Columns = {
        **{
            name.capitalize(): itemgetter(name)
            for name in ("tournament", "name", "game", "currency", "status")
        },
        f"Ends ({choices.zone.key})": files.local_time("ends_at", choices.zone),
        "Entrants": itemgetter("entrants"),
        **{f"{heading} (chips)": files.in_chips(field) for heading, field in amounts.items()},
        "Units per chip": files.per_chip,
    }
    rows = api.all_items(get_tournaments_report, **choices.query(), limit=_ROWS_AT_ONCE)
    return files.whole_file(columns, rows)


def _free_bets_file(choices: PromotionChoices) -> Response:
    columns: files.Columns = {
        **{name.capitalize(): itemgetter(name) for name in ("promotion", "game", "currency", "players")},
        "Bets granted": itemgetter("count"),
        "Bets used": itemgetter("used"),
        "Bets left": itemgetter("remaining"),
        "Cost (chips)": files.in_chips("cost"),
        "Units per chip": files.per_chip,
    }
    return files.whole_file(columns, api.call(get_free_bets_report, **choices.query())["data"])
