"""A whole database as plain rows, which SQLite and PostgreSQL can both load."""

import sqlalchemy as sa
from alembic import command

from blackjack.archive.migrations import config_for
from blackjack.archive.migrations.suitability import VERSION_TABLE


def dump(database):
    """Each row, after the name of its table. One is the schema's revision."""

    def read(connection):
        return [
            [name, {column: _as_text(value) for column, value in row.items()}]
            for name, table in sorted(_tables(connection).items())
            for row in connection.execute(table.select().order_by(*table.primary_key)).mappings()
        ]

    return database.ask(read)


def load(database, dumped):
    """Into an empty database, which is left at the revision that the rows were written under."""
    [version] = [row for name, row in dumped if name == VERSION_TABLE]
    rows = [(name, row) for name, row in dumped if name != VERSION_TABLE]
    with database.writing() as connection:
        command.upgrade(config_for(connection), version["version_num"])
        tables = _tables(connection)
        for name, row in rows:
            table = tables[name]
            connection.execute(table.insert(), {key: _as_stored(table.c[key], row[key]) for key in row})
        if not database.is_sqlite:
            for table in tables.values():
                _number_on(connection, table)


def _tables(connection):
    metadata = sa.MetaData()
    metadata.reflect(connection)
    return metadata.tables


def _number_on(connection, table):
    """PostgreSQL's sequences do not notice rows that bring their own numbers."""
    if "number" in table.c:
        sequence = sa.func.pg_get_serial_sequence(table.name, "number")
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(table.c.number))))


def _as_text(value):
    return value.hex() if isinstance(value, bytes) else value


def _as_stored(column, value):
    return bytes.fromhex(value) if value is not None and column.type.python_type is bytes else value
