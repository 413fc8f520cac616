"""The list of tournaments, one tournament with its live standings, and one player's entry."""

from typing import Any

from flask import render_template, request
from wtforms import SelectField

from blackjack.engine.views.view import View
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.console import api
from blackjack.web.console.fields import TextField, choices_from
from blackjack.web.console.filters import PAGE_SIZE, Filters, GameField
from blackjack.web.console.page import page
from blackjack.web.console.screens.promotions.prizes import prize_rows
from blackjack.web.console.screens.rounds import wallet_calls
from blackjack.web.routes import money
from blackjack.web.routes import tournaments as routes


class TournamentFilters(Filters):
    status = SelectField(
        "Status",
        default="",
        choices=choices_from(
            {
                "": "Any",
                "scheduled": "Scheduled",
                "running": "Running",
                "settling": "Paying prizes",
                "finished": "Finished",
                "cancelled": "Cancelled",
            }
        ),
    )
    game = GameField()


class StandingsFilters(Filters):
    advice = {"/around": "That is not a player's id. Check it."}

    around = TextField("Find a player by id")


@page("/promotions", calls=routes.list_tournaments)
def tournaments() -> str:
    form = TournamentFilters()
    found = form.page_of(routes.list_tournaments)
    return render_template("promotions/tournaments.html", title="Promotions", form=form, found=found)


@page("/promotions/tournaments/<id>", calls=routes.get_tournament)
def tournament(id: str) -> str:
    shown = _shown(id)
    return render_template("promotions/tournament.html", title=shown["tournament"]["name"], **shown)


@page("/promotions/tournaments/<id>/now", calls=routes.get_tournament)
def tournament_now(id: str) -> str:
    return render_template("promotions/tournament_now.html", **_shown(id))


@page("/promotions/entries/<id>", calls=routes.get_entry)
def entry(id: str) -> str:
    found = api.find(routes.get_entry, id)
    if found is None:
        raise ServiceRefusal("not_found", "There is no such entry. Look among the player's tournaments.")
    its_tournament = existing_tournament(found["tournament"])
    ledger = api.part(api.call, money.get_ledger, round=id)
    rows = ledger.data["data"] if ledger.data else []
    return render_template(
        "promotions/entry.html",
        title=f"{found['player']} in {its_tournament['name']}",
        entry=found,
        tournament=its_tournament,
        ledger=ledger,
        calls=api.part(wallet_calls.posted, rows),
    )


def existing_tournament(id: str) -> View:
    found = api.find(routes.get_tournament, id)
    if found is None:
        raise ServiceRefusal("not_found", "There is no such tournament. Look for it under Promotions.")
    return found


def entries_of(player: str, limit: int, cursor: str | None = None) -> View:
    """A page of the player's entries, each with its whole tournament in place of the id."""
    found = api.call(routes.list_player_entries, player, limit=limit, cursor=cursor)
    rows = [
        each | {"tournament": api.call(routes.get_tournament, each["tournament"])} for each in found["data"]
    ]
    return found | {"data": rows}


def _shown(id: str) -> dict[str, Any]:
    found, form = existing_tournament(id), StandingsFilters()
    query = {name: request.args.get(name) or None for name in ("around", "cursor")}
    return {
        "tournament": found,
        "prizes": prize_rows(found["prizes"], [found["prize_amounts"]]),
        "form": form,
        "query": query,
        "standings": form.ask(
            routes.list_standings, id, unranked=True, limit=PAGE_SIZE, cursor=query["cursor"]
        ),
    }
