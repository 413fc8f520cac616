"""A tournament's chips as a source of funds. They are kept in the entry, and never reach the ledger."""

from msgspec.structs import replace

from blackjack.service.funding.source import Source
from blackjack.store.commit import Commit
from blackjack.store.play.tournaments import save_entry


class TournamentChips(Source):
    def secure(self, commit: Commit) -> bool:
        """The commit needs the entry unchanged, so the chips that the engine was shown are still there."""
        for payment in commit.payments[:]:
            if (entry := payment.entry) is None:
                continue
            commit.payments.remove(payment)
            chips = entry.chips
            for kind, player, amount in payment.movements:
                if player is not None:
                    chips += -amount if kind == "stake" else amount
            save_entry(commit, replace(entry, chips=chips))
        return True
