"""Sends wallet calls for one player, and checks each reply and balance against what is expected."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier
from typing import Literal

from msgspec.structs import replace

from blackjack.outbound.client import Client, Reply
from blackjack.outbound.headers import SecretHeaders
from blackjack.outbound.signing import Secrets
from blackjack.service.funding.external import protocol
from blackjack.service.funding.external.protocol import Declined, Message, NoAnswer
from blackjack.store.external_wallets.postings import new_token
from blackjack.store.format.ids import new_round_id
from blackjack.store.format.records import CallReason, Purpose, WalletCall

TRIES = 3

Answer = int | str
"""The balance of an acceptance, or the code of a refusal."""


class Fault(Exception):
    """What the wallet did wrong, as a sentence."""


class Visit:
    def __init__(
        self,
        client: Client,
        url: str,
        secrets: Secrets,
        headers: SecretHeaders,
        timeout_seconds: float,
        player: str,
        currency: str,
        session: str | None,
    ) -> None:
        self.secrets = secrets
        self.balance = 0
        """As the wallet last gave it."""
        self._client = client
        self._url = url
        self._headers = headers
        self._timeout_seconds = timeout_seconds
        self._player = player
        self._currency = currency
        self._session = session
        self._open: dict[str, WalletCall] = {}
        """By id, the debits for which neither a rollback nor a closing credit has been made."""

    # Making calls, which sends nothing.

    def enquiry(self, session: str | None = None) -> Message:
        return protocol.enquiry(self._player, self._currency, session or self._session)

    def debit(self, amount: int) -> Message:
        """In a round of its own."""
        debit = self._call("debit", new_token(), amount, new_round_id(time.time_ns() // 1000), self._session)
        self._open[debit.id] = debit
        return protocol.message_of(debit)

    def credit(
        self, amount: int, debit: Message, closes_round: bool = False, session: str | None = None
    ) -> Message:
        """In the round of that debit."""
        round = (self._open.pop(debit.id) if closes_round else self._open[debit.id]).round
        credit = self._call("credit", new_token(), amount, round, session or self._session, closes_round)
        return protocol.message_of(credit)

    def rollback(self, debit: Message) -> Message:
        return self._rollback_of(self._open.pop(debit.id))

    def _rollback_of(self, debit: WalletCall) -> Message:
        return protocol.message_of(
            self._call("rollback", debit.token, debit.amount, debit.round, debit.session)
        )

    def _call(
        self,
        kind: Literal["debit", "credit", "rollback"],
        token: str,
        amount: int,
        round: str,
        session: str | None,
        closes_round: bool = False,
    ) -> WalletCall:
        now = time.time_ns() // 1_000_000
        reason: CallReason = "bet" if kind == "debit" else "payout" if closes_round else "refund"
        call = WalletCall(kind, token, self._player, self._currency, session, amount, round, None, now)
        return replace(call, closes_round=closes_round, purpose=Purpose(reason, None, "classic"))

    # Sending them. Each of these raises a `Fault` if the wallet does not do as its name says.

    def accepts(self, call: Message, change: int, secrets: Secrets | None = None) -> Answer:
        due, answer = self.balance + change, self._accepted(call, secrets)
        self._leaves(due, _title(call))
        if answer != due:
            raise Fault(f"{_title(call)} was answered with a balance of {answer}, and left {due}.")
        return answer

    def staked(self, amount: int) -> Message:
        debit = self.debit(amount)
        self.accepts(debit, -amount)
        return debit

    def refuses(self, debit: Message, code: str | None = None) -> Answer:
        answer = self._answer(debit)
        if isinstance(answer, int):
            raise Fault(f"{_title(debit)} was accepted.")
        if code not in (None, answer):
            raise Fault(f"{_title(debit)} was refused with the code {answer[:40]!r}.")
        self._leaves(self.balance, f"{_title(debit)}, though refused,")
        return answer

    def repeats(self, call: Message, first: Answer) -> None:
        again = self._answer(call)
        self._leaves(self.balance, f"{_title(call)}, sent again,")
        if again != first:
            raise Fault(
                f"{_title(call)} was answered with {_described(first)}, and then with {_described(again)}."
            )

    def accepts_together(self, calls: Sequence[Message], change: int) -> None:
        barrier = Barrier(len(calls))

        def send(call: Message) -> tuple[str, int]:
            barrier.wait()
            return call.id, self._accepted(call)

        with ThreadPoolExecutor(len(calls)) as pool:
            answers = set(pool.map(send, calls))
        self._leaves(self.balance + change, f"{_title(calls[0])}, {len(calls)} times at once,")
        if len(answers) > len(dict(answers)):
            raise Fault(f"{_title(calls[0])} was answered with different balances.")

    def turns_away(self, call: Message, secrets: Secrets) -> None:
        """In any way that it likes."""
        with suppress(NoAnswer):
            if self._post(call, secrets).status == 200:
                raise Fault(f"{_title(call)} was accepted with a bad signature.")
        self._leaves(self.balance, f"{_title(call)} with a bad signature")

    def _leaves(self, due: int, what: str) -> None:
        if self.look() != due:
            raise Fault(f"{what} left a balance of {self.balance}, not {due}.")

    def look(self) -> int:
        self.balance = self._accepted(self.enquiry())
        return self.balance

    def _accepted(self, call: Message, secrets: Secrets | None = None) -> int:
        answer = self._answer(call, secrets)
        if isinstance(answer, str):
            raise Fault(f"{_title(call)} was answered with {_described(answer)}.")
        return answer

    def _post(self, call: Message, secrets: Secrets) -> Reply:
        return protocol.post(self._client, self._url, secrets, call, self._timeout_seconds, self._headers)

    def _answer(self, call: Message, secrets: Secrets | None = None) -> Answer:
        try:
            reply = self._post(call, secrets or self.secrets)
            return protocol.balance_in(reply, call.name)
        except Declined as declined:
            return declined.code
        except NoAnswer as failure:
            raise Fault(f"{_title(call)} failed. {failure}") from None

    # Tidying up, which must work on a wallet with faults too.

    def leave_at(self, balance: int) -> None:
        """Rolls back what is open, and then gives or takes any difference."""
        while self._open:
            with suppress(Fault):
                self._accepted(self._rollback_of(self._open.popitem()[1]))
        for _ in range(TRIES):
            with suppress(Fault):
                if self.look() == balance:
                    return
                self._change_by(balance - self.balance)
        self._leaves(balance, "Putting things back")

    def _change_by(self, change: int) -> None:
        if change > 0:
            round = new_round_id(time.time_ns() // 1000)
            self._accepted(
                protocol.message_of(self._call("credit", new_token(), change, round, self._session))
            )
        else:
            debit = self.debit(-change)
            closing = self.credit(0, debit, closes_round=True)
            self._accepted(debit)
            self._accepted(closing)


def _title(call: Message) -> str:
    return "A call for the balance" if call.name == "balance" else f"A {call.name} of {call.body['amount']}"


def _described(answer: Answer) -> str:
    return f"a balance of {answer}" if isinstance(answer, int) else f"the refusal {answer[:40]!r}"
