"""What has been damaged in Redis is `Unreadable`, and never taken for something else."""

import pytest

from blackjack.store.format import codec
from blackjack.store.format.records import FeedNote, OutboxEntry
from blackjack.store.outbox.entries import Entry
from blackjack.store.outbox.link import link_in
from tests.store.golden.samples import SETS, read, stored_types

TYPES = stored_types()


def test_any_flipped_bit_or_cut_in_a_document_is_noticed():
    """Its stamps are outside the checksum. The audit compares them with the ledger."""
    for sample in (each for each in read(SETS[-1], "records") if each["form"] == "document"):
        data, type = bytes.fromhex(sample["bytes"]), TYPES[sample["type"]]
        for place in range(len(data) - 16 * len(codec.stamps_of(data))):
            flipped = data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :]
            for damaged in (flipped, data[:place]):
                with pytest.raises(codec.Unreadable):
                    codec.unpack_document("sample", damaged, type)


@pytest.mark.parametrize("field", ["data", "personal"])
@pytest.mark.parametrize("value", [b"bytes", float("nan"), [{b"key": 1}]])
def test_an_outbox_entry_whose_note_could_not_be_in_the_feed_is_unreadable(field, value):
    note = FeedNote(**{"type": "player.suspended", "data": {}, field: {"reason": value}})
    entry = Entry(7, b"", b"", 0, codec.pack_entry(OutboxEntry(0, [], None, [note])))
    with pytest.raises(codec.Unreadable, match="outbox entry 7 holds a note that is not JSON"):
        entry.unpack()


@pytest.mark.parametrize("field", ["source", "head", "mark", "copied", "scanned_at", "to_scan", "rewinds"])
@pytest.mark.parametrize("number", [-1, 2**53, 2**64])
def test_a_link_with_a_number_that_no_script_writes_is_unreadable(field, number):
    sound = {"database": "d", "source": 1, "head": 2, "token": "t", "mark": 1, "mark_token": "m"}
    with pytest.raises(codec.Unreadable, match="makes no sense"):
        link_in([str(each).encode() for pair in (sound | {field: number}).items() for each in pair])
