"""Audits loss limits: the losses counted towards a player's limits match their rounds."""

from collections.abc import Iterator
from typing import NamedTuple

from blackjack.engine.bets.loss_limits import PERIODS, LossLimits, span_of
from blackjack.service.audit.money.entries import entries_of
from blackjack.service.audit.scope import Scope
from blackjack.service.core.request_receipt import UNKEYED_RECEIPT_SECONDS
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Account, RoundRecord
from blackjack.store.history import inspection, ledger
from blackjack.store.history.inspection import Holdings
from blackjack.store.snapshot import LOST

RACE_MS = UNKEYED_RECEIPT_SECONDS * 1000
"""A round is dated before its commit, so one this near a period's start may count on either side."""


class _Loss(NamedTuple):
    ended_at: int
    amount: int


def loss_flaws(scope: Scope, player: str, stored_account: bytes | None, holdings: Holdings) -> Iterator[str]:
    """Checks the losses counted against a player's limits.

    It skips a player who plays during the check, and any period with rounds that have been trimmed.
    """
    redis, book, name = scope.redis, scope.book, keys.account(player)
    try:
        all_limits = codec.unpack_document(name, stored_account or b"", Account).limits
    except Unreadable:
        return  # `check_documents` reports a damaged account.
    counted = {field.removesuffix(LOST): lost for field, lost in holdings.wallet.items() if LOST in field}
    if not (all_limits or counted):
        return
    losses, trimmed_at = _losses(scope, player, all_limits), ledger.trimmed(redis, book).at
    again = inspection.holdings(redis, book, player), inspection.documents(redis, book, [name])[name]
    if again != (holdings, stored_account):
        return
    for currency in sorted(counted.keys() - all_limits.keys()):
        yield f"counts losses in {currency}, in which its player has never had a limit"
    for currency, limits in all_limits.items():
        for period in PERIODS:
            start = span_of(period, limits.day).start
            if trimmed_at >= max(start - RACE_MS, limits.since):
                continue
            net_loss = limits.net_loss(period, counted.get(currency, 0), limits.day)
            least, due, most = _recount(losses[currency], start, limits.since)
            if not least <= net_loss <= most:
                yield f"counts {net_loss} {currency} as lost in the {period}, but its rounds come to {due}"
                break


def _recount(losses: list[_Loss], start: int, since: int) -> tuple[int, int, int]:
    """The least, the likeliest and the greatest loss that can have been counted since `start`."""
    maybe_from, surely_from = max(start - RACE_MS, since), max(start, since + RACE_MS)
    sure = sum(amount for ended_at, amount in losses if ended_at >= surely_from)
    unsure = [amount for ended_at, amount in losses if maybe_from <= ended_at < surely_from]
    return (
        sure + sum(amount for amount in unsure if amount < 0),
        sum(amount for ended_at, amount in losses if ended_at >= max(start, since)),
        sure + sum(amount for amount in unsure if amount > 0),
    )


def _losses(scope: Scope, player: str, all_limits: dict[str, LossLimits]) -> dict[str, list[_Loss]]:
    """The player's loss in each round and tournament in Redis that is recent enough to count, by currency."""
    losses: dict[str, list[_Loss]] = {currency: [] for currency in all_limits}
    earliest = {
        currency: min(span_of(period, limits.day).start for period in PERIODS) - RACE_MS
        for currency, limits in all_limits.items()
    }
    for members in inspection.index_pages(scope.redis, scope.book, keys.player_rounds(player)):
        names = [keys.round(ids.ROUND + member) for member in members]
        for record, _ in inspection.readable(scope.redis, scope.book, names, RoundRecord).values():
            round, party = record.round, record.round.party(player)
            ended_at = round.ended_at or 0
            if party and party.net and round.currency in losses and ended_at >= earliest[round.currency]:
                losses[round.currency].append(_Loss(ended_at, -party.net))
    for entry, tournament in entries_of(scope, player):
        loss, settled_at = tournament.buy_in - entry.prize - entry.refund, entry.settled_at or 0
        if loss and tournament.currency in losses and settled_at >= earliest[tournament.currency]:
            losses[tournament.currency].append(_Loss(settled_at, loss))
    return losses
