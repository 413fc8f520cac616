"""Tests here run on SQLite and again on PostgreSQL. `operator` and its kin belong to `studio`."""

from uuid import uuid4

import pytest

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
    """Makes an empty one, and gives its URL."""
    if request.param == "sqlite":
        return lambda: f"sqlite:///{tmp_path_factory.mktemp('archive')}/archive.sqlite"
    postgres = request.getfixturevalue("postgres")
    return lambda: postgres.url(postgres.new_database())


@pytest.fixture(scope="session")
def studio(new_database, tmp_path_factory):
    """Shared, so no test may harm it. Nothing is trimmed until a test calls `studio.trim`."""
    with Studio(
        Standalone(tmp_path_factory.mktemp("studio")), new_database(), outbound_allow="127.0.0.1"
    ) as studio:
        yield studio


@pytest.fixture(scope="session")
def workshop(new_database, tmp_path_factory):
    """Another, in which a test may damage its own book."""
    with Studio(Standalone(tmp_path_factory.mktemp("workshop")), new_database()) as studio:
        yield studio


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
    with Site(tmp_path / "redis", new_database()) as site:
        site.archive()
        yield site
