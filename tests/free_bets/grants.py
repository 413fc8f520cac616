"""Granting free bets, and playing them."""

from datetime import UTC, datetime, timedelta

from tests.games.lobby import create
from tests.support.redis_process import wait_until

WIN, LOSS, PUSH = "TS 9H", "TS 6H", "TS 7H"
"""Hands that stand against the dealer's 17."""


def grant(operator, reference="welcome", player="ann", **terms):
    """Three bets of 1000 in the game `vip`, unless told otherwise."""
    usual = {"game": "vip", "amount": 1000, "count": 3, "expires_at": "2099-01-01T00:00:00Z"}
    return operator.post(f"players/{player}/free-bets", reference=reference, **usual | terms)


def give(operator, reference="welcome", player="ann", currency="PLAY", rules=None, **terms):
    """Creates the game `vip` if there is none, and grants in it."""
    if operator.get("games/vip").status == 404:
        create(operator, currency=currency, rules=rules).ok()
    return grant(operator, reference, player, **terms).ok(201)


def read(operator, reference="welcome", player="ann"):
    return operator.get(f"players/{player}/free-bets/{reference}").ok()


def revoke(operator, reference="welcome", player="ann"):
    return operator.delete(f"players/{player}/free-bets/{reference}")


def play_free(operator, hand=WIN, actions="stand", draws="", reference="welcome", player="ann", **more):
    operator.stack(hand, dealer="TD 7C", draws=draws, player=player)
    client = operator.acting_for(player)
    round = client.post("rounds", free_bet=reference, deal=True, **more).ok(201)
    for action in actions.split():
        round = client.act(round, action).ok()
    return round


def remaining(client):
    return {each["id"]: each["remaining"] for each in client.get("me/free-bets").ok()["data"]}


def give_and_let_expire(operator, meanwhile=lambda reference: None, player="ann"):
    """Returns a grant's reference once it has expired, and what `meanwhile` gave while it was live.

    A machine that was too slow for that gets another grant, which lasts twice as long.
    """
    for attempt in range(7):
        reference, end = f"brief-{attempt}", datetime.now(UTC) + timedelta(seconds=0.5 * 2**attempt)
        try:
            give(operator, reference, player, expires_at=end.isoformat())
            done = meanwhile(reference)
        except AssertionError:
            if datetime.now(UTC) < end:
                raise
            continue
        break
    wait_until(lambda: read(operator, reference, player)["status"] == "expired", "the expiry", 60)
    return reference, done
