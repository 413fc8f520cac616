"""The run's database, read with plain SQL, as an analyst would."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.redis_client import Unavailable
from blackjack.service.archiver.status import status_of
from blackjack.service.archiver.stores import Stores
from tests.faults.records import digest_of
from tests.support.postgres import Postgres
from tests.support.redis_process import HOST, free_port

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
# An entry's prize or refund is decided once its tournament has fixed the ranks, or is cancelled.
DECIDED = """
    SELECT id FROM rounds WHERE book = :book
    UNION ALL SELECT entry.id FROM tournament_entries entry
    JOIN tournaments ON tournaments.book = entry.book AND tournaments.id = entry.tournament
    WHERE entry.book = :book AND stage NOT IN ('open', 'closing')
"""
ROLLBACKS = "SELECT data FROM feed WHERE book = :book AND type = 'wallet.rolled_back'"
LEDGER = "SELECT ABS(amount), round_id, reference FROM ledger_rows WHERE book = :book ORDER BY seq"
# A rebuild is listed among the rewinds too, though it sets nothing aside.
REWINDS = "SELECT number FROM rewinds WHERE book = :book AND number IN (SELECT rewind FROM set_aside_entries)"
TOURNAMENTS_SET_ASIDE = """
    SELECT id FROM set_aside_tournaments WHERE book = :book
    UNION SELECT tournament FROM set_aside_tournament_entries WHERE book = :book
"""


class PostgresPair:
    """A server that can hand over to a standby. They take turns on two ports, and the URL names both."""

    def __init__(self, stack):
        self._stack = stack
        self.primary = stack.enter_context(Postgres())
        self._spare_port = free_port()
        self.url = f"postgresql://blackjack@{HOST}:{self.primary.port},{HOST}:{self._spare_port}/postgres"

    def switch_over(self):
        old = self.primary
        new = self._stack.enter_context(Postgres(standby_of=old, port=self._spare_port))
        new.catch_up()
        old.shut_down()
        new.promote()
        self.primary, self._spare_port = new, old.port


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
    tournaments_set_aside: set
    rewinds: int


class Archive:
    def __init__(self, redis, database, postgres):
        self.redis = redis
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

    def references(self, book):
        return {reference for _, _, reference in self._rows(book, LEDGER)}

    def holdings(self, book):
        """The last four fields of a `Loss`."""
        return (
            {id for (id,) in self._rows(book, DECIDED)},
            dict(self._rows(book, "SELECT id, stage FROM tournaments WHERE book = :book")),
            {json.loads(data)["debit"] for (data,) in self._rows(book, ROLLBACKS)},
            digest_of(self._rows(book, LEDGER)),
        )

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
            tournaments_set_aside={id for (id,) in self._rows(book, TOURNAMENTS_SET_ASIDE)},
            rewinds=len(self._rows(book, REWINDS)),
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
