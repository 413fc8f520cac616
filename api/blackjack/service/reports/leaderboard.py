"""The leaderboard."""

from typing import Literal, TypeAlias

from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.lists import DEFAULT_LIMIT
from blackjack.service.reports.periods import period_asked
from blackjack.service.reports.statistics import queries_for
from blackjack.store.history.periods import Search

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
    ranked = queries_for(request, search.period).leaderboard.leaders(by, search, limit, player)
    own = next((each._asdict() for each in ranked if each.player == player), None)
    return Reply({"data": [each._asdict() for each in ranked[:limit]], "player": own})
