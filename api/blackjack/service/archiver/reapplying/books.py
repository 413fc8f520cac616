"""Applying again all that a book, or the key registry, has lost.

Every step is safe to repeat, and to run in several processes at once. So no process depends on another: each
worker does this before it serves a new epoch, unless it is noted as done, and the archiver does it before it
sets anything aside.

To have another kind of change applied again, add a function to `STEPS`.
"""

from collections.abc import Callable

from blackjack.archive.writing import api_keys
from blackjack.service.archiver.consistency.comparing import epoch_of
from blackjack.service.archiver.reapplying.api_keys import reapply_keys, relist_revoked_keys
from blackjack.service.archiver.reapplying.erased import reapply_erasures
from blackjack.service.archiver.reapplying.free_bets import reapply_free_bets
from blackjack.service.archiver.reapplying.lost import Lost, find_lost
from blackjack.service.archiver.reapplying.players import reapply_protections
from blackjack.service.archiver.reapplying.tournaments import reapply_tournaments
from blackjack.service.archiver.stores import Stores
from blackjack.store import epoch_gates, keys
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys

STEPS: list[Callable[[Lost], None]] = [
    relist_revoked_keys,
    reapply_protections,
    reapply_erasures,
    reapply_tournaments,
    reapply_free_bets,
]
"""What is applied again in a book, in order."""


def reapply(stores: Stores, book: Book) -> None:
    if book == keys.REGISTRY:
        copies = stores.database.ask(api_keys.read)
        reapply_keys(stores, ApiKeys(stores.redis).read().by_digest, copies)
    elif lost := find_lost(stores, book):
        for step in STEPS:
            step(lost)


def reapply_once(stores: Stores, book: Book, epoch: str | None = None) -> None:
    """Does nothing if some process has done it in this epoch, which by default is the present one."""
    epoch = epoch or epoch_of(stores, book)
    if not epoch_gates.is_checked(stores.redis, book, epoch):
        reapply(stores, book)
        epoch_gates.note_checked(stores.redis, book, epoch)
