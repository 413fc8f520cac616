"""This contract as a page, where you can try each route. It needs no key."""

from importlib.resources import files
from pathlib import Path
from string import Template

from flask import Response

from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.console_paths import CONSOLE
from blackjack.web.pages import STATIC, file_response, page_response
from blackjack.web.proxies import path_prefix
from blackjack.web.route import Call, route

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
FRONT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_CONSOLE_LINK = '<a href="{url}"><strong>Console</strong> Players, games and reports, for your staff.</a>'
_SWAGGER_UI = Path(str(files("flask_swagger_ui"))) / "dist"
_FILES = {
    "start.js": STATIC / "docs" / "start.js",
    "swagger-ui-bundle.js": _SWAGGER_UI / "swagger-ui-bundle.js",
    "swagger-ui.css": _SWAGGER_UI / "swagger-ui.css",
}


@route("GET", "/", audience="public", returns={200: None}, other_media={"text/html": "The page."})
def get_front_page(call: Call) -> Response:
    """Open the page that leads to the table and the docs."""
    # Relative links would leave the prefix if the page was opened as /casino, with no final slash.
    base = path_prefix() or "."
    console = _CONSOLE_LINK.format(url=f"{base}{CONSOLE}/") if call.runtime.settings.console else ""
    page = Template((STATIC / "index.html").read_text("utf-8")).substitute(base=base, console=console)
    return page_response(page, FRONT_POLICY)


@route("GET", "/docs", audience="public", returns={200: None}, other_media={"text/html": "The page."})
def get_docs_page(call: Call) -> Response:
    """Open the interactive API docs."""
    return page_response((STATIC / "docs" / "index.html").read_text("utf-8"), POLICY)


@route(
    "GET",
    "/docs/{file}",
    audience="public",
    returns={200: None},
    other_media={"text/javascript": "A script.", "text/css": "A style sheet."},
)
def get_docs_file(call: Call, file: str) -> Response:
    """Read one of that page's own files."""
    if file not in _FILES:
        raise ServiceRefusal("not_found", f"The API docs have no such file. Open {path_prefix()}/docs.")
    return file_response(_FILES[file])
