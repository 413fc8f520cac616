"""Reading the database's URL. Nothing here connects."""

import pytest
from click import ClickException

from blackjack.cli.connection import open_database


@pytest.fixture
def address_of(monkeypatch, tmp_path):
    def address_of(url):
        monkeypatch.setenv("BLACKJACK_DATABASE_URL", url)
        with open_database(tmp_path) as database:
            return database.address

    return address_of


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("postgres://ann:hunter?2@db:5433/x?sslmode=require", "postgresql://db:5433/x"),
        ("postgresql://db:5432/x?user=ann%40corp&password=p%40hunter2", "postgresql://db:5432/x"),
        ("postgresql://[::1]/x", "postgresql://[::1]/x"),
        ("postgresql:///x?host=/run/postgresql", "postgresql:///x"),
        ("postgresql:///x?host=a:5432&host=b:5433", "postgresql:///x"),
        ("postgres://ann:hunter,2@a:5432,b:5433/x?sslmode=require", "postgresql://a:5432,b:5433/x"),
        ("postgresql://a,[::1]:5433,c/x", "postgresql://a,[::1]:5433,c/x"),
        ("postgresql://a,b?port=5433", "postgresql://a,b"),
        ("postgresql:///x?host=a,b&port=5433", "postgresql:///x"),
        ("sqlite:////data/archive.sqlite", "sqlite:////data/archive.sqlite"),
    ],
)
def test_a_url_gives_an_address_with_no_password(address_of, url, address):
    assert address_of(url) == address


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("mysql://db/x", "must be postgresql://"),
        ("postgresql", "must be postgresql://"),
        ("sqlite://", "must be postgresql://"),
        ("sqlite:///:memory:", "sqlite:///file"),
        ("sqlite:///%3Amemory:", "sqlite:///file"),
        ("sqlite:///x?timeout=long", "no options"),
        ("sqlite:///x%00", "sqlite:///file"),
        ("postgres://ann:hunter/2@db/x", "percent-encoded"),
        ("postgres://ann:hunter\udce9@db/x", "percent-encoded"),
        ("postgres://db:5432/x?password=p@hunter2", "percent-encoded"),
        ("postgres://db?password=p@hunter2", "percent-encoded"),
        ("postgres://db/x?password=p&hunter2=3", "percent-encode any &"),
        ("postgres://db/x?autocommit=true", "does not know"),
        ("postgres://db/x?plugin=a", "does not know"),
        ("postgres://db/x?port=hunter2", "port number"),
        ("postgres://db:65536/x", "1 to 65535"),
        ("postgres://ann:hunter2@a:5432,b:65536/x", "1 to 65535"),
        ("postgres://ann:hunter2@a,,b/x", "must be postgresql://"),
        ("postgres://ann:hunter2@a,b:1:2/x", "must be postgresql://"),
        ("postgres://ann:hunter2,b/x", "must be postgresql://"),
        ("postgres://ann:hunter2@a,b/x?host=c", "again in its options"),
        ("postgres://ann:hunter2@a,b/x?port=1,2,3", "port number"),
        ("postgres://ann:hunter2@a,b..internal/x", "no name that can be looked up"),
        ("postgres://db..internal/x", "no name that can be looked up"),
        ("postgres:///x?host=a,b..internal", "no name that can be looked up"),
    ],
)
def test_a_bad_url_gets_advice_that_quotes_no_password(address_of, url, advice):
    with pytest.raises(ClickException, match=advice) as refused:
        address_of(url)
    assert "BLACKJACK_DATABASE_URL" in refused.value.message
    assert "hunter" not in refused.value.message


@pytest.mark.parametrize("name", ["Games", "9lives", "pg_games", 'a"b', "a,public", "a" * 64])
def test_a_schema_name_that_postgresql_would_read_otherwise_is_refused(address_of, monkeypatch, name):
    monkeypatch.setenv("BLACKJACK_DATABASE_SCHEMA", name)
    with pytest.raises(ClickException, match="BLACKJACK_DATABASE_SCHEMA must be up to 63 lower-case"):
        address_of("postgresql://db/x")


def test_sqlite_takes_no_schema(address_of, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DATABASE_SCHEMA", "games")
    with pytest.raises(ClickException, match="SQLite has no schemas"):
        address_of("sqlite:///archive.sqlite")
