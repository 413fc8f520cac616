"""The Flask application: every declared route, bound to one worker's runtime."""

from collections.abc import Callable

from flask import Flask, Request, Response, request
from flask.sessions import NullSession, SessionInterface
from werkzeug.routing import MapAdapter

from blackjack.service.runtime import Runtime
from blackjack.web.common_headers import CommonHeaders
from blackjack.web.responses import error_response
from blackjack.web.route import Route
from blackjack.web.routes import all_routes


class _NoSessions(SessionInterface):
    _none = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._none


class _Application(Flask):
    """Flask, less the work on cookies and host names that it would do for every request."""

    session_interface = _NoSessions()

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        if request is None:
            return None
        return MapAdapter(self.url_map, "", "/", "", "http", request.path, request.method)


def build_app(runtime: Runtime) -> Flask:
    app = _Application("blackjack", static_folder=None)
    app.extensions["blackjack"] = runtime
    # Otherwise a doubled slash gets a redirect, in HTML.
    app.url_map.merge_slashes = False
    for route in all_routes():
        rule = route.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(rule, route.handler.__name__, _view(runtime, route), methods=[route.method])
    app.register_error_handler(Exception, error_response)
    if runtime.settings.metrics_token:
        from blackjack.web import metrics_page  # Its library is slow to load.

        app.add_url_rule(metrics_page.PATH, "metrics", lambda: metrics_page.serve(runtime))
    with_headers = CommonHeaders(app.wsgi_app, runtime.settings.cors_origins, runtime.reporter.journal)
    app.wsgi_app = with_headers  # type: ignore[method-assign]
    return app


def _view(runtime: Runtime, route: Route) -> Callable[..., Response]:
    def view(**path_values: str) -> Response:
        return route.serve(runtime, request.environ, path_values)

    return view
