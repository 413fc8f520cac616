"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from flask import Response
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from blackjack.engine.views.view import View
from blackjack.web.json_stream import STREAM_HEADERS

MEDIA_TYPE = "text/csv"
_CONTENT_TYPE = f"{MEDIA_TYPE}; charset=utf-8"
BROKEN_END = b'"This file is incomplete. Ask for it again.'
"""The quote is left open, so that the file is not valid CSV."""
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


def prefers_csv(environ: dict[str, Any]) -> bool:
    accepted = parse_accept_header(environ.get("HTTP_ACCEPT"), MIMEAccept)
    # Parameters such as a charset would keep a type from matching.
    bare = MIMEAccept((value.partition(";")[0], quality) for value, quality in accepted)
    return bare.best_match(["application/json", MEDIA_TYPE]) == MEDIA_TYPE


def csv_response(columns: Sequence[str], rows: Iterable[View]) -> Response:
    return Response(_lines([columns]) + _page(columns, rows), content_type=_CONTENT_TYPE)


def csv_stream(columns: Sequence[str], pages: Iterable[Iterable[View]]) -> Response:
    """Sends the rows a page at a time. If a page raises, the connection is cut."""

    def pieces() -> Iterator[bytes]:
        yield _lines([columns])
        try:
            for rows in pages:
                yield _page(columns, rows)
        except Exception:
            # HTTP/1.0, which some proxies speak, cannot show that a body was cut.
            yield BROKEN_END
            raise

    return Response(pieces(), content_type=_CONTENT_TYPE, headers=STREAM_HEADERS)


def _page(columns: Sequence[str], rows: Iterable[View]) -> bytes:
    return _lines([_cell(row[column]) for column in columns] for row in rows)


def _lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    """Text that starts like a formula, as a game's id may, gets an apostrophe before it."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_STARTS_A_FORMULA) else value
