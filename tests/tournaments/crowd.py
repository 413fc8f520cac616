"""Fills a tournament through the service's own use cases, with no server in between."""

from blackjack.engine.carryover import Stack
from blackjack.engine.commands import Deal, Open, PlaceBets
from blackjack.service.core.caller import Caller, Request
from blackjack.service.play.sandbox import stack_shoe
from blackjack.service.promotions.tournaments import entering

_BLACKJACK = Stack([["AS", "KH"]], ["9D", "7C"], [])


def enter(redis, book, player, bet=None, id="cup"):
    """With a bet, the player wins one and a half times as much."""
    request = Request(redis, Caller(book, player))
    entering.join(request, id)
    if bet:
        stack_shoe(request, _BLACKJACK, player, None)
        entering.open_round(request, id, Open(player), [PlaceBets(player, amount=bet), Deal(player)])
