"""A store that is filling up takes nothing new, and lets rounds finish and money leave."""

from contextlib import closing
from itertools import count

import pytest

from blackjack.redis_client import Redis
from blackjack.service.access.guests import DEMO_OPERATOR
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.core.watermark import Watermark
from blackjack.store.keys import Book
from blackjack.store.operations.servers import health_of
from tests.console.staff import signed_in
from tests.operations.rig import Rig, deal_sixteen, eventually, set_table
from tests.support.client import Client
from tests.support.redis_servers import Cluster, Standalone

MEGABYTE = 2**20


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Rig(
        Cluster(tmp_path_factory.mktemp("redis"), replicas=0), memory_watermark_percent=1, demo=True
    ) as rig:
        rig.setup.hold_steady()
        yield rig


def set_limit(rig, times_what_is_used, book=None):
    """On the book's own shard. 0 lifts it."""
    node = rig.setup.primary((book or rig.book).prefix)
    node.call("CONFIG", "SET", "maxmemory", int(times_what_is_used * int(node.info("memory")["used_memory"])))
    is_past = 0 < times_what_is_used < 100
    eventually(lambda: (rig.metric("redis_memory_ratio") >= 0.01) == is_past, "the worker to notice")


def test_past_the_watermark_new_rounds_are_refused_and_open_ones_finish(rig):
    set_limit(rig, 200)
    ann, bob, cat = rig.players("ann", "bob", "cat")
    idle, busy = set_table(rig.operator, ann), set_table(rig.operator, bob, cat, bet_seconds=600)
    dealt, undealt = deal_sixteen(rig.operator, ann), ann.with_key("first").post("rounds").ok()
    betting = bob.post("rounds", table=busy["id"], amount=100, deal=True).ok()

    set_limit(rig, 50)

    assert rig.operator.get("status").ok()["store"]["memory"] == "full"
    assert "The store is full, so new rounds are refused." in signed_in(rig.operator).open("").ok().text
    for body in ({"amount": 100, "deal": True}, {"table": idle["id"]}):
        answer = ann.with_key("second").post("rounds", **body)
        assert "nearly full" in answer.refused("unavailable")["detail"]
        assert (answer.status, answer.headers["Retry-After"]) == (503, "30")
    assert ann.balance() == (99_000, 1000)
    assert ann.with_key("first").post("rounds").ok(201)["id"] == undealt["id"]
    assert ann.act(dealt, "hit").ok()["status"] == "settled"
    ann.move(undealt, "bet", amount=100).ok()
    assert ann.play_out(ann.move(undealt, "deal").ok())["status"] == "settled"
    assert cat.post("rounds", table=busy["id"], amount=100, deal=True).ok(200)["id"] == betting["id"]
    rig.operator.transfer("ann", "out", 5000).ok()
    assert "new rounds are refused" in rig.server.log()

    set_limit(rig, 0)
    ann.with_key("second").post("rounds", amount=100, deal=True).ok(201)


def test_an_operator_is_warned_shortly_before_the_watermark(rig):
    set_limit(rig, 0)
    used = int(rig.setup.primary(rig.book.prefix).info("memory")["used_memory"])
    rig.setup.primary(rig.book.prefix).call("CONFIG", "SET", "maxmemory", 1000 * used)
    with closing(Redis(rig.setup.url, timeout_seconds=20)) as redis:
        percent = 100 * health_of(redis, redis.primary_of(rig.book.prefix)).memory_share
        states = [Watermark(redis, percent * times).memory_of(rig.book) for times in (2, 1.055, 0.5)]
    assert states == ["ok", "filling", "full"]


def test_past_the_watermark_nothing_new_is_written(rig):
    set_limit(rig, 0)
    operator, eve = rig.operator, rig.operator.token_for("eve")
    table = set_table(operator)
    set_limit(rig, 50)
    node = rig.setup.primary(rig.book.prefix)

    def names():
        # Less those that expire by themselves.
        return {name for name in node.call("KEYS", rig.book.prefix + "*") if node.call("TTL", name) == -1}

    before = names()
    answers = [
        eve.post("tables"),
        eve.post(f"tables/{table['id']}/join"),
        operator.post("tables"),
        operator.get("players/newcomer"),
        operator.acting_for("newcomer").get("me"),
        operator.delete("players/eve/suspend"),
        operator.post("rulesets", id="new"),
        operator.post("rulesets/friends/archive"),
        operator.post("test/shoes", player="eve"),
    ]
    assert all("nearly full" in answer.refused("unavailable")["detail"] for answer in answers)
    assert names() <= before
    assert eve.balance() == (100_000, 0)
    set_limit(rig, 0)


def test_past_the_watermark_the_operator_still_ends_rounds_moves_money_and_shuts_out(rig):
    set_limit(rig, 0)
    operator, (fay, gus) = rig.operator, rig.players("fay", "gus")
    table = set_table(operator, fay, gus)
    rounds = [deal_sixteen(operator, fay) for _ in range(3)]
    operator.stack("TS 6H", dealer="9D AC", player="gus")
    offered = gus.post("rounds", amount=1000, deal=True).ok()
    set_limit(rig, 50)

    operator.token_for("gus").move(offered, "insure", accept=False).ok()
    operator.post(f"rounds/{rounds[0]['id']}/finish").ok()
    operator.post(f"rounds/{rounds[1]['id']}/void", force=True).ok()
    operator.post(f"test/rounds/{rounds[2]['id']}/timeout").ok()
    fay.post(f"tables/{table['id']}/leave").ok()
    operator.post(f"tables/{table['id']}/close").ok()
    operator.transfer("fay", "in", 5).ok()
    operator.post("players/fay/suspend").ok()
    operator.post("players/fay/limits", loss_per_day=1000).ok()
    operator.post("players/fay/exclude", until="2090-01-01").ok()
    operator.delete("players/fay/tokens").ok()
    set_limit(rig, 0)


def test_past_the_watermark_a_guest_can_come_back_but_no_new_one_is_made(rig):
    set_limit(rig, 0)
    visitor, demo = Client(rig.server.port), Book.of(DEMO_OPERATOR, live=False)
    guest = visitor.post("demo/guests").ok(201)
    set_limit(rig, 50, demo)
    visitor.post("demo/guests").refused("unavailable")
    visitor.post("demo/guests", guest_pass=guest["guest_pass"]).ok(200)
    set_limit(rig, 0, demo)


def test_a_book_on_another_shard_plays_on(rig):
    full = rig.setup.primary(rig.book.prefix)
    others = (rig.new_operator() for _ in count())
    other = next(operator for operator, book in others if rig.setup.primary(book.prefix) is not full)
    set_limit(rig, 50)
    rig.operator.acting_for("dan").post("rounds").refused("unavailable")
    other.acting_for("dan").post("rounds").ok(201)


def test_a_store_that_is_quite_full_refuses_whole_moves_and_still_reads(tmp_path):
    with Rig(Standalone(tmp_path)) as rig:
        (ann,) = rig.players("ann")
        round = deal_sixteen(rig.operator, ann)
        rig.setup.primary().call("CONFIG", "SET", "maxmemory", 1)
        ann.act(round, "hit").refused("unavailable")
        assert ann.get(f"rounds/{round['id']}").ok()["version"] == round["version"]
        rig.setup.primary().call("CONFIG", "SET", "maxmemory", 100 * MEGABYTE)
        assert ann.act(round, "hit").ok()["you"]["net"] == 1000


def test_with_no_maxmemory_the_watermark_goes_by_the_machines_memory(tmp_path):
    with Standalone(tmp_path) as setup, closing(Redis(setup.url)) as redis:
        memory = setup.primary().info("memory")
        assert memory["maxmemory"] == "0"
        percent = 100 * (int(memory["used_memory"]) + 8 * MEGABYTE) / int(memory["total_system_memory"])
        watermark, book = Watermark(redis, percent), Book.of("studio", live=False)
        watermark.require_room(book, "refused", creates=True)
        redis.call("SETRANGE", "ballast", 16 * MEGABYTE, "x")
        watermark.read()
        with pytest.raises(ServiceRefusal, match="nearly full"):
            watermark.require_room(book, "refused", creates=True)
