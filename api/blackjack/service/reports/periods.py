"""Checking a report's `since` and `until`. A period that cannot be counted exactly is refused."""

from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.views.times import rfc3339, utc_day
from blackjack.store.history.periods import LATEST, QUARTER_MS, Period


def period_asked(since: int | None, until: int | None) -> Period:
    period = Period(since or 0, LATEST if until is None else until)
    flaws = []
    if past := period.since % QUARTER_MS:
        detail = f"Give a UTC day, or a time on a quarter of an hour, such as {rfc3339(period.since - past)}."
        flaws.append(Flaw("/since", detail))
    if (past := period.until % QUARTER_MS) not in (0, QUARTER_MS - 1):
        detail = (
            "Give a UTC day, a time on a quarter of an hour, or the millisecond before one, such as "
            f"{rfc3339(period.until - past + QUARTER_MS - 1)}. To count up to now, leave it out."
        )
        flaws.append(Flaw("/until", detail))
    if flaws:
        raise invalid(flaws)
    return period


def require_in_order(since: int | None, until: int | None) -> None:
    """Refuses swapped dates, which would otherwise look like a period in which nothing happened."""
    if since is not None and until is not None and until < since:
        raise invalid([Flaw("/until", "Give a time that is not before since.")])


def only_whole_day(part: Period, reason: str) -> Refusal:
    """The refusal for a part of a day that has only a daily total. `reason` follows the word "because"."""
    whole, day = Period.day_of(part.since), utc_day(part.since)
    return invalid(
        Flaw(
            f"/{name}",
            f"{day} can be counted only as a whole UTC day, because {reason}. Ask with {name}={day}.",
        )
        for name, asked, limit in zip(Period._fields, part, whole, strict=True)
        if asked != limit
    )
