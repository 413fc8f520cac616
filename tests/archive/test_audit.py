"""The audit of a book that is in two stores."""

import threading
from collections import Counter
from contextlib import closing, contextmanager
from itertools import islice
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from blackjack.archive import schema
from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.migrations import migrate
from blackjack.service.archiver.consistency import comparing
from blackjack.service.audit import audit, scope
from blackjack.service.history import trim_pass
from blackjack.store import keys
from blackjack.store.history import erasures, inspection
from blackjack.store.keys import Book
from blackjack.store.outbox.link import read_link, update_link
from tests.archive.history import make_a_past
from tests.books.play import follow, leave_open, lose, play, play_at, seat

WEEK_SECONDS = 7 * 24 * 3600


def faults(studio, book, checked=None):
    return [str(finding) for finding in audit(studio.redis, [book], checked, studio.database)]


def audit_between(studio, book, steps, reads):
    """Audits until the steps are done, taking one after every so many reads. Returns how many it took."""
    calls = Counter()

    class Interrupted:
        def __getattr__(self, name):
            calls["all"] += 1
            if calls["all"] % reads == 0:
                calls["steps"] += next(steps, False)
            return getattr(studio.redis, name)

    while next(steps, False):
        assert [str(each) for each in audit(Interrupted(), [book], database=studio.database)] == []
    return calls["steps"]


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(trim_pass, "AT_ONCE", 4)
    monkeypatch.setattr(inspection, "PAGE", 3)
    monkeypatch.setattr(scope, "ARCHIVED_ROWS_AT_ONCE", 5)


def test_it_holds_part_way_through_trimming_and_counts_everything_once(studio, book, operator, small_pages):
    past = make_a_past(operator)
    counts = Counter({"players": 2, "rounds": len(past.rounds) + 1, "ledger rows": len(follow(operator))})
    studio.caught_up(book)
    for _ in islice(studio.trimming(book), 0, None, 9):
        checked = Counter()
        assert faults(studio, book, checked) == []
        assert checked == counts


@pytest.mark.parametrize("after_seconds", [None, WEEK_SECONDS + 1], ids=["trimmed", "expired"])
@pytest.mark.parametrize("reads", [3, 17])
def test_it_holds_when_history_moves_between_any_two_reads(
    studio, book, operator, ann, small_pages, monkeypatch, after_seconds, reads
):
    past = make_a_past(operator)
    ann.act({"id": past.open_round}, "stand").ok()
    leave_open(operator, "bob")
    studio.caught_up(book)
    assert audit_between(studio, book, studio.trimming(book, after_seconds), reads) > 10
    assert faults(studio, book) == []
    assert bool(follow(operator)[0]["seq"] > 1) == bool(after_seconds)


@pytest.mark.parametrize("reads", [1, 2, 5])
def test_it_holds_during_an_erasure_and_after(studio, redis, book, operator, ann, monkeypatch, reads):
    operator.transfer("ann", "in", 5).ok()
    play(operator, "ann", metadata={"a": "b"})
    table = seat(operator, "bob", "ann")
    play_at(operator, table, "bob", "ann")
    ann.post(f"tables/{table['id']}/leave").ok()
    alias = operator.delete("players/ann").ok(202)["alias"]
    studio.caught_up(book)
    monkeypatch.setattr(scope, "ERASURES_AHEAD_MS", WEEK_SECONDS * 1000)
    finish = erasures.finish

    def finish_after_an_audit(*args):
        assert faults(studio, book) == []
        return finish(*args)

    monkeypatch.setattr(erasures, "finish", finish_after_an_audit)
    audit_between(studio, book, studio.trimming(book, 72 * 3600 + 1, hot_seconds=60), reads)
    assert faults(studio, book) == []
    redis.call("HINCRBY", book.key(keys.opening_balances(alias)), "PLAY", 1)
    assert faults(studio, book)[0].startswith(f"wallet:{alias} has 102006 PLAY as its opening balance")


def test_it_holds_while_play_archiving_and_trimming_go_on(studio, book, operator):
    table, stopping, audits = seat(operator, "ann", "bob"), threading.Event(), 0

    def go_on():
        for _ in range(6):
            for banker, bettor in (("ann", "bob"), ("bob", "ann")):
                play_at(operator, table, banker, bettor)
                operator.transfer(bettor, "in", 5).ok()
                lose(operator, "cat")
            studio.trim(book)
        stopping.set()

    thread = threading.Thread(target=go_on)
    thread.start()
    while thread.is_alive():
        assert faults(studio, book) == []
        audits += 1
    assert stopping.is_set()
    assert audits > 1


def test_a_mark_that_moves_while_the_stores_are_compared_is_no_halt(studio, book, operator, monkeypatch):
    play(operator, "ann")
    studio.caught_up(book)
    compare = comparing.last_in_common

    def overtaken(*args):
        monkeypatch.undo()
        studio.trim(book)
        return compare(*args)

    monkeypatch.setattr(comparing, "last_in_common", overtaken)
    assert faults(studio, book) == []


# Damage. The tests share one book, and each puts it back.


@pytest.fixture(scope="module")
def past(studio, request):
    """A live book's, of which half is in SQL alone and half in both stores."""
    name = f"audited-{request.node.name}"
    operator, book = studio.operator(name, live=True), Book.of(name, live=True)
    ann, bob = map(operator.acting_for, ("ann", "bob"))

    def half(reference):
        for player in ("ann", "bob"):
            order = {"reference": f"{reference}-{player}", "direction": "in", "amount": 10**5}
            operator.post("transfers", player=player, metadata={"a": "b"}, **order).ok()
        round = ann.post("rounds", amount=1000, deal=True, metadata={"a": "b"}).ok()
        round = round if round["ended_at"] else operator.post(f"rounds/{round['id']}/finish").ok()
        table = seat(operator, "ann", "bob", bank="house")["id"]
        operator.post(f"tables/{table}/close").ok()
        return round["id"], table

    open_round = bob.post("rounds").ok()["id"]
    cold_round, cold_table = half("cold")
    bob.move({"id": open_round}, "bet", amount=500).ok()
    studio.trim(book)
    hot_round, hot_table = half("hot")
    studio.caught_up(book)
    rows = follow(operator)
    return SimpleNamespace(
        name=name,
        book=book,
        ids={
            "book": book.id,
            "source": read_link(studio.redis, book).source,
            "open_round": open_round,
            "cold_round": cold_round,
            "hot_round": hot_round,
            "cold_table": cold_table,
            "hot_table": hot_table,
            "hot_seq": next(row["seq"] for row in rows if row["reference"] == "hot-ann"),
            "ann": studio.sql("SELECT number FROM players WHERE book = :b AND id = 'ann'", b=book.id)[0][0],
        },
    )


@contextmanager
def damaged(studio, past, statement):
    table = schema.metadata.tables[statement.removeprefix("DELETE FROM ").removeprefix("UPDATE ").split()[0]]
    ours = table.c.id == past.ids["source"] if table is schema.sources else table.c.book == past.book.id
    with studio.database.writing() as connection:
        rows = [row._asdict() for row in connection.execute(table.select().where(ours))]
        assert connection.execute(sa.text(f"{statement} AND book = :book"), past.ids).rowcount
    try:
        yield
    finally:
        with studio.database.writing() as connection:
            connection.execute(table.delete().where(ours))
            connection.execute(table.insert(), rows)


UNLIKE = "is not the same in the archive as in Redis"
DAMAGE = {
    # The ledger.
    "DELETE FROM ledger_rows WHERE seq = 1": "ledger is missing rows 1 to 1",
    "DELETE FROM ledger_rows WHERE round_id = :open_round": "round:{open_round} cannot be checked",
    "DELETE FROM ledger_rows WHERE seq = :hot_seq": "ledger entry {hot_seq} is missing from the archive",
    "UPDATE ledger_rows SET amount = 499 WHERE round_id = :open_round": "round:{open_round} comes to -499",
    "UPDATE ledger_rows SET balance_after = 7 WHERE seq = 1": "wallet:ann had 7 PLAY after ledger row 1",
    "UPDATE ledger_rows SET balance_after = 7 WHERE round_id = :open_round": "as its opening balance",
    "UPDATE ledger_rows SET balance_after = 7 WHERE seq = :hot_seq": f"ledger entry {{hot_seq}} {UNLIKE}",
    "UPDATE ledger_rows SET player = -1 WHERE seq = 1": "entry 1 in the archive is not what a commit writes",
    "UPDATE ledger_rows SET commit_seq = 99 WHERE seq = 1": "entry 1 in the archive is not what a commit",
    "UPDATE ledger_rows SET at = 1 WHERE seq = 2": "entry 2 in the archive is dated before the one before it",
    "UPDATE ledger_rows SET seq = 999 WHERE seq = 1": "ledger_rows in the archive has rows that nothing",
    "UPDATE sources SET expired_seq = 2 WHERE id = :source": "ledger_rows in the archive has rows that",
    # Rounds.
    "DELETE FROM rounds WHERE id = :cold_round": "belongs to round:{cold_round}, which is missing",
    "DELETE FROM rounds WHERE id = :hot_round": "round:{hot_round}, which is missing from the archive",
    "UPDATE rounds SET document = 'rot' WHERE id = :cold_round": "{cold_round} cannot be read in the archive",
    "UPDATE rounds SET document = 'rot' WHERE id = :hot_round": "{hot_round} cannot be read in the archive",
    "UPDATE rounds SET metadata = '{' WHERE id = :cold_round": "{cold_round} cannot be read in the archive",
    "UPDATE rounds SET metadata = NULL WHERE id = :hot_round": f"round:{{hot_round}} {UNLIKE}",
    "UPDATE rounds SET entry = 9999 WHERE id = :hot_round": "rounds in the archive has rows that nothing",
    "UPDATE rounds SET entry = (SELECT position FROM sources WHERE id = :source) WHERE id = :cold_round": (
        "round:{cold_round} is in the archive, but Redis neither has it nor has trimmed it"
    ),
    "DELETE FROM round_players WHERE round_id = :cold_round": "its document does not give: its players",
    "UPDATE round_players SET round_id = 'rnd_0' WHERE round_id = :hot_round": "round_players in the archive",
    # Transfers.
    "DELETE FROM transfers WHERE reference = 'cold-ann'": "belongs to transfer:cold-ann, which is missing",
    "DELETE FROM transfers WHERE reference = 'hot-ann'": "hot-ann, which is missing from the archive",
    "UPDATE transfers SET amount = 1 WHERE reference = 'cold-ann'": "but transfer:cold-ann is a deposit of 1",
    "UPDATE transfers SET balance_after = 1 WHERE reference = 'cold-ann'": "that transfer:cold-ann records",
    "UPDATE transfers SET created_at = 1 WHERE reference = 'cold-ann'": "for PLAY deposits, but the books",
    "UPDATE transfers SET metadata = '{' WHERE reference = 'cold-ann'": "cold-ann cannot be read in the",
    "UPDATE transfers SET metadata = NULL WHERE reference = 'hot-ann'": f"transfer:hot-ann {UNLIKE}",
    "UPDATE transfers SET reference = 'x' WHERE reference = 'cold-ann'": "transfers in the archive has rows",
    # Tables.
    "DELETE FROM table_steps WHERE table_id = :cold_table AND last_seq = 2": "goes from event 1 to 3",
    "DELETE FROM table_steps WHERE table_id = :cold_table": "table-events:{cold_table} is missing events 1",
    "UPDATE table_steps SET at = 1 WHERE table_id = :hot_table": "cannot be read in the archive at event 1",
    "UPDATE table_steps SET step = 'rot' WHERE table_id = :cold_table": "cannot be read in the archive at",
    "DELETE FROM closed_tables WHERE id = :cold_table": "has events in the archive, and is in neither store",
    "UPDATE closed_tables SET ruleset = 'x' WHERE id = :cold_table": "its document does not give: ruleset",
    "UPDATE closed_tables SET document = 'rot' WHERE id = :hot_table": "{hot_table} cannot be read in the",
    # Players, and totals.
    "UPDATE players SET id = 'eve' WHERE id = 'ann'": "names eve, who is not among the players",
    "DELETE FROM players WHERE id = 'ann'": "round:{cold_round} cannot be read in the archive",
    "DELETE FROM player_days WHERE player = :ann": "player_days in the archive has rounds 0 for ann in PLAY",
    "UPDATE player_days SET player = -1 WHERE player = :ann": "player_days in the archive has rows that",
    "DELETE FROM house_days WHERE rounds > 0": "house_days in the archive has rounds 0 for PLAY classic",
}


@pytest.mark.parametrize("statement", DAMAGE)
def test_damage_to_the_database_is_found(studio, past, statement):
    with damaged(studio, past, statement):
        found = faults(studio, past.book)
    assert any(DAMAGE[statement].format(**past.ids) in line for line in found), found


@pytest.mark.parametrize(
    ("table", "rows", "finding"),
    [
        (schema.rounds, "id = :cold_round", "its document does not give: {}"),
        (schema.round_players, "round_id = :cold_round", "its document does not give: a player's {}"),
        (schema.player_days, "player = :ann", "player_days in the archive has {} "),
        (schema.house_days, "rounds > 0", "house_days in the archive has {} "),
        (schema.player_quarters, "player = :ann", "player_quarters in the archive has {} "),
        (schema.house_quarters, "rounds > 0", "house_quarters in the archive has {} "),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_every_plain_column_and_total_is_checked(studio, past, table, rows, finding):
    others = ("book", "source", "entry", "metadata", "document")
    for column in (each for each in table.c if not each.primary_key and each.name not in others):
        name = column.name
        by_type = {str: "'x'", bool: f"NOT COALESCE({name}, false)"}
        wrong = by_type.get(column.type.python_type, f"COALESCE({name}, 0) + 1")
        with damaged(studio, past, f"UPDATE {table.name} SET {name} = {wrong} WHERE {rows}"):
            found = faults(studio, past.book)
        assert any(finding.format(name) in line for line in found), (name, found)
    assert faults(studio, past.book) == []


def test_an_opening_balance_must_be_what_the_trimmed_rows_come_to(studio, redis, book, operator):
    play(operator, "ann")
    studio.trim(book)
    # With the wallet, so that Redis still agrees with itself.
    for name in (keys.opening_balances("ann"), keys.wallet("ann")):
        redis.call("HINCRBY", book.key(name), "PLAY", 5)
    assert faults(studio, book) == [
        "wallet:ann has 101005 PLAY as its opening balance, but its ledger comes to 101000"
    ]


def test_a_trimmed_transfer_must_have_its_digest(studio, redis, book, operator):
    operator.post("transfers", reference="order", player="ann", direction="in", amount=5).ok()
    studio.trim(book, after_seconds=WEEK_SECONDS + 1)
    assert faults(studio, book) == []
    redis.call("DEL", book.key(keys.reference_digest(keys.transfer("order"))[1][0]))
    assert faults(studio, book) == [
        "transfer:order has left Redis without a digest, so its reference would work again"
    ]


# An archive that is out of reach.


def test_a_halted_archive_is_one_finding_and_redis_is_still_checked(studio, redis, past):
    link, wallet = read_link(redis, past.book), past.book.key(keys.wallet("ann"))
    update_link(redis, past.book, link, rival=True)
    redis.call("HINCRBY", wallet, "PLAY", 1)
    try:
        stopped, balance = faults(studio, past.book)
    finally:
        update_link(redis, past.book, link, rival=False)
        redis.call("HINCRBY", wallet, "PLAY", -1)
    assert stopped.startswith("archive has stopped. Another Redis is feeding the same history")
    assert balance.startswith("wallet:ann has")


def test_no_database_an_empty_one_and_another_are_findings(redis, past, new_database):
    def found(database):
        return [str(finding) for finding in audit(redis, [past.book], database=database)]

    assert found(None) == ["archive cannot be checked: no database was named. Check BLACKJACK_DATABASE_URL"]
    with closing(Database(new_database())) as other:
        [empty] = found(other)
        assert f"the database at {other.address} is empty" in empty
        migrate(other)
        [another] = found(other)
        assert another.startswith("archive has stopped. The book's history is in another database")


def test_a_database_that_lacks_what_was_trimmed_is_a_finding_or_a_failure(studio, redis, book, operator):
    play(operator, "ann")
    studio.trim(book)
    redis.call("HINCRBY", book.key(keys.summary("2020-01-01")), "PLAY deposits", 1)
    redis.call("ZADD", book.key(keys.SUMMARY_DAYS), 0, "2020-01-01")
    under_way = audit(redis, [book], database=studio.database)
    next(under_way)
    source = read_link(redis, book).source
    move = "UPDATE entries SET entry = -entry WHERE source = :source"
    studio.sql(move, source=source)
    try:
        with pytest.raises(ArchiveUnavailable, match="lacks what book"):
            list(under_way)
        assert faults(studio, book)[0].startswith("archive has stopped.")
    finally:
        studio.sql(move, source=source)


def test_the_command_checks_both_stores(studio, past, tmp_path):
    def run(**env):
        done = studio.command("audit", "--operator", past.name, **env)
        return done.returncode, (done.stdout + done.stderr).splitlines()

    code, [verdict] = run()
    assert (code, verdict.startswith("Checked 1 book, 2 players, 3 rounds, ")) == (0, True)

    lost = Book.of(past.name, live=False).id
    studio.sql("INSERT INTO books (id, operator, live) VALUES (:id, :name, false)", id=lost, name=past.name)
    studio.sql("INSERT INTO sources VALUES (-1, :id, 0, '', 0, '', '', NULL, NULL, 0, 0, false)", id=lost)
    try:
        code, lines = run()
    finally:
        studio.sql("DELETE FROM sources WHERE id = -1")
    assert (code, lines[0]) == (1, f"{past.name} (book {lost}) is in the archive, and not in this Redis.")
    assert "`blackjack recover --from-archive`" in lines[1]

    code, lines = run(BLACKJACK_DATABASE_URL=f"sqlite:///{tmp_path}/absent.sqlite")
    assert (code, lines[-1].endswith("Found 1 fault."), list(tmp_path.iterdir())) == (1, True, [])
    if not studio.database.is_sqlite:
        code, [line] = run(BLACKJACK_DATABASE_URL=f"{studio.database_url}_absent")
        assert (code, line.startswith("Error: The database at ")) == (1, True)
