"""Checking that a database can hold the archive, before a migration changes anything in it."""

import sqlalchemy as sa

from blackjack.archive import schema
from blackjack.archive.database import Database
from blackjack.archive.errors import UnsuitableDatabase

VERSION_TABLE = "alembic_version"
_ALWAYS_OURS = (VERSION_TABLE, "identity", "sources", "past_epochs")
"""Every release has these tables. Another program that uses Alembic has the first, but not all."""


def require_utf8(database: Database, connection: sa.Connection) -> None:
    """Refuses any other encoding, since archiving would stop at the first name that it could not hold."""
    encoding = connection.scalar(sa.select(sa.func.current_setting("server_encoding")))
    if encoding != "UTF8":
        raise UnsuitableDatabase(
            f"The database at {database.address} has the encoding {encoding}, and the archive needs UTF8. "
            "Make one with `createdb --encoding=UTF8 --template=template0`, restore any archive into it, "
            "and name it in BLACKJACK_DATABASE_URL."
        )


def make_schema(database: Database, connection: sa.Connection) -> None:
    """Makes the schema that BLACKJACK_DATABASE_SCHEMA names, if it is missing."""
    name = database.schema
    if not name:
        return
    # Another server may have made the schema while this one waited for its turn. PostgreSQL works out the
    # search path again only once it has read a table, so `has_schema` must come before `current_schema`.
    exists = sa.inspect(connection).has_schema(name)
    if _current_schema(connection) == name:
        return
    may_create = connection.scalar(
        sa.select(sa.func.has_database_privilege(sa.func.current_database(), "CREATE"))
    )
    # PostgreSQL also leaves a schema out of the search path if the role may not use it.
    if exists or not may_create:
        raise UnsuitableDatabase(
            f"At {database.address}, this role can neither use nor create the schema that "
            f"BLACKJACK_DATABASE_SCHEMA names. Create {name}, and grant the role USAGE and CREATE on it."
        )
    connection.execute(sa.schema.CreateSchema(name))


def require_no_clash(database: Database, connection: sa.Connection) -> None:
    """Refuses a schema in which another program has tables with our names.

    Alembic would take that program's version table for ours, and write to it.
    """
    inspector = sa.inspect(connection)
    if all(inspector.has_table(name) for name in _ALWAYS_OURS):
        return
    where = None if database.is_sqlite else _current_schema(connection)
    taken = {*inspector.get_table_names(where), *inspector.get_view_names(where)} & set(
        schema.metadata.tables
    )
    # Alembic looks for its table all along the search path.
    if inspector.has_table(VERSION_TABLE):
        taken.add(VERSION_TABLE)
    if taken:
        raise clash(database, ", ".join(sorted(taken)))


def clash(database: Database, names: str) -> UnsuitableDatabase:
    advice = (
        "Name a file of its own in BLACKJACK_DATABASE_URL."
        if database.is_sqlite
        else "Set BLACKJACK_DATABASE_SCHEMA to give the archive a schema of its own."
    )
    return UnsuitableDatabase(
        f"In the database at {database.address}, another program uses names that the archive needs: {names}. "
        + advice
    )


def _current_schema(connection: sa.Connection) -> str | None:
    """The schema in which a new table would be created."""
    name: str | None = connection.scalar(sa.select(sa.func.current_schema()))
    return name
