"""The list of tables, and one table."""

from flask import render_template

from blackjack.web.console import api
from blackjack.web.console.page import page
from blackjack.web.routes import tables as routes


@page("/tables", calls=routes.list_tables)
def tables() -> str:
    return render_template("base.html", title="Tables")


@page("/tables/<id>", calls=routes.get_table)
def table(id: str) -> str:
    return render_template("base.html", title=api.call(routes.get_table, id)["name"])
