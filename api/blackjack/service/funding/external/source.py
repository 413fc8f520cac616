"""The external wallet as a source of funds: stakes are debited before the commit, and payouts sent after it.

A decision may be made a hundred times, so it never calls the wallet. This source looks at what a decision
needs, takes the next step towards that, and has the request read and decide again.
"""

from collections import Counter
from contextlib import suppress

from blackjack.engine.commands import Open
from blackjack.engine.refusal import Refusal
from blackjack.redis_client import ReplyLost, Unavailable
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Request
from blackjack.service.funding.external import refusals
from blackjack.service.funding.external.balances import Balances
from blackjack.service.funding.external.connection import WalletConnection
from blackjack.service.funding.external.pending_debits import PendingDebits
from blackjack.service.funding.external.protocol import Declined, NoAnswer
from blackjack.service.funding.external.wallet_client import in_background
from blackjack.service.funding.source import Source
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import calls, wallets
from blackjack.store.external_wallets.calls import RollbackReason
from blackjack.store.external_wallets.postings import new_token, post_payment, stakes_of
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import WalletCall
from blackjack.store.payment import Payment
from blackjack.store.snapshot import LAST_BALANCE, Snapshot

MOST_TRIES = 3
"""How many times one request may debit its stakes, if the game keeps changing meanwhile."""
_REFUSED_WHOEVER_BANKS = (
    "not_seated",
    "table_closed",
    "player_suspended",
    "ruleset_archived",
    "game_disabled",
    "paused",
    "seed_changed",
    "rate_limited",
)
"""Refusals that do not depend on who banks, so the possible bankers' balances need not be fetched."""


def external_source(request: Request, receipt_name: str, attempts: Attempts) -> Source:
    if isinstance(request.wallets, WalletConnection):
        return ExternalSource(request.wallets, request, receipt_name, attempts)
    return ExternalPayouts()


class ExternalPayouts(Source):
    """The source for work that cannot call the wallet. It records credits for the credit sender to deliver.

    It debits nothing, so a commit with a stake fails its check of funds.
    """

    def secure(self, commit: Commit) -> bool:
        if payment := _take_payment(commit):
            post_payment(commit, payment, debits=(), lease_ms=0)
        return True


class ExternalSource(Source):
    """The source for a request that can call the wallet. It keeps its debits from one attempt to the next."""

    def __init__(
        self,
        connection: WalletConnection,
        request: Request,
        receipt_name: str,
        attempts: Attempts,
    ) -> None:
        self._wallet_client = connection.wallet_client
        self._credit_sender = connection.credit_sender
        self._request = request
        self._book = request.caller.book
        self._receipt_name = receipt_name
        self._attempts = attempts
        self._balances = Balances(connection.wallet_client, connection.credit_sender, request)
        self._pending: PendingDebits | None = None
        self._new_round_id: str | None = None
        """The id that the pending debits gave to a round that has yet to open."""
        self._tries = 0
        self._credits: list[WalletCall] | None = None
        """The credits of the latest commit. None if it has no payment in an external currency."""
        self._unsure_credits: list[str] = []
        """The names of the credits in commits that were sent, and are not known to have landed."""

    @property
    def _debits(self) -> list[WalletCall]:
        return self._pending.debits if self._pending else []

    def names_to_read(self) -> list[str]:
        if self._pending:
            return self._pending.names
        may_be_claimed = self._balances.currency and self._request.idempotency_key
        return [keys.claim(self._receipt_name)] if may_be_claimed else []

    def prepare(self, commit: Commit) -> None:
        self._credits = None
        commit.new_round_id = self._new_round_id
        self._balances.show_in(commit.snapshot, self._debits)

    def secure(self, commit: Commit) -> bool:
        snapshot = commit.snapshot
        if self._abandon_if_expired(snapshot):
            return False
        payment = _take_payment(commit)
        stakes = stakes_of(payment) if payment else Counter()
        if self._pending and not (payment and _are_debits_for(payment, stakes, self._debits)):
            self._abandon("move_failed")
            return False
        if payment is None:
            return True
        self._balances.currency = payment.currency
        payment.payers = {player: self._balances.session_of(player) for player in payment.payers}
        # The payment is posted before any debit is recorded, so that recording one also checks the documents
        # that posting reads.
        credits = post_payment(commit, payment, self._debits, self._credit_sender.lease_ms)
        if not self._pending:
            if not self._balances.ask_possible_bankers(snapshot, _possible_bankers(payment)):
                return False
            if not self._balances.confirm(snapshot, _doubling_for_less(snapshot, payment, stakes)):
                return False
            if stakes:
                self._debit_stakes(commit, payment, stakes)
                return False
        self._complete(commit, payment, credits)
        return True

    def confirm_refusal(self, commit: Commit, refusal: Refusal) -> bool:
        snapshot, balances = commit.snapshot, self._balances
        if self._abandon_if_expired(snapshot):
            return False
        if (payment := _take_payment(commit)) is None:
            return True
        balances.currency = payment.currency
        bankers = _possible_bankers(payment)
        if refusal.code == "not_enough_players" and not bankers:
            return True
        short = self._short_of_funds(refusal, payment, bankers)
        if self._pending:
            if short:
                self._abandon("move_failed")
            return not short
        if refusal.code not in _REFUSED_WHOEVER_BANKS and not balances.ask_possible_bankers(
            snapshot, bankers
        ):
            return False
        if refusal.code == "loss_limit":
            # A lack of funds is reported before a limit. If the wallet is silent, the limit is reason enough.
            with suppress(Refusal):
                if not balances.ask(snapshot, [self._request.player]):
                    return False
        return balances.confirm(snapshot, [player for player in short if player])

    def deliver(self, commit: Commit) -> None:
        """Sends the commit's credits, and puts in the snapshot the balances that the wallet gives in time."""
        self._pending, self._unsure_credits = None, []
        if self._credits is None:
            return
        balances = self._balances
        with suppress(Unavailable, Unreadable):
            if self._credits:
                balances.known |= self._credit_sender.deliver(self._book, balances.wallet, self._credits)
            balances.ask_if_never_known(commit.snapshot)
        balances.show_in(commit.snapshot)

    def release(self) -> None:
        self._abandon("move_failed")
        if names := self._unsure_credits:
            in_background(lambda: self._credit_sender.collect(self._book, self._balances.wallet, names))

    def _complete(self, commit: Commit, payment: Payment, credits: list[WalletCall]) -> None:
        """Adds the last writes to a commit that is about to be sent."""
        self._credits = credits
        self._unsure_credits += map(calls.name_of, credits)
        if self._pending:
            self._pending.mark_used(commit)
            for debit in self._debits:
                balance = self._balances.known[debit.player]
                commit.write("HSET", keys.wallet(debit.player), payment.currency + LAST_BALANCE, balance)
        if _do_players_bank(payment) and (player := self._request.caller.player):
            wallets.remember_session(commit, player, payment.currency, self._balances.session_of(player))

    def _short_of_funds(self, refusal: Refusal, payment: Payment, bankers: list[str]) -> list[str | None]:
        """The players whose balances caused the refusal. None stands for the house or the operator."""
        if refusal.code == "insufficient_funds":
            return [self._request.caller.player]
        if refusal.code == "bank_cannot_cover":
            before = payment.play.before if payment.play else None
            answered = [player for player in bankers if player not in self._balances.unanswered]
            return [*answered] or [before.banker if before else None]
        return [*bankers] if refusal.code == "not_enough_players" else []

    def _debit_stakes(self, trial: Commit, payment: Payment, stakes: Counter[str]) -> None:
        """Records pending debits and sends them, unless something else must happen first.

        `trial` is the commit that showed what the stakes are. It is never sent.
        """
        snapshot, round_id = trial.snapshot, payment.round_id
        assert round_id is not None
        if (shortfall := self._balances.shortfall) and shortfall.stakes == stakes:
            if self._balances.confirm(snapshot, [shortfall.player]):
                raise refusals.not_debited(self._request.caller, snapshot, payment, shortfall.player)
            return
        if not self._may_debit_now(trial, payment, list(stakes)):
            return
        debits = [
            WalletCall(
                "debit",
                new_token(),
                player,
                payment.currency,
                self._balances.session_of(player),
                amount,
                round_id,
                payment.table_id,
                snapshot.now,
                purpose=payment.purpose_of_debit(player),
            )
            for player, amount in stakes.items()
        ]
        # The debits count as pending before they are recorded: a commit whose reply is lost may have landed.
        pending = PendingDebits(self._request, self._receipt_name, self._balances.wallet, debits)
        self._pending = pending
        try:
            is_recorded = pending.record(trial, self._wallet_client)
        except ReplyLost:
            self._abandon("move_failed")
            raise
        if not is_recorded:
            self._pending = None
            return
        self._tries += 1
        before = payment.play.before if payment.play else None
        self._new_round_id = None if before and before.id == round_id else round_id
        if all(self._send_debit(pending, debit, snapshot, payment) for debit in debits):
            self._attempts.renew()

    def _may_debit_now(self, trial: Commit, payment: Payment, payers: list[str]) -> bool:
        """False if the request must wait for another, or has just sent the payers' pending credits."""
        snapshot, balances = trial.snapshot, self._balances
        if self._tries >= MOST_TRIES:
            raise refusals.unavailable("The game kept changing while the wallet was asked.")
        if snapshot.stored.get(keys.claim(self._receipt_name)):
            balances.refuse_if_waited_too_long()
            return False
        if balances.send_pending_credits(snapshot, payers):
            return False
        is_buy_in = payment.purpose is not None and payment.purpose.reason == "buy_in"
        for player in payers:
            pending = calls.pending_totals(snapshot, player, balances.currency)
            # Under a loss limit debits go one at a time, so that a stake over the limit is never debited.
            # A buy-in waits too, since the debit that is under way may be for the same tournament.
            if pending.debits and (is_buy_in or trial.is_limited(player, balances.currency)):
                balances.refuse_if_waited_too_long()
                return False
        balances.require_few_pending_calls(payers)
        return True

    def _send_debit(
        self, pending: PendingDebits, debit: WalletCall, snapshot: Snapshot, payment: Payment
    ) -> bool:
        """False if the wallet declined it, and the request is to decide again without these debits."""
        player = debit.player
        try:
            self._balances.known[player] = pending.send(self._wallet_client, debit)
        except NoAnswer:
            self._abandon("no_answer")
            raise refusals.no_answer() from None
        except Declined as declined:
            # The bettor is debited first, so there is a debit to roll back only if the banker's was declined.
            self._abandon("cover_refused")
            if pending.had_expired:
                # The debit's rollback may have reached the wallet first, which must then decline the debit.
                return False
            if declined.code != "insufficient_funds":
                raise refusals.not_debited(
                    self._request.caller, snapshot, payment, player, declined
                ) from None
            self._balances.note_shortfall(snapshot, player, stakes_of(payment))
            return False
        return True

    def _abandon_if_expired(self, snapshot: Snapshot) -> bool:
        if self._pending is None or self._pending.are_still_pending(snapshot):
            return False
        self._abandon("expired")
        return True

    def _abandon(self, reason: RollbackReason) -> None:
        """Rolls back the pending debits. If Redis fails at that, they are rolled back when they expire."""
        pending, self._pending, self._new_round_id = self._pending, None, None
        if pending:
            for debit in pending.debits:
                self._balances.forget(debit.player)
            with suppress(Unavailable, Unreadable):
                pending.roll_back(self._credit_sender, reason)


def _take_payment(commit: Commit) -> Payment | None:
    """Removes and returns the commit's payment in an external currency.

    A commit has at most one. A second would stay in the commit, which could then not be sent.
    """
    for index, payment in enumerate(commit.payments):
        if payment.currency in commit.snapshot.external_currencies:
            return commit.payments.pop(index)
    return None


def _are_debits_for(payment: Payment, stakes: Counter[str], debits: list[WalletCall]) -> bool:
    """False if the move has changed since the wallet was debited, even if only its game's rules have."""
    needed = [
        (player, amount, payment.round_id, payment.purpose_of_debit(player))
        for player, amount in stakes.items()
    ]
    return needed == [(debit.player, debit.amount, debit.round, debit.purpose) for debit in debits]


def _do_players_bank(payment: Payment) -> bool:
    table = payment.play.table if payment.play else None
    return table is not None and table.settings.bank == "players"


def _possible_bankers(payment: Payment) -> list[str]:
    """The players among whom this step chooses a banker, if it opens a round at a table where they bank."""
    play = payment.play
    if not (play and play.table and _do_players_bank(payment) and isinstance(play.command, Open)):
        return []
    if play.before and play.before.is_open:
        return []
    # A player who was away comes back by opening a round.
    present = [seat for seat in play.table.seats if not seat.away or seat.player == play.command.player]
    return [seat.player for seat in present if seat.bank_limit != 0] if len(present) > 1 else []


def _doubling_for_less(snapshot: Snapshot, payment: Payment, stakes: Counter[str]) -> list[str]:
    """The players who double with all that they have. Their balance sets the stake, so it must be exact."""
    round = payment.play.after if payment.play else None
    return [
        hand.player
        for hand in (round.hands if round else ())
        if hand.doubled_short_by
        and stakes[hand.player] == snapshot.purse(hand.player, payment.currency).available > 0
    ]
