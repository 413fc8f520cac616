"""What one request knows of its players' balances in an external wallet, and how it checks them.

The wallet's balance is too low while a player has a pending debit or a pending credit. `confirm` and `ask`
return False when they have called the wallet or must wait: the request then has to read again.
"""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from blackjack.service.core.caller import Request
from blackjack.service.funding.external import refusals
from blackjack.service.funding.external.credit_sender import CreditSender
from blackjack.service.funding.external.wallet_client import (
    WalletClient,
    answers_within,
    in_background,
    why_paused,
)
from blackjack.store.external_wallets import calls, wallets
from blackjack.store.format.records import ExternalWallet, WalletCall
from blackjack.store.snapshot import LAST_BALANCE, Snapshot

log = logging.getLogger(__name__)

MOST_PENDING_CALLS = 100
"""For one player in one currency. Without a limit, a dead wallet would gather rollbacks without end."""


class Shortfall(NamedTuple):
    """A player whose debit was declined for lack of funds, and the stakes that were being debited."""

    player: str
    stakes: dict[str, int]


class Balances:
    def __init__(self, wallet_client: WalletClient, credit_sender: CreditSender, request: Request) -> None:
        self._wallet_client = wallet_client
        self._credit_sender = credit_sender
        self._redis, self._caller, self._book = request.redis, request.caller, request.caller.book
        self.currency = ""
        """Empty until a decision has named the currency."""
        self.known: dict[str, int] = {}
        """The balances that the wallet has given during this request, by player."""
        self.shortfall: Shortfall | None = None
        self.unanswered: set[str] = set()
        """The possible bankers whose balance the wallet did not give. They count as having nothing."""
        self._wallet: ExternalWallet | None = None
        self._asked: set[str] = set()
        self._credits_tried: set[str] = set()
        self._accepted_before: dict[str, int] = {}
        """How many of each player's credits had been accepted before the wallet gave their balance."""
        self._wait_until: float | None = None

    @property
    def wallet(self) -> ExternalWallet:
        if self._wallet is None:
            self._wallet = wallets.read_wallet(self._redis, self._book, self.currency)
        return self._wallet

    def session_of(self, player: str) -> str | None:
        if player == self._caller.player:
            return self._caller.token.session if self._caller.token else None
        return wallets.session_of(self._redis, self._book, player, self.currency)

    def show_in(self, snapshot: Snapshot, debits: Sequence[WalletCall] = ()) -> None:
        """Puts the known balances in the snapshot, with this move's own `debits` added back to them."""
        for player, balance in self.known.items():
            debited = sum(debit.amount for debit in debits if debit.player == player)
            snapshot.wallet(player)[self.currency + LAST_BALANCE] = balance + debited
        for player in self.unanswered:
            snapshot.wallet(player)[self.currency + LAST_BALANCE] = 0

    def confirm(self, snapshot: Snapshot, players: Sequence[str]) -> bool:
        """True if the wallet has just given these players' balances, and none of their money was pending."""
        if not self.ask(snapshot, players):
            return False
        for player in players:
            pending = calls.pending_totals(snapshot, player, self.currency)
            if pending.debits:
                self.refuse_if_waited_too_long()
                return False
            if pending.owed:
                why = "The wallet has yet to accept earlier calls, which may change its balance."
                raise refusals.unavailable(why)
            if pending.accepted != self._accepted_before[player]:
                self.forget(player)
                self.shortfall = None
                self.refuse_if_waited_too_long()
                return False
        return True

    def ask(self, snapshot: Snapshot, players: Sequence[str]) -> bool:
        """Asks the wallet for these players' balances. True if this request has done so already."""
        if self.unanswered.intersection(players):
            raise refusals.no_answer()
        return self._ask(snapshot, players, may_skip=False)

    def ask_possible_bankers(self, snapshot: Snapshot, players: Sequence[str]) -> bool:
        """As `ask`, but skips a player whom the wallet cannot read, so that the others can still play."""
        return self._ask(snapshot, players, may_skip=True)

    def _ask(self, snapshot: Snapshot, players: Sequence[str], may_skip: bool) -> bool:
        if not (unasked := [player for player in players if player not in self._asked]):
            return True
        self._require_not_paused()
        if self.send_pending_credits(snapshot, unasked):
            return False
        for player in unasked:
            self._note_accepted_credits(snapshot, player)
        answers = answers_within({player: self._start_asking(snapshot, player) for player in unasked}, None)
        # A player whose debit was declined for lack of funds needs no other answer.
        silent = set(unasked) - answers.keys() - {self.shortfall.player if self.shortfall else None}
        if silent and not (may_skip and answers and self._caller.player not in silent):
            raise refusals.no_answer()
        self.unanswered |= silent
        self.known |= answers
        self._asked.update(unasked)
        return False

    def ask_if_never_known(self, snapshot: Snapshot) -> None:
        """Asks for the caller's first balance, so that a player who has yet to stake is not shown 0."""
        player = self._caller.player
        if (
            player
            and player not in self.known
            and self.currency + LAST_BALANCE not in snapshot.wallet(player)
        ):
            asked = {player: self._start_asking(snapshot, player)}
            self.known |= answers_within(asked, self._wallet_client.patience_seconds)

    def send_pending_credits(self, snapshot: Snapshot, players: Sequence[str]) -> bool:
        """Tries each player's pending credits, once in a request. True if there were any to try."""
        owed = [
            player
            for player in players
            if player not in self._credits_tried
            and calls.pending_totals(snapshot, player, self.currency).owed
        ]
        if owed:
            self._credits_tried.update(owed)
            names = [name for player in owed for name in self._pending_credits_of(player)]
            self._credit_sender.collect(self._book, self.wallet, names)
        return bool(owed)

    def require_few_pending_calls(self, players: Sequence[str]) -> None:
        """Refuses if a player has too many pending calls. It reads the wallet in the same round trip."""
        self._wallet, has_many = calls.read_before_debits(
            self._redis, self._book, self.currency, players, MOST_PENDING_CALLS
        )
        self._require_not_paused()
        if has_many:
            raise refusals.unavailable("The wallet has yet to accept many earlier calls.")

    def note_shortfall(self, snapshot: Snapshot, player: str, stakes: dict[str, int]) -> None:
        self.shortfall = Shortfall(player, stakes)
        self._note_accepted_credits(snapshot, player)

    def forget(self, player: str) -> None:
        self._asked.discard(player)
        self.known.pop(player, None)
        self._accepted_before.pop(player, None)

    def refuse_if_waited_too_long(self) -> None:
        """Refuses once the request has waited the wallet's timeout for another of the player's requests."""
        self._wait_until = self._wait_until or time.monotonic() + self._wallet_client.timeout_seconds
        if time.monotonic() >= self._wait_until:
            raise refusals.unavailable("Another stake from the same wallet is still under way.")

    def _require_not_paused(self) -> None:
        if self.wallet.is_paused:
            why = why_paused(self.wallet)
            log.warning("No stake can be taken in %s in book %s. %s", self.currency, self._book.id, why)
            raise refusals.paused() if self.wallet.detached else refusals.unavailable(why)

    def _start_asking(self, snapshot: Snapshot, player: str) -> Future[int | None]:
        session = self.session_of(player)
        return in_background(partial(self._wallet_client.ask_balance, snapshot, self.wallet, player, session))

    def _pending_credits_of(self, player: str) -> list[str]:
        return calls.owed_to(self._redis, self._book, player, self.currency, MOST_PENDING_CALLS)

    def _note_accepted_credits(self, snapshot: Snapshot, player: str) -> None:
        self._accepted_before.setdefault(
            player, calls.pending_totals(snapshot, player, self.currency).accepted
        )
