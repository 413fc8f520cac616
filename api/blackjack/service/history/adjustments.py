"""Finding a round's adjustments in both stores. An ended round never changes, so it does not list them."""

from blackjack.service.core.caller import Request
from blackjack.service.core.load_from_archive import trimmed_history
from blackjack.store.format import ids
from blackjack.store.history import adjustments


def adjustments_of_round(request: Request, round_id: str) -> dict[int, str]:
    """The references of the round's adjustments, by the seq of their ledger entry."""
    found = adjustments.of_round(request.redis, request.caller.book, round_id)
    history = trimmed_history(request, lambda link: link.newest_adjusted_round >= ids.member(round_id))
    return found | history.adjustments_of_round(round_id) if history else found
