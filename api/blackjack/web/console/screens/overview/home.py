"""The overview itself. Everyone lands here, whatever their scopes."""

from flask import render_template

from blackjack.web.console import api
from blackjack.web.console.page import page
from blackjack.web.console.screens.overview.problems import problems
from blackjack.web.console.screens.overview.today import Comparison, compare_with_last_week
from blackjack.web.console_paths import CONSOLE
from blackjack.web.proxies import path_prefix
from blackjack.web.routes.rounds import list_rounds
from blackjack.web.routes.status import get_status


@page("/", calls=None)
def overview() -> str:
    context = {"title": "Overview", "service": path_prefix().removesuffix(CONSOLE)}
    if not api.may(get_status):
        key = api.session().caller.key
        return render_template("overview/without_read.html", scopes=key and key.scopes, **context)
    status = api.call(get_status)
    # Asking a database that is known to be in trouble would only keep the page waiting.
    can_report = status["archive"]["state"] in ("current", "none")
    latest = api.part(api.call, list_rounds, limit=1).data if can_report else None
    is_new = latest is not None and not (latest["data"] or latest["next_cursor"])
    today: api.Part[Comparison] | None = None
    if not can_report:
        today = api.Part(None, "Today's figures will be back once the archive is.")
    elif not is_new:
        today = api.part(compare_with_last_week)
    return render_template(
        "overview/home.html", status=status, problems=problems(status), today=today, **context
    )
