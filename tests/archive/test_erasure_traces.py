"""Searching everywhere for an erased player: in the feed, every column, Redis, and SQLite's own files."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.migration import MigrationContext
from alembic.operations import Operations

from blackjack.archive import schema
from blackjack.archive.database import Database
from blackjack.archive.documents import WholeRound
from blackjack.archive.migrations import config_for, migrate
from blackjack.archive.migrations.versions import third
from blackjack.archive.writing import erasing, vacuuming, void_reasons
from blackjack.service.audit import audit
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.history import erasures, inspection
from blackjack.store.snapshot import heads
from tests.archive.feed import feed_of
from tests.archive.site import BOOK
from tests.books.play import play, seat
from tests.store.golden import raw_book

ID, NAME = "zelda-7741", "Princess Zelda"
# Long enough to take pages of its own, which SQLite frees whole.
METADATA = {f"note {number}": NAME * 30 for number in range(15)}


def in_files(database):
    files = Path(database.file).parent.glob("archive.sqlite*") if database.file else ()
    return b"".join(file.read_bytes() for file in files)


def traces(site):
    """The places that hold her id or her name."""
    places = {
        "the feed's events": json.dumps(feed_of(site.operator)).encode(),
        "SQLite's files": in_files(site.database),
    }
    for table, rows in site.back_up_database().items():
        places[table] = repr(rows).encode()
    for verb, name, *rest in raw_book.dump(site.redis, BOOK):
        values = [raw_book.as_bytes(text) for text in rest]
        if verb == "SET" and name.startswith("round:"):
            values.append(codec.body_of(name, values[0]))
        places[f"Redis's {name}"] = b" ".join([name.encode(), *values])
    return [place for place, data in places.items() if b"zelda" in data.lower()]


def void(site, round, reason=f"{NAME} asked"):
    return site.operator.post(f"rounds/{round['id']}/void", reason=reason, force=True).ok()


def plant(site):
    """Returns the last round of a table that she has left. It is still open, and she has no bet in it."""
    operator = site.operator
    zelda, bob = operator.acting_for(ID), operator.acting_for("bob")
    operator.post("transfers", reference="a", player=ID, direction="in", amount=5, metadata=METADATA).ok()
    play(operator, ID, metadata=METADATA)
    void(site, zelda.post("rounds").ok())
    table = seat(operator, "bob", bank="house", ruleset="classic")
    zelda.post(f"tables/{table['id']}/join", display_name=NAME).ok()
    for bettor in (zelda, bob):
        void(site, bettor.post("rounds", table=table["id"], amount=100).ok())
    operator.stack("TS 9H", dealer="TD 7C", table=table["id"])
    last = bob.post("rounds", table=table["id"], amount=100, deal=True).ok()
    zelda.post(f"tables/{table['id']}/leave").ok()
    operator.post(f"players/{ID}/suspend", reason=NAME).ok()
    operator.delete(f"players/{ID}/suspend").ok()
    return last


def ask(site):
    alias = site.operator.delete(f"players/{ID}").ok(202)["alias"]
    site.archive()
    return alias


def finish(site):
    site.archive()
    site.trim()
    site.archive()


def faults(site):
    return [str(each) for each in audit(site.redis, [BOOK], database=site.database)]


def back_up_database(site):
    """Returns what restores it: for SQLite page by page, as `.backup` does."""
    if not site.database.file:
        rows = site.back_up_database()
        return lambda: site.restore_database(rows)

    def copy(source, target):
        with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as other:
            original.backup(other)

    backup = Path(site.database.file).with_name("backup")
    copy(site.database.file, backup)
    return lambda: copy(backup, site.database.file)


def test_no_trace_is_left_and_other_rounds_keep_their_reason(site):
    last = void(site, plant(site))
    other = void(site, site.operator.acting_for("bob").post("rounds").ok(), "A mistake")
    ask(site)
    expected = {
        "the feed's events",
        "rounds",
        "transfers",
        "feed",
        "display_names",
        f"Redis's round:{last['id']}",
    }
    assert expected <= set(traces(site))
    assert ("SQLite's files" in traces(site)) == site.database.is_sqlite
    finish(site)
    assert (traces(site), faults(site)) == ([], [])
    reasons = [site.operator.get(f"rounds/{each['id']}").ok()["void_reason"] for each in (last, other)]
    assert reasons == [None, "A mistake"]


def test_nor_in_a_round_that_was_set_aside(site):
    last = plant(site)
    site.archive()
    backup = site.back_up_redis()
    void(site, last)
    site.archive()
    site.restore_redis(backup)
    void(site, last)
    ask(site)
    assert "set_aside_rounds" in traces(site)
    finish(site)
    assert (traces(site), faults(site)) == ([], [])


@pytest.mark.parametrize("restored", ["once it is done", "between the database's part and Redis's"])
def test_nor_after_the_database_is_restored(site, restored):
    void(site, plant(site))
    ask(site)
    restore = back_up_database(site)
    if restored == "once it is done":
        finish(site)
        restore()
        site.archive()
    else:
        with patch.object(erasures, "finish", side_effect=ConnectionError), pytest.raises(ConnectionError):
            site.trim()
        restore()
        finish(site)
    assert (traces(site), faults(site)) == ([], [])


@pytest.mark.parametrize("comes_back", [False, True])
def test_nor_after_redis_is_restored_and_her_round_ends_again(site, comes_back):
    last = plant(site)
    alias = ask(site)
    backup = site.back_up_redis()
    void(site, last)
    finish(site)
    if comes_back:
        site.operator.acting_for(ID).get("me").ok()
        site.archive()
    site.restore_redis(backup)
    void(site, last)
    finish(site)
    assert traces(site) == []
    if not comes_back:
        assert sorted(id for _, _, id, _ in site.rows("players")["players"]) == ["bob", alias]
        assert faults(site) == []


def test_nor_when_it_is_asked_for_again_after_redis_is_restored_to_before_it(site):
    last = plant(site)
    site.archive()
    backup = site.back_up_redis()
    for attempt in range(2):
        if attempt:
            site.restore_redis(backup)
        void(site, last)
        ask(site)
        finish(site)
        assert traces(site) == []


def test_nor_if_the_alias_is_used_before_the_erasure_is_done(site):
    void(site, plant(site))
    alias = ask(site)
    site.operator.get(f"players/{alias}").refused("not_found")
    # Release 1.1 made a player of it instead.
    with site.database.writing() as connection:
        connection.execute(schema.players.insert().values(book=BOOK.id, id=alias))
    finish(site)
    assert (traces(site), faults(site)) == ([], [])


def test_nor_of_a_player_whom_release_1_1_erased(site):
    last = void(site, plant(site))
    ask(site)
    # That release left void reasons in both stores, old values in SQLite's files, and had no index.
    with patch.object(void_reasons, "forget"), patch.object(vacuuming, "note_erasure"):
        finish(site)
    name = keys.round(last["id"])
    whole, data = inspection.readable(site.redis, BOOK, [name], WholeRound)[name]
    whole.round.void_reason = last["void_reason"]
    packed = codec.pack_document(whole, codec.links_of(data), data)
    assert erasures.rewrite(site.redis, BOOK, name, *heads(site.redis, [BOOK.key(name)]), packed)
    with site.database.writing() as connection:
        schema.void_reason_players.drop(connection)
        with Operations.context(MigrationContext.configure(connection)):
            third.upgrade()
    assert {"the feed's events", "rounds", f"Redis's {name}"} <= set(traces(site))
    finish(site)
    assert (traces(site), faults(site)) == ([], [])


@pytest.fixture
def sqlite(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/archive.sqlite")) as database:
        yield database


def enrol(database, *ids):
    with database.writing() as connection:
        connection.execute(schema.players.insert(), [{"book": BOOK.id, "id": id} for id in ids])


def erase(database, id):
    with database.writing() as connection:
        erasing.erase_by_id(connection, BOOK.id, id, erasures.new_alias(), 1)
    vacuuming.remove_old_values(database)


def leave_on_free_pages(database, text):
    """As release 1.1's `secure_delete = FAST` did."""
    with closing(sqlite3.connect(database.file, isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete = FAST")
        connection.execute("CREATE TABLE old AS SELECT ?", [text * 20_000])
        connection.execute("DROP TABLE old")


def test_the_free_pages_that_release_1_1_left_are_cleared(sqlite):
    with sqlite.writing() as connection:
        command.upgrade(config_for(connection), "1")
        connection.execute(schema.players.insert().values(book=BOOK.id, id=erasures.new_alias(), erased_at=1))
    leave_on_free_pages(sqlite, NAME)
    migrate(sqlite)
    assert NAME.encode() in in_files(sqlite)
    vacuuming.remove_old_values(sqlite)
    assert NAME.encode() not in in_files(sqlite)


def test_a_long_read_only_puts_off_the_clearing_of_the_files(sqlite, monkeypatch, caplog):
    monkeypatch.setattr(vacuuming, "RETRY_FACTOR", 0)
    sa.event.listen(
        sa.Pool, "checkout", impatient := lambda each, *_: each.execute("PRAGMA busy_timeout = 0")
    )
    try:
        migrate(sqlite)
        enrol(sqlite, ID)
        with closing(sqlite3.connect(sqlite.file, isolation_level=None)) as odds_processes:
            odds_processes.execute("BEGIN")
            odds_processes.execute("SELECT * FROM players").fetchall()
            erase(sqlite, ID)
            assert "Erased values stay" in caplog.text
    finally:
        sa.event.remove(sa.Pool, "checkout", impatient)
    vacuuming.remove_old_values(sqlite)
    assert ID.encode() not in in_files(sqlite)


def test_a_large_file_is_not_rewritten_for_every_erasure(sqlite, monkeypatch):
    monkeypatch.setattr(vacuuming, "PAUSE_BYTES", 1024)
    migrate(sqlite)
    enrol(sqlite, "ann", ID)
    erase(sqlite, "ann")
    leave_on_free_pages(sqlite, NAME)
    erase(sqlite, ID)
    assert (ID.encode() in in_files(sqlite), NAME.encode() in in_files(sqlite)) == (False, True)
    tomorrow = vacuuming.time.monotonic() + vacuuming.LONGEST_PAUSE_SECONDS
    with patch.object(vacuuming, "time", SimpleNamespace(monotonic=lambda: tomorrow)):
        vacuuming.remove_old_values(sqlite)
    assert NAME.encode() not in in_files(sqlite)
