"""Encodes records as bytes, and decodes them. `docs/contributing/storage.md` describes the format.

A document is a header, its links, a MessagePack body, and then the stamps that the commit script adds.
An entry in a stream is only the format byte and a body.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec

from blackjack.engine.events import Batch
from blackjack.telemetry import metrics

FORMAT = 1
HEAD_BYTES = 9
"""Format, checksum and revision: what a commit compares to see that a document has not changed."""

_SEAL = struct.Struct(">BI")
_SIZES = struct.Struct(">IHI")
_HEADER = struct.Struct(">BIIHI")
_STAMP = struct.Struct(">qq")
_PART = struct.Struct(">I")
_DEFLATED = b"\xc1"
"""Marks a compressed body: MessagePack never starts with this byte."""
_WINDOW = -12
"""Raw deflate, with a 4 KiB window."""
_MEMORY_LEVEL = 5
"""Enough for a round. At zlib's usual 8, clearing its tables takes longer than compressing."""

T = TypeVar("T")

_encode = msgspec.msgpack.Encoder().encode
_decoders: dict[type, msgspec.msgpack.Decoder[Any]] = {}


class Unreadable(Exception):
    """Stored data is corrupt, or from a later release. Report it, and leave it unchanged."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} {reason}")
        self.name = name
        metrics.UNREADABLE.inc()


class Stamp(NamedTuple):
    """The position in the ledger of a commit that wrote the document."""

    last_seq: int
    balance_after: int
    """The balance of the last wallet that the commit moved money for."""


def pack_document(
    record: object, links: Sequence[str] = (), replacing: bytes | None = None, deflated: bool = False
) -> bytes:
    """Encodes a document. `links` name the documents that must be read with it."""
    revision, stamps = 0, b""
    if replacing:
        _, _, revision, links_size, body_size = _HEADER.unpack_from(replacing)
        stamps = replacing[_HEADER.size + links_size + body_size :]
    joined, body = " ".join(links).encode(), _encode(record)
    if deflated:
        deflater = zlib.compressobj(wbits=_WINDOW, memLevel=_MEMORY_LEVEL)
        body = _DEFLATED + deflater.compress(body) + deflater.flush()
    sealed = _SIZES.pack((revision + 1) & 0xFFFFFFFF, len(joined), len(body)) + joined + body
    return _SEAL.pack(FORMAT, zlib.crc32(sealed)) + sealed + stamps


def unpack_document(name: str, data: bytes, type: type[T]) -> T:
    return unpack_body(name, body_of(name, data), type)


def body_of(name: str, data: bytes) -> bytes:
    _check_format(name, data)
    if len(data) < _HEADER.size:
        raise Unreadable(name, "is cut short")
    _, checksum, _, links_size, body_size = _HEADER.unpack_from(data)
    start = _HEADER.size + links_size
    end = start + body_size
    if zlib.crc32(data[_SEAL.size : end]) != checksum or len(data) < end or (len(data) - end) % _STAMP.size:
        raise Unreadable(name, "fails its checksum")
    if not data.startswith(_DEFLATED, start, end):
        return data[start:end]
    try:
        return zlib.decompress(data[start + 1 : end], _WINDOW)
    except zlib.error:
        raise Unreadable(name, "cannot be inflated") from None


def stamps_of(data: bytes) -> list[Stamp]:
    """A document's stamps. The document must have been unpacked already, which checks that it is whole."""
    _, _, _, links_size, body_size = _HEADER.unpack_from(data)
    return [Stamp(*fields) for fields in _STAMP.iter_unpack(data[_HEADER.size + links_size + body_size :])]


def links_of(data: bytes) -> list[str]:
    """The names that a document links to. Empty if the data is not a document."""
    if len(data) < _HEADER.size:
        return []
    return data[_HEADER.size : _HEADER.size + _HEADER.unpack_from(data)[3]].decode().split()


def with_stamps(data: bytes, stamps: Iterable[Stamp]) -> bytes:
    """The document with its stamps replaced by these."""
    _, _, _, links_size, body_size = _HEADER.unpack_from(data)
    return data[: _HEADER.size + links_size + body_size] + b"".join([_STAMP.pack(*each) for each in stamps])


def pack_part(document: bytes) -> bytes:
    """Encodes a document so that it can be appended to a Redis string that holds several."""
    return _PART.pack(len(document)) + document


def parts_of(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        end = start + _PART.size + int.from_bytes(data[start : start + _PART.size])
        yield data[start + _PART.size : end]
        start = end


def pack_entry(record: object) -> bytes:
    return bytes([FORMAT]) + _encode(record)


def unpack_entry(name: str, data: bytes, type: type[T]) -> T:
    _check_format(name, data)
    return unpack_body(name, data[1:], type)


def pack_batch(batch: Batch) -> msgspec.Raw:
    return msgspec.Raw(_encode(batch))


def unpack_body(name: str, body: bytes | msgspec.Raw, type: type[T]) -> T:
    if type not in _decoders:
        _decoders[type] = msgspec.msgpack.Decoder(type)
    try:
        record: T = _decoders[type].decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        # The original error's text is dropped, because it could quote a hidden card.
        raise Unreadable(name, f"is no {type.__name__} that this release knows") from None
    return record


def _check_format(name: str, data: bytes) -> None:
    if not data or data[0] < FORMAT:
        raise Unreadable(name, "has no format version")
    if data[0] > FORMAT:
        raise Unreadable(name, f"has format {data[0]}, and this release reads up to {FORMAT}")
