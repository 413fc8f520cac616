"""Hourly limits on what a player with a token can do for free: create tables, change seats, open rounds."""

from math import ceil
from typing import NamedTuple

from blackjack.service.core.caller import Caller
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.limits import allowances


class Allowance(NamedTuple):
    names: list[str]
    """The counters to read before calling `spend`. Empty for a caller who is not limited."""
    most: int
    words: str

    def spend(self, commit: Commit) -> None:
        for name in self.names:
            if seconds := allowances.count_in(commit, name, self.most):
                detail = f"A player may {self.words} in {ceil(seconds / 60)} min."
                raise ServiceRefusal("rate_limited", detail, retry_after=seconds)


UNLIMITED = Allowance([], 0, "")


def new_tables(caller: Caller, most: int) -> Allowance:
    if caller.token is None or not most:
        return UNLIMITED
    words = f"create {most} tables an hour. Join one that is open, or try again"
    return Allowance([keys.new_tables(caller.token.player)], most, words)


def seat_changes(caller: Caller, most: int) -> Allowance:
    """Limits joins and changes to a seat, because the table stores an event for each.

    Leaving is never refused, since a player can leave only once for each join.
    """
    if caller.token is None or not most:
        return UNLIMITED
    words = f"sit down or change their seat's details {most} times an hour. Try again"
    return Allowance([keys.seat_changes(caller.token.player)], most, words)


def undealt_rounds(caller: Caller, most: int) -> Allowance:
    """Limits rounds that are opened and never dealt.

    A round is counted when it opens, and being dealt in clears the player's count.
    """
    if caller.token is None or not most:
        return UNLIMITED
    words = (
        f"open {most} rounds an hour without playing one. "
        "Bet and deal as you create a solo round, join another player's round, or try again"
    )
    return Allowance([keys.undealt_rounds(caller.token.player)], most, words)
