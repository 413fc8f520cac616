"""Reports from the archive's totals: a player's statistics and the observed house edge."""

from math import sqrt
from statistics import NormalDist
from typing import TYPE_CHECKING

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import not_found
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.play.odds_processes import OddsProcesses
from blackjack.service.reports.periods import only_whole_day, period_asked
from blackjack.store import keys
from blackjack.store.history.periods import Period, Search
from blackjack.store.snapshot import load

if TYPE_CHECKING:
    from blackjack.archive.queries import BookQueries
    from blackjack.archive.queries.statistics import HouseTotals

_ERRORS_IN_95_PERCENT = NormalDist().inv_cdf(0.975)


def player_stats(
    request: Request, player: str, since: int | None = None, until: int | None = None, game: str | None = None
) -> Reply:
    search = _search(since, until, game=game)
    if token := request.caller.token:
        if game:
            request.caller.require_game_listed(game)
        games = search.games or token.games
        search = search._replace(currencies=token.currencies, rulesets=token.rulesets, games=games)
    rows = queries_for(request, search.period).statistics.of_player(player, search)
    if not (rows or request.caller.player or _is_known(request, player)):
        raise not_found("player")
    return Reply({"data": rows})


def edge_report(
    request: Request,
    odds_processes: OddsProcesses,
    currency: str | None = None,
    ruleset: str | None = None,
    since: int | None = None,
    until: int | None = None,
    game: str | None = None,
) -> Reply:
    search = _search(since, until, currency, ruleset, game)
    rows = queries_for(request, search.period).statistics.of_the_house(search)
    edges = {id: _house_edge(request, odds_processes, id) for id in {row.ruleset for row in rows}}
    return Reply({"data": [_edge_view(row, edges[row.ruleset]) for row in rows]})


def _is_known(request: Request, player: str) -> bool:
    return load(request.redis, request.caller.book, [keys.account(player)]).account(player) is not None


def queries_for(request: Request, period: Period) -> "BookQueries":
    """The queries for the caller's book. Refuses a period that its totals cannot count exactly."""
    queries = require_current_archive(request)
    for part in period.partial_days():
        if not (request.caller.book.live or queries.statistics.has_quarters(Period.day_of(part.since))):
            raise only_whole_day(part, "some of its rounds have expired")
    return queries


def _search(
    since: int | None,
    until: int | None,
    currency: str | None = None,
    ruleset: str | None = None,
    game: str | None = None,
) -> Search:
    return Search(
        period_asked(since, until), *([each] if each else None for each in (currency, ruleset, game))
    )


def _house_edge(request: Request, odds_processes: OddsProcesses, ruleset: str) -> float:
    rules = load(request.redis, request.caller.book, [keys.ruleset(ruleset)]).rules_in_use(ruleset)
    return float(odds_processes.odds(rules)["house_edge"])


def _edge_view(game: "HouseTotals", house_edge: float) -> View:
    edge = game.hands_net / game.initial_bets
    return {
        "currency": game.currency,
        "ruleset": game.ruleset,
        "rounds": game.rounds,
        "initial_bets": game.initial_bets,
        "hands_net": game.hands_net,
        "observed_edge": edge,
        "interval": _interval(game, edge) if game.rounds > 1 else None,
        "house_edge": house_edge,
    }


def _interval(game: "HouseTotals", edge: float) -> list[float]:
    """The 95% confidence interval of a ratio estimator. A round is one sample: its hands share a dealer."""
    # The sum of (net - edge * bets) squared, which rounding can take below 0.
    squares = max(game.net_squared - 2 * edge * game.bets_by_net + edge**2 * game.bets_squared, 0)
    margin = _ERRORS_IN_95_PERCENT * sqrt(squares * game.rounds / (game.rounds - 1)) / game.initial_bets
    return [edge - margin, edge + margin]
