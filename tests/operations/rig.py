"""A Redis and a server of a test's own, which it may harm, and what an operator reads of them."""

import json
import subprocess
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from uuid import uuid4

from prometheus_client.parser import text_string_to_metric_families

from blackjack.redis_client import Redis
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from tests.support.client import Answer, Client
from tests.support.redis_process import wait_until
from tests.support.server import BLACKJACK, Server, clean_environment

METRICS_TOKEN = "a-token-for-prometheus"
PATIENCE_SECONDS = 60


def eventually(check, what):
    return wait_until(check, what, PATIENCE_SECONDS)


class Rig(ExitStack):
    """Takes settings by their own names: `Rig(setup, log_requests="false")`."""

    def __init__(self, setup, workers=1, **settings):
        super().__init__()
        self.setup = setup
        settings = {"metrics_token": METRICS_TOKEN} | settings
        self._env = {f"BLACKJACK_{name.upper()}": str(value) for name, value in settings.items()}
        self._workers = workers

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.setup)
            self.redis = stack.enter_context(closing(Redis(self.setup.url)))
            self.server = stack.enter_context(self.new_server())
            self.operator, self.book = self.new_operator()
            self.push(stack.pop_all())
        return self

    def new_server(self):
        return Server(self.setup.url, self._workers, self._env)

    def new_operator(self, live=False):
        name = uuid4().hex
        return Client(self.server.port, ApiKeys(self.redis).create(name, live)), Book.of(name, live)

    def players(self, *names):
        return [self.operator.acting_for(name) for name in names]

    def command(self, *args):
        env = clean_environment({"REDIS_URL": self.setup.url})
        return subprocess.run([*BLACKJACK, *args], env=env, input="", capture_output=True, text=True)

    def log(self):
        """Every whole line after the greeting, each of which must be JSON."""
        return [json.loads(line) for line in self.server.log().partition("listening on")[2].split("\n")[1:-1]]

    def logged(self, answer):
        """The lines about one request, its own last."""

        def lines():
            found = [line for line in self.log() if line.get("request_id") == answer.headers["Request-Id"]]
            return found if found and found[-1]["message"] == "request" else None

        return eventually(lines, "the request's line")

    def get_unchecked(self, path, headers):
        """For answers that the contract does not list."""
        with closing(HTTPConnection("127.0.0.1", self.server.port, timeout=40)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())

    def scrape(self, authorization=f"Bearer {METRICS_TOKEN}"):
        answer = self.get_unchecked("/metrics", {"Authorization": authorization})
        return answer.status, answer.body

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        status, text = self.scrape()
        assert status == 200, text
        samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        return sum(
            s.value for s in samples if s.name == f"blackjack_{name}" and labels.items() <= s.labels.items()
        )

    def await_metric(self, name, value, **labels):
        eventually(lambda: self.metric(name, **labels) == value, f"{name} to be {value}")


def deal_sixteen(operator, player):
    """A round that waits for its player, who loses by standing."""
    operator.stack("TS 6H", dealer="TD 9C", draws="5S", player=player.player)
    return player.post("rounds", amount=1000, deal=True).ok()


def set_table(operator, *players, **settings):
    table = operator.post("tables", ruleset="classic", bank="house", seats=3, **settings).ok()
    for player in players:
        player.post(f"tables/{table['id']}/join").ok()
    return table
