"""Plays a solo round, and then a round of the social game. It knows no rule of blackjack."""

import os
import time
from typing import TypeVar
from uuid import uuid4

import httpx
from blackjack_client import AuthenticatedClient, models
from blackjack_client.api.odds import get_hint
from blackjack_client.api.players import create_token
from blackjack_client.api.rounds import act, create_round, get_round, insure
from blackjack_client.api.tables import create_table, join_table

T = TypeVar("T")
TRIES = 5


class Retrying(httpx.HTTPTransport):
    """Every try of a POST carries the same key, so it takes effect once however many replies are lost."""

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.method == "POST":
            request.headers["Idempotency-Key"] = str(uuid4())
        for tries in range(1, TRIES):
            seconds = 0.1 * 2**tries
            try:
                response = super().handle_request(request)
                response.read()  # A reply can be cut off after its headers too.
                if response.status_code < 500 and response.status_code != 429:
                    return response
                seconds = float(response.headers.get("Retry-After", seconds))
            except httpx.TransportError:
                pass
            time.sleep(seconds)
        return super().handle_request(request)


def connect(secret: str) -> AuthenticatedClient:
    return AuthenticatedClient(
        os.environ.get("URL", "http://127.0.0.1:8000"),
        secret,
        timeout=httpx.Timeout(30),
        httpx_args={"transport": Retrying()},
        raise_on_unexpected_status=True,
    )


def ok(answer: T | models.Problem | None) -> T:
    if isinstance(answer, models.Problem):
        raise RuntimeError(f"{answer.code}: {answer.detail}")
    assert answer is not None
    return answer


def sign_in(operator: AuthenticatedClient, player: str) -> AuthenticatedClient:
    """Your backend does this, and hands the token to the player's app. The key stays with you."""
    return connect(ok(create_token.sync(player, client=operator)).token)


def decide(player: AuthenticatedClient, id: str) -> models.Round:
    """Declines insurance, and otherwise does what the hint says."""
    you = ok(get_round.sync(id, client=player)).you
    if you and "insure" in you.actions:
        return ok(insure.sync(id, client=player, body=models.InsureRequest(accept=False, turn=you.turn)))
    hint = ok(get_hint.sync(id, client=player))
    return ok(act.sync(id, client=player, body=models.ActRequest(action=hint.best, turn=hint.turn)))


def play_out(round: models.Round, players: dict[str, AuthenticatedClient]) -> None:
    while True:
        for event in round.events:
            if isinstance(event, models.CardDealtEvent):
                print(f"{event.hand} gets {event.card or 'a hidden card'}")
            if isinstance(event, models.HandActedEvent):
                print(f"{event.hand}: {event.action}")
        if not round.waiting_on:
            break
        round = decide(players[round.waiting_on[0].player], round.id)
    for result in round.results:
        print(f"{result.player} nets {result.net}")


def main() -> None:
    operator = connect(os.environ["KEY"])
    players = {name: sign_in(operator, name) for name in ("ann", "bob")}
    ann, bob = players.values()

    print("Ann plays the house.")
    bet = models.CreateRoundRequest(amount=1000, deal=True)
    play_out(ok(create_round.sync(client=ann, body=bet)), players)

    print("Ann banks, and Bob plays her.")
    table = ok(create_table.sync(client=ann, body=models.CreateTableRequest(name="Friday night")))
    for player in (ann, bob):
        ok(join_table.sync(table.id, client=player))
    bet = models.CreateRoundRequest(table=table.id, amount=500, deal=True)
    play_out(ok(create_round.sync(client=bob, body=bet)), players)


if __name__ == "__main__":
    main()
