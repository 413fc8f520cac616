"""schemathesis against the running server. Most of its made-up ids are swapped for real ones."""

from contextlib import suppress
from uuid import uuid4
from zlib import crc32

import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from blackjack.engine.refusal import Refusal
from blackjack.outbound.guard import check_url
from blackjack.settings import networks
from tests.archive.studio import Studio
from tests.free_bets.grants import give
from tests.support.contract import CONTRACT, check_response
from tests.support.endpoint import Endpoint
from tests.support.redis_servers import Standalone
from tests.support.wallet import Wallet
from tests.tables.evening import set_table
from tests.tournaments import cup
from tests.wallets import gems

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]
CONFIG = {
    "seed": 21,
    "generation": {"mode": "all", "with-security-parameters": False},
    "phases": {"coverage": {"unexpected-methods": ["PUT"]}},
}
# A real table's stream never ends. tests/tables holds each of its frames to the contract.
ENDLESS = "stream_table"
ALLOWED = "127.0.0.1"

schema = schemathesis.openapi.from_dict(CONTRACT, config=schemathesis.Config.from_dict(CONFIG))


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """With an archive, so that every route can succeed. No server without one could share its Redis."""
    folder = tmp_path_factory.mktemp("fuzzing")
    database = f"sqlite:///{folder}/archive.sqlite"
    with Studio(
        Standalone(folder), database, demo=True, rate_limit_per_minute=0, outbound_allow=ALLOWED
    ) as studio:
        yield studio


@pytest.fixture(scope="module")
def endpoint():
    with Endpoint(lambda call: (200, b'{"balance":100000}')) as endpoint:
        yield endpoint


@pytest.fixture
def operator(studio, operator_name):
    """Each operation has an operator of its own, so one that pauses play or revokes a key stops no other."""
    return studio.operator(operator_name)


class Casino:
    """Keeps something real for one operation to aim at, in the phase that it needs."""

    def __init__(self, operator, url, caught_up):
        self.operator, self.url, self.caught_up = operator, url, caught_up
        self.ann, self.bob = operator.acting_for("ann"), operator.acting_for("bob")
        self.succeeded = False
        self.must_succeed = False
        self._target = None
        self._round = None
        self._rounds = 0

    def aim(self, case, name):
        if name != ENDLESS:
            self._target = self._target or self._make_target(case.path, name)
            case.path_parameters = self._target
        for given in (case.body, case.query):
            if isinstance(given, dict) and isinstance(given.get("table"), str):
                given["table"] = self._table()["id"]
        if name == "join_table_by_code" and isinstance(case.body, dict) and not self.succeeded:
            case.body["code"] = self._table(private=True)["invite_code"]
        if name == "create_tournament" and isinstance(case.body, dict) and not self.succeeded:
            case.body = cup.TERMS | {"game": self._game()}
        if name == "grant_free_bets" and isinstance(case.body, dict) and not self.succeeded:
            case.body |= {"game": "vip", "amount": 1000, "expires_at": "2099-01-01"}
        if str(case.query.get("wait")) in map(str, range(1, 31)):
            case.query["wait"] = 0

    def keep_at_home(self, case):
        """Any URL that the service would call becomes our own listener's."""
        if isinstance(case.body, dict) and isinstance(case.body.get("url"), str):
            with suppress(Refusal):
                check_url(case.body["url"], networks(ALLOWED))
                case.body["url"] = self.url

    def note_success(self, method):
        self.succeeded = True
        if method != "GET":
            self._target = None

    def _make_target(self, path, name):
        if "players/{id}/free-bets" in path:
            reference = give(self.operator, uuid4().hex, "bob")["id"]
            return {"id": "bob"} | ({"reference": reference} if "{reference}" in path else {})
        if "rounds/{" in path:
            return {"id": self._new_round(name)}
        if "tables/{" in path:
            return {"id": self._table(private=name == "replace_invite_code")["id"]}
        if "games/{" in path:
            return {"id": self._game()}
        if "tournament-entries/{" in path:
            id = cup.create(self.operator, "ann", id=uuid4().hex, game=uuid4().hex, buy_in=0)["id"]
            return {"id": cup.entry_of(self.operator.acting_for("ann"), id)["id"]}
        if "tournaments/{" in path:
            return {"id": cup.create(self.operator, "ann", id=uuid4().hex, game=uuid4().hex, buy_in=0)["id"]}
        if "keys/{" in path:
            return {"id": self.operator.post("keys", scopes=["read"]).ok()["id"]}
        if "adjustments/{" in path:
            terms = {"reference": "goodwill", "player": "ann", "amount": 100, "reason": "An outage"}
            self.operator.post(f"rounds/{self._new_round('create_adjustment')}/adjustments", **terms).ok()
            return {"reference": terms["reference"]}
        if "webhooks/{" in path:
            for earlier in self.operator.get("webhooks").ok()["data"]:
                self.operator.delete(f"webhooks/{earlier['id']}").ok()
            return {"id": self.operator.post("webhooks", url=self.url).ok()["id"]}
        if "wallets/{" in path:
            return {"currency": self.operator.post("wallets", currency="GEMS", url=self.url).ok()["currency"]}
        if "wallet-calls/{" in path:
            return {"id": self._wallet_call()}
        if "transfers/{" in path:
            return {"reference": self.operator.transfer("ann", "in", 100).ok()["reference"]}
        return {
            "/v1/players/{id}": {"id": "bob"},
            "/v1/rulesets/{id}": {"id": "friends"},
            "/play/{folder}/{file}": {"folder": "app", "file": "main.js"},
            "/docs/{file}": {"file": "start.js"},
        }.get("/".join(path.split("/")[:4]), {})

    def _table(self, private=False):
        """Ann creates a private one, since only its creator and the operator may replace its code."""
        if not private:
            return set_table(self.operator, self.bob, self.ann)
        table = self.operator.token_for("ann").post("tables", private=True).ok()
        return self.operator.get(f"tables/{table['id']}").ok()

    def _game(self):
        game = {"id": uuid4().hex, "name": "A game", "ruleset": "classic", "currency": "PLAY"}
        return self.operator.post("games", **game).ok()["id"]

    def _wallet_call(self):
        with Wallet(ann=100_000) as wallet:
            wallet.connect(self.operator, gems.GEMS)
            gems.until_made(lambda: gems.bet(self.ann))
            self.caught_up()
            return wallet.bodies("debit")[-1]["id"]

    def _new_round(self, name):
        """By turns at a table and solo."""
        if self._round:
            self.operator.post(f"rounds/{self._round}/void", force=True)
        for player in ("ann", "bob"):
            self.operator.transfer(player, "in", 200_000).ok()
        self._rounds += 1
        place = {"table": self._table()["id"]} if self._rounds % 2 else {}
        up_card = "AC" if name == "insure" else "6C"
        self.operator.stack("8S 8H", dealer=f"9D {up_card}", **place or {"player": "ann"})
        dealt = name not in ("bet", "deal", "void_round")
        self._round = self.ann.post("rounds", amount=1000, deal=dealt, **place).ok()["id"]
        if name in ("create_adjustment", "list_round_adjustments", "verify_round"):
            self.operator.post(f"rounds/{self._round}/finish").ok()
        return self._round


@pytest.fixture
def casino(studio, book, operator, endpoint):
    casino = Casino(operator, endpoint.url, lambda: studio.caught_up(book))
    casino.bob.get("me").ok()
    yield casino
    assert casino.succeeded or not casino.must_succeed, "No request got past the refusals."


@pytest.fixture(params=["operator", "player"])
def caller(request, operator):
    return operator if request.param == "operator" else operator.token_for("ann")


@schema.parametrize()
@settings(max_examples=25, derandomize=True, suppress_health_check=list(HealthCheck))
def test_no_request_gets_a_fault_or_an_answer_outside_the_contract(case, studio, casino, caller):
    operation = CONTRACT["paths"][case.path][case.operation.method]
    name, security = operation["operationId"], operation.get("security", CONTRACT["security"])
    has_key, takes_players = caller is casino.operator, {"token": []} in security
    casino.must_succeed = name != ENDLESS and (has_key or takes_players or not security)
    if "501" in operation["responses"] and not casino.succeeded:
        casino.caught_up()

    # Chosen by the case itself, so that a failure comes again.
    if crc32(repr((case.path_parameters, case.query, case.body)).encode()) % 5 or not casino.succeeded:
        casino.aim(case, name)
        case.headers.pop("Player-Id", None)
        if has_key and operation["responses"]["400"]["$ref"].endswith("PlayerRequired"):
            case.headers["Player-Id"] = "ann"
    casino.keep_at_home(case)
    response = case.call(base_url=studio.server.url, headers=caller.all_headers(), timeout=60)

    case.validate_response(response, checks=CHECKS)
    headers = {name: response.headers[name.lower()][0] for name in ("Request-Id", "Content-Type")}
    body = response.json() if "json" in headers["Content-Type"] else None
    check_response(case.method, response.request.path_url, response.status_code, headers, body)
    if response.status_code < 300:
        casino.note_success(case.method)
