"""What any release stored must open in this one. `golden/write.py` adds a set."""

from inspect import isfunction
from types import SimpleNamespace

import msgspec
import pytest

from blackjack import __version__
from blackjack.archive import schema
from blackjack.engine.proof.check import prove
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import faults, follow, play_at
from tests.store.golden import raw_book
from tests.store.golden.samples import SETS, meaning, narrowed, read, records_in, steady, stored_types, unpack
from tests.support.client import Client

TYPES = stored_types()
SAMPLES = [(folder.name, sample) for folder in SETS for sample in read(folder, "records")]
RECORDS = {record for _, sample in SAMPLES for record in records_in(sample["meaning"])}
WRITE_A_SET = "Write a new set: python -m tests.store.golden.write"
NEVER_SAMPLED = {
    # Channels, and names that are no key's.
    *("feed", "revocations", "erasure", "webhook", "secret-seed"),
    *("game-ruleset", "protections", "table-settings", "pause", "ejection"),
    # What expires within minutes, and may be lost.
    *(
        "archive-lease",
        "trim-lease",
        "rebuild-lease",
        "webhook-lease",
        "claim",
        "used-debit",
        "request-debt",
        "probe",
        "console-link",
    ),
}


@pytest.mark.parametrize(
    "sample", [pytest.param(each, id=f"{name}-{each['type']}") for name, each in SAMPLES]
)
def test_stored_bytes_mean_what_they_meant(sample):
    record = unpack(sample["form"], bytes.fromhex(sample["bytes"]), TYPES[sample["type"]])
    assert narrowed(meaning(record), sample["meaning"]) == sample["meaning"]


def test_no_field_has_moved_or_gone():
    """Two fields that hold the same value in a sample could trade places unseen by the test above."""
    for name, fields in RECORDS:
        now = TYPES[name].__struct_fields__
        if TYPES[name].__struct_config__.array_like:
            assert now[: len(fields)] == fields, name
        else:
            assert set(now) >= set(fields), name


def test_every_stored_record_and_field_has_a_sample():
    sampled = {(name, field) for name, fields in RECORDS for field in ("", *fields)}
    stored = {(name, field) for name, type in TYPES.items() for field in ("", *type.__struct_fields__)}
    assert stored - sampled == set(), WRITE_A_SET


def test_every_kind_of_key_has_a_sample():
    named = [each for name, each in vars(keys).items() if name.isupper() and isinstance(each, str)]
    named += [each("x") for each in vars(keys).values() if _names_a_key(each)]
    dumps = [read(SETS[-1], name) for name in ("book", "site/book", "site/registry", "site/primary")]
    sampled = {keys.parse(name)[0] for commands in dumps for _, name, *_ in commands}
    stored = {keys.parse(name.rpartition("}:")[2])[0] for name in named} | {"references"}
    assert stored - NEVER_SAMPLED - sampled == set(), WRITE_A_SET


def _names_a_key(value):
    return isfunction(value) and [*value.__annotations__.values()] == [str, str]


def test_every_table_and_column_has_a_sample():
    rows = read(SETS[-1] / "site", "database")
    sampled = {(table, column) for table, row in rows for column, value in row.items() if value is not None}
    stored = {(table.name, column.name) for table in schema.metadata.tables.values() for column in table.c}
    # These two hold something only for the seconds in which archivers confer.
    assert stored - sampled <= {("sources", "challenge"), ("sources", "answer")}, WRITE_A_SET


def test_the_newest_set_is_this_releases():
    assert SETS[-1].name == __version__


def test_this_release_writes_what_the_newest_set_holds():
    for sample in read(SETS[-1], "records"):
        data = bytes.fromhex(sample["bytes"])
        record = unpack(sample["form"], data, TYPES[sample["type"]])
        body = (
            codec.body_of("sample", data)
            if sample["form"] == "document"
            else data[sample["form"] == "entry" :]
        )
        assert msgspec.msgpack.encode(record) == body
        assert sample["form"] == "event" or data[0] == codec.FORMAT


@pytest.fixture(params=SETS, ids=lambda folder: folder.name)
def restored(request, server, redis, book, operator_name):
    ids, *answers = raw_book.restore(redis, book, request.param)
    operator = Client(server.port, ApiKeys(redis).create(operator_name, live=False))
    raw_book.await_sweeper(redis, book)
    return SimpleNamespace(
        operator=operator, answers=answers, **{name: {"id": id} for name, id in ids.items()}
    )


def test_a_whole_book_is_served_as_it_was(restored, redis, book):
    assert faults(redis, book) == []
    for path, then in restored.answers:
        assert narrowed(steady(restored.operator.get(path).ok()), then) == then, path
    assert len(prove(restored.operator.get(f"rounds/{restored.split['id']}").ok()).claim.hands) == 2


def test_a_whole_book_is_played_on(restored, redis, book):
    operator = restored.operator
    ann, bob, cat = map(operator.acting_for, ("ann", "bob", "cat"))
    last_row, (available, in_play) = follow(operator)[-1], ann.balance()

    retry = ann.with_key("game-1").post("rounds", ruleset="vegas", amount=1000, deal=True)
    assert (retry.headers["Idempotent-Replayed"], retry.ok(201)["id"]) == ("true", restored.open["id"])
    operator.post("transfers", reference="order-1", player="ann", direction="in", amount=1).refused(
        "reference_conflict"
    )
    assert ann.act(restored.open, "double").ok()["you"]["net"] == 2000
    assert ann.balance() == (available + in_play + 2000, 0)

    bob.act(restored.at_table, "stand").ok()
    assert cat.act(restored.at_table, "stand").ok()["you"]["net"] == -1000
    assert play_at(operator, restored.table, banker="bob", bettor="cat")["status"] == "settled"
    assert bob.post("rounds", ruleset="vegas", amount=1000, deal=True).ok()["you"]["net"] == 1200
    operator.acting_for("dan").post("rounds").refused("player_suspended")

    assert follow(operator, after=last_row["seq"])[0]["seq"] == last_row["seq"] + 1
    assert faults(redis, book) == []
