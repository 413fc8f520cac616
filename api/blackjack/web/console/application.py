"""Builds the console's Flask app, and gives every page its session, its headers and its error pages."""

from flask import Flask, Response, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_bootstrap import Bootstrap5
from werkzeug.exceptions import InternalServerError

from blackjack.service.access.console_sessions import find_session
from blackjack.web.common_headers import SERVED
from blackjack.web.console import api, cookies, display, screens, sentences
from blackjack.web.console.page import PAGES, Page, here, may_open
from blackjack.web.console.refusals import advice_for, as_refusal, status_of
from blackjack.web.console_paths import CONSOLE, UNREAD_BODY
from blackjack.web.responses import EXPECTED_ERRORS, DiscreetFlask
from blackjack.web.runtime import Service

# Bootstrap's icons and the charts are `data:` images.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def build_console(service: Service) -> Flask:
    app = DiscreetFlask(__name__)
    app.config.update(BOOTSTRAP_SERVE_LOCAL=True, PROPAGATE_EXCEPTIONS=False)
    app.extensions["blackjack"] = service
    app.session_interface = cookies.Notices()
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    Bootstrap5(app)
    app.jinja_env.filters.update(display.FILTERS, sentence=sentences.sentence, who=sentences.who)
    app.jinja_env.globals.update(display.GLOBALS, may_open=may_open, here=here, MENU=screens.MENU)
    screens.load()
    for each in PAGES.values():
        app.add_url_rule(each.rule, each.view.__name__, each.view, methods=each.methods)
    app.before_request(_admit)
    app.after_request(_protect)
    for error in (*EXPECTED_ERRORS, InternalServerError):
        app.register_error_handler(error, _error_page)
    return app


def _admit() -> ResponseReturnValue | None:
    """Lets a request through only with a session that has the page's scope, unless the page is public."""
    g.session, served = None, request.environ[SERVED]
    served.route = CONSOLE + (request.url_rule.rule if request.url_rule else "")
    if request.endpoint in ("static", "bootstrap.static"):
        return None
    g.session = find_session(api.runtime().redis, cookies.session_secret())
    page: Page | None = PAGES.get(request.endpoint or "")
    if g.session and (key := g.session.caller.key):
        served.book, served.key = g.session.caller.book.id, key.id
        api.runtime().credentials.note_use(key.id)
    elif not (page and page.is_public):
        return redirect(url_for("sign_in", next=here()), 303)
    if refusal := request.environ[UNREAD_BODY]:
        raise refusal
    for handler in page.needs if page else ():
        api.require(handler)
    return None


def _protect(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Frame-Options"] = "DENY"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint not in ("static", "bootstrap.static"):
        response.headers["Cache-Control"] = "no-store"
    return response


def _error_page(error: Exception) -> ResponseReturnValue:
    refusal = as_refusal(error)
    return render_template("error.html", code=refusal.code, advice=advice_for(refusal)), status_of(refusal)
