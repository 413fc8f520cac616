"""SIGTERM behind a load balancer: `/readyz` fails, and everything else is served for a while."""

import os
import signal
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.operations.rig import Rig, deal_sixteen, eventually, set_table
from tests.support.client import Client
from tests.support.redis_servers import Standalone
from tests.support.stream import Stream


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["to the master", "to every process"])
def test_play_goes_on_while_readyz_fails_until_ctrl_c_cuts_the_drain_short(tmp_path, send):
    with Rig(Standalone(tmp_path), workers=2, drain_seconds=3600) as rig:
        (ann,), balancer, table = rig.players("ann"), Client(rig.server.port), set_table(rig.operator)
        balancer.get("/readyz").ok()
        workers = rig.server.worker_pids()
        with Stream(rig.operator, table) as stream:
            stream.table()
            send(rig.server.pid, signal.SIGTERM)
            eventually(lambda: balancer.get("/readyz").status == 503, "the drain")
            os.kill(rig.server.pid, signal.SIGTERM)
            for _ in range(20):
                assert "about to stop" in balancer.get("/readyz").refused("unavailable")["detail"]
                balancer.get("/healthz").ok()
                assert ann.act(deal_sixteen(rig.operator, ann), "hit").ok()["you"]["net"] == 1000
            ann.post(f"tables/{table['id']}/join").ok()
            assert "ann" in [seat["player"] for seat in stream.table()["players"]]
            assert rig.server.worker_pids() == workers
            assert balancer.get("/healthz").headers["Connection"] == "close"

            os.kill(rig.server.pid, signal.SIGINT)
            stream.read_to_end()
        assert rig.server.wait() == 0


def test_the_server_stops_by_itself_once_the_time_is_up(tmp_path):
    with Rig(Standalone(tmp_path), drain_seconds=2) as rig:
        with closing(HTTPConnection("127.0.0.1", rig.server.port, timeout=40)) as connection:
            connection.request("GET", "/readyz")
            assert connection.getresponse().headers["Connection"] == "keep-alive"
        began = time.monotonic()
        assert rig.server.stop() == 0
        assert time.monotonic() - began >= 2
        assert {line["level"] for line in rig.log()} <= {"info"}


def test_one_worker_fewer_is_no_drain_and_a_worker_that_starts_during_one_fails_readyz(tmp_path):
    with Rig(Standalone(tmp_path), workers=2, drain_seconds=3600) as rig:
        balancer = Client(rig.server.port)
        os.kill(rig.server.pid, signal.SIGTTOU)
        eventually(lambda: balancer.get("/readyz").ok() and len(rig.server.worker_pids()) == 1, "one to go")

        os.kill(rig.server.pid, signal.SIGTERM)
        eventually(lambda: balancer.get("/readyz").status == 503, "the drain")
        (worker,) = rig.server.worker_pids()
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: worker not in rig.server.worker_pids(), "the worker to die")
        balancer.get("/readyz").refused("unavailable")
        os.kill(rig.server.pid, signal.SIGINT)
        assert rig.server.wait() == 0
