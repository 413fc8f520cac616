"""The list of players, one player's page, and their ledger."""

from itertools import accumulate

from flask import render_template, request
from markupsafe import Markup
from wtforms import SelectField

from blackjack.engine.views.view import View
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.console import api
from blackjack.web.console.amounts import units_per_chip
from blackjack.web.console.charts import chart
from blackjack.web.console.display import chips, time_text
from blackjack.web.console.fields import TextField, choices_from
from blackjack.web.console.filters import PAGE_SIZE, DayField, Filters
from blackjack.web.console.page import page
from blackjack.web.console.screens.promotions.tournaments import entries_of
from blackjack.web.routes import feed, free_bets, money, rounds, tables, tournaments
from blackjack.web.routes import players as routes

LATEST = 10
ROUNDS_CHARTED = 100
MOST_CHARTS = 4
_STAFF_EVENTS = (
    "player.suspended,player.reinstated,player.excluded,player.limits_changed,player.banned,"
    "player.unbanned,player.tokens_revoked,player.erased,adjustment.created,free_bet.revoked,"
    "tournament.disqualified"
)


class PlayerFilters(Filters):
    id_prefix = TextField("Id starts with")
    status = SelectField(
        "Status",
        choices=choices_from(
            {"": "Any", "active": "Active", "suspended": "Suspended", "excluded": "Excluded"}
        ),
        default="",
    )


class LedgerFilters(Filters):
    since = DayField("From")
    until = DayField("To")


@page("/players", calls=routes.list_players)
def players() -> str:
    form = PlayerFilters()
    found = form.page_of(routes.list_players)
    return render_template("players/list.html", title="Players", form=form, found=found)


@page("/players/<id>", calls=routes.get_player)
def player(id: str) -> str:
    shown = existing_player(id)
    played = api.part(api.call, rounds.list_rounds, player=id, status="ended", limit=ROUNDS_CHARTED)
    return render_template(
        "players/player.html",
        title=id,
        player=shown,
        played=played,
        charts=_charts(id, played.data["data"]) if played.data else [],
        open_rounds=api.part(api.call, rounds.list_rounds, player=id, status="open", limit=LATEST),
        stats=api.part(api.call, routes.get_player_stats, id),
        ledger=api.part(api.call, money.get_ledger, player=id, order="desc", limit=LATEST),
        seats=api.part(api.call, tables.list_tables, player=id),
        grants=api.part(api.call, free_bets.list_player_free_bets, id, limit=LATEST),
        entries=api.part(entries_of, id, LATEST),
        staff_events=api.part(_what_staff_did, id),
        LATEST=LATEST,
    )


@page("/players/<id>/ledger", calls=money.get_ledger)
def player_ledger(id: str) -> str:
    existing_player(id)
    form = LedgerFilters()
    found = form.page_of(
        money.get_ledger, player=id, order="desc", after=request.args.get("after"), limit=PAGE_SIZE + 1
    )
    return render_template(
        "players/ledger.html", title=f"Ledger of {id}", id=id, form=form, found=found, size=PAGE_SIZE
    )


@page("/players/<id>/tournaments", calls=tournaments.list_player_entries)
def player_tournaments(id: str) -> str:
    existing_player(id)
    found = api.part(entries_of, id, PAGE_SIZE, request.args.get("cursor"))
    return render_template("promotions/player_entries.html", title=f"Tournaments of {id}", id=id, found=found)


def existing_player(id: str) -> View:
    """The player, or a 404. Pages call it first, because the API's writes create an unknown player."""
    found = api.find(routes.get_player, id, create=False)
    if found is None:
        raise ServiceRefusal("not_found", "There is no such player. Search for the start of their id.")
    return found


def _charts(id: str, newest_first: list[View]) -> list[tuple[str, Markup]]:
    """A caption and a chart of the player's running result in each currency. Promotions are left out."""
    results: dict[str, list[tuple[str, int]]] = {}
    for round in newest_first:
        if round["tournament"] or round["free_bet"]:
            continue
        for result in round["results"]:
            if result["player"] == id and round["status"] == "settled":
                results.setdefault(round["currency"], []).insert(0, (round["ended_at"], result["net"]))
    return [_chart(currency, nets) for currency, nets in list(results.items())[:MOST_CHARTS]]


def _chart(currency: str, nets: list[tuple[str, int]]) -> tuple[str, Markup]:
    running = list(accumulate((net for _, net in nets), initial=0))
    span = "their last round" if len(nets) == 1 else f"their last {len(nets)} rounds"
    caption = f"{chips(running[-1], currency, signed=True)} over {span}, since {time_text(nets[0][0])}"
    values = [units / units_per_chip(currency) for units in running]
    labels = [str(number) for number in range(len(running))]
    return caption, chart("line", f"Running result in {currency}, round by round", labels, {currency: values})


def _what_staff_did(id: str) -> View:
    def latest(types: str, limit: int) -> View:
        return api.call(feed.list_events, player=id, types=types, order="desc", limit=limit)

    # Transfers and grants are read apart, so that a player's many purchases cannot crowd out a suspension.
    actions, transfers = latest(_STAFF_EVENTS, LATEST), latest("transfer.created,free_bet.granted", 3)
    kicks = [event for event in latest("table.left", 50)["data"] if event["data"]["reason"] == "kicked"]
    events = sorted([*actions["data"], *transfers["data"], *kicks[:3]], key=lambda event: -event["seq"])
    return {"events": events, "has_more": actions["has_more"] or transfers["has_more"]}
