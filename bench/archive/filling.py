"""A long past, made quickly: copies of a few real rounds, written as the archiver writes them."""

import os
import random
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from bench import rig
from bench.archive.databases import BOOK
from bench.books import play
from blackjack.archive.database import Database
from blackjack.archive.documents import WholeRound
from blackjack.archive.migrations import migrate
from blackjack.archive.writing import batches, sources
from blackjack.archive.writing.batches import ArchiveBatch, ClosedTable, EndedRound
from blackjack.archive.writing.sources import Position, Source
from blackjack.engine.carryover import Carryover
from blackjack.engine.round import Seed
from blackjack.engine.table.state import Table, TableSettings
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Caller, Request
from blackjack.service.money.transfers import create_transfer
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Stamp
from blackjack.store.format.renaming import Names
from blackjack.store.history import inspection, ledger
from blackjack.store.history.ledger import Row
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import attach
from blackjack.store.registry.books import open_book
from blackjack.store.snapshot import load

PLAYERS = [f"player-{number}" for number in range(1000)]
ROUNDS_A_DAY = 10_000
"""So ten times the rounds is ten times the days, for every player."""
RARE_RULESET, RARE_CURRENCY = "friends", "GOLD"
TABLE = ids.new_table_id(0)
ONE_IN = 100
"""Of so many, one has the rare rule set, one the rare currency, one the table, and one is long."""
_LONG_MS = 20 * 60 * 1000
MODELS = 199
_AT_ONCE = 5000


class _Model(NamedTuple):
    document: bytes
    commits: list[list[Row]]


class Past:
    """It ends shortly before the server starts, and all of it has been trimmed."""

    def __init__(
        self, url: str, rounds: int, players: Sequence[str] = PLAYERS, rounds_a_day: int = ROUNDS_A_DAY
    ) -> None:
        self.rounds = rounds
        self.ledger_rows = 0
        self._url = url
        self._players = players
        self._apart_ms = 24 * 60 * 60 * 1000 // rounds_a_day
        self._began_at = 0
        self._chance = random.Random(1)

    def time_of(self, number: int) -> int:
        return self._began_at + number * self._apart_ms

    def id_of(self, number: int) -> str:
        return f"{ids.ROUND}{ids.time_prefix(self.time_of(number) * 1000)}{number:016x}"

    def write(self, redis: Redis) -> None:
        models, now = _models(redis), entries.read(redis, BOOK, 0).now
        self._began_at = now - _LONG_MS - self.rounds * self._apart_ms
        with closing(Database(self._url)) as database:
            source = _new_source(redis, database, now)
            for first in range(0, self.rounds, _AT_ONCE):
                batch = ArchiveBatch(
                    [], now, closed_tables=[] if first else [ClosedTable(1, _closed_table())]
                )
                for number in range(first, min(first + _AT_ONCE, self.rounds)):
                    self._add(batch, number, models[number % len(models)])
                with database.writing() as connection:
                    source = batches.write(connection, source, batch)
            if not database.is_sqlite:
                # As autovacuum would have done by now.
                with database.writing() as connection:
                    connection.exec_driver_sql("ANALYZE")
        self._as_if_trimmed(redis, source.position)

    def _add(self, batch: ArchiveBatch, number: int, model: _Model) -> None:
        whole, at = codec.unpack_document("", model.document, WholeRound), self.time_of(number)
        round, player, oddity = whole.round, self._chance.choice(self._players), number % ONE_IN
        Names([whole]).replace(lambda _: player, lambda *_: None)
        round.id, round.created_at, round.ended_at = self.id_of(number), at, at + _LONG_MS * (oddity == 1)
        round.ruleset = RARE_RULESET if oddity == 2 else round.ruleset
        round.currency = RARE_CURRENCY if oddity == 3 else round.currency
        round.table = TABLE if oddity == 4 else None
        stamps = []
        for rows in model.commits:
            batch.ledger.append([])
            for _, _, posting, balance, _, _ in rows:
                self.ledger_rows += 1
                posting = replace(posting, player=posting.player and player, currency=round.currency)
                batch.ledger[-1].append(Row(self.ledger_rows, at, posting, balance, round.id, None))
            stamps.append(Stamp(self.ledger_rows, 0))
        batch.positions.append(Position(number + 1, os.urandom(8), self.ledger_rows))
        batch.rounds.append(EndedRound(number + 1, whole, stamps))

    def _as_if_trimmed(self, redis: Redis, last: Position) -> None:
        at, newest = self.time_of(self.rounds - 1), ids.member(self.id_of(self.rounds - 1))
        link = ("head", last.entry, "token", last.token, "mark", last.entry, "mark_token", last.token)
        trimmed = ("newest_round", newest, "newest_table", ids.member(TABLE))
        redis.call("HSET", BOOK.key(keys.ARCHIVE), *link, *trimmed)
        redis.call("HSET", BOOK.key(keys.TRIMMED), "seq", last.ledger_seq, "at", at)
        redis.call("SET", BOOK.key(keys.LEDGER_HEAD), f"{last.ledger_seq}-{at}")


def _models(redis: Redis) -> list[_Model]:
    book: Book = open_book(redis, "models", live=False)
    operator = Request(redis, Caller(book))
    create_transfer(operator, "float", "regular", "in", 10**9)
    for number in range(MODELS):
        play(operator, 2 * number + 1)
    commits: dict[str, list[list[Row]]] = {}
    for rows in (entry.rows() for entry in ledger.page(redis, book, 0, 10 * MODELS)):
        if rows[0].round:
            commits.setdefault(keys.round(rows[0].round), []).append(rows)
    documents = inspection.documents(redis, book, [*commits])
    return [_Model(document, commits[name]) for name, document in documents.items() if document]


def _new_source(redis: Redis, database: Database, now: int) -> Source:
    open_book(redis, rig.OPERATOR, live=True)
    link, epoch = attach(redis, BOOK, migrate(database)), load(redis, BOOK, [keys.LEDGER_HEAD]).epoch
    source = Source(link.source, BOOK, Position(0, link.token, 0), epoch, redis.address)
    with database.writing() as connection:
        sources.add_source(connection, source, rig.OPERATOR, ledger.trimmed(redis, BOOK), now)
    return source


def _closed_table() -> Table:
    settings = TableSettings(ruleset="classic", bank="house")
    return Table(TABLE, settings, Carryover(Seed(os.urandom(32), "")), created_at=0, status="closed")
