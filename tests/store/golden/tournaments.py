"""Tournaments for a golden set."""

from blackjack.service.core.caller import Caller, Request
from blackjack.service.promotions.tournaments.managing import end_now

PRIZES = [{"amount": 1000}, {"pool_basis_points": 2500}]


def open_a_tournament(operator, id, game, *players):
    """Each of these players joins it and plays one round."""
    terms = {"buy_in": 500, "stack": 10_000, "rounds": 3, "prizes": PRIZES, "max_entrants": 100}
    operator.post(
        "tournaments", id=id, name="Café cup", game=game, ends_at="2999-01-01T00:00:00Z", **terms
    ).ok()
    for player in map(operator.acting_for, players):
        player.post(f"tournaments/{id}/join", display_name=player.player.title()).ok()
        player.play_out(player.post("rounds", tournament=id, amount=100, deal=True).ok())


def hold_a_tournament(operator, redis, book, id, game, *players):
    """The last of the players is disqualified."""
    open_a_tournament(operator, id, game, *players)
    operator.post(f"tournaments/{id}/disqualify", player=players[-1], reason="Two accounts").ok()
    # No route ends a live tournament early.
    assert end_now(Request(redis, Caller(book)), id).body["status"] == "finished"
