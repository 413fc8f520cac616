"""Moves the early steps of a very long round to a second key, so that a move does not rewrite them all."""

from msgspec import Raw
from msgspec.structs import replace

from blackjack.store.format import codec
from blackjack.store.format.codec import Stamp
from blackjack.store.format.records import RoundRecord

MOST_LOG_BYTES = 4096
"""The most bytes of steps kept in the round's own document. Most rounds never have so many."""


def is_too_long(log: list[Raw]) -> bool:
    return sum(map(len, log)) > MOST_LOG_BYTES


def pack_aside(log: list[Raw], stamps: list[Stamp]) -> bytes:
    return codec.pack_part(codec.with_stamps(codec.pack_document(log, deflated=True), stamps))


def unpack_aside(name: str, aside: bytes) -> tuple[list[Raw], list[Stamp]]:
    log: list[Raw] = []
    stamps: list[Stamp] = []
    for part in codec.parts_of(aside):
        log += codec.unpack_document(name, part, list[Raw])
        stamps += codec.stamps_of(part)
    return log, stamps


def joined(name: str, data: bytes, aside: bytes) -> bytes:
    """The round's document with its early steps put back. Only its links differ from one never split."""
    record = codec.unpack_document(name, data, RoundRecord)
    log, stamps = unpack_aside(name, aside)
    whole = codec.pack_document(replace(record, log=log + record.log))
    return codec.with_stamps(whole, stamps + codec.stamps_of(data))
