"""The decorator that declares a page of the console."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias, TypeVar
from urllib.parse import quote, urlencode

from flask import request
from flask.typing import ResponseReturnValue

from blackjack.web.console import api
from blackjack.web.route import Handler
from blackjack.web.routes.status import get_status

View: TypeAlias = Callable[..., ResponseReturnValue]
V = TypeVar("V", bound=View)
FORM = ("GET", "POST")


class Page(NamedTuple):
    rule: str
    view: View
    calls: Handler | None
    methods: tuple[str, ...]
    is_public: bool
    needs_read: bool

    @property
    def needs(self) -> list[Handler]:
        """The routes that a visitor must be allowed to call. `get_status` stands for all that read."""
        if self.calls is None:
            return []
        return [self.calls, get_status] if self.needs_read else [self.calls]


PAGES: dict[str, Page] = {}
"""By the view's name, which is the page's name for `url_for`."""


def page(
    rule: str,
    *,
    calls: Handler | None,
    methods: tuple[str, ...] = ("GET",),
    is_public: bool = False,
    needs_read: bool = True,
) -> Callable[[V], V]:
    """Declares a page. Only staff who may call the API route `calls` can open it.

    Nearly every form also shows what it changes, and so needs the scope `read`. Set `needs_read` to False for
    one that works without it.
    """

    def register(view: V) -> V:
        assert view.__name__ not in PAGES
        PAGES[view.__name__] = Page(rule, view, calls, methods, is_public, needs_read)
        return view

    return register


def may_open(name: str) -> bool:
    """Whether the visitor may open a page. Templates use it to hide links and buttons."""
    return all(map(api.may, PAGES[name].needs))


def here(**changes: object) -> str:
    """This page's path and query, with some parameters changed. None removes one."""
    query = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    path = quote(request.script_root + request.path)
    return f"{path}?{urlencode(query)}" if query else path
