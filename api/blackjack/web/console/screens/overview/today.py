"""Today so far, against the same part of the day a week ago."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from markupsafe import Markup

from blackjack.web.console import api
from blackjack.web.console.amounts import units_per_chip
from blackjack.web.console.charts import chart
from blackjack.web.console.display import now, zone
from blackjack.web.routes.reports import get_players_report, get_revenue_report

MOST_CURRENCIES_CHARTED = 4
_QUARTER, _MILLISECOND = timedelta(minutes=15), timedelta(milliseconds=1)


class Figure(NamedTuple):
    label: str
    today: int
    last_week: int
    currency: str | None = None

    @property
    def change(self) -> str:
        """The change since last week, in words. Empty if a percentage would mean nothing."""
        if self.last_week <= 0 or self.today < 0:
            return ""
        percent = round(100 * (self.today - self.last_week) / self.last_week)
        return f"{'up' if percent > 0 else 'down'} {abs(percent):,}%" if percent else "about the same"


class Comparison(NamedTuple):
    figures: list[Figure]
    charts: dict[str, Markup]
    """By title."""
    last_week_until: str


class _Day:
    """People's play from a midnight until a later time of that day. Counters are by hour or by currency."""

    def __init__(self, last: datetime) -> None:
        asked = {"tz": zone().key, "since": last.date(), "until": last.isoformat(timespec="milliseconds")}
        self.rounds: Counter[int] = Counter()
        self.revenue: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.rounds_by_currency: Counter[str] = Counter()
        self.free_bets: Counter[str] = Counter()
        self.tournaments: Counter[str] = Counter()
        for row in api.call(get_revenue_report, by="hour", players=False, **asked)["data"]:
            self.rounds[_hour(row["period"])] += row["rounds"]
            self.revenue[row["currency"]][_hour(row["period"])] += row["house_net"]
            self.rounds_by_currency[row["currency"]] += row["rounds"]
            self.free_bets[row["currency"]] += row["free_bet_cost"]
            self.tournaments[row["currency"]] += row["tournament_buy_ins"] - row["tournament_prizes"]
        # One person plays in many hours, so the day's players are counted separately and not added up. When
        # the clocks go back and an hour repeats, the second one is charted.
        hours = api.call(get_players_report, by="hour", **asked)["data"]
        self.players_by_hour = Counter({_hour(row["period"]): row["players"] for row in hours})
        whole = api.call(get_players_report, **asked)["data"]
        self.players: int = whole[0]["players"] if whole else 0


def compare_with_last_week() -> Comparison:
    last = end_of_quarter(now())
    a_week_before = last - timedelta(days=7)
    days = today, before = _Day(last), _Day(a_week_before)
    weekday = f"{a_week_before:%A}"
    busiest = (today.rounds_by_currency + before.rounds_by_currency).get
    currencies = sorted({*today.revenue, *before.revenue}, key=lambda each: (-(busiest(each) or 0), each))

    def by_hour(title: str, counts: list[Counter[int]], per: int = 1) -> tuple[str, Markup]:
        hours = range(last.hour + 1)
        series = {
            name: [each[hour] / per for hour in hours]
            for name, each in zip(("Today", f"Last {weekday}"), counts, strict=True)
        }
        alt = f"{title}, today and last {weekday}"
        return title, chart("bar", alt, [f"{hour:02}:00" for hour in hours], series)

    figures = [
        Figure("Players", today.players, before.players),
        Figure("Rounds", today.rounds.total(), before.rounds.total()),
        *(
            Figure("Revenue", today.revenue[each].total(), before.revenue[each].total(), each)
            for each in currencies
        ),
    ]
    for each in currencies:
        promotions = (
            Figure("Free bets' cost", today.free_bets[each], before.free_bets[each], each),
            Figure("Buy-ins less prizes", today.tournaments[each], before.tournaments[each], each),
        )
        figures += [figure for figure in promotions if figure.today or figure.last_week]
    charts = []
    if currencies:
        charts.append(by_hour("Players by hour", [day.players_by_hour for day in days]))
        charts.append(by_hour("Rounds by hour", [day.rounds for day in days]))
    for each in currencies[:MOST_CURRENCIES_CHARTED]:
        revenue = [day.revenue[each] for day in days]
        charts.append(by_hour(f"Revenue by hour, in {each} chips", revenue, units_per_chip(each)))
    until = "midnight" if last.time() > time(23, 59) else f"{last + _MILLISECOND:%H:%M}"
    return Comparison(figures, dict(charts), f"last {weekday} until {until}")


def end_of_quarter(moment: datetime) -> datetime:
    """The last millisecond of its quarter of an hour. The reports count no finer than that."""
    utc = moment.astimezone(UTC)
    start = utc.replace(minute=utc.minute - utc.minute % 15, second=0, microsecond=0)
    return (start + _QUARTER - _MILLISECOND).astimezone(moment.tzinfo)


def _hour(period: str) -> int:
    return datetime.fromisoformat(period).hour
