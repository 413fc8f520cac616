"""What one request knows of its players' funds in an external wallet, and making sure of it.

The wallet's word is less than a player has while money of theirs is on its way there or back.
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
    PAUSED,
    WalletClient,
    answers_within,
    in_background,
)
from blackjack.store.external_wallets import calls, wallets
from blackjack.store.format.records import ExternalWallet, WalletCall
from blackjack.store.snapshot import WORD, Snapshot

log = logging.getLogger(__name__)

MOST_DEBTS = 100
"""To one player in one currency. Or a dead wallet would gain rollbacks and credits of 0 without end."""


class ReadAgain(Exception):
    """Something was done or awaited that the snapshot does not show."""


class Shortfall(NamedTuple):
    """A debit that was refused for funds."""

    player: str
    stakes: dict[str, int]


class Funds:
    def __init__(self, wallet_client: WalletClient, credit_sender: CreditSender, request: Request) -> None:
        self._wallet_client = wallet_client
        self._credit_sender = credit_sender
        self._redis, self._caller, self._book = request.redis, request.caller, request.caller.book
        self.currency = ""
        """Empty until a decision has named it."""
        self.words: dict[str, int] = {}
        """What the wallet has said in this request, by player."""
        self.shortfall: Shortfall | None = None
        self.passed_over: set[str] = set()
        """Those who might have banked, had the wallet given their balance."""
        self._wallet: ExternalWallet | None = None
        self._asked: set[str] = set()
        self._collected: set[str] = set()
        self._repaid: dict[str, int] = {}
        """Each player's `Standing.repaid` from before the wallet spoke of their funds."""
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
        """What has been debited for this very move is still the player's to stake."""
        for player, word in self.words.items():
            held = sum(debit.amount for debit in debits if debit.player == player)
            snapshot.wallet(player)[self.currency + WORD] = word + held
        for player in self.passed_over:
            snapshot.wallet(player)[self.currency + WORD] = 0

    def make_sure_of(self, snapshot: Snapshot, players: Sequence[str]) -> None:
        """Returns if the wallet has just spoken, and nothing of theirs was on its way there or back."""
        self.ask(snapshot, players)
        for player in players:
            standing = calls.standing_of(snapshot, player, self.currency)
            if standing.intended:
                raise self.wait()
            if standing.owed:
                why = "The wallet has yet to accept earlier calls, which may change its balance."
                raise refusals.unavailable(why)
            if standing.repaid != self._repaid[player]:
                self.forget(player)
                self.shortfall = None
                raise self.wait()

    def ask(self, snapshot: Snapshot, players: Sequence[str]) -> None:
        """Returns if all of them have been asked about already."""
        if self.passed_over.intersection(players):
            raise refusals.no_answer()
        self._ask(snapshot, players, may_pass_over=False)

    def ask_who_may_bank(self, snapshot: Snapshot, players: Sequence[str]) -> None:
        """Likewise, but an account that the wallet cannot read must not stop the others' table."""
        self._ask(snapshot, players, may_pass_over=True)

    def _ask(self, snapshot: Snapshot, players: Sequence[str], may_pass_over: bool) -> None:
        if not (unasked := [player for player in players if player not in self._asked]):
            return
        self._require_not_paused()
        self.collect(snapshot, unasked)
        for player in unasked:
            self._note_standing(snapshot, player)
        heard = answers_within({player: self._asking(snapshot, player) for player in unasked}, None)
        # A debit that was refused for funds is answer enough.
        silent = set(unasked) - heard.keys() - {self.shortfall.player if self.shortfall else None}
        if silent and not (may_pass_over and heard and self._caller.player not in silent):
            raise refusals.no_answer()
        self.passed_over |= silent
        self.words |= heard
        self._asked.update(unasked)
        raise ReadAgain

    def hear_first_word(self, snapshot: Snapshot) -> None:
        """So that one who has staked nothing yet is not shown a balance of 0."""
        player = self._caller.player
        if player and player not in self.words and self.currency + WORD not in snapshot.wallet(player):
            asked = {player: self._asking(snapshot, player)}
            self.words |= answers_within(asked, self._wallet_client.patience_seconds)

    def collect(self, snapshot: Snapshot, players: Sequence[str]) -> None:
        """Returns if all that they are owed has been tried already."""
        owed = [
            player
            for player in players
            if player not in self._collected and calls.standing_of(snapshot, player, self.currency).owed
        ]
        if owed:
            self._collected.update(owed)
            names = [name for player in owed for name in self._debts_to(player)]
            self._credit_sender.collect(self._book, self.wallet, names)
            raise ReadAgain

    def require_few_debts(self, players: Sequence[str]) -> None:
        """The wallet is read in the same round trip, since their debits come next."""
        self._wallet, has_many = calls.read_before_debits(
            self._redis, self._book, self.currency, players, MOST_DEBTS
        )
        self._require_not_paused()
        if has_many:
            raise refusals.unavailable("The wallet has yet to accept many earlier calls.")

    def note_shortfall(self, snapshot: Snapshot, player: str, stakes: dict[str, int]) -> None:
        self.shortfall = Shortfall(player, stakes)
        self._note_standing(snapshot, player)

    def forget(self, player: str) -> None:
        self._asked.discard(player)
        self.words.pop(player, None)
        self._repaid.pop(player, None)

    def wait(self) -> Exception:
        """For another request of the same player's. The pauses are those between any two attempts."""
        self._wait_until = self._wait_until or time.monotonic() + self._wallet_client.timeout_seconds
        if time.monotonic() < self._wait_until:
            return ReadAgain()
        return refusals.unavailable("Another stake from the same wallet is still under way.")

    def _require_not_paused(self) -> None:
        if self.wallet.detached:
            log.warning("No stake can be taken in %s in book %s. %s", self.currency, self._book.id, PAUSED)
            raise refusals.paused()

    def _asking(self, snapshot: Snapshot, player: str) -> Future[int | None]:
        session = self.session_of(player)
        return in_background(partial(self._wallet_client.ask_balance, snapshot, self.wallet, player, session))

    def _debts_to(self, player: str) -> list[str]:
        return calls.owed_to(self._redis, self._book, player, self.currency, MOST_DEBTS)

    def _note_standing(self, snapshot: Snapshot, player: str) -> None:
        self._repaid.setdefault(player, calls.standing_of(snapshot, player, self.currency).repaid)
