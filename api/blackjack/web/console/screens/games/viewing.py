"""The list of games, and one game."""

from flask import render_template

from blackjack.web.console import api
from blackjack.web.console.page import page
from blackjack.web.routes import games as routes


@page("/games", calls=routes.list_games)
def games() -> str:
    return render_template("base.html", title="Games")


@page("/games/<id>", calls=routes.get_game)
def game(id: str) -> str:
    return render_template("base.html", title=api.call(routes.get_game, id)["name"])
