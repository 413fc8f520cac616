"""Bringing a database up to this release's schema, with Alembic.

A revision names tables plainly, with no `schema=`: its transaction's search path is the configured schema.
"""

import fcntl
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from blackjack.archive import schema
from blackjack.archive.database import Database
from blackjack.archive.errors import LaterSchema
from blackjack.archive.migrations import suitability

_ADVISORY_LOCK = int.from_bytes(b"bjschema")
_NAME_IS_TAKEN = re.compile(r'(?:relation|type|table|index|view) "?(\w+)"? already exists')


def config_for(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(database: Database) -> str:
    """Returns the database's identity. Any number of processes may do this at once."""
    if database.is_sqlite:
        database.ask(_use_a_write_ahead_log)
    with database.writing() as connection:
        if not database.is_sqlite:
            suitability.require_utf8(database, connection)
            # A role's own timeouts suit requests. A migration, or the wait for another's, may take longer.
            connection.exec_driver_sql("SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0")
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            suitability.make_schema(database, connection)
        suitability.require_no_clash(database, connection)
        _upgrade(database, connection)
        identity = identity_of(connection)
        if not identity:
            identity = secrets.token_hex(8)
            connection.execute(schema.identity.insert().values(id=identity))
        return identity


def identity_of(connection: sa.Connection) -> str:
    return connection.scalar(sa.select(schema.identity.c.id)) or ""


def _upgrade(database: Database, connection: sa.Connection) -> None:
    try:
        command.upgrade(config_for(connection), "head")
    except CommandError:
        raise LaterSchema(
            f"The database at {database.address} has a later release's schema, "
            f"or another program has written to its table {suitability.VERSION_TABLE}."
        ) from None
    except sa.exc.DBAPIError as error:
        # An index or a type can clash too, and so can a table that a later revision adds.
        if taken := _NAME_IS_TAKEN.match(str(error.orig)):
            raise suitability.clash(database, taken[1]) from None
        raise


def _use_a_write_ahead_log(connection: sa.Connection) -> None:
    """So that reading and writing do not wait for each other. The file remembers it."""
    # SQLite refuses, rather than waits, if two try to change the mode together.
    with _folder_locked(Path(connection.engine.url.database or "").parent):
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")


@contextmanager
def _folder_locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
