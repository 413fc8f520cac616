"""Recording a request's debits before they are sent, so that any crash leads to their rollback."""

from blackjack.redis_client import ReplyLost
from blackjack.service.core.accounts import account_of
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Request
from blackjack.service.core.request_receipt import UNKEYED_RECEIPT_SECONDS
from blackjack.service.funding.external.credit_sender import SLACK_MS, CreditSender, note_rollback
from blackjack.service.funding.external.protocol import Declined
from blackjack.service.funding.external.wallet_client import NotSent, WalletClient
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import calls
from blackjack.store.external_wallets.calls import RollbackReason
from blackjack.store.format.records import ExternalWallet, WalletCall
from blackjack.store.saving import save_account
from blackjack.store.snapshot import Snapshot, load


class PendingDebits:
    """The debits for one try at a move: the bettor's, and perhaps the banker's."""

    def __init__(
        self, request: Request, receipt_name: str, wallet: ExternalWallet, debits: list[WalletCall]
    ) -> None:
        self._redis, self._book = request.redis, request.caller.book
        self._actor = request.actor
        self._claim = keys.claim(receipt_name) if request.idempotency_key else None
        self._wallet = wallet
        self.debits = debits
        self.names = [*map(calls.name_of, debits), *filter(None, [self._claim])]
        self._used = keys.used_debit(debits[0].token)
        self._may_have_taken: set[WalletCall] = set()
        self._confirmed: set[WalletCall] = set()
        self._deadline = 0
        self.had_expired = False
        """Whether any of the debits was no longer pending when `roll_back` looked."""

    def record(self, trial: Commit, wallet_client: WalletClient) -> bool:
        """Stores the debits in Redis as pending.

        Returns False if a document that `trial` relied on has changed, or a copy of the request got in first.
        """
        snapshot = trial.snapshot.as_read()
        commit = Commit(snapshot, self._actor)
        for name in trial.snapshot.relied_on():
            kind, player = keys.parse(name)
            if not (kind == "player" and snapshot.account(player)):
                commit.expect(name)
        lifetime_ms = len(self.debits) * wallet_client.longest_call_ms + 2 * SLACK_MS
        self._deadline = snapshot.now + lifetime_ms
        for debit in self.debits:
            # Writing the account makes this commit conflict with an erasure, and with another limited stake.
            if snapshot.round(debit.round) is None or trial.is_limited(debit.player, debit.currency):
                save_account(commit, account_of(commit, debit.player))
            calls.add(commit, debit, lifetime_ms)
        if self._claim:
            commit.expect(self._claim)
            commit.write("SET", self._claim, self.debits[0].token, "PXAT", self._deadline)
        return commit.send(self._redis)

    def send(self, wallet_client: WalletClient, debit: WalletCall) -> int:
        self._may_have_taken.add(debit)
        try:
            balance = wallet_client.send(self._book, self._wallet, debit)
        except (Declined, NotSent):
            self._may_have_taken.remove(debit)
            raise
        self._confirmed.add(debit)
        return balance

    def are_still_pending(self, snapshot: Snapshot) -> bool:
        return all(calls.is_pending(snapshot, debit) for debit in self.debits)

    def mark_used(self, commit: Commit) -> None:
        """Lets `roll_back` tell debits that the move's commit has used from debits that Redis has lost."""
        commit.write("SET", self._used, "1", "PXAT", self._deadline + UNKEYED_RECEIPT_SECONDS * 1000)
        self._drop_claim(commit)

    def _drop_claim(self, commit: Commit) -> None:
        """Lets copies of the request, which wait while its Idempotency-Key is claimed, go ahead."""
        if self._claim and commit.snapshot.stored[self._claim] == self.debits[0].token.encode():
            commit.expect(self._claim)
            commit.write("DEL", self._claim)

    def roll_back(self, credit_sender: CreditSender, reason: RollbackReason) -> None:
        """Rolls back the debits, unless the move's commit has used them.

        This is safe even if that commit may have landed, or may yet land, because only one of the two commits
        can find the debits still pending.
        """
        names = [self._used, *self.names, *(keys.account(debit.player) for debit in self.debits)]
        attempts = Attempts()
        for _ in attempts:
            try:
                commit = Commit(load(self._redis, self._book, names), self._actor)
                if commit.snapshot.stored[self._used]:
                    return
                rollbacks = self._undo(commit, credit_sender.lease_ms, reason)
                if commit.send(self._redis):
                    break
            except ReplyLost as error:
                attempts.allow_retry_after(error)
                # The rollbacks may have landed and been accepted, so a missing debit is no longer a lost one.
                self._deadline = 0
        for rollback in rollbacks:
            note_rollback(self._book, rollback, reason)
        credit_sender.deliver(self._book, self._wallet, rollbacks)

    def _undo(self, commit: Commit, lease_ms: int, reason: RollbackReason) -> list[WalletCall]:
        snapshot, rollbacks = commit.snapshot, []
        for debit in self.debits:
            is_pending = calls.is_pending(snapshot, debit)
            self.had_expired |= not is_pending
            # Nobody else ends a pending debit before its deadline, so one that is missing was lost by Redis.
            is_lost = snapshot.stored[calls.name_of(debit)] is None and snapshot.now < self._deadline
            if debit in self._may_have_taken and (is_pending or is_lost):
                account_of(commit, debit.player)
                confirmed = debit in self._confirmed
                rollbacks.append(calls.roll_back(commit, debit, lease_ms, reason, was_confirmed=confirmed))
            elif is_pending:
                calls.remove(commit, debit)
        self._drop_claim(commit)
        return rollbacks
