"""The interface that every source of funds implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from blackjack.engine.refusal import Refusal
from blackjack.store.commit import Commit


class Source(ABC):
    """Somewhere that stakes come from and payouts go to. It serves one request, through all its attempts.

    A source whose money is in Redis needs only `secure`, since a commit that is not sent changes nothing.
    """

    def names_to_read(self) -> Sequence[str]:
        """The documents that the next snapshot must have, beside the request's own."""
        return ()

    def prepare(self, commit: Commit) -> None:
        """Before each decision, adds to the snapshot any balances that Redis does not have."""
        return

    @abstractmethod
    def secure(self, commit: Commit) -> bool:
        """Takes this source's payments from the commit, and posts them to it.

        Returns False if funds had to be fetched or debited first. The commit is then dropped, and the
        request reads and decides again. Raises a `Refusal` if a stake cannot be had.
        """

    def confirm_refusal(self, commit: Commit, refusal: Refusal) -> bool:
        """Returns False if the refusal may rest on an old balance, so the request must read again."""
        return True

    def deliver(self, commit: Commit) -> None:
        """Sends the payouts of a commit that has landed. The move is made, so this must not raise."""
        return

    def release(self) -> None:
        """Returns whatever was taken and not committed. Called once, however the request ends."""
        return
