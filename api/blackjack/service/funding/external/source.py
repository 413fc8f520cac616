"""One request's way to a commit whose stakes an external wallet has confirmed.

A decision may be made a hundred times, so it never calls out. The passage looks at what it came to, does the
next thing that it needs, and has the request read and decide again.
"""

from collections.abc import Callable
from contextlib import suppress

from blackjack.engine.refusal import Refusal
from blackjack.redis_client import ReplyLost, Unavailable
from blackjack.service.core.caller import Request
from blackjack.service.funding.external import refusals
from blackjack.service.funding.external.balances import Funds, ReadAgain
from blackjack.service.funding.external.credit_sender import CreditSender
from blackjack.service.funding.external.pending_debits import PendingDebits
from blackjack.service.funding.external.protocol import Declined, NoAnswer
from blackjack.service.funding.external.wallet_client import WalletClient, in_background
from blackjack.service.transaction import Attempts, Effect
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import calls, wallets
from blackjack.store.external_wallets.calls import RollbackReason
from blackjack.store.external_wallets.passing import Funding, Passing, new_token
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import WalletCall
from blackjack.store.snapshot import WORD, Snapshot

MOST_TRIES = 3
_WHOEVER_BANKS = (
    "not_seated",
    "table_closed",
    "player_suspended",
    "ruleset_archived",
    "seed_changed",
    "rate_limited",
)


class Passage:
    def __init__(
        self,
        wallet_client: WalletClient,
        credit_sender: CreditSender,
        request: Request,
        receipt_name: str,
        commit_id: bytes,
        attempts: Attempts,
    ) -> None:
        self._wallet_client = wallet_client
        self._credit_sender = credit_sender
        self._request = request
        self._book = request.caller.book
        self._receipt_name = receipt_name
        self._commit_id = commit_id
        self._attempts = attempts
        self._funds = Funds(wallet_client, credit_sender, request)
        self._intents: PendingDebits | None = None
        self._new_round: str | None = None
        self._tries = 0
        self._maybe_owed: list[str] = []
        """The names of the debts of commits that were sent, and are not known to have landed."""

    @property
    def names(self) -> list[str]:
        """What to read beside the request's own documents."""
        if self._intents:
            return self._intents.names
        may_be_claimed = self._funds.currency and self._request.idempotency_key
        return [keys.claim(self._receipt_name)] if may_be_claimed else []

    def decide(self, commit: Commit, decide: Callable[[Commit], Effect]) -> Effect | None:
        """None if the commit must not be sent, and the request is to read and decide again."""
        try:
            return self._decide(commit, decide)
        except ReadAgain:
            return None

    def finish(self, commit: Commit) -> None:
        """After it has landed. The snapshot then shows the balances that the wallet gives in time."""
        self._intents, self._maybe_owed = None, []
        if passing := commit.passing:
            # The move is made, and nothing may fail it now.
            with suppress(Unavailable, Unreadable):
                if passing.debts:
                    self._funds.words |= self._credit_sender.deliver(
                        self._book, self._funds.wallet, passing.debts
                    )
                self._funds.hear_first_word(commit.snapshot)
            self._funds.show_in(commit.snapshot)

    def close(self) -> None:
        """Whatever became of the request."""
        self._abandon("move_failed")
        if self._maybe_owed:
            in_background(
                lambda: self._credit_sender.collect(self._book, self._funds.wallet, self._maybe_owed)
            )

    def _decide(self, commit: Commit, decide: Callable[[Commit], Effect]) -> Effect:
        snapshot, intents = commit.snapshot, self._intents
        if intents and not intents.are_standing(snapshot):
            raise self._start_again("expired")
        debits = intents.debits if intents else []
        commit.funding = Funding(debits, self._new_round, self._credit_sender.lease_ms)
        self._funds.show_in(snapshot, debits)
        try:
            effect = decide(commit)
        except Refusal as refusal:
            if commit.passing:
                self._funds.currency = commit.passing.currency
                self._check_refusal(refusal, snapshot, commit.passing)
            raise
        if (passing := commit.passing) is None:
            return effect
        self._funds.currency = passing.currency
        self._request.require_room(creates=effect.status == 201)
        needed = [
            (player, amount, passing.after and passing.after.id) for player, amount in passing.stakes.items()
        ]
        if intents and needed != [(debit.player, debit.amount, debit.round) for debit in debits]:
            raise self._start_again("move_failed")
        if not intents:
            self._funds.ask_who_may_bank(snapshot, passing.may_bank)
            self._funds.make_sure_of(snapshot, _doubling_for_less(snapshot, passing))
            if needed:
                self._take_stakes(commit, passing)
                raise ReadAgain
        self._complete(commit, passing)
        return effect

    def _complete(self, commit: Commit, passing: Passing) -> None:
        self._maybe_owed += map(calls.name_of, passing.debts)
        if self._intents:
            self._intents.drop_claim(commit)
            for debit in self._intents.debits:
                word = self._funds.words[debit.player]
                commit.write("HSET", keys.wallet(debit.player), passing.currency + WORD, word)
        if passing.players_bank and (player := self._request.caller.player):
            wallets.remember_session(commit, player, passing.currency, self._funds.session_of(player))

    def _check_refusal(self, refusal: Refusal, snapshot: Snapshot, passing: Passing) -> None:
        """Returns if the refusal is to stand."""
        payers: list[str | None] = []
        if refusal.code == "insufficient_funds":
            payers = [self._request.caller.player]
        elif refusal.code == "bank_cannot_cover":
            payers = [player for player in passing.may_bank if player not in self._funds.passed_over]
            payers = payers or [passing.before.banker if passing.before else None]
        elif refusal.code == "not_enough_players":
            payers = [*passing.may_bank]
            if not payers:
                return
        if self._intents:
            if payers:
                raise self._start_again("move_failed")
            return
        if refusal.code not in _WHOEVER_BANKS:
            self._funds.ask_who_may_bank(snapshot, passing.may_bank)
        if refusal.code == "loss_limit":
            # A want of funds is named first. With no answer, the limit is reason enough.
            with suppress(Refusal):
                self._funds.ask(snapshot, [self._request.player])
        self._funds.make_sure_of(snapshot, [player for player in payers if player])

    def _take_stakes(self, trial: Commit, passing: Passing) -> None:
        """Returns once the wallet has confirmed them all, or if the intents met a conflict."""
        snapshot, round = trial.snapshot, passing.after
        assert round is not None
        if (shortfall := self._funds.shortfall) and shortfall.stakes == passing.stakes:
            self._funds.make_sure_of(snapshot, [shortfall.player])
            raise refusals.not_debited(self._request.caller, snapshot, passing, shortfall.player)
        self._require_a_clear_way(trial, list(passing.stakes))
        debits = [
            WalletCall(
                "debit",
                new_token(),
                player,
                passing.currency,
                self._funds.session_of(player),
                amount,
                round.id,
                round.table,
                snapshot.now,
            )
            for player, amount in passing.stakes.items()
        ]
        # Held from before it is sent, since a commit whose reply is lost may have landed.
        intents = self._intents = PendingDebits(self._request, self._receipt_name, self._funds.wallet, debits)
        try:
            is_recorded = intents.record(trial, self._wallet_client)
        except ReplyLost:
            self._abandon("move_failed")
            raise
        if not is_recorded:
            self._intents = None
            return
        self._tries += 1
        self._new_round = None if passing.before and passing.before.id == round.id else round.id
        for debit in debits:
            self._debit(intents, debit, snapshot, passing)
        self._attempts.renew()

    def _require_a_clear_way(self, trial: Commit, payers: list[str]) -> None:
        snapshot, currency = trial.snapshot, self._funds.currency
        if self._tries >= MOST_TRIES:
            raise refusals.unavailable("The game kept changing while the wallet was asked.")
        if snapshot.stored.get(keys.claim(self._receipt_name)):
            raise self._funds.wait()
        self._funds.collect(snapshot, payers)
        for player in payers:
            standing = calls.standing_of(snapshot, player, currency)
            # One at a time under a loss limit, so that a stake that it will refuse is never debited.
            if standing.intended and trial.is_limited(player, currency):
                raise self._funds.wait()
        self._funds.require_few_debts(payers)

    def _debit(self, intents: PendingDebits, debit: WalletCall, snapshot: Snapshot, passing: Passing) -> None:
        player = debit.player
        try:
            self._funds.words[player] = intents.debit(self._wallet_client, debit)
        except NoAnswer:
            self._abandon("no_answer")
            raise refusals.no_answer() from None
        except Declined as declined:
            # Only a bettor's debit can have gone before.
            self._abandon("cover_refused")
            if intents.had_expired:
                # Its rollback may have got there first, and a wallet must then refuse it.
                raise ReadAgain from None
            if declined.code != "insufficient_funds":
                raise refusals.not_debited(
                    self._request.caller, snapshot, passing, player, declined
                ) from None
            self._funds.note_shortfall(snapshot, player, passing.stakes)
            raise ReadAgain from None

    def _start_again(self, reason: RollbackReason) -> ReadAgain:
        self._abandon(reason)
        return ReadAgain()

    def _abandon(self, reason: RollbackReason) -> None:
        """If Redis fails at this, the intents run out by themselves."""
        intents, self._intents, self._new_round = self._intents, None, None
        if intents:
            for debit in intents.debits:
                self._funds.forget(debit.player)
            with suppress(Unavailable, Unreadable):
                intents.give_up(self._credit_sender, self._commit_id, reason)


def _doubling_for_less(snapshot: Snapshot, passing: Passing) -> list[str]:
    """An old word, or one that lacks money on its way, would decide how much."""
    return [
        hand.player
        for hand in (passing.after.hands if passing.after else ())
        if hand.doubled_short_by
        and passing.stakes[hand.player] == snapshot.purse(hand.player, passing.currency).available > 0
    ]
