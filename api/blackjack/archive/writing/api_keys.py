"""The copies of API keys: each key's settings, under the hash of its secret.

A key changes only by being revoked, and that cannot be undone. So a copy is never set aside, and a revoked
one is never replaced.
"""

from collections.abc import Mapping

import sqlalchemy as sa

from blackjack.archive.schema import api_keys
from blackjack.archive.statements import upsert
from blackjack.store.format import codec
from blackjack.store.format.records import ApiKey
from blackjack.store.keys import Book


def write(connection: sa.Connection, keys: Mapping[str, ApiKey]) -> None:
    """Adds or updates these keys, which are given by the hashes of their secrets."""
    insert = upsert(connection.dialect.name, api_keys)
    statement = insert.on_conflict_do_update(
        index_elements=["digest"],
        set_={name: insert.excluded[name] for name in ("revoked_at", "document")},
        where=api_keys.c.revoked_at.is_(None),
    )
    # Rows are written in one order, so that two archivers cannot deadlock.
    rows = [
        {
            "digest": digest,
            "book": Book.of(key.operator, key.live).id,
            **{name: getattr(key, name) for name in ("id", "name", "created_at", "expires_at", "revoked_at")},
            "document": codec.pack_document(key),
        }
        for digest, key in sorted(keys.items())
    ]
    if rows:
        connection.execute(statement, rows)


def read(connection: sa.Connection, book: str | None = None) -> dict[str, ApiKey]:
    """The keys of one book, or of all, by the hashes of their secrets."""
    query = sa.select(api_keys.c.digest, api_keys.c.id, api_keys.c.document)
    rows = connection.execute(query if book is None else query.where(api_keys.c.book == book))
    return {digest: codec.unpack_document(f"the copy of {id}", data, ApiKey) for digest, id, data in rows}


def revoked(connection: sa.Connection, book: str) -> list[str]:
    """The hashes of the book's revoked keys."""
    query = sa.select(api_keys.c.digest).where(api_keys.c.book == book, api_keys.c.revoked_at.is_not(None))
    return list(connection.scalars(query))
