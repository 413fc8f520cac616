"""Running behind proxies: the client's own address, and the path prefix that the service is reached under."""

from collections.abc import Iterable
from ipaddress import ip_address
from typing import Any
from urllib.parse import quote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication

from flask import request
from werkzeug.middleware.proxy_fix import ProxyFix

from blackjack.settings import Settings


def behind_proxies(app: WSGIApplication, settings: Settings) -> WSGIApplication:
    if settings.proxies:
        # Each proxy adds to X-Forwarded-For. The other two headers are set once, however many proxies follow.
        app = ProxyFix(_with_plain_address(app), x_for=settings.proxies, x_proto=1, x_prefix=1)
    return _under_prefix(app, settings.path_prefix)


def path_prefix() -> str:
    """What comes before a route's path in this request's URL, such as `/casino`, or else nothing.

    It may come from a header, so it is quoted, and it cannot begin with `//` and so name another host.
    """
    prefix = quote(request.script_root.strip("/"))
    return f"/{prefix}" if prefix else ""


def needs_https() -> bool:
    """False only for plain HTTP to this very machine. A proxy may end TLS without saying so."""
    host = urlsplit(request.host_url).hostname or ""
    is_loopback = host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)
    return request.is_secure or not is_loopback


def public_url() -> str:
    """Where the caller reaches the service, with no final slash."""
    return f"{'https' if needs_https() else 'http'}://{request.host}{path_prefix()}"


def _under_prefix(app: WSGIApplication, prefix: str) -> WSGIApplication:
    """A path without the prefix is served too: health checks, and proxies that remove it, send those."""

    def serve(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        # Another server may have split the path already.
        if prefix and not environ.get("SCRIPT_NAME"):
            environ["SCRIPT_NAME"] = prefix
            if path == prefix or path.startswith(f"{prefix}/"):
                path = path.removeprefix(prefix)
        # For an empty path Werkzeug would redirect, to a host and a scheme that the client may not reach.
        environ["PATH_INFO"] = path or "/"
        return app(environ, start_response)

    return serve


def _with_plain_address(app: WSGIApplication) -> WSGIApplication:
    """ProxyFix takes any text for the address. Some proxies add the client's port, which varies."""

    def serve(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        forwarded = environ.get("REMOTE_ADDR", "")
        candidates = (forwarded, forwarded.strip("[]"), forwarded.rpartition(":")[0].strip("[]"))
        peer = environ["werkzeug.proxy_fix.orig"]["REMOTE_ADDR"] or ""
        environ["REMOTE_ADDR"] = next(filter(_is_address, candidates), peer)
        return app(environ, start_response)

    return serve


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True
