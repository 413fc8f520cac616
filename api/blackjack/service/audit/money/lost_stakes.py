"""Audits stakes that an external wallet took and Redis then lost. Each must be refunded."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from blackjack.archive.wallets import copies, lost_rounds, recovered
from blackjack.archive.writing.rewinding import BEFORE_ALL
from blackjack.service.archiver.consistency.comparing import StoresDisagree, compare_stores
from blackjack.service.archiver.stores import Stores
from blackjack.service.archiver.wallets import queueing
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.snapshot import load

UNTIL_ARCHIVED = "which external wallets may still hold. The archiver deals with them as soon as it runs"


def check_lost_stakes(scope: Scope) -> Iterator[Finding]:
    if scope.database is None or scope.copied == BEFORE_ALL:
        return
    stores = Stores(scope.redis, scope.database)
    if count := _debits_not_yet_set_aside(stores, scope):
        yield scope.fault(keys.LEDGER, f"has lost up to {count} debits, {UNTIL_ARCHIVED}")
    if _has_debits_not_yet_refunded(stores, scope):
        yield scope.fault(keys.LEDGER, f"has lost debits, {UNTIL_ARCHIVED}")
    yield from _refunds_not_accepted(stores, scope)


def _debits_not_yet_set_aside(stores: Stores, scope: Scope) -> int:
    try:
        comparison = compare_stores(stores, scope.book)
    except StoresDisagree:
        return 0  # `scope_of` reports it.
    if not (comparison.went_back and comparison.source and comparison.common):
        return 0
    seq = comparison.common.position.ledger_seq
    return stores.database.ask(partial(lost_rounds.debits_after, source=comparison.source.id, seq=seq))


def _has_debits_not_yet_refunded(stores: Stores, scope: Scope) -> bool:
    rewinds = stores.database.ask(partial(copies.rewinds_awaiting_refunds, book=scope.book.id))
    if not rewinds:
        return False
    lost = partial(lost_rounds.with_calls_set_aside, book=scope.book.id, numbers=rewinds, since=0)
    found = stores.database.ask(partial(lost, after="", count=1, only_debits=True))
    return bool(found)


def _refunds_not_accepted(stores: Stores, scope: Scope) -> Iterator[Finding]:
    counts: Counter[str] = Counter()
    sums: Counter[str] = Counter()
    for page in queueing.pages_due(stores, scope.book):
        snapshot = load(scope.redis, scope.book, queueing.names_of(page))
        for due in page:
            if recovered.is_refund(due.call) and not queueing.is_done(snapshot, due):
                counts[due.call.currency] += 1
                sums[due.call.currency] += due.call.amount
    for currency, count in sorted(counts.items()):
        remedy = (
            f"GET /v1/wallets/{currency} says why"
            if currency in scope.external_currencies
            else "The currency has no wallet now, so return them yourself: the feed lists them"
        )
        yield scope.fault(
            keys.external_wallet(currency),
            f"has yet to accept the refunds of {count} lost stakes, of {sums[currency]} {currency}. {remedy}",
        )
