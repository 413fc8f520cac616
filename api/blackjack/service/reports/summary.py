"""The daily summary of money and rounds. It reads running totals, so a busy day costs no more to report."""

from itertools import groupby

from blackjack.engine.views.times import utc_day
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.reports.periods import only_whole_day, period_asked
from blackjack.service.reports.recounting import recount
from blackjack.service.reports.statistics import queries_for
from blackjack.store.history import quarters, summaries
from blackjack.store.history.periods import Period
from blackjack.store.history.summaries import Figure

_OF_WALLETS = ("deposits", "withdrawals", "grants")
_OF_ROUNDS = (
    "rounds",
    "staked",
    "returned",
    "adjustments",
    "free_bet_cost",
    "tournament_buy_ins",
    "tournament_prizes",
    "house_net",
)


def summary(
    request: Request, since: int | None = None, until: int | None = None, game: str | None = None
) -> Reply:
    period = period_asked(since, until)
    # Redis tallies by rule set alone, which games can share.
    tallies = (
        queries_for(request, period).summary.of_game(game, period) if game else _tallies(request, period)
    )
    rows = [
        _row(day, currency, list(figures))
        for day, tally in sorted(tallies.items())
        for currency, figures in groupby(summaries.figures(tally), lambda figure: figure.currency)
    ]
    return Reply({"data": rows})


def _tallies(request: Request, period: Period) -> dict[str, dict[str, int]]:
    """The period's tallies, by UTC day."""
    redis, book = request.redis, request.caller.book
    whole = period.whole_days()
    days = summaries.days_between(redis, book, *whole) if whole else []
    tallies = dict(zip(days, summaries.tallies(redis, book, days), strict=True))
    return tallies | {utc_day(part.since): _tally_of(request, part) for part in period.partial_days()}


def _tally_of(request: Request, part: Period) -> dict[str, int]:
    """The totals for a part of one UTC day."""
    kept = quarters.read_day(request.redis, request.caller.book, utc_day(part.since))
    if kept.has_all_quarters:
        return quarters.within(kept.quarters, part)
    if counted := recount(request, Period.day_of(part.since), kept.whole):
        return quarters.within(counted, part)
    raise only_whole_day(
        part, "it has only a daily total, and its history is incomplete or too large to recount"
    )


def _row(day: str, currency: str, figures: list[Figure]) -> View:
    rulesets = sorted({figure.ruleset for figure in figures if figure.ruleset})
    by_ruleset = {
        ruleset: _totals(_OF_ROUNDS, [figure for figure in figures if figure.ruleset == ruleset])
        for ruleset in rulesets
    }
    totals = _totals(_OF_WALLETS + _OF_ROUNDS, figures)
    return {"day": day, "currency": currency, **totals, "by_ruleset": by_ruleset}


def _totals(names: tuple[str, ...], figures: list[Figure]) -> dict[str, int]:
    totals = {name: sum(figure.amount for figure in figures if figure.name == name) for name in names}
    # The tally of `house_net` counts only play with the players' own stakes.
    costs = totals["adjustments"] + totals["free_bet_cost"] + totals["tournament_prizes"]
    return totals | {"house_net": totals["house_net"] + totals["tournament_buy_ins"] - costs}
