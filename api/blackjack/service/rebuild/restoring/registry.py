"""Restoring a book's entries in the registry, which all operators share and a rebuild does not empty."""

from functools import partial

from blackjack.archive.migrations import identity_of
from blackjack.archive.rebuilding import records
from blackjack.archive.writing import api_keys
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.store.registry import books
from blackjack.store.registry.api_keys import ApiKeys


def restore_registry(rebuild: Rebuild) -> None:
    """Lists the book and its API keys. It is safe to repeat."""
    redis, database = rebuild.stores
    salt = database.ask(partial(records.book_row, source=rebuild.source)).cursor_salt
    books.list_again(redis, rebuild.operator, rebuild.book.live, salt)
    books.attach_new_books(redis, database.ask(identity_of))
    registry = ApiKeys(redis)
    for digest, key in database.ask(partial(api_keys.read, book=rebuild.book.id)).items():
        registry.put_back(digest, key)
        rebuild.restored["API keys"] += key.works_at(rebuild.now)
    if salt is None:
        rebuild.left_to_do.append(
            "The archiver of release 1.2 had not finished its first pass over this book. Check its API keys, "
            "rule sets, tables, wallets, webhooks and players' protections, since some may be missing."
        )
