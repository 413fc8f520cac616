"""One real Redis and one real gunicorn serve most tests in a process. Each is an operator of its own."""

import gc
import os
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from blackjack.redis_client import Redis
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from tests import suites
from tests.support.client import Client
from tests.support.endpoint import LOOPBACK
from tests.support.redis_servers import Cluster, LeastAcl, Sentinel, Standalone
from tests.support.server import Server

SETUPS = {"standalone": Standalone, "sentinel": Sentinel, "cluster": Cluster, "acl": LeastAcl}
MOST_WORKERS = 12
# No test harms the shared Redis, so a slow reply from it means only a busy machine.
REDIS_PATIENCE_SECONDS = 20

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--redis", choices=SETUPS, default="standalone", help="The set-up behind the shared server."
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: run by `make test-slow`. See tests/suites.py.")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More than the cores, since some tests mostly wait. Each starts its own servers, so not many more."""
    return min((os.cpu_count() or 1) + 2, MOST_WORKERS)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Nearly all that collection loads lives for the whole run, so the garbage collector need not walk it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_itemcollected(item):
    if suites.is_slow(item):
        item.add_marker("slow")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    items.sort(key=suites.start_order)
    # On another set-up, a test that does not use the shared one would only repeat itself.
    if config.getoption("--redis") != "standalone":
        config.hook.pytest_deselected(
            items=[item for item in items if "redis_setup" not in item.fixturenames]
        )
        items[:] = [item for item in items if "redis_setup" in item.fixturenames]


@pytest.fixture(scope="session")
def redis_setup(request, tmp_path_factory):
    with SETUPS[request.config.getoption("--redis")](tmp_path_factory.mktemp("redis")) as setup:
        setup.hold_steady()
        yield setup


@pytest.fixture(scope="session")
def redis(redis_setup):
    client = Redis(redis_setup.url, timeout_seconds=REDIS_PATIENCE_SECONDS)
    yield client
    client.close()


@pytest.fixture(scope="session")
def server(redis_setup):
    patient = {
        "BLACKJACK_REDIS_TIMEOUT_MS": str(1000 * REDIS_PATIENCE_SECONDS),
        "BLACKJACK_WALLET_TIMEOUT_MS": "30000",
    }
    with Server(redis_setup.service_url, workers=3, env=patient | LOOPBACK) as server:
        yield server


@pytest.fixture
def operator_name():
    return uuid4().hex


@pytest.fixture
def book(operator_name):
    """The test-mode book of `operator`."""
    return Book.of(operator_name, live=False)


@pytest.fixture
def operator(server, redis, operator_name):
    return Client(server.port, ApiKeys(redis).create(operator_name, live=False))


@pytest.fixture
def live_operator(server, redis, operator_name):
    return Client(server.port, ApiKeys(redis).create(operator_name, live=True))


@pytest.fixture
def other_operator(server, redis):
    return Client(server.port, ApiKeys(redis).create(uuid4().hex, live=False))


@pytest.fixture
def ann(operator):
    return operator.acting_for("ann")


@pytest.fixture
def bob(operator):
    return operator.acting_for("bob")
