"""Counting a day's totals by quarter of an hour from its history. Releases before 1.2 did not keep them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from blackjack.engine.views.times import utc_day
from blackjack.pacing import batches
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Request
from blackjack.service.history.current_archive import require_current_archive
from blackjack.store import keys
from blackjack.store.format.records import Adjustment, RoundRecord, TransferRecord
from blackjack.store.history import inspection, ledger, summaries
from blackjack.store.history.adjustments import figures_of_adjustment
from blackjack.store.history.ledger import Entry
from blackjack.store.history.periods import LONGEST_COMMIT_MS, Period, quarter_of
from blackjack.store.history.quarters import Quarters, added
from blackjack.store.keys import Book
from blackjack.store.saving import figures_of

MOST_ARCHIVED_ROUNDS = 1_000_000
"""The most rounds in a day that the database can add up within a report's time limit."""
MOST_LEDGER_ENTRIES = 30_000
"""The most entries in a day to recount without an archive, when the worker reads every entry and round."""


def recount(request: Request, day: Period, tally: Counter[str]) -> Quarters | None:
    """A day's totals by quarter of an hour. `tally` is the total for the whole day.

    Returns None if the day is too large, or if some of its history has gone.
    """
    redis, book = request.redis, request.caller.book
    rounds = sum(amount for field, amount in tally.items() if field.endswith(" rounds"))
    if rounds > (MOST_ARCHIVED_ROUNDS if request.archive else MOST_LEDGER_ENTRIES):
        return None
    if request.archive:
        counted: Quarters | None = require_current_archive(request, up_to_now=True).summary.quarters(day)
    else:
        counted = _from_redis(redis, book, day)
    [later] = summaries.tallies(redis, book, [utc_day(day.since)])
    return counted if counted and _is_between(tally, added(counted.values()), Counter(later)) else None


def _is_between(earlier: Counter[str], counted: Counter[str], later: Counter[str]) -> bool:
    """Whether a recount fits the tallies before and after. Play raises every figure but the house's net."""
    if earlier == later:
        return counted == later
    growing = (field for field in {*counted, *later} if not field.endswith(" house_net"))
    return all(earlier[field] <= counted[field] <= later[field] for field in growing)


def _from_redis(redis: Redis, book: Book, day: Period) -> Quarters | None:
    entries = list(islice(_entries_of(redis, book, day), MOST_LEDGER_ENTRIES + 1))
    if len(entries) > MOST_LEDGER_ENTRIES:
        return None
    counted: Quarters = defaultdict(Counter)

    def add(at: int, figures: dict[str, int]) -> None:
        if day.since <= at <= day.until:
            counted[quarter_of(at)].update(figures)

    rounds: set[str] = set()
    transfers: set[str] = set()
    adjustments: set[str] = set()
    for row in (row for entry in entries for row in entry.rows()):
        if row.posting.kind == "grant":
            add(row.at, {f"{row.posting.currency} grants": row.posting.amount})
        elif name := row.referenced:
            (adjustments if row.round else transfers).add(name)
        elif row.round:
            rounds.add(keys.round(row.round))
    for names in batches([*rounds], inspection.PAGE):
        for record, _ in inspection.readable(redis, book, names, RoundRecord).values():
            if record.round.status == "settled":
                add(record.round.ended_at or 0, figures_of(record.round))
    for names in batches([*transfers], inspection.PAGE):
        for transfer, _ in inspection.readable(redis, book, names, TransferRecord).values():
            figure = "deposits" if transfer.direction == "in" else "withdrawals"
            add(transfer.created_at, {f"{transfer.currency} {figure}": transfer.amount})
    for names in batches([*adjustments], inspection.PAGE):
        for adjustment, _ in inspection.readable(redis, book, names, Adjustment).values():
            add(adjustment.created_at, figures_of_adjustment(adjustment))
    return counted


def _entries_of(redis: Redis, book: Book, day: Period) -> Iterator[Entry]:
    after = 0
    while True:
        page = ledger.page(redis, book, after, inspection.PAGE, since=day.since)
        wanted = [entry for entry in page if entry.at <= day.until + LONGEST_COMMIT_MS]
        yield from wanted
        if len(wanted) < inspection.PAGE:
            return
        after = wanted[-1].last_seq
