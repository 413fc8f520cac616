"""Finding the calls that wallets are owed, a page at a time, after a rewind or in a rebuild."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from blackjack.archive import people
from blackjack.archive.wallets import copies, lost_rounds
from blackjack.archive.wallets.lost_rounds import Event, RoundMoney
from blackjack.archive.writing.feed import ROUND_ENDED, WALLET_ROLLED_BACK
from blackjack.archive.writing.sources import Source
from blackjack.service.archiver.stores import Stores
from blackjack.service.archiver.wallets import owed
from blackjack.service.archiver.wallets.owed import WalletFacts
from blackjack.store import keys
from blackjack.store.format.ids import ENTRY
from blackjack.store.format.records import WalletCall
from blackjack.store.history import erasures, inspection
from blackjack.store.keys import Book
from blackjack.store.snapshot import load

log = logging.getLogger(__name__)

AT_ONCE = 400


def after_rewinds(stores: Stores, book: Book, rewinds: Sequence[int]) -> Iterator[list[WalletCall]]:
    """The calls that are owed because of these rewinds.

    The archive must have caught up with Redis since, so that it shows which debits Redis has kept.
    """
    redis, database = stores
    backlogs = database.ask(partial(copies.backlogs_of, book=book.id))
    keys_set_aside = database.ask(partial(copies.credit_keys_set_aside, book=book.id))
    external = load(redis, book, []).external

    def key_for(money: RoundMoney) -> bytes | None:
        # If the book's first wallet was connected after the backup, Redis has another key, or none.
        lost_in = min(row.rewind for row in money.rows if row.rewind is not None)
        earlier = (key for rewind, key in keys_set_aside.items() if rewind >= lost_in)
        return next(earlier, external.salt if external else None)

    since, after = min(backlogs.values(), default=0), ""
    next_rounds = partial(lost_rounds.with_calls_set_aside, book=book.id, numbers=rewinds, since=since)
    while ids := database.ask(partial(next_rounds, after=after, count=AT_ONCE)):
        # Redis is read first, since a round that it trims meanwhile is in SQL.
        in_redis = inspection.documents(redis, book, [*map(_name_of, ids)])
        calls: list[WalletCall] = []
        for money in database.ask(partial(lost_rounds.money_of, book=book.id, ids=ids)):
            survives = in_redis[_name_of(money.id)] is not None or money.is_in_current_history
            if key := key_for(money):
                calls += owed.after_rewind(
                    money, WalletFacts(key, backlogs.get(_currency(money), 0)), survives
                )
            else:
                log.error("Round %s of book %s cannot be refunded: its wallet is unknown", money.id, book.id)
        yield calls
        after = ids[-1]
    yield from _recent_rollbacks(stores, book, backlogs)


def in_rebuild(stores: Stores, source: Source, credit_key: bytes) -> Iterator[list[WalletCall]]:
    """The credits and rollbacks that may have been pending, back to the oldest that was."""
    database, book = stores.database, source.book
    backlogs = database.ask(partial(copies.backlogs_of, book=book.id))
    currencies = database.ask(partial(copies.wallets_of, book=book.id))
    backlogs = {currency: backlogs.get(currency, 0) for currency in currencies}
    for ids in filter(None, _recent_rounds(stores, source, backlogs)):
        yield [
            call
            for money in database.ask(partial(lost_rounds.money_of, book=book.id, ids=ids))
            if (currency := _currency(money)) in backlogs
            for call in owed.in_rebuild(money, WalletFacts(credit_key, backlogs[currency]))
        ]
    yield from _recent_rollbacks(stores, book, backlogs)


def _recent_rounds(stores: Stores, source: Source, backlogs: Mapping[str, int]) -> Iterator[set[str]]:
    """The ids of rounds whose credits may have been pending. An id may come more than once.

    Void rounds are also looked for in the feed, since their end may have left no ledger row.
    """
    since = min(backlogs.values())
    after = (since, 0)
    while rows := stores.database.ask(
        partial(lost_rounds.in_ledger_after, source=source.id, after=after, count=AT_ONCE)
    ):
        yield {
            row.round_id for row in rows if row.round_id and row.at >= backlogs.get(row.currency, row.at + 1)
        }
        after = (rows[-1].at, rows[-1].seq)
    for events in _events_since(stores, source.book, ROUND_ENDED, since):
        ids = [event.subject for event in events]
        yield stores.database.ask(
            partial(lost_rounds.void_among, book=source.book.id, ids=ids, currencies=backlogs)
        )


def _recent_rollbacks(stores: Stores, book: Book, backlogs: Mapping[str, int]) -> Iterator[list[WalletCall]]:
    """The rollbacks that may have been pending. They are found in the feed, since they have no ledger row."""
    for events in _events_since(stores, book, WALLET_ROLLED_BACK, min(backlogs.values(), default=0)):
        ids = stores.database.ask(partial(people.ids_of, numbers={int(event.players) for event in events}))
        calls = []
        for event in events:
            data, player = json.loads(event.data), ids[event.players]
            if event.seq >= backlogs.get(data["currency"], 0) * 1000 and not erasures.is_alias(player):
                token, money = data["id"].partition("_")[2], (data["amount"], data["round"], data["table"])
                calls.append(
                    WalletCall("rollback", token, player, data["currency"], None, *money, 0, unconfirmed=True)
                )
        yield calls


def _events_since(stores: Stores, book: Book, type: str, since: int) -> Iterator[Sequence[Event]]:
    seq = since * 1000 - 1
    while events := stores.database.ask(
        partial(lost_rounds.events_after, book=book.id, type=type, seq=seq, count=AT_ONCE)
    ):
        yield events
        seq = events[-1].seq


def _name_of(id: str) -> str:
    return keys.entry(id) if id.startswith(ENTRY) else keys.round(id)


def _currency(money: RoundMoney) -> str:
    return next((row.currency for row in money.rows if row.player), "")
