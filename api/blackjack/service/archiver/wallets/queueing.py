"""Putting the calls that SQL lists as due in Redis's queue, and noting those that a wallet has accepted."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from blackjack.archive.wallets import copies, recovered
from blackjack.archive.wallets.recovered import DueCall
from blackjack.service.archiver.stores import Stores
from blackjack.service.core.accounts import account_of
from blackjack.service.core.attempts import Attempts
from blackjack.service.money.wallets import restore_lost_wallet
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import calls
from blackjack.store.format.records import WalletCall
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot, load

log = logging.getLogger(__name__)

AT_ONCE = 100
WAIT_FOR_A_WALLET_MS = 7 * 24 * 60 * 60 * 1000
"""How long a call whose currency has no wallet is kept, and reported by the audit, before it is dropped.

That happens if Redis lost the wallet, and players have since been given balances here in its currency.
"""


def pages_due(stores: Stores, book: Book) -> Iterator[list[DueCall]]:
    after = ""
    while page := stores.database.ask(partial(recovered.due, book=book.id, after=after, count=AT_ONCE)):
        yield page
        after = page[-1].call.id


def names_of(page: Sequence[DueCall]) -> list[str]:
    """The two names that each call could have in Redis: as a recovered call, and as the original one."""
    return [name for each in page for name in (calls.name_of(each.call), keys.wallet_call(each.call.token))]


def is_done(snapshot: Snapshot, due: DueCall) -> bool:
    """Within one epoch Redis loses nothing, so a call that has left the queue was accepted."""
    is_gone = not any(snapshot.stored[name] for name in names_of([due]))
    return (due.queued_in == snapshot.epoch and is_gone) or _cannot_be_sent(snapshot, due)


def _cannot_be_sent(snapshot: Snapshot, due: DueCall) -> bool:
    has_wallet = due.call.currency in snapshot.external_currencies
    return due.is_erased or not (has_wallet or snapshot.now < due.call.created_at + WAIT_FOR_A_WALLET_MS)


def queue_calls(stores: Stores, book: Book) -> Iterator[int]:
    """Yields, for each page, how many of its calls have yet to be accepted. It is safe to repeat."""
    redis, database = stores
    for page in pages_due(stores, book):
        snapshot = load(redis, book, names_of(page))
        done = {each.call.id for each in page if is_done(snapshot, each)}
        for call in (each.call for each in page if _cannot_be_sent(snapshot, each)):
            facts = (call.id, call.amount, call.currency, call.round, book.id)
            log.error("Dropping %s, of %d %s for round %s in book %s: its wallet or player is gone", *facts)
        new = [each for each in page if each.call.id not in done and each.queued_in != snapshot.epoch]
        for currency in {each.call.currency for each in new}.difference(snapshot.external_currencies):
            _restore_wallet(stores, book, currency)
        epoch, queued = _queue(stores, book, new) if new else ("", [])
        if done or queued:
            with database.writing() as connection:
                recovered.note_done(connection, book.id, done, snapshot.now)
                recovered.note_queued(connection, book.id, queued, epoch)
        yield len(page) - len(done)


def _restore_wallet(stores: Stores, book: Book, currency: str) -> None:
    """Brings back a wallet that was connected after the backup."""
    wallet = stores.database.ask(partial(copies.wallets_set_aside, book=book.id)).get(currency)
    if wallet:
        restore_lost_wallet(stores.redis, book, wallet)


def _queue(stores: Stores, book: Book, page: Sequence[DueCall]) -> tuple[str, list[str]]:
    """Returns the epoch, and the ids of the calls that are now in the queue: all that have a wallet."""
    names = [*names_of(page), *{keys.account(each.call.player) for each in page}]
    for _ in Attempts():
        commit = Commit(load(stores.redis, book, names))
        commit.same_epoch = True
        ours = [each.call for each in page if each.call.currency in commit.snapshot.external_currencies]
        for call in ours:
            _add(commit, call)
        if not ours or commit.send(stores.redis):
            break
    return commit.snapshot.epoch, [call.id for call in ours]


def _add(commit: Commit, call: WalletCall) -> None:
    snapshot = commit.snapshot
    if snapshot.get(calls.name_of(call), WalletCall):
        return
    if pending := snapshot.get(keys.wallet_call(call.token), WalletCall):
        if pending.amount == call.amount:
            return
        # The round has ended a second time. The wallet took the stakes of the first end, so that one stands.
        calls.remove(commit, pending)
    account_of(commit, call.player)
    calls.add(commit, replace(call, created_at=snapshot.now), due_in_ms=0)
