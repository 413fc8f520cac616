"""A player's loss limits in one currency. These records are stored by position: add fields at the end."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple, TypeAlias, get_args

from msgspec.structs import replace

from blackjack.engine.money import RemainingLimit
from blackjack.engine.round import Fact

Period: TypeAlias = Literal["day", "week", "month"]

PERIODS: tuple[Period, ...] = get_args(Period)
DAY_MS = 24 * 60 * 60 * 1000
LOOSENING_MS = DAY_MS


class Span(NamedTuple):
    start: int
    end: int


def span_of(period: Period, time: int) -> Span:
    """The period that contains a time, by the UTC calendar. Weeks begin on Monday."""
    midnight = time - time % DAY_MS
    date = datetime.fromtimestamp(midnight // 1000, UTC)
    if period == "day":
        gone, length = 0, 1
    elif period == "week":
        gone, length = date.weekday(), 7
    else:
        next_month = date.replace(day=28) + timedelta(days=4)
        gone, length = date.day - 1, (next_month - timedelta(days=next_month.day)).day
    start = midnight - gone * DAY_MS
    return Span(start, start + length * DAY_MS)


class Loosening(Fact, frozen=True):
    amount: int | None
    """None for no limit at all."""
    at: int


class Limit(Fact, frozen=True):
    amount: int
    pending: Loosening | None = None

    def at(self, now: int) -> "Limit | None":
        pending = self.pending
        if pending is None or now < pending.at:
            return self
        return None if pending.amount is None else Limit(pending.amount)

    def changed_to(self, amount: int | None, now: int) -> "Limit":
        if amount is not None and amount <= self.amount:
            return Limit(amount)
        if self.pending and self.pending.amount == amount:
            return self
        return Limit(self.amount, Loosening(amount, now + LOOSENING_MS))


class LossLimits(Fact, frozen=True):
    """A player's limits, with the losses counted against them before today.

    The record stays when the last limit is removed, so that removing a limit and setting it again forgets no
    loss. The current day's net loss is kept in the wallet, since every round changes it. The methods below
    take it as `lost`.
    """

    since: int
    day: int
    """The midnight that began the day which is being counted."""
    limits: dict[Period, Limit] = {}
    earlier: dict[Period, int] = {}
    """The net loss before that day, in its week and in its month."""

    @classmethod
    def starting(cls, now: int) -> "LossLimits":
        return cls(now, span_of("day", now).start)

    def in_force(self, now: int) -> dict[Period, Limit]:
        return {period: limit for period, each in self.limits.items() if (limit := each.at(now))}

    def changed(self, amounts: Mapping[Period, int | None], now: int) -> "LossLimits":
        """The limits after a request to change them.

        None removes a limit, and a period that is left out stays as it is.
        """
        limits = self.in_force(now)
        for period, amount in amounts.items():
            if period in limits:
                limits[period] = limits[period].changed_to(amount, now)
            elif amount is not None:
                limits[period] = Limit(amount)
        return replace(self, limits={period: limits[period] for period in PERIODS if period in limits})

    def net_loss(self, period: Period, lost: int, now: int) -> int:
        """The player's net loss in the period. It is negative if they are ahead."""
        return self.earlier.get(period, 0) + lost if now < span_of(period, self.day).end else 0

    def is_stale(self, now: int) -> bool:
        return now >= self.day + DAY_MS

    def carried_to(self, now: int, lost: int) -> "LossLimits":
        """These limits moved on to a later day, on which nothing has been lost yet."""
        earlier = {period: loss for period in PERIODS if (loss := self.net_loss(period, lost, now))}
        return replace(self, day=span_of("day", now).start, earlier=earlier)

    def remaining_limits(self, lost: int, in_play: int, now: int) -> dict[Period, RemainingLimit]:
        return {
            period: RemainingLimit(
                max(limit.amount - self.net_loss(period, lost, now) - in_play, 0),
                # A new primary's clock may be a little behind the day that the old one began.
                span_of(period, max(now, self.day)).end,
            )
            for period, limit in self.in_force(now).items()
        }

    def remaining_limit(self, lost: int, in_play: int, now: int) -> RemainingLimit | None:
        """What the tightest limit still lets the player stake.

        If two limits leave the same amount, the one that resets later is used.
        """
        remaining_limits = self.remaining_limits(lost, in_play, now).values()
        return min(
            remaining_limits,
            key=lambda remaining_limit: (remaining_limit.remaining, -remaining_limit.resets_at),
            default=None,
        )
