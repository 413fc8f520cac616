"""Posting a payment in an external currency to the ledger.

Each debit comes in as a deposit, and each payout leaves as a withdrawal and a pending credit. So the player's
balance in Redis is 0 before and after every commit.
"""

import hashlib
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence

from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import calls
from blackjack.store.format.records import Debited, Payer, Posting, WalletCall
from blackjack.store.payment import Payment


def new_token() -> str:
    return secrets.token_hex(16)


def stakes_of(payment: Payment) -> Counter[str]:
    """What each player stakes, whatever they win in the same payment. The bettor comes before the banker."""
    stakes: Counter[str] = Counter()
    for kind, player, amount in payment.movements:
        if kind == "stake" and player is not None:
            stakes[player] += amount
    return stakes


def post_payment(
    commit: Commit, payment: Payment, debits: Sequence[WalletCall], lease_ms: int
) -> list[WalletCall]:
    """Consumes the pending `debits`, which must equal the stakes, and returns the new pending credits.

    Background jobs leave those credits to the request for `lease_ms`.
    """
    round_id, currency = payment.round_id, payment.currency
    if round_id is None:
        return []
    for debit in debits:
        commit.post(Posting("deposit", debit.player, debit.amount, currency), debit.id, spendable=True)
        calls.remove(commit, debit)
    payouts: Counter[str] = Counter()
    for kind, player, amount in payment.movements:
        commit.post(Posting(kind, player, amount, currency), spendable=True)
        if kind != "stake" and player is not None:
            payouts[player] += amount
    sessions = _record_payers(commit, payment, round_id, debits)
    external = commit.snapshot.external
    assert external is not None
    identity = round_id if payment.is_last else payment.identity
    credits = [
        WalletCall(
            "credit",
            repeatable_token(external.salt, identity, player) if identity else new_token(),
            player,
            currency,
            sessions.get(player),
            payouts[player],
            round_id,
            payment.table_id,
            commit.snapshot.now,
            closes_round=payment.is_last,
            purpose=payment.purpose_of_credit(),
        )
        # Everyone who was debited gets a closing credit, even one of 0.
        for player in (dict.fromkeys([*sessions, *payouts]) if payment.is_last else payouts)
    ]
    for credit in credits:
        if credit.amount:
            commit.post(Posting("withdrawal", credit.player, credit.amount, currency), credit.id)
        calls.add(commit, credit, lease_ms)
    return credits


def member_of_round(currency: str, round_id: str) -> str:
    """An open round's entry in the index of each player to whom it will send a closing credit."""
    return f"{currency} open {keys.debited(round_id)}"


def _record_payers(
    commit: Commit, payment: Payment, round_id: str, debits: Sequence[WalletCall]
) -> dict[str, str | None]:
    """Returns everyone who has been debited for the round, with the session of their latest debit."""
    name, member = keys.debited(round_id), member_of_round(payment.currency, round_id)
    kept = commit.snapshot.get(name, Debited)
    before = {payer.player: payer.session for payer in kept.payers} if kept else {}
    sessions = before | payment.payers | {debit.player: debit.session for debit in debits}
    if payment.is_last:
        commit.write("DEL", name)
        for player in before:
            commit.write("ZREM", keys.player_calls(player), member)
    elif sessions != before:
        record_payers(commit, payment.currency, round_id, sessions)
    return sessions


def record_payers(commit: Commit, currency: str, round_id: str, sessions: Mapping[str, str | None]) -> None:
    """Saves whom an open round will send a closing credit, each with their session."""
    commit.put(keys.debited(round_id), Debited([Payer(*each) for each in sessions.items()]))
    for player in sessions:
        commit.write("ZADD", keys.player_calls(player), 0, member_of_round(currency, round_id))


def repeatable_token(key: bytes, identity: str, player: str) -> str:
    """A token for a credit's id that is the same each time, so that the wallet pays the credit once.

    A failover can make a round end twice, or an adjustment be made again. The hash has a key, so that nobody
    who only reads the ledger can trace the id to an erased player.
    """
    return hashlib.blake2b(f"{identity} {player}".encode(), digest_size=16, key=key).hexdigest()
