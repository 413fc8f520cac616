"""The revenue report."""

from flask import render_template

from blackjack.web.console.page import page
from blackjack.web.routes.reports import get_revenue_report


@page("/reports", calls=get_revenue_report)
def reports() -> str:
    return render_template("base.html", title="Reports")
