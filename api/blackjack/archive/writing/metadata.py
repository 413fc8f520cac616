"""The index of rounds' metadata. It holds a digest of each pair, so that every row is small."""

import hashlib
import json
from collections.abc import Iterable

import sqlalchemy as sa

from blackjack.archive.schema import round_metadata
from blackjack.archive.statements import insert_rows
from blackjack.engine.round import Round


def digest_of(key: str, value: str) -> int:
    """A 64-bit hash of a key and its value. Two pairs may share one, so check each round that it finds."""
    return int.from_bytes(
        hashlib.blake2b(json.dumps([key, value]).encode(), digest_size=8).digest(), signed=True
    )


def add(connection: sa.Connection, book: str, ended: Iterable[Round]) -> None:
    rows = {(book, round.id, digest_of(*pair)) for round in ended for pair in round.metadata.items()}
    insert_rows(connection, round_metadata, sorted(rows))
