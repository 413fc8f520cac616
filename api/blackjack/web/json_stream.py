"""Streams a large JSON object, sending its lists a page at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from flask import Response

from blackjack.web.responses import encode_json

STREAM_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
"""The second header stops nginx from collecting the whole body first."""


def response(fields: dict[str, Any], lists: Mapping[str, Iterable[Sequence[Any]]]) -> Response:
    """Each list comes in pages. If one raises, the connection is cut with the object left open."""
    return Response(_pieces(fields, lists), content_type="application/json", headers=STREAM_HEADERS)


def _pieces(fields: dict[str, Any], lists: Mapping[str, Iterable[Sequence[Any]]]) -> Iterator[bytes]:
    yield encode_json(fields).removesuffix(b"}")
    for name, pages in lists.items():
        yield b",%b:[" % encode_json(name)
        for number, page in enumerate(filter(None, pages)):
            yield (b"," if number else b"") + encode_json(page)[1:-1]
        yield b"]"
    yield b"}\n"
