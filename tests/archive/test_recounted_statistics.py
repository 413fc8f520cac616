"""Upgrading release 1.1's database counts even money among the blackjacks, and adds the quarters."""

from contextlib import closing

import pytest
import sqlalchemy as sa

from blackjack.archive.database import Database
from blackjack.archive.documents import WholeRound
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.migrations import migrate
from blackjack.archive.queries import recounting
from blackjack.archive.queries.inspection import has_earlier_schema
from blackjack.archive.writing.batches import parts_of
from blackjack.engine.round import Result
from blackjack.store.format import codec
from blackjack.store.keys import Book
from tests.store.golden import raw_database
from tests.store.golden.samples import FOLDER, read

BOOK = Book.of("acme", live=True)


def with_even_money():
    """The golden rows, with each won hand made even money. Release 1.1 gave the two the same columns."""
    dumped = read(FOLDER / "1.1.0" / "site", "database")
    for table, row in dumped:
        if table in ("rounds", "set_aside_rounds") and row["status"] == "settled":
            whole = codec.unpack_document(row["id"], bytes.fromhex(row["document"]), WholeRound)
            whole.round.metadata = {"word": "even_money"}
            for hand in whole.round.hands:
                if hand.result.outcome == "win":
                    hand.status, hand.result = "even_money", Result("even_money", hand.bet, 2 * hand.bet)
            row["document"] = codec.pack_document(whole).hex()
    return dumped


def rows(database, table):
    def query(connection):
        return connection.execute(sa.Table(table, sa.MetaData(), autoload_with=connection).select()).all()

    return database.ask(query)


@pytest.fixture
def database(new_database):
    with closing(Database(new_database())) as database:
        yield database


def test_rounds_totals_and_what_is_set_aside_are_corrected_once(database):
    raw_database.load(database, with_even_money())
    assert not any(row.blackjacks for row in rows(database, "round_players"))
    migrate(database)
    migrate(database)

    for prefix in ("", "set_aside_"):
        parts = rows(database, f"{prefix}round_players")
        rounds = [
            codec.unpack_document("", row.document, WholeRound) for row in rows(database, f"{prefix}rounds")
        ]
        due = [part for whole in rounds for part in parts_of(BOOK.id, whole.round)]
        assert sorted(tuple(row)[bool(prefix) :] for row in parts) == sorted(due)
        assert sum(row.blackjacks for row in parts) == sum(row.wins for row in parts) > 0
    assert list(recounting.wrong_totals(database, BOOK, at_once=200)) == []


def test_a_damaged_round_does_not_stop_the_upgrade(database):
    dumped = with_even_money()
    for table, row in dumped:
        if table == "rounds":
            row["document"] += "00"
    raw_database.load(database, dumped)
    migrate(database)
    assert not any(row.blackjacks for row in rows(database, "round_players"))
    assert list(recounting.wrong_totals(database, BOOK, at_once=200)) == []


def test_the_audit_can_tell_that_the_migration_is_still_to_come(database):
    raw_database.load(database, with_even_money())
    assert has_earlier_schema(database)
    migrate(database)
    assert not has_earlier_schema(database)


def test_an_archiver_of_the_earlier_release_can_add_no_more_totals(database):
    raw_database.load(database, with_even_money())
    old = database.ask(lambda connection: sa.Table("house_days", sa.MetaData(), autoload_with=connection))
    migrate(database)
    with pytest.raises(ArchiveUnavailable, match="bets_by_bets"), database.writing() as connection:
        connection.execute(old.insert().from_select(old.c.keys(), old.select()))
