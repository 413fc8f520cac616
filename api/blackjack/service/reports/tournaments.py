"""What each tournament cost the house, or earned it."""

from collections import Counter
from typing import Any

from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, cursor_at, position_of
from blackjack.store.format.tournaments import Tournament
from blackjack.store.history.indexes import TournamentSearch
from blackjack.store.outbox import entries
from blackjack.store.play.tournaments import member_of

_LIST = "tournaments report"


def tournaments_report(
    request: Request, limit: int = DEFAULT_LIMIT, cursor: str | None = None, **filters: Any
) -> Reply:
    """`filters` are the fields of a `TournamentSearch`."""
    below = None if cursor is None else position_of(request, _LIST, cursor)
    archive = require_current_archive(request, up_to_now=True).tournaments
    found = archive.newest(TournamentSearch(**filters), limit + 1, below)
    page, now = found[:limit], entries.redis_time(request.redis, request.caller.book)
    money = archive.money([each.id for each in page])
    next_cursor = cursor_at(request, _LIST, member_of(page[-1])) if len(found) > limit else None
    return Reply({"data": [_row(each, money[each.id], now) for each in page], "next_cursor": next_cursor})


def _row(tournament: Tournament, money: Counter[str], now: int) -> View:
    buy_ins = tournament.buy_in * money["entrants"]
    return {
        "tournament": tournament.id,
        "name": tournament.name,
        "game": tournament.game,
        "currency": tournament.currency,
        "status": tournament.status_at(now),
        "starts_at": rfc3339(tournament.starts_at),
        "ends_at": rfc3339(tournament.ends_at),
        "entrants": money["entrants"],
        "buy_ins": buy_ins,
        "refunds": money["refunds"],
        "prizes": money["prizes"],
        "held": buy_ins - money["refunds"] - money["buy_ins"],
        "cost": money["prizes"] - money["buy_ins"],
    }
