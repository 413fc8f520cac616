"""What each promotion's free bets have cost, added up from its grants."""

from typing import Any

from blackjack.archive.errors import TooManyRows
from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.reports.finance import MOST_ROWS
from blackjack.store.history.indexes import GrantSearch
from blackjack.store.snapshot import load


def free_bets_report(request: Request, **filters: Any) -> Reply:
    """`filters` are the fields of `GrantSearch`."""
    # The report waits for the archiver, so that staff see the grants that they have just made.
    grants = require_current_archive(request, up_to_now=True).trimmed.free_bets
    now = load(request.redis, request.caller.book, []).now
    try:
        totals = grants.totals(GrantSearch(**filters), now, MOST_ROWS)
    except TooManyRows:
        detail = f"This would give over {MOST_ROWS} rows. Ask for less time, or for one promotion."
        raise invalid([Flaw("/since", detail)]) from None
    return Reply({"data": [*map(_row, totals)]})


def _row(totals: View) -> View:
    times = {name: rfc3339(totals[name]) for name in ("first_granted_at", "last_granted_at")}
    return {"count" if name == "bets" else name: value for name, value in totals.items()} | times
