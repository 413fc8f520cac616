"""The list of tables and one table. Each has a part that `live.js` fetches again and again."""

from typing import Any

from flask import render_template, request
from wtforms import SelectField

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.fields import TextField, choices_from
from blackjack.web.console.filters import PAGE_SIZE, Filters, GameField
from blackjack.web.console.page import page
from blackjack.web.console.screens.games.option_kinds import Chip
from blackjack.web.routes import maintenance, rulesets
from blackjack.web.routes import tables as routes

MOST_READS = 5
"""The most calls to the API for one page. Each looks through about a thousand tables."""
TIMEOUTS = {"stand": "Stands", "quit": "Forfeits, and leaves the table"}
_PHASES = {
    "betting": "Taking bets",
    "insurance": "Offering insurance",
    "playing": "Playing the hands",
    "banker": "The banker plays",
}


class TableFilters(Filters):
    status = SelectField(
        "Show",
        choices=choices_from({"open": "Open", "closed": "Closed", "all": "Open and closed"}),
        default="open",
    )
    game = GameField()
    player = TextField("Seated player's id")

    def query(self) -> dict[str, Any]:
        return super().query() | ({"status": None} if self.status.data == "all" else {})


@page("/tables", calls=routes.list_tables)
def tables() -> str:
    form = TableFilters()
    paused = api.call(maintenance.get_maintenance)
    return render_template("tables/list.html", form=form, **_listed(form), maintenance=paused)


@page("/tables/now", calls=routes.list_tables)
def tables_now() -> str:
    return render_template("tables/list_now.html", **_listed(TableFilters()))


@page("/tables/<id>", calls=routes.get_table)
def table(id: str) -> str:
    shown = _shown(id)
    return render_template("tables/table.html", title=name_of(shown["table"]), **shown)


@page("/tables/<id>/now", calls=routes.get_table)
def table_now(id: str) -> str:
    return render_template("tables/table_now.html", **_shown(id))


def name_of(table: View) -> str:
    return (table["name"] or "").strip() or f"Table tbl_…{table['id'][-6:]}"


def rules_at(table: View) -> View:
    rules: View = api.call(rulesets.get_ruleset, table["ruleset"])["rules"]
    return rules


def _listed(form: TableFilters) -> dict[str, Any]:
    query = {name: request.args.get(name) for name in (*form.data, "cursor")}
    return {
        "tables": form.read(_page_of_tables),
        "query": query,
        "name_of": name_of,
        "phase_of": _phase_of,
    }


def _page_of_tables(form: TableFilters) -> View:
    """A full page of tables. It calls the API again if closed tables have made a page short."""
    found: list[View] = []
    cursor = request.args.get("cursor")
    for _ in range(MOST_READS):
        more = api.call(routes.list_tables, **form.query(), limit=PAGE_SIZE - len(found), cursor=cursor)
        found, cursor = found + more["data"], more["next_cursor"]
        if cursor is None or len(found) == PAGE_SIZE:
            break
    return {"data": found, "next_cursor": cursor}


def _shown(id: str) -> dict[str, Any]:
    found = api.call(routes.get_table, id)
    rules, round = rules_at(found), _open_round(found)
    seated = {seat["seat"]: seat | _part_in(round, seat["player"]) for seat in found["players"]}
    return {
        "table": found,
        "rules": rules,
        "chip": Chip(found["currency"], rules["units_per_chip"]),
        "phase": _phase_of(found),
        "is_in_round": round is not None,
        "seats": [seated.get(number, {"seat": number}) for number in range(1, found["seats"] + 1)],
        "timeouts": TIMEOUTS,
        "maintenance": api.call(maintenance.get_maintenance),
    }


def _open_round(table: View) -> View | None:
    round: View | None = table["round"]
    return round if round and round["status"] in _PHASES else None


def _phase_of(table: View) -> str:
    if table["status"] == "closed":
        return "Closed"
    if table.get("closing"):
        return "Closes after this round"
    if round := _open_round(table):
        return _PHASES[round["status"]]
    return "Between rounds" if table["players"] else "Empty"


def _part_in(round: View | None, player: str) -> View:
    if round is None:
        return {"staked": 0, "is_awaited": False}
    on_hands = sum(hand["bet"] for hand in round["hands"] if hand["player"] == player)
    on_the_side = sum(bet["amount"] for bet in round["side_bets"] if bet["player"] == player)
    is_awaited = any(each["player"] == player for each in round["waiting_on"])
    return {"staked": on_hands + on_the_side, "is_awaited": is_awaited}
