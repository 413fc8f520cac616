"""The search box: finds whatever has the id or the reference that was typed."""

import unicodedata

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.page import page
from blackjack.web.routes import adjustments, free_bets, money, players, rounds, tables, tournaments, wallets

LONGEST = 300
SIMILAR_PLAYERS = 10
TOURNAMENTS_SEARCHED = 100
"""Names have no index, so only the latest tournaments are found by theirs."""
_WITH_A_PAGE = ("round", "table", "player", "tournament", "entry")


@page("/search", calls=players.get_player)
def search() -> ResponseReturnValue:
    wanted = _tidied(request.args.get("q", ""))
    if not wanted:
        return render_template("search/results.html", title="Search", wanted="", found={})
    # The service's own ids are in lower case. A studio's are exact.
    lookups = {
        "round": api.part(api.find, rounds.get_round, wanted.lower()),
        "table": api.part(api.find, tables.get_table, wanted.lower()),
        "call": api.part(api.find, wallets.get_wallet_call, wanted.lower()),
        "entry": api.part(api.find, tournaments.get_entry, wanted.lower()),
        "tournament": api.part(api.find, tournaments.get_tournament, wanted.lower()),
        "player": api.part(api.find, players.get_player, wanted, create=False),
        "transfer": api.part(api.find, money.get_transfer, wanted),
        "adjustment": api.part(api.find, adjustments.get_adjustment, wanted),
    }
    found = {kind: part.data for kind, part in lookups.items() if part.data}
    for kind in _WITH_A_PAGE:
        if found.keys() == {kind}:
            return redirect(url_for(kind, id=found[kind]["id"]), 303)
    similar: api.Part[list[View]] = api.Part([]) if found else api.part(_players_like, wanted)
    named: api.Part[list[View]] = api.Part([]) if found else api.part(_tournaments_named, wanted)
    labelled: api.Part[bool] = api.Part(False) if found else api.part(_is_a_promotion, wanted)
    reasons = [part.why_missing for part in lookups.values()]
    reasons += [similar.why_missing, named.why_missing, labelled.why_missing]
    return render_template(
        "search/results.html",
        title="Search",
        wanted=wanted,
        found=found,
        similar=similar.data,
        named=named.data,
        is_a_promotion=labelled.data,
        why_missing=next(filter(None, reasons), None),
    )


def _tidied(typed: str) -> str:
    """The text without the spaces, quotes and invisible characters that come along when an id is copied."""
    kept = (each for each in typed[:LONGEST] if unicodedata.category(each)[0] not in "ZC")
    return "".join(kept).strip("\"'`“”‘’<>(),;")  # noqa: RUF001


def _players_like(start: str) -> list[View]:
    for prefix in dict.fromkeys((start, start.lower())):
        found = api.find(players.list_players, id_prefix=prefix, limit=SIMILAR_PLAYERS)
        if found and found["data"]:
            return list(found["data"])
    return []


def _tournaments_named(wanted: str) -> list[View]:
    latest = api.call(tournaments.list_tournaments, limit=TOURNAMENTS_SEARCHED)["data"]
    return [each for each in latest if wanted.casefold() in _tidied(each["name"]).casefold()]


def _is_a_promotion(label: str) -> bool:
    grants = api.find(free_bets.list_free_bets, promotion=label, limit=1)
    return bool(grants and grants["data"])
