"""The first page."""

from flask import render_template

from blackjack.web.console.page import page


@page("/", calls=None)
def overview() -> str:
    return render_template("base.html", title="Overview")
