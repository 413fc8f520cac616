"""What a player who holds tokens may create in an hour without risking any money."""

from math import ceil
from typing import NamedTuple

from blackjack.service.core.caller import Caller
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.limits import allowances


class Allowance(NamedTuple):
    names: list[str]
    """What to read before spending it. Empty for a caller who is not limited."""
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
    """Each is an event that a table keeps. Leaving is never refused, and can come only once for each."""
    if caller.token is None or not most:
        return UNLIMITED
    words = f"sit down or change their seat's details {most} times an hour. Try again"
    return Allowance([keys.seat_changes(caller.token.player)], most, words)


def undealt_rounds(caller: Caller, most: int) -> Allowance:
    """A round is counted as it opens, when its opener is known. Being dealt in clears the count."""
    if caller.token is None or not most:
        return UNLIMITED
    words = (
        f"open {most} rounds an hour without playing one. "
        "Bet and deal as you create a solo round, join another player's round, or try again"
    )
    return Allowance([keys.undealt_rounds(caller.token.player)], most, words)
