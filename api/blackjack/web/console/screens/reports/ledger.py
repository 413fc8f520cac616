"""The ledger's export."""

import csv
from collections.abc import Iterable, Iterator
from functools import partial
from operator import itemgetter

from flask import Response, render_template

from blackjack.engine.views.view import View
from blackjack.web import csv_file
from blackjack.web.console import api
from blackjack.web.console.fields import TextField
from blackjack.web.console.page import page
from blackjack.web.console.screens.reports import files
from blackjack.web.console.screens.reports.choices import Days
from blackjack.web.routes.money import export_ledger, get_ledger

_SHOWN = 20


class LedgerChoices(Days):
    player = TextField("Player")


@page("/reports/ledger", calls=export_ledger)
def ledger_report() -> str:
    choices = LedgerChoices()
    return render_template(
        "reports/ledger.html", title="Reports", form=choices, report=choices.read(_first_rows)
    )


@page("/reports/ledger.csv", calls=export_ledger)
def ledger_file() -> Response:
    return files.download(LedgerChoices(), "ledger", _file)


def _first_rows(choices: LedgerChoices) -> list[View]:
    rows = api.call(get_ledger, player=choices.player.data, limit=_SHOWN, **choices.moments())["data"]
    return [row | {"time": files.local_time("at", choices.zone)(row)} for row in rows]


def _file(choices: LedgerChoices) -> Response:
    """Converts the API's CSV as it streams. If that stream breaks off, so does this one."""
    balance = files.in_chips("balance_after")
    columns: files.Columns = {
        "Row": itemgetter("seq"),
        f"Time ({choices.zone.key})": files.local_time("at", choices.zone),
        **{name.capitalize(): itemgetter(name) for name in ("kind", "from", "to", "currency")},
        "Amount (chips)": files.in_chips("amount"),
        "Player": itemgetter("player"),
        "Balance after (chips)": lambda row: None if row["balance_after"] is None else balance(row),
        "Round": itemgetter("round"),
        "Reference": itemgetter("reference"),
        "Amount (units)": itemgetter("amount"),
    }
    export = api.download("ledger.csv", export_ledger, player=choices.player.data, **choices.moments())
    # A later page may have a currency whose chip must be looked up.
    converted = files.after_the_request(partial(files.cells, columns))
    return csv_file.csv_stream([*columns], map(converted, _pages(export.iter_encoded())))


def _pages(pieces: Iterable[bytes]) -> Iterator[list[View]]:
    """Parses the API's CSV. Each piece is whole lines: first the header, and then a page of rows."""
    pieces = iter(pieces)
    [names] = csv.reader([next(pieces).decode()])
    for piece in pieces:
        # A stream that breaks sends a notice in place of a page, and then raises its error.
        if piece != csv_file.BROKEN_END:
            rows = csv.DictReader(piece.decode().splitlines(keepends=True), names)
            yield [row | {name: _number(row[name]) for name in ("amount", "balance_after")} for row in rows]


def _number(cell: str) -> int | None:
    return int(cell) if cell else None
