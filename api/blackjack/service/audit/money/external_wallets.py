"""Audits external wallets: none of their money stays here, and no pending debit or credit is lost."""

from collections import Counter
from collections.abc import Iterator, Sequence

from blackjack.engine.round import Round
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.external_wallets import calls
from blackjack.store.external_wallets.inspection import calls_of, queued_names
from blackjack.store.external_wallets.postings import member_of_round
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Debited, WalletCall
from blackjack.store.history import inspection
from blackjack.store.history.ledger import Row

_SUMS = {
    calls.DEBITS: "pending debits",
    calls.OWED: "pending credits",
    calls.UNCONFIRMED: "rollbacks of unconfirmed debits",
}


def call_flaws(scope: Scope, rows: Sequence[Row]) -> Iterator[str]:
    """Checks that in a round's ledger entry, debits equal the stakes and credits equal what was returned."""
    taken: Counter[str | None] = Counter()
    given: Counter[str | None] = Counter()
    for row in rows:
        posting = row.posting
        if posting.kind in ("deposit", "withdrawal") and not row.reference:
            yield f"has a {posting.kind} with no call's id"
        if posting.player and posting.currency in scope.external_currencies:
            (taken if posting.kind in ("deposit", "stake") else given)[posting.player] += (
                posting.wallet_change
            )
    yield from (f"has debits that are not the stakes of {player}" for player, left in taken.items() if left)
    yield from (f"has credits that are not what {player} got back" for player, left in given.items() if left)


def pending_flaws(scope: Scope, player: str) -> Iterator[str]:
    """Checks that the player's pending calls exist, are queued, and match the totals in their wallet."""
    wallet, listed = calls_of(scope.redis, scope.book, player)
    counted: Counter[str] = Counter()
    for each in listed:
        if each.document is None:
            yield f"lists {each.name}, which is missing"
        elif keys.parse(each.name)[0] == "wallet-call":
            try:
                call = codec.unpack_document(each.name, each.document, WalletCall)
            except Unreadable:
                return  # `check_documents` reports a damaged call.
            counted.update(dict.fromkeys(calls.sums_of(call), call.amount))
            if not each.is_queued:
                yield f"waits for {call.id}, which no sweeper will come to"
    for currency in scope.external_currencies:
        if left := wallet.get(currency, 0):
            yield f"holds {left} {currency}, which only an external wallet may"
        for field, what in _SUMS.items():
            if (kept := wallet.get(currency + field, 0)) != counted[currency + field]:
                yield f"counts {kept} {currency} in {what}, but they come to {counted[currency + field]}"


def closing_flaws(scope: Scope, round: Round) -> Iterator[str]:
    """Checks that each player with a stake in this open round will get a closing credit when it ends."""
    name = keys.debited(round.id)
    kept = inspection.readable(scope.redis, scope.book, [name], Debited)
    payers = [payer.player for debited, _ in kept.values() for payer in debited.payers]
    for party in round.parties:
        if party.held and party.player not in payers:
            yield f"holds money of {party.player}, and would send them no closing credit"
    for player in payers:
        if inspection.absent_from(
            scope.redis, scope.book, keys.player_calls(player), [member_of_round(round.currency, round.id)]
        ):
            yield f"owes {player} a closing credit, and is not among their calls"


def check_call(scope: Scope, call: WalletCall, data: bytes) -> Iterator[Finding]:
    """Checks that a call is in its player's index, without which `pending_flaws` would not see it."""
    redis, book, name = scope.redis, scope.book, calls.name_of(call)
    scope.checked["pending wallet calls"] += 1
    is_unlisted = inspection.absent_from(redis, book, keys.player_calls(call.player), [calls.member_of(call)])
    if is_unlisted and inspection.documents(redis, book, [name])[name] == data:
        yield scope.fault(name, f"is not among the calls of {call.player}")


def check_queue(scope: Scope, queue: str) -> Iterator[Finding]:
    redis, book = scope.redis, scope.book
    for names in queued_names(redis, book, queue):
        gone = [name for name, data in inspection.documents(redis, book, names).items() if data is None]
        # A call and its place in the queue are deleted together, so one that is still queued has been lost.
        for name in sorted({*gone}.difference(inspection.absent_from(redis, book, queue, gone))):
            yield scope.fault(queue, f"lists {name}, which is missing")
