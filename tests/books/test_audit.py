import subprocess
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.records import LedgerEntry, RoundRecord, TransferRecord
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from tests.books.play import deal_at, faults, follow, leave_open, lose, play, play_at, seat
from tests.support.server import BLACKJACK, clean_environment


class Store:
    """Reaches behind the service, as a careless hand or a bad disk might."""

    def __init__(self, redis, book):
        self.redis, self.book = redis, book

    def call(self, command, name, *args):
        return self.redis.call(command, self.book.key(name), *args)

    def rewrite(self, name, type, change):
        """With a valid checksum."""
        data = self.call("GET", name)
        self.call("SET", name, codec.pack_document(change(codec.unpack_document(name, data, type)), (), data))

    def rewrite_ledger(self, change):
        """A stream cannot be edited, so it is written again."""
        entries = self.call("XRANGE", keys.LEDGER, "-", "+")
        self.call("DEL", keys.LEDGER)
        for id, fields in entries:
            self.call("XADD", keys.LEDGER, id, *change(int(id.partition(b"-")[0]), fields))

    def rewrite_posting(self, seq, **changes):
        def change(last_seq, fields):
            entry = codec.unpack_entry("", fields[1], LedgerEntry)
            place = len(entry.postings) - 1 - (last_seq - seq)
            if 0 <= place < len(entry.postings):
                entry.postings[place] = replace(entry.postings[place], **changes)
            return [b"e", codec.pack_entry(entry), *fields[2:]]

        self.rewrite_ledger(change)

    def delete_entry(self, last_seq):
        self.call("XDEL", keys.LEDGER, self.call("XRANGE", keys.LEDGER, last_seq, last_seq)[0][0])


@pytest.fixture
def store(redis, book):
    return Store(redis, book)


@pytest.fixture
def day(operator, redis, book):
    """Rows: 1 grant, 2 deposit; 3 stake, 4 house, 5 payout; 6 stake, 7 house; 8 stake; then a table's."""
    operator.post("transfers", reference="order", player="ann", direction="in", amount=500).ok()
    won, lost, open = play(operator, "ann"), lose(operator, "ann"), leave_open(operator, "ann")
    table = seat(operator, "bob", "cat")
    play_at(operator, table, banker="bob", bettor="cat")
    at_table = deal_at(operator, table, "bob")
    assert faults(redis, book) == []
    names = {"won": won, "lost": lost, "open": open, "at_table": at_table}
    return SimpleNamespace(
        table=keys.table(table["id"]), **{name: keys.round(round["id"]) for name, round in names.items()}
    )


def test_an_empty_book_holds(operator, redis, book):
    assert faults(redis, book) == []


def test_every_way_of_ending_a_round_holds(operator, ann, bob, redis, book, monkeypatch):
    monkeypatch.setattr(inspection, "PAGE", 2)
    play(operator, "ann", hand="8S 8H", draws="3C TC 9D", actions="split double stand")
    play(operator, "ann", hand="TS 7H")
    ann.move(leave_open(operator, "ann", dealer="KD AC"), "insure", accept=True).ok()
    operator.post(f"rounds/{leave_open(operator, 'ann')['id']}/void", force=True).ok()
    operator.post(f"rounds/{leave_open(operator, 'ann')['id']}/finish").ok()
    ann.move(ann.post("rounds", amount=500).ok(), "bet", bets=[]).ok()
    operator.post(f"test/rounds/{operator.acting_for('new').post('rounds').ok()['id']}/timeout").ok()
    operator.transfer("ann", "out", 1).ok()
    for quitter in (ann, bob):
        table = seat(operator, "ann", "bob")
        operator.stack("9S 9H", dealer="TD 7C", table=table["id"])
        bob.post(
            "rounds", table=table["id"], amount=200, side_bets=[{"type": "pair", "amount": 100}], deal=True
        ).ok()
        assert faults(redis, book) == []
        quitter.post(f"tables/{table['id']}/leave", when="now").ok()
    assert faults(redis, book) == []


def test_an_altered_balance_is_caught(day, store, redis, book):
    store.call("HINCRBY", "wallet:ann", "PLAY", 1)
    store.call("HSET", "wallet:bob", "GOLD", 7)
    assert faults(redis, book) == [
        "wallet:ann has 99501 PLAY available, but its ledger comes to 99500",
        "wallet:bob has 7 GOLD available, but its ledger comes to 0",
    ]


def test_an_altered_balance_is_traced_after_more_play(day, store, operator, redis, book):
    store.call("HINCRBY", "wallet:ann", "PLAY", 1)
    stake = follow(operator, round=lose(operator, "ann")["id"])[0]
    assert faults(redis, book) == [
        f"wallet:ann had 98501 PLAY after ledger row {stake['seq']}, but its rows come to 98500"
    ]


def test_an_altered_in_play_figure_is_caught(day, store, redis, book):
    store.call("HINCRBY", "wallet:cat", "PLAY:in_play", -100)
    assert faults(redis, book) == ["wallet:cat has 1900 PLAY in play, but its open rounds hold 2000"]


def test_a_wallet_from_nowhere_is_caught(day, store, redis, book):
    store.call("HSET", "wallet:mallory", "PLAY", 10)
    assert faults(redis, book) == ["wallet:mallory belongs to no player"]


def test_any_altered_amount_in_the_ledger_is_caught(day, store, operator, redis, book):
    for row in follow(operator):
        amount = -row["amount"] if row["from"] == "house" else row["amount"]
        store.rewrite_posting(row["seq"], amount=amount + 1)
        assert faults(redis, book), row
        store.rewrite_posting(row["seq"], amount=amount)
    assert faults(redis, book) == []


def test_an_altered_house_row_leaves_its_round_unbalanced(day, store, redis, book):
    store.rewrite_posting(7, amount=900)
    assert faults(redis, book) == [
        f"{day.lost} has ended with 100 PLAY in its account",
        f"{day.lost} comes to +900 for the house in the ledger, but +1000 by its results",
    ]


def test_a_payout_turned_to_another_player_is_caught(day, store, redis, book):
    store.rewrite_posting(5, player="bob")
    assert f"{day.won} comes to +2000 for bob in the ledger, but +0 by its results" in faults(redis, book)


def test_a_deleted_entry_is_caught(day, store, redis, book):
    store.delete_entry(5)
    assert faults(redis, book) == [
        "ledger is missing rows 4 to 5",
        "wallet:ann cannot be checked throughout: ledger entry 5 is missing",
        f"{day.won} cannot be checked: ledger entry 5 is missing",
    ]


@pytest.mark.parametrize(("entry", "rows"), [(2, "1 to 2"), (16, "15 to 16")])
def test_so_is_the_first_or_the_last(day, store, redis, book, entry, rows):
    store.delete_entry(entry)
    assert f"ledger is missing rows {rows}" in faults(redis, book)


def test_an_entry_that_no_commit_wrote_is_caught(day, store, redis, book):
    store.call("XADD", keys.LEDGER, "17-1", *store.call("XRANGE", keys.LEDGER, 3, 3)[0][1])
    assert faults(redis, book)[0].startswith("ledger ends with entry 17-1, but the last commit wrote 16-")


def test_an_altered_result_is_caught(day, store, redis, book):
    def turn_into_a_push(record):
        hand = record.round.hands[0]
        hand.result = replace(hand.result, returned=1000)
        return record

    store.rewrite(day.lost, RoundRecord, turn_into_a_push)
    assert f"{day.lost} comes to -1000 for ann in the ledger, but +0 by its results" in faults(redis, book)


def test_an_altered_transfer_is_caught(day, store, redis, book):
    store.rewrite("transfer:order", TransferRecord, lambda transfer: replace(transfer, player="bob"))
    assert faults(redis, book) == [
        "ledger entry 2 has a deposit of 500 PLAY for ann, "
        "but transfer:order is a deposit of 500 PLAY for bob"
    ]


def test_a_forgotten_reference_is_caught(day, store, redis, book):
    store.call("DEL", "transfer:order")
    assert faults(redis, book) == ["ledger entry 2 belongs to transfer:order, which is missing"]


def test_an_open_round_without_a_deadline_is_caught(day, store, redis, book):
    store.call("ZREM", keys.DEADLINES, day.open, day.table)
    assert faults(redis, book) == [f"{name} is open and has no deadline" for name in (day.open, day.at_table)]


def test_money_held_by_a_round_that_is_gone_is_caught(day, store, redis, book):
    store.call("DEL", day.open)
    assert faults(redis, book) == [
        f"ledger entry 8 belongs to {day.open}, which is missing",
        f"wallet:ann may have money in {day.open}, which cannot be read",
        f"{day.open} is missing",
    ]


def test_nothing_escapes_by_leaving_an_index(day, store, redis, book):
    store.call("ZREM", keys.ROUNDS, ids.member(keys.parse(day.won)[1]))
    store.call("ZREM", keys.PLAYERS, "cat")
    found = faults(redis, book)
    assert f"ledger entry 3 belongs to {day.won}, which is not among the rounds" in found
    assert "ledger entry 10 names cat, who is not among the players" in found


@pytest.mark.parametrize("field", ["PLAY classic staked", "PLAY deposits", "PLAY grants", "GOLD withdrawals"])
def test_an_altered_summary_is_caught(day, store, redis, book, field):
    store.call("HINCRBY", keys.summary(store.call("ZRANGE", keys.SUMMARY_DAYS, 0, 0)[0].decode()), field, 1)
    [found] = faults(redis, book)
    assert found.startswith("summary")


def test_damaged_documents_are_reported_and_the_rest_is_still_checked(day, store, redis, book):
    store.call("SETRANGE", day.won, 40, "rot")
    store.call("SETRANGE", day.table, 0, b"\x02")
    store.call("HSET", "wallet:bob", "PLAY", "lots")
    store.call("HINCRBY", "wallet:cat", "PLAY", 1)
    assert faults(redis, book) == [
        "wallet:bob holds something that is no amount",
        "wallet:cat has 99001 PLAY available, but its ledger comes to 99000",
        f"{day.won} fails its checksum",
        f"{day.table} has format 2, and this release reads up to 1",
    ]


def test_a_key_of_the_wrong_type_stops_only_its_own_check(day, store, redis, book):
    store.call("SET", "wallet:ann", "x")
    store.call("HINCRBY", "wallet:cat", "PLAY", 1)
    first, second = faults(redis, book)
    assert first.startswith("wallet:ann could not be checked: WRONGTYPE")
    assert second.startswith("wallet:cat has 99001")


def test_the_command_says_where_and_exits_1(operator, live_operator, operator_name, redis, redis_setup):
    def run(name):
        environment = clean_environment({"REDIS_URL": redis_setup.url})
        command = [*BLACKJACK, "audit", "--operator", name]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        return done.returncode, (done.stdout + done.stderr).splitlines()

    play(operator, "ann")
    live_operator.transfer("ann", "in", 50).ok()
    checked = "Checked 2 books, 2 players, 1 round, 5 ledger rows."
    assert run(operator_name) == (0, [f"{checked} The books hold."])

    live = Book.of(operator_name, live=True)
    redis.call("HSET", live.key("wallet:ann"), "\x1b[2J", 5)
    where = f"{operator_name} (live, book {live.id}): wallet:ann"
    assert run(operator_name) == (
        1,
        [f"{where} has 5 \\x1b[2J available, but its ledger comes to 0.", f"{checked} Found 1 fault."],
    )
    assert run("nobody")[0] == 1
