"""Revenue, and money in and out, by the hours, days, weeks or months of a time zone."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, tzinfo
from itertools import islice
from typing import TYPE_CHECKING

from blackjack.archive.errors import TooManyRows
from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.times import rfc3339, utc_day
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.reports.calendar import Bound, NamedPeriod, Unit, local_period_asked, periods_with
from blackjack.service.reports.periods import require_in_order
from blackjack.store import keys
from blackjack.store.history import summaries
from blackjack.store.history.periods import Period
from blackjack.store.snapshot import Snapshot, load

if TYPE_CHECKING:
    from blackjack.archive.queries import BookQueries

MOST_ROWS = 10_000

_OF_PLAY = ("rounds", "players", "staked", "returned", "rake", "adjustments", "house_net")
_GAINS = ("deposits", "grants", "wallet_debits")
_LOSSES = ("withdrawals", "wallet_credits", "house_net")


def revenue_report(
    request: Request,
    by: Unit = "day",
    tz: tzinfo = UTC,
    since: Bound = None,
    until: Bound = None,
    currency: str | None = None,
    game: str | None = None,
    players: bool = True,
) -> Reply:
    asked = local_period_asked(since, until, tz)
    require_in_order(*asked)
    finance = require_current_archive(request).finance
    with _limit_on_rows():
        named = _periods(finance.times_of_revenue(asked, currency, game), by, tz, asked)
        periods = [each.period for each in named]
        found = finance.revenue(
            periods, currency, game, MOST_ROWS, by_day=_may_use_daily_totals(request), with_players=players
        )

    def row(index: int, currency: str, game: str | None) -> View:
        people, bots = (found.get((index, currency, game, bot), Counter()) for bot in (False, True))
        return {
            **_period_fields(named[index]),
            "currency": currency,
            "game": game,
            **_with_tournaments(_play_figures(people, players), people),
            **{name: people[name] for name in ("free_bet_rounds", "free_bet_cost")},
            "bots": {**_play_figures(bots, players), "net": bots["net"]},
        }

    rows = sorted({key[:3] for key in found}, key=lambda key: (*key[:2], key[2] or ""))
    return Reply({"data": [row(*key) for key in rows]})


def _play_figures(figures: Counter[str], with_players: bool) -> View:
    return {name: figures[name] for name in _OF_PLAY} | {
        "players": figures["players"] if with_players else None,
        "house_net": figures["house_net"] - figures["adjustments"] - figures["free_bet_cost"],
    }


def _with_tournaments(play: View, figures: Counter[str]) -> View:
    buy_ins, prizes = figures["tournament_buy_ins"], figures["tournament_prizes"]
    house_net = play["house_net"] + buy_ins - prizes
    return play | {"tournament_buy_ins": buy_ins, "tournament_prizes": prizes, "house_net": house_net}


def players_report(
    request: Request,
    by: Unit | None = None,
    tz: tzinfo = UTC,
    since: Bound = None,
    until: Bound = None,
    currency: str | None = None,
    game: str | None = None,
) -> Reply:
    asked = local_period_asked(since, until, tz)
    require_in_order(*asked)
    finance = require_current_archive(request).finance
    if by is None:
        named = [NamedPeriod("all", asked)] if asked.since <= asked.until else []
    else:
        with _limit_on_rows():
            named = _periods(finance.times_of_revenue(asked, currency, game), by, tz, asked)
    found = finance.players(
        [each.period for each in named], currency, game, by_day=_may_use_daily_totals(request)
    )
    rows = [
        _period_fields(each) | {"players": found[index]} for index, each in enumerate(named) if found[index]
    ]
    return Reply({"data": rows})


def _may_use_daily_totals(request: Request) -> bool:
    """Whether daily totals may be used. In a test book they can include rounds that have expired."""
    return request.caller.book.live


def transfers_report(
    request: Request,
    by: Unit = "day",
    tz: tzinfo = UTC,
    since: Bound = None,
    until: Bound = None,
    currency: str | None = None,
) -> Reply:
    asked = local_period_asked(since, until, tz)
    require_in_order(*asked)
    archive = require_current_archive(request)
    snapshot = load(request.redis, request.caller.book, [keys.LEDGER_HEAD])
    # The last period is reported even if nothing moved in it, so that the report says what players hold.
    last = min(asked.until, snapshot.now)
    with _limit_on_rows():
        times = archive.finance.times_of_flows(asked, currency)
        named = _periods(sorted([*times, last]) if last >= asked.since else times, by, tz, asked)
        if not named:
            return Reply({"data": []})
        start = named[0].period.since
        periods = [Period(-1, start - 1), *(each.period for each in named)]
        earlier, *flows = archive.finance.flows(periods, currency, MOST_ROWS)
    held = _held_before_totals(request, archive, snapshot, currency)
    held.update({each: _change_in_held(figures) for each, figures in earlier.items()})
    rows = []
    for period, moved in zip(named, flows, strict=True):
        still_held = {each for each, amount in held.items() if amount} if period is named[-1] else set()
        for each in sorted({*moved, *still_held}):
            figures = moved[each]
            held[each] += _change_in_held(figures)
            sums = {name: figures[name] for name in (*_GAINS, *_LOSSES, "adjustments")}
            sums["house_net"] -= figures["adjustments"]
            rows.append({**_period_fields(period), "currency": each, **sums, "held": held[each]})
    return Reply({"data": rows})


def _change_in_held(figures: Counter[str]) -> int:
    """How much these figures add to the money that players hold.

    The ledger's sums count promotions within `house_net`, and the daily summary lists them separately. This
    works for both.
    """
    gains = sum(figures[name] for name in (*_GAINS, "tournament_prizes", "free_bet_cost", "adjustments"))
    return gains - sum(figures[name] for name in (*_LOSSES, "tournament_buy_ins"))


def _held_before_totals(
    request: Request, archive: "BookQueries", snapshot: Snapshot, currency: str | None
) -> Counter[str]:
    """What players got from ledger rows that expired before SQL added them up. Only a test book has any.

    The daily summary in Redis never expires. So the amount is the summary's total less SQL's, up to the day
    of the last expired row.
    """
    redis, book = request.redis, request.caller.book
    missing: Counter[str] = Counter()
    if book.live or not (expired := archive.trimmed.expired()).last_seq:
        return missing
    days = summaries.days_between(redis, book, None, utc_day(expired.at))
    for tally in summaries.tallies(redis, book, days):
        for figure in summaries.figures(tally):
            missing[figure.currency] += _change_in_held(Counter({figure.name: figure.amount}))
    [counted] = archive.finance.flows([Period(0, Period.day_of(expired.at).until)], currency, MOST_ROWS)
    missing.subtract({each: _change_in_held(figures) for each, figures in counted.items()})
    # The summary leaves out an external wallet's calls. Its players hold nothing here between rounds.
    external = {*snapshot.external_currencies, *(each for each in counted if counted[each]["wallet_debits"])}
    return Counter(
        {
            each: amount
            for each, amount in missing.items()
            if currency in (None, each) and each not in external
        }
    )


def _periods(times: Iterable[int], by: Unit, zone: tzinfo, asked: Period) -> list[NamedPeriod]:
    named = list(islice(periods_with(times, by, zone, asked), MOST_ROWS + 1))
    if len(named) > MOST_ROWS:
        raise TooManyRows
    return named


def _period_fields(named: NamedPeriod) -> View:
    since, until = map(rfc3339, named.period)
    return {"period": named.name, "since": since, "until": until}


@contextmanager
def _limit_on_rows() -> Iterator[None]:
    try:
        yield
    except TooManyRows:
        detail = (
            f"This would give over {MOST_ROWS} rows. Ask for less time, for longer periods with `by`, "
            "or for one currency."
        )
        raise invalid([Flaw("/since", detail)]) from None
