"""Many players in PostgreSQL, made quickly: a few play for real, and SQL then copies their rows.

Each copy has its own number, id, ledger rows, transfer, rounds and totals. Two things that a rebuild never
reads are not made true: the feed has only the models' events, and an ended round keeps its model's document.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import sqlalchemy as sa
from msgspec.structs import replace

from blackjack.archive import schema
from blackjack.archive.writing import open_rounds
from blackjack.engine.round import Round
from blackjack.store.format import codec

_MULTIPLIED = {
    schema.house_days: ("rounds", "initial_bets", "hands_net"),
    schema.house_quarters: ("rounds", "initial_bets", "hands_net"),
    schema.revenue_quarters: ("rounds", "staked", "returned", "rake", "net", "house_net"),
    schema.ledger_quarters: ("postings", "amount"),
}
_DIGITS = 6
"""A round's id ends in random digits. A copy has its own number in place of the last few."""


def name_in(copy: int, name: str) -> str:
    """What a player or a reference is called in that copy. The models are copy 0."""
    return f"{name}.{copy}" if copy else name


def multiply(connection: sa.Connection, times: int) -> None:
    """Copies every player `times` - 1 times. The database must have one book, one source and no table."""
    players = connection.execute(sa.select(sa.func.max(schema.players.c.number))).scalar_one()
    rows = connection.execute(sa.select(schema.sources.c.ledger_seq)).scalar_one()

    def round_id(column: str) -> str:
        return f"left({column}, -{_DIGITS}) || lpad(to_hex(copy), {_DIGITS}, '0')"

    shared = {
        "player": f"player + copy * {players}",
        "reference": "reference || '.' || copy",
        "round_id": round_id("round_id"),
        **{name: f"{name} + copy * {rows}" for name in ("seq", "commit_seq", "ledger_seq")},
    }
    own = {
        schema.players: {"number": f"number + copy * {players}", "id": "id || '.' || copy"},
        schema.rounds: {"id": round_id("id")},
    }
    connection.exec_driver_sql("SET LOCAL maintenance_work_mem = '512MB'")
    for table in (
        *own,
        *schema.PLAYER_TOTALS,
        schema.round_players,
        schema.ledger_rows,
        schema.player_currencies,
        schema.transfers,
        schema.protections,
    ):
        with _indexed_afterwards(connection, table):
            _copy_rows(connection, table, shared | own.get(table, {}), times)
    _copy_open_rounds(connection, players, times)
    for table, sums in _MULTIPLIED.items():
        connection.execute(table.update().values({name: table.c[name] * times for name in sums}))
    last_entry = sa.select(schema.sources.c.position).scalar_subquery()
    ending = schema.entries.update().where(schema.entries.c.entry == last_entry)
    connection.execute(ending.values(ledger_seq=rows * times))
    connection.execute(schema.sources.update().values(ledger_seq=rows * times))
    connection.exec_driver_sql(f"SELECT setval('players_number_seq', {players * times})")


def _copy_rows(connection: sa.Connection, table: sa.Table, changed: Mapping[str, str], times: int) -> None:
    names = table.c.keys()
    values = ", ".join(changed.get(name, name) for name in names)
    connection.exec_driver_sql(
        f"INSERT INTO {table.name} ({', '.join(names)}) "
        f"SELECT {values} FROM generate_series(1, {times - 1}) AS copy, {table.name}"
    )


@contextmanager
def _indexed_afterwards(connection: sa.Connection, table: sa.Table) -> Iterator[None]:
    """Drops a table's indexes and builds them again, which is much faster than updating them row by row."""
    key = f"{table.name}_key"
    for index in table.indexes:
        index.drop(connection)
    connection.exec_driver_sql(f"ALTER TABLE {table.name} DROP CONSTRAINT {key}")
    yield
    columns = ", ".join(column.name for column in table.primary_key)
    connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD CONSTRAINT {key} PRIMARY KEY ({columns})")
    for index in table.indexes:
        index.create(connection)


def _copy_open_rounds(connection: sa.Connection, players: int, times: int) -> None:
    """Copies the open rounds in Python, since a rebuild reads the round and its player from the document."""
    for row in connection.execute(schema.open_rounds.select()).all():
        model = codec.unpack_document(row.id, row.document, Round)
        outlines = [
            replace(
                model,
                id=f"{model.id[:-_DIGITS]}{copy:0{_DIGITS}x}",
                parties=[replace(model.parties[0], player=str(row.player + copy * players))],
            )
            for copy in range(1, times)
        ]
        open_rounds.save(connection, row.book, outlines)
