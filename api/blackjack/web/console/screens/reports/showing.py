"""What the reports' pages share: the names of periods, charts over them, and long tables in pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from flask import request
from markupsafe import Markup

from blackjack.engine.views.view import View
from blackjack.web.console.amounts import units_per_chip
from blackjack.web.console.charts import chart

ROWS_A_PAGE = 100
MOST_BARS = 400
MOST_CURRENCIES_CHARTED = 6


class Rows(NamedTuple):
    shown: list[View]
    next: int | None
    """Where the next page starts."""


def label_of(moment: datetime, by: str) -> str:
    """The name of the period in which a local time falls."""
    if by == "month":
        return f"{moment:%b %Y}"
    if by == "hour":
        return f"{moment.day} {moment:%b %Y, %H:00 %Z}"
    day = moment.date() - timedelta(days=moment.weekday() if by == "week" else 0)
    return f"{'Week of ' if by == 'week' else ''}{day.day} {day:%b %Y}"


def page_of(rows: Sequence[View], by: str, zone: ZoneInfo) -> Rows:
    """The rows from the URL's `row` on, each with its period's `label`."""
    start = max(request.args.get("row", 0, int), 0)
    end = start + ROWS_A_PAGE
    shown = [row | {"label": label_of(_start(row, zone), by)} for row in rows[start:end]]
    return Rows(shown, end if end < len(rows) else None)


def totals_of(rows: Sequence[View], names: Sequence[str]) -> dict[str, Counter[str]]:
    """The sums of the named fields, by currency."""
    totals: dict[str, Counter[str]] = {each: Counter() for each in sorted({row["currency"] for row in rows})}
    for row in rows:
        totals[row["currency"]].update({name: row[name] for name in names})
    return totals


def charts_of(
    title: str, rows: Sequence[View], series: Mapping[str, str], by: str, zone: ZoneInfo
) -> dict[str, Markup]:
    """A chart for each currency, by its title. `series` gives the field to draw under each name."""
    labels = _labels(_start(rows[0], zone), _start(rows[-1], zone), by) if rows else []
    if not 1 < len(labels) <= MOST_BARS:
        return {}
    charts = {}
    for currency, _ in Counter(row["currency"] for row in rows).most_common(MOST_CURRENCIES_CHARTED):
        sums: Counter[tuple[str, str]] = Counter()
        for row in (each for each in rows if each["currency"] == currency):
            sums.update({(label_of(_start(row, zone), by), field): row[field] for field in series.values()})
        per_chip = units_per_chip(currency)
        values = {name: [sums[label, field] / per_chip for label in labels] for name, field in series.items()}
        caption = f"{title} by {by}, in {currency} chips"
        charts[caption] = chart("bar", caption, [_short(label, by) for label in labels], values)
    return charts


def _labels(first: datetime, last: datetime, by: str) -> list[str]:
    """A label for every period, so that one with no row shows as a gap. It stops at too many to draw."""
    step = timedelta(minutes=15) if by == "hour" else timedelta(hours=12)
    labels: dict[str, bool] = {}
    moment = first.astimezone(UTC)
    while moment < last and len(labels) <= MOST_BARS:
        labels[label_of(moment.astimezone(first.tzinfo), by)] = True
        moment += step
    return [*labels | {label_of(last, by): True}]


def _short(label: str, by: str) -> str:
    """A label without its year and its zone, for a chart's axis."""
    words = label.removeprefix("Week of ").split()
    return " ".join([*words[:2], words[3]] if by == "hour" else words[:2])


def _start(row: View, zone: ZoneInfo) -> datetime:
    return datetime.fromisoformat(row["since"]).astimezone(zone)
