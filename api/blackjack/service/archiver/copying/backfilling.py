"""The last part of a scan: what a rebuild needs, and SQL lacks for history from before release 1.2."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from blackjack.archive import people
from blackjack.archive.writing import balances, open_rounds, sources
from blackjack.archive.writing.sources import Source
from blackjack.engine.round import Round
from blackjack.redis_client import Redis
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import RoundRecord
from blackjack.store.history import erasures, inspection, ledger
from blackjack.store.keys import Book
from blackjack.store.registry.books import book_record


def backfill(stores: Stores, source: Source) -> Iterator[None]:
    """Yields after each page."""
    (redis, database), book = stores, source.book
    for members in _pages(redis, book, keys.OPEN_ROUNDS):
        outlines = outlines_of(redis, book, [ids.ROUND + member for member in members])
        with database.writing() as connection:
            people.to_numbers(connection, book.id, outlines, (), partial(erasures.aliases_of, redis, book))
            open_rounds.save(connection, book.id, outlines)
        yield
    if database.ask(partial(sources.lacks_early_rows, source=source.id)):
        for players in _pages(redis, book, keys.PLAYERS):
            opening = _opening_balances(redis, book, players)
            with database.writing() as connection:
                balances.add_opening(connection, book.id, source.id, opening)
            yield
    with suppress(Unreadable):
        salt = book_record(redis, book).cursor_salt
        with database.writing() as connection:
            sources.keep_cursor_salt(connection, book, salt)


def outlines_of(redis: Redis, book: Book, round_ids: Sequence[str]) -> list[Round]:
    found = inspection.readable(redis, book, [*map(keys.round, round_ids)], RoundRecord)
    return [open_rounds.outline_of(record.round) for record, _ in found.values()]


def _pages(redis: Redis, book: Book, index: str) -> Iterator[list[str]]:
    return inspection.index_pages(redis, book, index, inspection.beyond(redis, book, index))


def _opening_balances(redis: Redis, book: Book, players: Sequence[str]) -> dict[str, dict[str, int]]:
    names = [keys.opening_balances(player) for player in players]
    replies = redis.gather([("HGETALL", book.key(name)) for name in names])
    found = {}
    for player, name, flat in zip(players, names, replies, strict=True):
        # The audit reports a damaged hash.
        with suppress(Unreadable):
            found[player] = ledger.amounts(name, flat)
            found[player].pop("seq", None)
    return found
