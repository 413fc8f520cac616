"""The run's database, read with plain SQL, as an analyst would."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.redis_client import Unavailable
from blackjack.service.archiver.status import status_of
from blackjack.service.archiver.stores import Stores

# A round that ends again, or a reference that is used again, does so at another time.
ENDINGS = """
    SELECT id, ended_at FROM {0}rounds WHERE book = :book
    UNION ALL SELECT reference, created_at FROM {0}transfers WHERE book = :book
"""
PARTS = """
    SELECT part.round_id, players.id, part.net FROM round_players part
    JOIN players ON players.number = part.player WHERE part.book = :book
"""
TOTALS = """
    SELECT players.id, SUM(rounds), SUM(net) FROM player_days
    JOIN players ON players.number = player WHERE players.book = :book GROUP BY players.id
"""


@dataclass
class Archived:
    """Of one book."""

    rounds: list
    """Each id, with what it came to for each player."""
    references: list
    ledger_seqs: list
    totals: dict
    """Settled rounds and their net, by player."""
    seen: set
    """Every ending and transfer that the database had just before a failover."""
    kept: set
    set_aside: set
    rewinds: int


class Archive:
    def __init__(self, redis, database, postgres):
        self.postgres = postgres
        self._stores = Stores(redis, database)
        self._seen = defaultdict(set)

    def reaches(self, book):
        """Returns what says whether the database has all that the book has done by now."""
        goal = None

        def has_all():
            nonlocal goal
            with suppress(ArchiveUnavailable, Unavailable):
                status = status_of(self._stores, book)
                if status.disagreement or status.damage:
                    raise TimeoutError(f"The archive has stopped. {status.disagreement or status.damage}")
                goal = goal or status
                return not status.left(goal)
            return False

        return has_all

    def note_what_it_has(self, book):
        self._seen[book].update(self._rows(book, ENDINGS.format("")))

    def evidence(self, book):
        nets = defaultdict(dict)
        for id, player, net in self._rows(book, PARTS):
            nets[id][player] = net
        return Archived(
            rounds=[(id, nets[id]) for id in self._column(book, "id", "rounds")],
            references=self._column(book, "reference", "transfers"),
            ledger_seqs=self._column(book, "seq", "ledger_rows"),
            totals={player: (rounds, net) for player, rounds, net in self._rows(book, TOTALS)},
            seen=self._seen[book],
            kept=set(self._rows(book, ENDINGS.format(""))),
            set_aside=set(self._rows(book, ENDINGS.format("set_aside_"))),
            rewinds=len(self._column(book, "number", "rewinds")),
        )

    def _column(self, book, name, table):
        return [
            value
            for (value,) in self._rows(book, f"SELECT {name} FROM {table} WHERE book = :book ORDER BY 1")
        ]

    def _rows(self, book, query):
        return self._stores.database.ask(
            lambda sql: [*map(tuple, sql.execute(sa.text(query), {"book": book.id}))]
        )
