"""The console's tests share a server with an archive, on SQLite. `operator` and its kin belong to it."""

import pytest

from tests.archive.databases import SqliteDatabases
from tests.archive.studio import Studio
from tests.console.staff import signed_in
from tests.support.redis_servers import Standalone


@pytest.fixture(scope="package")
def studio(tmp_path_factory):
    setup, database = Standalone(tmp_path_factory.mktemp("console")), SqliteDatabases(tmp_path_factory)()
    with Studio(setup, database, outbound_allow="127.0.0.1") as started:
        yield started


@pytest.fixture
def redis(studio):
    return studio.redis


@pytest.fixture
def operator(studio, operator_name):
    return studio.operator(operator_name)


@pytest.fixture
def live_operator(studio, operator_name):
    return studio.operator(operator_name, live=True)


@pytest.fixture
def other_operator(studio, operator_name):
    return studio.operator(f"not {operator_name}")


@pytest.fixture
def staff(operator):
    """Dana, signed in with every scope."""
    return signed_in(operator, name="Dana")
