"""The feed in sentences."""

from flask import render_template

from blackjack.web.console.page import page
from blackjack.web.routes import feed


@page("/activity", calls=feed.list_events)
def activity() -> str:
    return render_template("base.html", title="Activity")
