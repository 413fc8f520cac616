"""Makes a commit enforce its players' loss limits.

It adds nothing for a player who has never had one. The limits are in the account, which counting losses
rewrites at most once a day. The current day's net loss is a counter in the wallet, so a player's rounds
conflict with each other only when a limit is really reached.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from blackjack.engine.bets.loss_limits import LossLimits
from blackjack.engine.money import Movement
from blackjack.engine.round import Round
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Account
from blackjack.store.saving import save_account
from blackjack.store.snapshot import LOST


def hold_to_limits(commit: Commit, round: Round, movements: Iterable[Movement]) -> None:
    """Adds the loss limit checks for one step of a round. Call it before the step's movements are posted."""
    snapshot, currency = commit.snapshot, round.currency
    staked: dict[str, int] = {}
    for kind, player, amount in movements:
        if kind == "stake" and player and snapshot.loss_limits(player, currency):
            staked[player] = staked.get(player, 0) + amount
    for player, amount in staked.items():
        hold_stake_to_limits(commit, player, currency, amount)
    if round.status == "settled":
        for party in round.parties:
            if party.net:
                count_loss(commit, party.player, currency, -party.net)


def hold_stake_to_limits(commit: Commit, player: str, currency: str, amount: int) -> None:
    """Has the commit check that the player's limits allow this stake. Call it before that is in play."""
    purse = commit.snapshot.purse(player, currency)
    if purse.remaining_limit:
        at_risk = commit.snapshot.wallet(player).get(currency + LOST, 0) + purse.in_play
        commit.require_at_risk(player, currency, at_risk + purse.remaining_limit.remaining - amount)


def save_limits(commit: Commit, player: str, currency: str, limits: LossLimits) -> None:
    account = commit.snapshot.need(keys.account(player), Account)
    save_account(commit, replace(account, limits=account.limits | {currency: limits}))


def forget_limits(commit: Commit, player: str, currencies: Iterable[str]) -> None:
    """Deletes the player's limits in these currencies, and the losses that were counted for them."""
    account = commit.snapshot.need(keys.account(player), Account)
    kept = dict(account.limits)
    for currency in currencies:
        del kept[currency]
        commit.write("HDEL", keys.wallet(player), currency + LOST)
        commit.snapshot.wallet(player).pop(currency + LOST, None)
    save_account(commit, replace(account, limits=kept))


def count_loss(commit: Commit, player: str, currency: str, loss: int) -> None:
    """Counts a result against the player's limits, if they have any. A win is a negative loss."""
    limits = commit.snapshot.loss_limits(player, currency)
    if limits is None or not loss:
        return
    now, wallet, field = commit.snapshot.now, commit.snapshot.wallet(player), currency + LOST
    lost = wallet.get(field, 0)
    if limits.is_stale(now):
        save_limits(commit, player, currency, limits.carried_to(now, lost))
        # Subtract the old day's loss instead of setting the counter to 0, so that a round that ends between
        # the read and the commit still counts.
        loss -= lost
    commit.write("HINCRBY", keys.wallet(player), field, loss)
    wallet[field] = lost + loss
