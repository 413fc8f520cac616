"""The Flask application: every declared route, bound to the service."""

import hmac
from collections.abc import Callable
from functools import cache
from io import BytesIO
from typing import cast

from flask import Flask, Request, Response, request
from flask.sessions import NullSession, SecureCookieSessionInterface

from blackjack.engine.refusal import Refusal
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.money.wallets import measure_backlog
from blackjack.settings import Settings
from blackjack.telemetry import metrics
from blackjack.telemetry.logs import hide_exception_values
from blackjack.web.body import MOST_BYTES, read_body
from blackjack.web.common_headers import SERVED, CommonHeaders
from blackjack.web.console_paths import CONSOLE, UNREAD_BODY
from blackjack.web.proxies import behind_proxies
from blackjack.web.responses import EXPECTED_ERRORS, DiscreetFlask, error_response
from blackjack.web.route import Route
from blackjack.web.routes import all_routes
from blackjack.web.runtime import Runtime, Service

METRICS_PATH = "/metrics"


class JsonRequest(Request):
    """A body is JSON whatever its type says, so a hook that looks for a form must not use it up."""

    want_form_data_parsed = False


class Sessions(SecureCookieSessionInterface):
    """The API has no session. Flask's stand-in for one cannot be changed, so all requests can share it."""

    _none = NullSession()

    def make_null_session(self, app: Flask) -> NullSession:
        return self._none


class BlackjackFlask(DiscreetFlask):
    request_class = JsonRequest
    session_interface = Sessions()


def build_app(service: Service, settings: Settings) -> Flask:
    hide_exception_values()
    app = BlackjackFlask("blackjack", static_folder=None)
    app.extensions["blackjack"] = service
    # One more than is allowed, since Werkzeug cuts a chunked body short at the limit and says nothing.
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES + 1
    # Even in debug mode: the debugger would show seeds and hidden cards.
    app.config["PROPAGATE_EXCEPTIONS"] = False
    # Otherwise a doubled slash gets a redirect, in HTML.
    app.url_map.merge_slashes = False
    for route in all_routes():
        rule = route.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(rule, route.handler.__name__, _view(service, route), methods=[route.method])
    # Any other error takes Flask's own way to a 500, where error reporters listen for it.
    for expected in EXPECTED_ERRORS:
        app.register_error_handler(expected, error_response)
    if settings.metrics_token:
        app.add_url_rule(METRICS_PATH, "metrics", lambda: _metrics_page(service.runtime))
    if settings.console:
        _add_console(app, service)
    with_headers = CommonHeaders(app.wsgi_app, settings.cors_origins, service)
    app.wsgi_app = behind_proxies(with_headers, settings)  # type: ignore[assignment, method-assign]
    return app


def _view(service: Service, route: Route) -> Callable[..., Response]:
    def view(**path_values: str) -> Response:
        return route.serve(service.runtime, path_values)

    return view


def _add_console(app: Flask, service: Service) -> None:
    """The console is a route of this app, so that hooks and error reporters see its requests too."""

    @cache
    def console() -> Flask:
        # It is loaded at first use, so that workers start no slower for it.
        from blackjack.web.console.application import build_console

        return build_console(service)

    def view(path: str = "") -> Response:
        try:
            body, refusal = read_body(request), None
        except Refusal as error:
            body, refusal = b"", error
        within = {
            UNREAD_BODY: refusal,
            "SCRIPT_NAME": request.environ.get("SCRIPT_NAME", "").rstrip("/") + CONSOLE,
            "PATH_INFO": request.environ["PATH_INFO"].removeprefix(CONSOLE) or "/",
            "CONTENT_LENGTH": str(len(body)),
            "wsgi.input": BytesIO(body),
        }
        return cast(Response, Response.from_app(console(), request.environ | within))

    for rule in (CONSOLE, f"{CONSOLE}/", f"{CONSOLE}/<path:path>"):
        app.add_url_rule(rule, "console", view, methods=["GET", "POST"])


def _metrics_page(runtime: Runtime) -> Response:
    """It is for whoever runs the service, so it takes a token of its own and is not in the contract."""
    request.environ[SERVED].route = METRICS_PATH
    scheme, _, given = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    is_right = hmac.compare_digest(given.strip().encode(), runtime.settings.metrics_token.encode())
    if scheme.lower() != "bearer" or not is_right:
        raise ServiceRefusal(
            "unauthorized", "Send the value of BLACKJACK_METRICS_TOKEN as Authorization: Bearer."
        )
    runtime.reporter.report()
    measure_backlog(runtime.redis)
    return Response(metrics.as_text(), content_type=metrics.MEDIA_TYPE)
