"""The list of games, and one game with its edge and its versions."""

from itertools import pairwise

from flask import render_template, request

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.page import page
from blackjack.web.console.screens.games.comparing import changes_between, edges_of, version_of
from blackjack.web.console.screens.games.form import BANKS
from blackjack.web.console.screens.games.options import RULE_GROUPS, SIDE_BETS, chip_of, values_of
from blackjack.web.routes import games as routes
from blackjack.web.routes import history, maintenance

GAMES_A_PAGE = 50
VERSIONS_A_PAGE = 10
ROUNDS_TO_JUDGE = 1000
"""With fewer rounds, results are too far from a bell curve for the interval to be relied on."""


@page("/games", calls=routes.list_games)
def games() -> str:
    return render_template(
        "games/list.html",
        games=api.call(routes.list_games, limit=GAMES_A_PAGE, cursor=request.args.get("cursor")),
        maintenance=api.call(maintenance.get_maintenance),
        chip_of=chip_of,
        banks=BANKS,
    )


@page("/games/<id>", calls=routes.get_game)
def game(id: str) -> str:
    found = api.call(routes.get_game, id)
    listed = api.call(routes.list_game_versions, id, limit=VERSIONS_A_PAGE, cursor=request.args.get("cursor"))
    return render_template(
        "games/game.html",
        game=found,
        values=values_of(found),
        chip=chip_of(found),
        groups=RULE_GROUPS + [SIDE_BETS[type] for type in found["rules"]["side_bets"]],
        edges=api.part(edges_of, found["ruleset"]),
        observed=api.part(_observed, found, listed["data"]) if found["bank"] == "house" else None,
        versions=_with_changes(listed["data"]),
        next_cursor=listed["next_cursor"],
        maintenance=api.call(maintenance.get_maintenance),
    )


def _with_changes(versions: list[View]) -> list[View]:
    oldest = versions[-1]
    before = version_of(oldest["id"], oldest["version"] - 1) if oldest["version"] > 1 else oldest
    return [new | {"changes": changes_between(old, new)} for new, old in pairwise([*versions, before])]


def _observed(game: View, versions: list[View]) -> list[View]:
    """A row for each set of rules that the game has been played under, the present one first."""
    rows = [
        row
        | {
            "is_present": row["ruleset"] == game["ruleset"],
            "versions": [each["version"] for each in reversed(versions) if each["ruleset"] == row["ruleset"]],
            "verdict": _verdict(row),
        }
        for row in api.call(history.get_edge_report, game=game["id"])["data"]
    ]
    return sorted(rows, key=lambda row: (row["is_present"], row["versions"]), reverse=True)


def _verdict(row: View) -> str:
    if row["rounds"] < ROUNDS_TO_JUDGE:
        return "Too few rounds to tell"
    low, high = row["interval"]
    if row["house_edge"] > high:
        return "Players win more than luck usually explains. Look at the biggest winners."
    if row["house_edge"] < low:
        return "The house wins more, as it does when players make mistakes"
    return "In line with the odds"
