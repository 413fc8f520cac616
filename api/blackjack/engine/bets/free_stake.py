"""Settles a round whose main bet is a free bet. The player gets what it wins, and never the stake itself.

The hand is played and decided like any other. The free stake is then taken out of its result.
"""

from msgspec.structs import replace

from blackjack.engine.draft import RoundDraft
from blackjack.engine.round import Result


def settle_free_stake(draft: RoundDraft, result: Result) -> Result:
    """Records what became of the free bet, and returns its hand's `result` without the free stake.

    Anything beyond the free stake on that hand is the player's own double.
    """
    round, free = draft.round, draft.round.free_bet
    assert free is not None
    gain = result.returned - result.staked
    if gain >= 0:
        returned = result.returned - free.amount
    else:
        # A surrender would return half of the free stake. Any other loss returns at most the player's double.
        returned = 0 if result.outcome == "surrender" else result.returned
    round.free_bet = replace(
        free,
        won=max(gain, 0) * free.amount // result.staked,
        given_back=result.outcome in ("push", "refund") and draft.context.is_grant_live,
    )
    return Result(result.outcome, result.staked - free.amount, returned)
