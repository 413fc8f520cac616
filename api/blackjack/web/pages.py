"""Serves the HTML pages, and their scripts and style sheets."""

import hashlib
from functools import cache
from pathlib import Path

from flask import Response, request, send_file

STATIC = Path(__file__).parent / "static"
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


def page_response(html: str, policy: str) -> Response:
    response = _revalidated(Response(html, mimetype="text/html"), _etag(html.encode()))
    response.headers["Content-Security-Policy"] = policy
    response.headers["Referrer-Policy"] = "no-referrer"
    return response


def file_response(path: Path) -> Response:
    """`path` must be one of a fixed set, never made from a request's text."""
    # `conditional` would also answer Range requests, with statuses that the contract does not have.
    response = send_file(path, MEDIA_TYPES[path.suffix], conditional=False, etag=False)
    return _revalidated(response, _file_etag(path, path.stat().st_mtime_ns))


def _revalidated(response: Response, etag: str) -> Response:
    """Makes browsers check their copy at each use, so that they never mix the files of two releases."""
    response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff", "ETag": etag})
    response.make_conditional(request)
    return response


@cache
def _file_etag(path: Path, changed_at: int) -> str:
    """An ETag from the file's contents. Flask's uses its time and path, which differ between servers."""
    return _etag(path.read_bytes())


def _etag(content: bytes) -> str:
    return f'"{hashlib.sha256(content).hexdigest()[:32]}"'
