"""Every POST honours Idempotency-Key. A new route fails here until it has a request in `REQUESTS`."""

import re
from functools import partial
from uuid import uuid4

import pytest

from blackjack.outbound.signing import MOST_RETIRED
from blackjack.service.access.guests import RENEWALS_AN_HOUR
from blackjack.web.routes import all_routes
from tests.books.play import leave_open, lose, seat
from tests.games.lobby import create
from tests.support.client import Client
from tests.support.crowd import at_once
from tests.support.endpoint import LOOPBACK, Endpoint
from tests.support.server import Server
from tests.support.wallet import Wallet
from tests.tournaments import cup

POSTS = [route.path.removeprefix("/v1/") for route in all_routes() if route.method == "POST"]


@pytest.fixture(scope="module")
def demo():
    """It has an archive, for webhooks, and guests."""
    patient = {"BLACKJACK_REDIS_TIMEOUT_MS": "20000", "BLACKJACK_DATABASE_TIMEOUT_MS": "20000"}
    with Server(None, workers=2, env=LOOPBACK | patient, args=["--demo"]) as server:
        yield server


@pytest.fixture(scope="module")
def url():
    with Endpoint(lambda call: (200, b'{"balance":0}')) as endpoint:
        yield endpoint.url


@pytest.fixture
def scene(demo, url):
    scene = Scene(demo, url)
    yield scene
    scene.operator.delete("maintenance").ok()
    for webhook in scene.operator.get("webhooks").ok()["data"]:
        scene.operator.delete(f"webhooks/{webhook['id']}").ok()


class Scene:
    """Makes what a request needs. Tests share one operator, so each has names of its own."""

    def __init__(self, server, url):
        self.anyone = Client(server.port)
        self.operator = Client(server.port, re.search(r"KEY=(\S+)", server.log())[1])
        self.url = url
        self.name = "n" + uuid4().hex[:10]
        self.currency = self.name.upper()
        self.player = self.operator.acting_for(self.name)

    def undealt(self):
        return self.player.post("rounds", amount=1000).ok()["id"]

    def dealt(self, dealer="TD 7C"):
        return leave_open(self.operator, self.name, dealer=dealer)["id"]

    def table(self):
        return seat(self.operator, self.name)["id"]

    def ruleset(self):
        return self.operator.post("rulesets", id=self.name, rules={}).ok()["id"]

    def game(self):
        return create(self.operator, self.name).ok()["id"]

    def tournament(self, *players):
        return cup.create(self.operator, *players, id=self.name, game=self.name)["id"]

    def wallet(self):
        return self.operator.post("wallets", currency=self.currency, url=self.url).ok()["currency"]

    def webhook(self):
        return self.operator.post("webhooks", url=self.url).ok()["id"]


# For each route: the caller, the value in its path, and its body.
REQUESTS = {
    "rounds": lambda s: (s.player, None, {"amount": 1000}),
    "rounds/{id}/bet": lambda s: (s.player, s.undealt(), {"amount": 2000}),
    "rounds/{id}/deal": lambda s: (s.player, s.undealt(), {}),
    "rounds/{id}/insure": lambda s: (s.player, s.dealt(dealer="7C AD"), {"accept": False}),
    "rounds/{id}/act": lambda s: (s.player, s.dealt(), {"action": "stand"}),
    "rounds/{id}/finish": lambda s: (s.operator, s.dealt(), {}),
    "rounds/{id}/void": lambda s: (s.operator, s.undealt(), {"reason": "A mistake"}),
    "rounds/{id}/adjustments": lambda s: (
        s.operator,
        lose(s.operator, s.name)["id"],
        {"reference": s.name, "player": s.name, "amount": 1, "reason": "Goodwill"},
    ),
    "tables": lambda s: (s.operator, None, {}),
    "tables/{id}/join": lambda s: (s.player, seat(s.operator)["id"], {}),
    "tables/join": lambda s: (s.player, None, {"code": seat(s.operator, private=True)["invite_code"]}),
    "tables/{id}/invite": lambda s: (s.operator, seat(s.operator, private=True)["id"], {}),
    "tables/{id}/bots": lambda s: (s.operator, seat(s.operator)["id"], {}),
    "tables/{id}/leave": lambda s: (s.player, s.table(), {}),
    "tables/{id}/kick": lambda s: (s.operator, s.table(), {"player": s.name}),
    "tables/{id}/close": lambda s: (s.operator, s.table(), {}),
    "players/{id}/tokens": lambda s: (s.operator, s.name, {}),
    "players/{id}/suspend": lambda s: (s.operator, s.name, {}),
    "players/{id}/exclude": lambda s: (s.operator, s.name, {"until": "2099-01-01"}),
    "players/{id}/limits": lambda s: (s.operator, s.name, {"currency": "PLAY", "loss_per_day": 5000}),
    "players/{id}/free-bets": lambda s: (
        s.operator,
        s.name,
        {"reference": s.name, "game": s.game(), "amount": 1000, "count": 3, "expires_at": "2099-01-01"},
    ),
    "transfers": lambda s: (
        s.operator,
        None,
        {"reference": s.name, "player": s.name, "direction": "in", "amount": 1},
    ),
    "wallets": lambda s: (s.operator, None, {"currency": s.currency, "url": s.url}),
    "wallets/{currency}/rotate": lambda s: (s.operator, s.wallet(), {}),
    "webhooks": lambda s: (s.operator, None, {"url": s.url}),
    "webhooks/{id}/pause": lambda s: (s.operator, s.webhook(), {}),
    "webhooks/{id}/resume": lambda s: (s.operator, s.webhook(), {}),
    "webhooks/{id}/rotate": lambda s: (s.operator, s.webhook(), {}),
    "webhooks/{id}/test": lambda s: (s.operator, s.webhook(), {}),
    "keys": lambda s: (s.operator, None, {"scopes": ["read"]}),
    "games": lambda s: (
        s.operator,
        None,
        {"id": s.name, "name": "A", "ruleset": "classic", "currency": "PLAY"},
    ),
    "tournaments": lambda s: (s.operator, None, cup.TERMS | {"id": s.name, "game": s.game()}),
    "tournaments/{id}/join": lambda s: (s.player, s.tournament(), {}),
    "tournaments/{id}/cancel": lambda s: (s.operator, s.tournament(s.name), {}),
    "tournaments/{id}/disqualify": lambda s: (
        s.operator,
        s.tournament(s.name),
        {"player": s.name, "reason": "Two accounts"},
    ),
    "test/tournaments/{id}/end": lambda s: (s.operator, s.tournament(s.name), {}),
    "rulesets": lambda s: (s.operator, None, {"id": s.name, "rules": {}}),
    "rulesets/{id}/archive": lambda s: (s.operator, s.ruleset(), {}),
    "maintenance": lambda s: (s.operator, None, {"message": "Back soon"}),
    "test/shoes": lambda s: (s.operator, None, {"player": s.name, "hands": [["8S", "8H"]]}),
    "test/rounds/{id}/timeout": lambda s: (s.operator, s.dealt(), {}),
    "console/links": lambda s: (s.operator, None, {}),
    "demo/guests": lambda s: (s.anyone, None, {}),
}


def request_to(scene, route):
    """The caller under a key of this test's own, and a function that sends the request."""
    caller, value, body = REQUESTS[route](scene)
    caller = caller.with_key(scene.name)
    return caller, partial(caller.post, re.sub(r"\{\w+\}", str(value), route), **body)


@pytest.mark.parametrize("route", POSTS)
def test_a_repeat_is_replayed(scene, route):
    _, send = request_to(scene, route)
    first, repeat = send(), send()
    assert repeat.ok(first.status).keys() == first.ok().keys()
    assert (first.headers["Idempotent-Replayed"], repeat.headers["Idempotent-Replayed"]) == (None, "true")
    for field in ("id", "player", "secret", "guest_pass", "url"):
        assert repeat.body.get(field) == first.body.get(field)


@pytest.mark.parametrize("route", POSTS)
def test_a_key_that_another_request_has_used_is_refused(scene, route):
    caller, send = request_to(scene, route)
    if caller.secret:
        caller.post("tables", name="Another").ok()
    else:
        caller.post(route, guest_pass="gp_" + "0" * 40).ok()
    send().refused("idempotency_key_reused")


@pytest.mark.parametrize(
    "route", ["wallets", "wallets/{currency}/rotate", "webhooks", "webhooks/{id}/rotate"]
)
def test_a_repeat_gives_the_same_secret_however_many_have_been_issued_since(scene, route):
    _, send = request_to(scene, route)
    first, *copies = (answer.ok() for answer in at_once(*[send] * 4))
    rotate = f"webhooks/{first['id']}/rotate" if "id" in first else f"wallets/{first['currency']}/rotate"
    later = {scene.operator.post(rotate).ok()["secret"] for _ in range(MOST_RETIRED + 2)}
    assert {each["secret"] for each in (*copies, send().ok())} == {first["secret"]}
    assert first["secret"] not in later


def test_a_retried_rotation_does_not_push_out_the_secret_that_is_deployed(scene):
    with Wallet() as wallet:
        wallet.connect(scene.operator, scene.currency)
        for _ in range(10 * MOST_RETIRED):
            new = scene.operator.with_key(scene.name).post(f"wallets/{scene.currency}/rotate").ok()["secret"]
        deployed = wallet.secret
        for wallet.secret in (deployed, new):
            scene.player.get("me").ok()
            assert wallet.await_accepted("balance")
            wallet.calls.clear()


def test_a_repeat_of_a_new_url_shows_no_secret(scene):
    scene.wallet()
    for _ in range(2):
        moved = scene.operator.with_key(scene.name).post(
            "wallets", currency=scene.currency, url=scene.url + "/v2"
        )
        assert "secret" not in moved.ok(200)


def test_a_tokens_repeat_is_a_fresh_token_and_both_work(scene):
    _, send = request_to(scene, "players/{id}/tokens")
    tokens = {answer.ok(201)["token"] for answer in at_once(*[send] * 4)}
    assert [Client(scene.anyone.port, each).get("me").ok()["id"] for each in tokens] == [scene.name] * 4


def test_a_guests_repeats_make_one_guest_and_count_as_renewals(scene):
    _, send = request_to(scene, "demo/guests")
    guests = [answer.ok(201) for answer in at_once(*[send] * 4)]
    guests += [send().ok(201) for _ in range(RENEWALS_AN_HOUR - 3)]
    assert len({(each["player"], each["guest_pass"]) for each in guests}) == 1
    assert Client(scene.anyone.port, guests[-1]["token"]).get("me").ok()["id"] == guests[0]["player"]
    send().refused("rate_limited")
