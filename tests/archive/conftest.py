"""Tests here run on SQLite and again on PostgreSQL. `operator` and its kin belong to `studio`."""

from contextlib import ExitStack
from uuid import uuid4

import pytest

from tests.archive.databases import PostgresDatabases, SqliteDatabases
from tests.archive.site import Site
from tests.archive.studio import Studio
from tests.support.postgres import Postgres
from tests.support.redis_servers import Standalone


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database(request, tmp_path_factory):
    """Call it for the URL of an empty database, or call its `migrated` for one that has the tables."""
    if request.param == "sqlite":
        return SqliteDatabases(tmp_path_factory)
    return PostgresDatabases(request.getfixturevalue("postgres"))


@pytest.fixture(scope="package")
def shared_studio(tmp_path_factory):
    """Gives the studio of a name and a kind of database, which is started at its first use.

    Each file runs on one kind and then on the other. pytest ends a fixture whenever its parameter changes,
    so studios that belonged to `studio` and `workshop` would be started twice for every file.
    """
    started = {}
    with ExitStack() as stack:

        def get(name, new_database, **settings):
            key = name, type(new_database)
            if key not in started:
                setup = Standalone(tmp_path_factory.mktemp(name))
                started[key] = stack.enter_context(Studio(setup, new_database(), **settings))
            return started[key]

        yield get


@pytest.fixture(scope="package")
def studio(shared_studio, new_database):
    """Shared, so no test may harm it. Nothing is trimmed until a test calls `studio.trim`."""
    return shared_studio("studio", new_database, outbound_allow="127.0.0.1")


@pytest.fixture(scope="package")
def workshop(shared_studio, new_database):
    """A second shared studio, in which a test may damage its own book."""
    return shared_studio("workshop", new_database)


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
def other_operator(studio):
    return studio.operator(uuid4().hex)


@pytest.fixture
def site(tmp_path, new_database):
    with Site(tmp_path / "redis", new_database.migrated()) as site:
        site.archive()
        yield site
