"""The leaderboard."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from datetime import UTC, tzinfo
from typing import Literal, TypeAlias

from blackjack.archive.leaderboard_pages import Place, Window
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, cursor_at, position_of
from blackjack.service.reports.calendar import period_at
from blackjack.service.reports.periods import period_asked
from blackjack.service.reports.statistics import queries_for
from blackjack.store import keys
from blackjack.store.history.periods import Search
from blackjack.store.snapshot import load

Measure: TypeAlias = Literal["net", "rounds", "best_round"]
PresentPeriod: TypeAlias = Literal["day", "week", "month"]


def leaderboard(
    request: Request,
    *,
    by: Measure = "net",
    currency: str | None = None,
    game: str | None = None,
    ruleset: str | None = None,
    since: int | None = None,
    until: int | None = None,
    period: PresentPeriod | None = None,
    tz: tzinfo = UTC,
    players: Sequence[str] | None = None,
    player: str | None = None,
    around: str | None = None,
    cursor: str | None = None,
    limit: int = DEFAULT_LIMIT,
) -> Reply:
    its_game = game if currency is None else None
    snapshot = load(request.redis, request.caller.book, [keys.game(its_game)] if its_game else [])
    if currency is None:
        found = snapshot.game(its_game) if its_game else None
        currency = found.currency if found else "PLAY"
    board = (
        f"leaderboard {(by, currency, game, ruleset, since, until, period, str(tz), sorted(players or ()))}"
    )
    # A cursor remembers when its first page was asked for, so that paging stays in that day past midnight.
    began_at, after = (snapshot.now, None) if cursor is None else _read(position_of(request, board, cursor))
    search = Search(
        period_at(began_at, period, tz).period if period else period_asked(since, until),
        [currency],
        [ruleset] if ruleset else None,
        [game] if game else None,
    )
    window = Window(limit, after, around, player or around)
    page = queries_for(request, search.period).leaderboard.page(by, search, players, window, snapshot.now)
    position = (
        _position(began_at, Place(page.entries[-1].value, page.entries[-1].player)) if page.has_more else None
    )
    return Reply(
        {
            "data": [each._asdict() for each in page.entries],
            "player": page.own and page.own._asdict(),
            "next_cursor": position and cursor_at(request, board, position),
        }
    )


def _position(began_at: int, last: Place) -> str:
    """The position for a cursor. It is in base 64, since an id may have characters that URLs escape."""
    return urlsafe_b64encode(f"{began_at} {last.value} {last.player}".encode()).decode().rstrip("=")


def _read(position: str) -> tuple[int, Place]:
    began_at, value, player = urlsafe_b64decode(position + "==").decode().split(" ")
    return int(began_at), Place(int(value), player)
