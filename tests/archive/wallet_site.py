"""An external wallet on a `Site`, which runs no sweeper."""

from blackjack.store import keys
from blackjack.store.external_wallets import calls
from tests.support.redis_process import wait_until
from tests.wallets.gems import GEMS, PATIENCE_SECONDS, START


def deliver(site, until_done=True):
    """Does what the sweeper would, with no wait for a lease or a back-off, until no call is pending."""
    redis, book = site.redis, site.book
    sender = site.app.extensions["blackjack"].runtime.wallets.credit_sender

    def is_done():
        for name in calls.pending_names(redis, book, GEMS):
            redis.call("ZADD", book.key(keys.due_calls(GEMS)), "XX", 0, name)
        sender._drain(book, GEMS)
        return not (until_done and calls.pending_names(redis, book, GEMS))

    wait_until(is_done, "no pending call", PATIENCE_SECONDS)


def assert_nets(wallet, **nets):
    """Each player has gained or lost just so much in the wallet."""
    assert {player: wallet.balances[player] - START for player in nets} == nets, wallet.balances
