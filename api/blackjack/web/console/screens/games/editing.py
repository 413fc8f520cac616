"""Creating a game."""

from flask import render_template

from blackjack.web.console.page import page
from blackjack.web.routes import games


@page("/games/-/new", calls=games.create_game)
def new_game() -> str:
    return render_template("base.html", title="New game")


@page("/games/-/pause", calls=games.create_game)
def pause() -> str:
    return render_template("base.html", title="Pause all play")
