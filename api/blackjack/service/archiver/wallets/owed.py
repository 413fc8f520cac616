"""Deciding which calls a wallet is owed for a round, from what SQL saw of it. It reads and writes nothing.

A wallet applies each id only once. Every call here has an id that is derived from the round, so sending one
that the wallet has already accepted moves no money.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from blackjack.archive.wallets.lost_rounds import Description, Posted, RoundMoney
from blackjack.store.external_wallets.postings import repeatable_token
from blackjack.store.format.records import CreditReason, Purpose, WalletCall


class WalletFacts(NamedTuple):
    """What the decision needs to know of the round's wallet."""

    credit_key: bytes
    pending_since: int
    """The wallet has accepted every credit that was made before this time."""


class _Ending(NamedTuple):
    rewind: int | None
    at: int


def after_rewind(money: RoundMoney, wallet: WalletFacts, survives: bool) -> Iterator[WalletCall]:
    """The calls that take the place of those that Redis has lost. `survives` if Redis has the round."""
    kept = {row.reference for row in money.rows if row.rewind is None}
    # A row that Redis kept may have been set aside and copied again, so its last rewind is what lost it.
    aside = sorted((row for row in money.rows if row.rewind is not None), key=lambda row: row.rewind or 0)
    lost = {row.reference: row for row in aside if row.reference and row.reference not in kept}.values()
    for player in dict.fromkeys(row.player for row in lost if row.player):
        part = _PlayerPart(money, wallet, player, aside)
        theirs = [row for row in lost if row.player == player]
        ending = min(part.endings(), default=None)
        # If the round ended, that settles the debits lost with or after that end. Debits that an earlier
        # rewind lost still need refunds.
        settled = [row for row in theirs if ending and (row.rewind or 0) >= (ending.rewind or 0)]
        was_debited = any(row.kind == "deposit" for row in settled)
        # A free bet or a free entry can win with no debit. If it survives, it sends that credit itself.
        if ending and (was_debited or (not survives and part.has_closing_credit(settled))):
            yield from part.repeats(part.lowered_bets(settled))
            yield from part.closing_again(ending, settled)
        unsettled = [row for row in theirs if row not in settled]
        yield from part.refunds(unsettled, is_last=not (ending or survives))


def in_rebuild(money: RoundMoney, wallet: WalletFacts) -> Iterator[WalletCall]:
    """The round's credits that may still have been pending when Redis was lost."""
    rows = [row for row in money.rows if row.rewind is None]
    for player in dict.fromkeys(row.player for row in rows if row.reference and row.player):
        part = _PlayerPart(money, wallet, player, rows)
        theirs = [row for row in rows if row.player == player]
        yield from part.repeats(part.lowered_bets(theirs))
        yield from part.repeats(part.adjustments(theirs), "adjustment")
        if ending := next(part.endings(), None) or _ending_with_nothing_staked(money, rows):
            yield from part.closing_again(ending, theirs)


def _ending_with_nothing_staked(money: RoundMoney, rows: Sequence[Posted]) -> _Ending | None:
    """A round whose bets were all taken back ends with no ledger row."""
    staked, refunded = (_total(row for row in rows if row.kind == kind) for kind in ("stake", "refund"))
    ended_at = money.description.ended_at if money.description else None
    return _Ending(None, ended_at) if ended_at is not None and staked == refunded else None


def refunds_already_reduced(money: RoundMoney, wallet: WalletFacts) -> Iterator[WalletCall]:
    """The closing credits of an open round that a rebuild refunds, where part has been returned already.

    That happens if the rebuild brings back history that a rewind had set aside. The ledger then refunds
    every stake, and these calls take the place of its credits.
    """
    rows = [row for row in money.rows if row.rewind is None]
    for player in dict.fromkeys(row.player for row in rows if row.kind == "deposit" and row.player):
        part = _PlayerPart(money, wallet, player, rows)
        theirs = [row for row in rows if row.player == player]
        if returned := part.already_returned(theirs):
            held = _total(row for row in theirs if row.kind == "deposit") - _total(part.lowered_bets(theirs))
            yield replace(part.closing_credit(max(held - returned, 0), "refund"), unconfirmed=True)


class _PlayerPart:
    """One player's part in a round, in `rows`: either the current ones, or those that were set aside."""

    def __init__(self, money: RoundMoney, wallet: WalletFacts, player: str, rows: Sequence[Posted]) -> None:
        self._money, self._wallet, self._player, self._rows = money, wallet, player, rows
        self._closing_token = repeatable_token(wallet.credit_key, money.id, player)
        self._closing_id = f"credit_{self._closing_token}"
        self._adjusting = {(row.rewind, row.commit_seq) for row in rows if row.kind == "adjustment"}

    def endings(self) -> Iterator[_Ending]:
        """Each sign that the round ended. Only its last commit has a payout or a row for the house."""
        for row in self._rows:
            if row.kind in ("payout", "house") or row.reference == self._closing_id:
                yield _Ending(row.rewind, row.at)

    def has_closing_credit(self, rows: Sequence[Posted]) -> bool:
        return any(row.reference == self._closing_id for row in rows)

    def adjustments(self, rows: Sequence[Posted]) -> list[Posted]:
        credits = (row for row in rows if row.kind == "withdrawal")
        return [row for row in credits if (row.rewind, row.commit_seq) in self._adjusting]

    def lowered_bets(self, rows: Sequence[Posted]) -> list[Posted]:
        credits = (row for row in rows if row.kind == "withdrawal" and row.reference != self._closing_id)
        return [row for row in credits if (row.rewind, row.commit_seq) not in self._adjusting]

    def already_returned(self, rows: Sequence[Posted]) -> int:
        rolled_back = (row for row in rows if row.reference in self._money.rolled_back)
        return _total(rolled_back) + self._money.refunded[self._player]

    def repeats(self, credits: Sequence[Posted], reason: CreditReason = "refund") -> Iterator[WalletCall]:
        for row in credits:
            if row.at >= self._wallet.pending_since:
                yield replace(self._credit(_token_of(row), row.amount, reason), unconfirmed=True)

    def closing_again(self, ending: _Ending, rows: Sequence[Posted]) -> Iterator[WalletCall]:
        """The closing credit of a round that SQL saw end. One of 0 has no ledger row."""
        history = [row for row in self._rows if row.rewind == ending.rewind]
        paid = _total(row for row in history if row.reference == self._closing_id)
        if ending.at >= self._wallet.pending_since:
            was_played = any(row.kind in ("payout", "house") for row in history)
            amount = max(paid - self.already_returned(rows), 0)
            yield replace(self.closing_credit(amount, "payout" if was_played else "refund"), unconfirmed=True)

    def refunds(self, lost: Sequence[Posted], is_last: bool) -> Iterator[WalletCall]:
        """Refunds the stakes that no ending settled. `is_last` means that the round will send no credit."""
        debits = [
            row for row in lost if row.kind == "deposit" and row.reference not in self._money.rolled_back
        ]
        if not debits:
            return
        lowered = self.lowered_bets(lost)
        yield from self.repeats(lowered)
        returned = _total(lowered) + self._money.refunded[self._player]
        left = max(_total(debits) - returned, 0)
        if is_last:
            # The round may have been paid before SQL heard of it. The wallet then ignores this repeated id.
            yield self.closing_credit(left, "refund")
        elif not returned:
            yield from (replace(self._credit(_token_of(row), row.amount), kind="rollback") for row in debits)
        elif left:
            # A rollback undoes a whole debit, and would return what a lowered bet has given back already.
            identity = " ".join(sorted(map(_token_of, debits)))
            yield self._credit(repeatable_token(self._wallet.credit_key, identity, self._player), left)

    def closing_credit(self, amount: int, reason: CreditReason) -> WalletCall:
        return replace(self._credit(self._closing_token, amount, reason), closes_round=True)

    def _credit(self, token: str, amount: int, reason: CreditReason = "refund") -> WalletCall:
        table, purpose, _ = self._money.description or Description(None, Purpose(reason, None, None))
        purpose = replace(purpose, reason="prize" if purpose.tournament and reason == "payout" else reason)
        currency = next(row.currency for row in self._rows if row.player == self._player and row.reference)
        return WalletCall(
            "credit", token, self._player, currency, None, amount, self._money.id, table, 0, purpose=purpose
        )


def _token_of(row: Posted) -> str:
    return (row.reference or "").partition("_")[2]


def _total(rows: Iterable[Posted]) -> int:
    return sum(row.amount for row in rows)
