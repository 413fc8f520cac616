"""The codec, and what else is read from Redis: the ledger, the outbox, the link to the archive and notices.

An input's first byte chooses the parser.
"""

from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Raw

from blackjack.archive.people import as_json
from blackjack.engine.events import Batch
from blackjack.store.format import codec, long_rounds
from blackjack.store.format.records import OutboxEntry, RoundRecord
from blackjack.store.history import ledger
from blackjack.store.outbox import entries, feed_notices
from blackjack.store.outbox.link import link_in
from tests.store.golden.raw_book import as_bytes
from tests.store.golden.samples import SETS, read, stored_types, unpack

TYPES = stored_types()
SAMPLES = [sample for folder in SETS for sample in read(folder, "records")]
COMMANDS = [command for folder in SETS for command in read(folder, "book")]
BETWEEN_FIELDS = b"\r\n"
encode = msgspec.msgpack.encode


def record(form, type, data):
    """The bytes are tried as they are, and then as a body under a good checksum."""
    with suppress(codec.Unreadable):
        unpack(form, data, type)
        if form == "document":
            assert codec.with_stamps(data, codec.stamps_of(data)) == data
    pack = codec.pack_document if form == "document" else codec.pack_entry
    taken = unpack(form, pack(Raw(data)), type)
    assert encode(unpack(form, pack(Raw(encode(taken))), type)) == encode(taken)


def steps_aside(data):
    with suppress(codec.Unreadable):
        long_rounds.unpack_aside("sample", data)
    log, stamps = long_rounds.unpack_aside("sample", codec.pack_part(codec.pack_document(Raw(data))))
    assert long_rounds.unpack_aside("sample", long_rounds.pack_aside(log, stamps)) == (log, stamps)


def ledger_entry(data):
    rows = ledger.Entry(99, 0, _pairs(data)).rows()
    assert [row.seq for row in rows] == list(range(100 - len(rows), 100))
    assert all((row.balance_after is None) == (row.posting.kind == "house") for row in rows)


def outbox_entry(data):
    """Its notes go to the feed as JSON."""
    for note in entries._entry(b"1-0", _pairs(data)).unpack().notes:
        text = as_json([note.data, note.personal]).encode()
        assert b"\0" not in text
        msgspec.json.decode(text)


def amounts(data):
    assert all(type(amount) is int for amount in ledger.amounts("sample", _pairs(data)).values())


def link(data):
    if taken := link_in(_pairs(data)):
        assert msgspec.msgpack.decode(encode(taken), type=type(taken)) == taken


def notice(data):
    added = feed_notices.notice_in(data)
    assert feed_notices.notice_in(encode(added)) == added


def _pairs(data):
    fields = data.split(BETWEEN_FIELDS)
    return fields[: len(fields) // 2 * 2]


def check(data):
    try:
        PARSERS[int.from_bytes(data[:1]) % len(PARSERS)][0](data[1:])
    except codec.Unreadable as error:
        # No error may quote what it read, which could be a hidden card.
        assert str(error).isascii()
        assert error.__context__ is None or error.__suppress_context__
        return False
    return True


def _parsers():
    """Each with its seeds, which the golden sets hold."""
    events = [Raw(bytes.fromhex(each["bytes"])) for each in SAMPLES if each["form"] == "event"]
    yield partial(record, "entry", Batch), [encode([1, 2, [event]]) for event in events]
    for form, name in sorted({(each["form"], each["type"]) for each in SAMPLES if each["form"] != "event"}):
        whole = [bytes.fromhex(each["bytes"]) for each in SAMPLES if each["type"] == name]
        records = [unpack(form, data, TYPES[name]) for data in whole]
        yield partial(record, form, TYPES[name]), whole + [encode(each) for each in records]
        if TYPES[name] is RoundRecord:
            log = records[0].log
            yield steps_aside, [encode(log), long_rounds.pack_aside(log, [codec.Stamp(1, 2)])]
        if TYPES[name] is OutboxEntry:
            fields = [b"t", b"token", b"p", b"before", b"l", b"7", b"e"]
            yield outbox_entry, [BETWEEN_FIELDS.join([*fields, data]) for data in whole]
    yield ledger_entry, _fields_of("XADD", "ledger")
    yield amounts, _fields_of("HSET", "summary:")
    yield (
        link,
        [BETWEEN_FIELDS.join(b"database d source 1 head 2 token t mark 1 mark_token m rival 0".split())],
    )
    yield notice, [encode(feed_notices.FeedNotice(1, 2, frozenset(["round.ended"]), frozenset(["ann"])))]


def _fields_of(verb, key):
    found = [rest for command, name, *rest in COMMANDS if command == verb and name.startswith(key)]
    return [BETWEEN_FIELDS.join(map(as_bytes, rest[verb == "XADD" :])) for rest in found]


PARSERS = list(_parsers())


def seeds():
    return [bytes([number]) + data for number, (_, examples) in enumerate(PARSERS) for data in examples]
