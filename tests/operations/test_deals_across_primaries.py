"""A deal that was read under one primary cannot commit under the next, where its seed may be known."""

from contextlib import closing

import pytest

from blackjack.app import create_app
from blackjack.redis_client import Redis, Unavailable
from blackjack.settings import Settings
from blackjack.store.commit import Commit
from blackjack.store.registry.api_keys import ApiKeys
from tests.operations.rig import eventually
from tests.operations.setbacks import lost_in_a_failover, lost_in_a_restart
from tests.support.redis_servers import Sentinel, Standalone


class Ann:
    """At a worker of her own, in this process, so that a test can step between a read and its commit."""

    def __init__(self, url, key):
        # With the default wait, the moves that reveal the seed would not be answered.
        settings = Settings(redis_url=url, log_requests=False, wait_replicas=0)
        self._app = create_app(settings, chores=False)
        self._client = self._app.test_client()
        self._headers = {"Authorization": f"Bearer {key}", "Player-Id": "ann"}

    def close(self):
        self._app.extensions["blackjack"].runtime.redis.close()

    def get(self, path):
        return self._client.get(f"/v1/{path}", headers=self._headers).json

    def post(self, path, **body):
        return self._client.post(f"/v1/{path}", json=body, headers=self._headers).json

    def reveal_seed(self, path, **body):
        """Deals by this request, and plays the round out."""
        round = self.post(path, **body)
        if "insure" in round["you"]["actions"]:
            round = self.post(f"rounds/{round['id']}/insure", accept=False)
        if "stand" in round["you"]["actions"]:
            round = self.post(f"rounds/{round['id']}/act", action="stand")
        assert round["fairness"]["server_seed"]
        return round["fairness"]["server_seed_hash"]


def is_reached(redis):
    try:
        return redis.call("SET", "reached", 1)
    except Unavailable:
        return False


class Race:
    def __init__(self, setup, lost, monkeypatch):
        with closing(Redis(setup.url)) as redis:
            key = ApiKeys(redis).create("casino", live=False)
        self.ann, self._elsewhere = Ann(setup.url, key), Ann(setup.url, key)
        self._lost, self._monkeypatch = lost(setup), monkeypatch

    def close(self):
        self.ann.close()
        self._elsewhere.close()

    def deal(self, path, **body):
        """Between this deal's read and its commit, the same deal is played out elsewhere, and then lost.

        So the commit finds every document as it was read. Returns the answer, and the revealed seed's hash.
        """
        revealed, accepted = [], []

        def send_late(commit, redis, *args):
            self._monkeypatch.undo()
            with self._lost:
                revealed.append(self._elsewhere.reveal_seed(path, **body))
            # On a dead connection the commit would never reach the new primary, and prove nothing.
            eventually(lambda: is_reached(redis), "the new primary")
            accepted.append(commit.send(redis, *args))
            return accepted[0]

        self._monkeypatch.setattr(Commit, "send", send_late)
        answer = self.ann.post(path, **body)
        assert accepted == [False]
        return answer, revealed[0]


@pytest.fixture(
    params=[(Standalone, lost_in_a_restart), (Sentinel, lost_in_a_failover)], ids=["restart", "failover"]
)
def race(request, tmp_path, monkeypatch):
    servers, lost = request.param
    with servers(tmp_path, appendfsync="always") as setup, closing(Race(setup, lost, monkeypatch)) as race:
        yield race


def test_a_round_that_was_waiting_for_its_deal_is_voided(race):
    round = race.ann.post("rounds", amount=1000)
    answer, _ = race.deal(f"rounds/{round['id']}/deal")
    assert answer["code"] == "wrong_phase"
    assert (answer["round"]["status"], answer["round"]["end_reason"]) == ("voided", "restarted")
    assert race.ann.get("me")["balances"]["PLAY"]["available"] == 100_000


def test_a_round_that_is_opened_and_dealt_at_once_gets_a_new_seed(race):
    race.ann.get("me")
    round, revealed = race.deal("rounds", amount=1000, deal=True)
    assert len(round["hands"][0]["cards"]) == 2
    assert round["fairness"]["server_seed_hash"] != revealed
