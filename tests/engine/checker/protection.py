"""Who is kept out of play, and what their loss limits leave them."""

from collections import defaultdict
from datetime import UTC, datetime

DAY_MS = 86_400_000
PERIOD_OF = {
    "day": lambda date: date.date(),
    "week": lambda date: date.isocalendar()[:2],
    "month": lambda date: (date.year, date.month),
}


class WatchedProtection:
    def __init__(self):
        self.suspended, self.excluded_until = set(), {}
        self.asked = defaultdict(lambda: defaultdict(list))
        """By player and period, each limit that was asked for and when."""
        self.nets = defaultdict(list)

    def exclude(self, player, until):
        self.excluded_until[player] = max(until, self.excluded_until.get(player, 0))

    def kept_out(self, now):
        return self.suspended | {player for player, until in self.excluded_until.items() if now < until}

    def limit(self, player, amounts, now):
        for period, amount in amounts.items():
            if amount is not None or player in self.asked:
                self.asked[player][period].append((now, float("inf") if amount is None else amount))

    def count(self, player, net, now):
        if player in self.asked:
            self.nets[player].append((now, net))

    def remaining_limit(self, player, now):
        """What they may have in play."""
        remaining_limits = [float("inf")]
        for period, asked in self.asked.get(player, {}).items():
            won = sum(net for at, net in self.nets[player] if _period(period, at) == _period(period, now))
            remaining_limits.append(_in_force(asked, now) + won)
        return min(remaining_limits)


def _in_force(asked, now):
    """A tighter limit holds at once, and a looser one a day after it was last asked for."""
    limit, wanted, since = float("inf"), float("inf"), 0
    for at, amount in [*asked, (now, None)]:
        if at - since >= DAY_MS:
            limit = wanted
        if amount is not None and amount != wanted:
            limit, wanted, since = min(limit, amount), amount, at
    return limit


def _period(period, at):
    return PERIOD_OF[period](datetime.fromtimestamp(at // 1000, UTC))
