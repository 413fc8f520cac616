"""The list of rounds, and one round's page."""

from flask import render_template

from blackjack.web.console.page import page
from blackjack.web.routes import rounds as routes


@page("/rounds", calls=routes.list_rounds)
def rounds() -> str:
    return render_template("base.html", title="Rounds")


@page("/rounds/<id>", calls=routes.get_round)
def round(id: str) -> str:
    return render_template("base.html", title=id)
