import pytest

from tests.archive.site import Site


@pytest.fixture
def live_site(tmp_path, new_database):
    with Site(tmp_path / "redis", new_database.migrated(), live=True, allow_unsafe_redis=True) as site:
        site.archive()
        yield site
