"""The funding step of a request, which hands each payment of a decision to its source of funds."""

from collections.abc import Sequence

from blackjack.engine.refusal import Refusal
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Request
from blackjack.service.funding.external.source import ExternalPayouts, external_source
from blackjack.service.funding.free_bet import FreeBet
from blackjack.service.funding.own_balance import OwnBalance
from blackjack.service.funding.source import Source
from blackjack.service.funding.tournament_chips import TournamentChips
from blackjack.store.commit import Commit

_FREE_BET, _OWN_BALANCE = FreeBet(), OwnBalance()
_CHIPS = TournamentChips()
_PAYOUT_SOURCES = (_CHIPS, _FREE_BET, ExternalPayouts(), _OWN_BALANCE)


class Funding:
    """All the sources of one request. Each method calls the `Source` method of the same name on all of them.

    Chips and free bets come first, and a free bet leaves the rest of its round's payment to a later source.
    `OwnBalance` is always last, and takes whatever payments are left. Those three need only `secure`, so the
    other methods cost almost nothing unless there is an external wallet.
    """

    __slots__ = ("_attempts", "_receipt_name", "_request", "_sources")

    def __init__(self, request: Request, receipt_name: str, attempts: Attempts) -> None:
        self._request = request
        self._receipt_name = receipt_name
        self._attempts = attempts
        self._sources: Sequence[Source] = ()
        """The sources that need more than `secure`, in the order in which they choose their payments."""

    def names_to_read(self, names: list[str]) -> list[str]:
        """The request's own `names`, followed by those that its sources need."""
        for source in self._sources:
            names = [*names, *source.names_to_read()]
        return names

    def prepare(self, commit: Commit) -> None:
        if not self._sources and commit.snapshot.external_currencies:
            self._sources = [external_source(self._request, self._receipt_name, self._attempts)]
        for source in self._sources:
            source.prepare(commit)

    def secure(self, commit: Commit) -> bool:
        _CHIPS.secure(commit)
        _FREE_BET.secure(commit)
        for source in self._sources:
            if not source.secure(commit):
                return False
        return _OWN_BALANCE.secure(commit)

    def confirm_refusal(self, commit: Commit, refusal: Refusal) -> bool:
        return all(source.confirm_refusal(commit, refusal) for source in self._sources)

    def deliver(self, commit: Commit) -> None:
        for source in self._sources:
            source.deliver(commit)

    def release(self) -> None:
        for source in self._sources:
            source.release()


def post_payouts(commit: Commit) -> None:
    """Funds a commit that takes no stake, such as a timeout's. Background jobs deliver what it pays."""
    for source in _PAYOUT_SOURCES:
        source.secure(commit)
