"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from flask import Response
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from blackjack.engine.views.view import View

MEDIA_TYPE = "text/csv"
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


def prefers_csv(environ: dict[str, Any]) -> bool:
    accepted = parse_accept_header(environ.get("HTTP_ACCEPT"), MIMEAccept)
    # Parameters such as a charset would keep a type from matching.
    bare = MIMEAccept((value.partition(";")[0], quality) for value, quality in accepted)
    return bare.best_match(["application/json", MEDIA_TYPE]) == MEDIA_TYPE


def csv_response(columns: Sequence[str], rows: Iterable[View]) -> Response:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    return Response(text.getvalue(), content_type=f"{MEDIA_TYPE}; charset=utf-8")


def _cell(value: object) -> object:
    """No id may start like a formula. This holds even if that rule is ever widened."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_STARTS_A_FORMULA) else value
