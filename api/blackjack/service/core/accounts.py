"""Opening a player's account at first use, with free coins in test mode."""

from blackjack.engine.carryover import Carryover
from blackjack.engine.solo import Solo
from blackjack.service.core.hosts import new_seed
from blackjack.service.core.refusal import not_found
from blackjack.store.commit import Commit
from blackjack.store.format.records import Account, Posting
from blackjack.store.history import erasures
from blackjack.store.saving import save_account, tally

TEST_CURRENCY = "PLAY"
TEST_GRANT = 100_000


def account_of(commit: Commit, player: str) -> Account:
    """The player's account, which is opened in this commit if the player is new."""
    snapshot = commit.snapshot
    account = snapshot.account(player)
    if account is None:
        # An erased player's alias gets its account when the erasure is done. An earlier one would block that.
        if erasures.is_alias(player):
            raise not_found("player")
        account = Account(player, Solo(Carryover(new_seed(snapshot))))
        save_account(commit, account)
        if not snapshot.book.live:
            grant(commit, player, TEST_GRANT)
    return account


def grant(commit: Commit, player: str, amount: int) -> None:
    commit.post(Posting("grant", player, amount, TEST_CURRENCY), spendable=True)
    tally(commit, {f"{TEST_CURRENCY} grants": amount})
