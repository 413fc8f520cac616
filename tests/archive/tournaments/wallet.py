"""An external wallet in which the cup's entrants keep their money."""

from contextlib import contextmanager

from tests.archive.tournaments.past import NETS, START
from tests.archive.wallet_site import deliver
from tests.support.wallet import Wallet
from tests.wallets.gems import GEMS


@contextmanager
def wallet_of_entrants(site):
    with Wallet(**dict.fromkeys(NETS, START)) as wallet:
        yield wallet.connect(site.operator, GEMS)


def gains(wallet):
    return {player: wallet.balances[player] - START for player in NETS}


def reconnect(site, wallet):
    """Gives the wallet the new secret that it needs after a rebuild, and sends what it is owed."""
    wallet.secret = site.operator.post(f"wallets/{GEMS}/rotate").ok()["secret"]
    site.archive()
    deliver(site)
