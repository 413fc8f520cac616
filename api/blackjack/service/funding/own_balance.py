"""The default source of funds: the balance that this service keeps for each player."""

from blackjack.service.funding.source import Source
from blackjack.store.commit import Commit
from blackjack.store.format.records import Posting


class OwnBalance(Source):
    def secure(self, commit: Commit) -> bool:
        """Takes every payment that is left. The commit itself checks that the stakes are still there."""
        payments = commit.payments
        while payments:
            payment = payments.pop(0)
            for kind, player, amount in payment.movements:
                commit.post(Posting(kind, player, amount, payment.currency))
        return True
