"""An integrator's view of a running server. Every response is checked against the contract."""

import json
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection, HTTPMessage
from itertools import count
from typing import Any
from urllib.parse import urlencode

from tests.support.contract import check_response

_references = count(1)


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    body: Any

    def ok(self, *statuses):
        """The body of a success."""
        assert self.status in (statuses or (200, 201)), self.body
        return self.body

    def refused(self, code):
        """The problem document of a refusal with this code."""
        assert self.status >= 400, self.body
        assert self.body["code"] == code, self.body
        return self.body

    def invalid(self, pointer):
        """What a 422 says about one field."""
        errors = {error["pointer"]: error["detail"] for error in self.refused("validation_failed")["errors"]}
        assert pointer in errors, errors
        return errors[pointer]


@dataclass(frozen=True)
class Client:
    """Each request has a connection of its own, so that it may reach any worker, from any thread."""

    port: int
    secret: str | None = None
    player: str | None = None
    headers: dict = field(default_factory=dict)

    def send(self, method, path, data=None, headers=None):
        """A path without a leading slash is under /v1. `data` is bytes, or an iterable of chunks."""
        path = path if path.startswith("/") else f"/v1/{path}"
        connection = HTTPConnection("127.0.0.1", self.port, timeout=40)
        try:
            connection.request(method, path, data, self.all_headers() | (headers or {}))
            response = connection.getresponse()
            raw = response.read()
        finally:
            connection.close()
        body = json.loads(raw) if "json" in response.headers["Content-Type"] else raw.decode()
        check_response(method, path, response.status, response.headers, body)
        return Answer(response.status, response.headers, body)

    def all_headers(self):
        given = {"Authorization": self.secret and f"Bearer {self.secret}", "Player-Id": self.player}
        return {name: value for name, value in given.items() if value is not None} | self.headers

    def get(self, path, /, **query):
        return self.send("GET", f"{path}?{urlencode(query)}" if query else path)

    def post(self, path, /, **body):
        return self.send("POST", path, json.dumps(body).encode() if body else None)

    def patch(self, path, /, **body):
        return self.send("PATCH", path, json.dumps(body).encode())

    def delete(self, path):
        return self.send("DELETE", path)

    def with_headers(self, headers):
        return replace(self, headers=self.headers | headers)

    def with_key(self, idempotency_key):
        return self.with_headers({"Idempotency-Key": idempotency_key})

    def at(self, port):
        """The same caller, at another server."""
        return replace(self, port=port)

    # As the operator.

    def acting_for(self, player):
        return replace(self, player=player)

    def token_for(self, player, **terms):
        return Client(self.port, self.post(f"players/{player}/tokens", **terms).ok()["token"])

    def transfer(self, player, direction, amount, **more):
        reference = f"transfer-{next(_references)}"
        return self.post(
            "transfers", reference=reference, player=player, direction=direction, amount=amount, **more
        )

    def stack(self, *hands, dealer="", draws="", **target):
        """Such as `stack("8S 8H", dealer="TD 7C", draws="3D", player="ann")`."""
        cards = {"hands": [hand.split() for hand in hands], "dealer": dealer.split(), "draws": draws.split()}
        return self.post("test/shoes", **target, **cards).ok()

    # As a player.

    def move(self, round, verb, /, **body):
        return self.post(f"rounds/{round['id']}/{verb}", **body)

    def act(self, round, action, /, **body):
        return self.move(round, "act", action=action, **body)

    def play_out(self, round):
        """Declines and stands until the round asks nothing more of this player."""
        while actions := {"insure", "stand"} & set(round["you"]["actions"]):
            round = (
                self.act(round, "stand") if "stand" in actions else self.move(round, "insure", accept=False)
            ).ok()
        return round

    def balance(self, currency="PLAY"):
        """Available, and in play."""
        balance = self.get("me").ok()["balances"][currency]
        return balance["available"], balance["in_play"]
