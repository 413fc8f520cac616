"""The decorator that declares a page of the console."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias, TypeVar
from urllib.parse import quote, urlencode

from flask import request
from flask.typing import ResponseReturnValue

from blackjack.web.console import api
from blackjack.web.route import Handler

View: TypeAlias = Callable[..., ResponseReturnValue]
V = TypeVar("V", bound=View)
FORM = ("GET", "POST")


class Page(NamedTuple):
    rule: str
    view: View
    calls: Handler | None
    methods: tuple[str, ...]
    is_public: bool


PAGES: dict[str, Page] = {}
"""By the view's name, which is the page's name for `url_for`."""


def page(
    rule: str, *, calls: Handler | None, methods: tuple[str, ...] = ("GET",), is_public: bool = False
) -> Callable[[V], V]:
    """`calls` is the API route that the page exists for. Only those who may call it can open the page."""

    def register(view: V) -> V:
        assert view.__name__ not in PAGES
        PAGES[view.__name__] = Page(rule, view, calls, methods, is_public)
        return view

    return register


def may_open(name: str) -> bool:
    """For templates, which show a link or a button only to those who can use it."""
    calls = PAGES[name].calls
    return calls is None or api.may(calls)


def here(**changes: object) -> str:
    """This page's path and query, with some parameters changed. None removes one."""
    query = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    path = quote(request.script_root + request.path)
    return f"{path}?{urlencode(query)}" if query else path
