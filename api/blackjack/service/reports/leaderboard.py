"""The leaderboard."""

from typing import Literal, TypeAlias

from blackjack.archive.leaderboard_pages import Window
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.lists import DEFAULT_LIMIT
from blackjack.service.reports.periods import period_asked
from blackjack.service.reports.statistics import queries_for
from blackjack.store.history.periods import Search
from blackjack.store.snapshot import load

Measure: TypeAlias = Literal["net", "rounds", "best_round"]


def leaderboard(
    request: Request,
    currency: str = "PLAY",
    by: Measure = "net",
    ruleset: str | None = None,
    since: int | None = None,
    until: int | None = None,
    limit: int = DEFAULT_LIMIT,
    player: str | None = None,
) -> Reply:
    search = Search(period_asked(since, until), [currency], [ruleset] if ruleset else None)
    now, window = load(request.redis, request.caller.book, []).now, Window(limit, player=player)
    page = queries_for(request, search.period).leaderboard.page(by, search, None, window, now)
    return Reply(
        {"data": [each._asdict() for each in page.entries], "player": page.own and page.own._asdict()}
    )
