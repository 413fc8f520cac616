"""A game costs a move no round trip."""

from collections import defaultdict
from contextlib import closing

import pytest

from blackjack.redis_client import Redis
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import seat
from tests.games.lobby import create, set_rules
from tests.support.hands_on import local_worker
from tests.support.proxy import Proxy
from tests.support.redis_servers import Standalone


@pytest.mark.parametrize("at_a_table", [False, True])
def test_each_request_of_a_round_takes_two_round_trips(tmp_path, at_a_table):
    with Standalone(tmp_path) as store, Proxy(store.port) as proxy, closing(Redis(store.url)) as redis:
        secret = ApiKeys(redis).create("acme", live=False)
        with local_worker(store.url_through(proxy.port), secret) as operator:
            create(operator, rules={"cut_card": 200}).ok()
            ann = operator.acting_for("ann")
            host = {"table": seat(operator, "ann", game="vip")["id"]} if at_a_table else {"player": "ann"}
            where, trips = host if at_a_table else {"game": "vip"}, defaultdict(list)

            def counted(verb, path, **body):
                before = proxy.round_trips
                answer = ann.post(path, **body).ok()
                trips[verb].append(proxy.round_trips - before)
                return answer

            for number in range(1, 6):
                operator.stack("TS 9H", dealer="TD 7C", **host)
                round = f"rounds/{counted('create', 'rounds', **where)['id']}"
                set_rules(operator, max_bet=1000 * number)
                counted("bet", f"{round}/bet", amount=100)
                counted("deal", f"{round}/deal")
                counted("act", f"{round}/act", action="stand")
    # The least, since the key is looked up again now and then.
    assert [min(each) for each in trips.values()] == [2] * 4
