"""Trimming the grants of free bets that are spent, expired or revoked. Only a digest of each stays."""

from collections.abc import Iterator

from blackjack.archive.queries.free_bets import FreeBets
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.records import Change
from blackjack.store.history import inspection, trimming
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import Link
from blackjack.store.play import free_bets

AT_ONCE = 200


def trim_grants(stores: Stores, book: Book, link: Link, before: int) -> Iterator[bool]:
    """Deletes the grants that ended before that time, if SQL had an exact copy of each by the mark."""
    redis, staying = stores.redis, 0
    while members := free_bets.ended_before(redis, book, before, staying, AT_ONCE):
        found = inspection.readable(redis, book, [*map(free_bets.name_of, members)], FreeBetGrant).values()
        copies = FreeBets(stores.database, book, link).copies([grant.reference for grant, _ in found])
        going, outdated = [], []
        for grant, data in found:
            copy = copies.get(grant.reference)
            if copy is None or copy.grant != grant:
                outdated.append(Change(keys.free_bet(grant.reference)))
            elif copy.entry <= link.mark and grant.final_at is not None and grant.final_at < before:
                going.append((grant, data[: codec.HEAD_BYTES]))
        if outdated:
            entries.enqueue(redis, book, entries.redis_time(redis, book), outdated)
        if not trimming.drop_grants(redis, book, going, link.mark_token):
            return
        staying += len(members) - len(going)
        yield True
