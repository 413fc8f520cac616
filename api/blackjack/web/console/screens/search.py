"""The search box's page."""

from flask import render_template

from blackjack.web.console.page import page
from blackjack.web.routes import players


@page("/search", calls=players.get_player)
def search() -> str:
    return render_template("base.html", title="Search")
