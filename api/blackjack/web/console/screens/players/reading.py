"""The list of players, and one player's page."""

from flask import render_template

from blackjack.web.console.page import page
from blackjack.web.routes import players as routes


@page("/players", calls=routes.list_players)
def players() -> str:
    return render_template("base.html", title="Players")


@page("/players/<id>", calls=routes.get_player)
def player(id: str) -> str:
    return render_template("base.html", title=id)
