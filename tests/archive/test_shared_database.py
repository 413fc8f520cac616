"""A database that a studio has set up in its own way, and may have its own tables in."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from uuid import uuid4

import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from blackjack.archive import schema
from blackjack.archive.database import Database
from blackjack.archive.errors import UnsuitableDatabase
from blackjack.archive.migrations import identity_of, migrate
from blackjack.redis_client import Redis
from blackjack.store.keys import Book
from blackjack.store.outbox.link import attach
from blackjack.store.registry.books import open_book
from tests.archive.history import make_a_past, names_in_redis, read_all, readers
from tests.archive.studio import Studio
from tests.books.play import play
from tests.cli.terminal import blackjack, refusal
from tests.store.golden import raw_database
from tests.store.golden.samples import SETS, read
from tests.support.pgbouncer import PgBouncer
from tests.support.redis_servers import Standalone

BOOK = Book.of("acme", live=False)
STUDIOS_TABLES = """
    CREATE TABLE players (nickname text); INSERT INTO players VALUES ('theirs');
    CREATE TABLE rounds (level int);
    CREATE TABLE alembic_version (version_num text); INSERT INTO alembic_version VALUES ('1')
"""


@pytest.fixture(scope="module")
def pgbouncer(postgres):
    with PgBouncer(postgres) as bouncer:
        yield bouncer


@pytest.fixture
def name(postgres):
    """Of a new database."""
    return postgres.new_database()


def start(url, schema=""):
    with closing(Database(url, schema=schema)) as database:
        return migrate(database)


def tables_in(database):
    return database.ask(lambda connection: sa.inspect(connection).get_table_names())


def check_studios_tables(url):
    """As another client of the same pool sees them."""
    with psycopg.connect(url) as connection:
        assert connection.execute("SELECT * FROM players, alembic_version").fetchall() == [("theirs", "1")]
        assert connection.execute(
            "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"
        ).fetchone() == (3,)


def test_all_history_is_kept_in_a_schema_of_its_own_through_pgbouncer(postgres, pgbouncer, name, tmp_path):
    postgres.run(STUDIOS_TABLES, name)
    postgres.run(f"ALTER DATABASE {name} SET default_transaction_isolation = serializable")
    postgres.run(f"ALTER DATABASE {name} SET client_encoding = LATIN1")
    url = pgbouncer.url(name)
    # The name is a reserved word, so it works only if it is always quoted.
    with Studio(Standalone(tmp_path), url, database_schema="table") as studio:
        operator = studio.operator("acme")
        play(operator, "ann", metadata={"city": "東京"})
        asks = readers(operator, make_a_past(operator))
        from_redis = read_all(asks)
        studio.trim(BOOK)
        assert names_in_redis(studio.redis, BOOK, "transfer") == []
        assert read_all(asks) == from_redis
        assert operator.get("events").ok()["data"]
        assert "The books hold" in studio.command("audit").stdout
        assert "caught up" in studio.command("archive", "status", "--wait").stdout
        assert "Archiving waits" not in studio.server.log()
        check_studios_tables(url)


def test_a_query_can_be_repeated_on_any_of_pgbouncers_connections(pgbouncer, name):
    with closing(Database(pgbouncer.url(name))) as database:
        identity = migrate(database)
        with ExitStack() as stack:
            for _ in range(3):
                stack.enter_context(database.writing())
        for _ in range(30):
            with database.writing() as connection:
                assert identity_of(connection) == identity


@pytest.mark.parametrize("golden", SETS, ids=lambda folder: folder.name)
def test_each_releases_archive_is_migrated_in_a_schema_through_pgbouncer(postgres, pgbouncer, name, golden):
    postgres.run(f"{STUDIOS_TABLES}; CREATE SCHEMA games", name)
    with closing(Database(pgbouncer.url(name), schema="games")) as database:
        if (golden / "site/database.json").exists():
            raw_database.load(database, read(golden / "site", "database"))
        migrate(database)
        assert (
            database.ask(lambda at: compare_metadata(MigrationContext.configure(at), schema.metadata)) == []
        )
    check_studios_tables(pgbouncer.url(name))


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_servers_start_together_under_another_default_isolation_level(postgres, name, level):
    postgres.run(f"ALTER DATABASE {name} SET default_transaction_isolation = '{level}'")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, [postgres.url(name)] * 4, ["games"] * 4))) == 1
    # A transaction sees what another has committed since it began, as the feed's numbering needs.
    with closing(Database(postgres.url(name), schema="games")) as database, database.writing() as connection:
        identity_of(connection)
        postgres.run("UPDATE games.identity SET id = 'later'", name)
        assert identity_of(connection) == "later"


@pytest.mark.parametrize(
    ("statements", "named"),
    [
        (["CREATE TABLE players (id int)", "CREATE VIEW rounds AS SELECT 1"], "players, rounds"),
        (["CREATE TABLE alembic_version (version_num text)"], "alembic_version"),
        (["CREATE TABLE alembic_version AS SELECT '1' AS version_num"], "alembic_version"),
        (["CREATE TABLE alembic_version AS SELECT 'ae1027a6acf' AS version_num"], "alembic_version"),
        (["CREATE TABLE users (id int)", "CREATE INDEX players_by_id ON users (id)"], "players_by_id"),
    ],
)
def test_a_clash_is_named_and_changes_nothing(new_database, statements, named):
    with closing(Database(new_database())) as database:
        with database.writing() as connection:
            for statement in statements:
                connection.exec_driver_sql(statement)
        before = tables_in(database)
        with pytest.raises(UnsuitableDatabase, match=f"the archive needs: {named}\\. .*BLACKJACK_DATABASE_"):
            migrate(database)
        assert tables_in(database) == before


def test_an_archive_can_be_moved_to_a_schema_as_the_manual_says(postgres, name):
    identity = start(postgres.url(name))
    postgres.run("CREATE SCHEMA games", name)
    for table in (*schema.metadata.tables, "alembic_version"):
        postgres.run(f"ALTER TABLE {table} SET SCHEMA games", name)
    assert start(postgres.url(name), "games") == identity


def test_a_role_needs_rights_on_its_schema_alone(postgres, name):
    role = f"role_{uuid4().hex}"
    postgres.run(f"CREATE ROLE {role} LOGIN")
    url = postgres.url(name).replace("blackjack@", f"{role}@")
    for step in ("CREATE SCHEMA games", f"GRANT USAGE, CREATE ON SCHEMA games TO {role}"):
        with pytest.raises(UnsuitableDatabase, match="grant the role USAGE and CREATE"):
            start(url, "games")
        postgres.run(step, name)
    assert start(url, "games")


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf8_is_refused(postgres, encoding):
    name = f"db_{uuid4().hex}"
    postgres.run(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING '{encoding}'")
    with pytest.raises(UnsuitableDatabase, match=f"has the encoding {encoding}, and the archive needs UTF8"):
        start(postgres.url(name))


def test_an_unsuitable_database_stops_start_up_in_one_line_unlike_an_outage(postgres, name, tmp_path):
    postgres.run(STUDIOS_TABLES, name)
    url = postgres.url(name).replace("blackjack@", "blackjack:hunter2@")
    with Standalone(tmp_path) as setup, closing(Redis(setup.url, timeout_seconds=20)) as redis:
        # With a book that has had an archive, a server would start through an outage.
        attach(redis, open_book(redis, "acme", live=False), "an-earlier-database")
        env = {"REDIS_URL": setup.url, "BLACKJACK_DATABASE_URL": url}
        commands = (("serve", "--bind=127.0.0.1:0"), ("archive", "run"))
        lines = [refusal(blackjack(*command, cwd=tmp_path, env=env)) for command in commands]
    for line in lines:
        assert "alembic_version, players, rounds. Set BLACKJACK_DATABASE_SCHEMA" in line
        assert "hunter2" not in line
