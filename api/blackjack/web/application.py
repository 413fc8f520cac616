"""The Flask application: every declared route, bound to one worker's runtime."""

from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

from flask import Flask, request
from werkzeug.wsgi import get_path_info

from blackjack.service.runtime import Runtime
from blackjack.web.common_headers import CommonHeaders
from blackjack.web.responses import error_response
from blackjack.web.route import Route
from blackjack.web.routes import all_routes


def build_app(runtime: Runtime) -> Flask:
    app = Flask("blackjack", static_folder=None)
    app.extensions["blackjack"] = runtime
    # Otherwise a doubled slash gets a redirect, in HTML.
    app.url_map.merge_slashes = False
    routes = {route.handler.__name__: route for route in all_routes()}
    for endpoint, route in routes.items():
        rule = route.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(rule, endpoint, _view(runtime, route), methods=[route.method])
    app.register_error_handler(Exception, error_response)
    if runtime.settings.metrics_token:
        from blackjack.web import metrics_page  # Its library is slow to load.

        app.add_url_rule(metrics_page.PATH, "metrics", lambda: metrics_page.serve(runtime))
    dispatch = _posts_without_context(app, runtime, routes)
    with_headers = CommonHeaders(dispatch, runtime.settings.cors_origins, runtime.reporter.journal)
    app.wsgi_app = with_headers  # type: ignore[method-assign]
    return app


def _view(runtime: Runtime, route: Route) -> Callable[..., WSGIApplication]:
    def view(**path_values: str) -> WSGIApplication:
        return route.serve(runtime, request.environ, path_values)

    return view


def _posts_without_context(app: Flask, runtime: Runtime, routes: dict[str, Route]) -> WSGIApplication:
    """Flask's request context is a tenth of a move's cost, and handlers get all they need as arguments.

    So a POST is matched by Flask's URL map and served without one, and Flask's request hooks do not run.
    """
    with_context, urls = app.wsgi_app, app.url_map.bind("")

    def dispatch(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] != "POST":
            return with_context(environ, start_response)
        try:
            endpoint, path_values = urls.match(get_path_info(environ), "POST")
            response = routes[endpoint].serve(runtime, environ, dict(path_values))
        except Exception as error:
            with app.request_context(environ):
                response = error_response(error)
        return response(environ, start_response)

    return dispatch
