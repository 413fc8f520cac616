"""Customers whose money is in a wallet that gets a share of its calls wrong."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count, cycle
from threading import Lock

from tests.faults.players import BOTS, OPENING_BALANCE, PLAYERS, Crowd
from tests.faults.records import Records
from tests.support import wallet as mishaps
from tests.support.wallet import Wallet


def outlast_the_timeout(wallet, call):
    return mishaps.slow(1.2 * wallet.timeout_ms / 1000)(wallet, call)


OF_ANY_CALL = {
    "fails": mishaps.fail,
    "answers nonsense": mishaps.nonsense,
    "hangs up": mishaps.hang_up,
    "hangs": outlast_the_timeout,
    "applies it and loses the reply": mishaps.lose_reply,
    "applies it and fails": mishaps.apply_and_answer(500, b""),
    "applies it and answers nonsense": mishaps.apply_and_answer(200, {"balance": "plenty"}),
}
MISHAPS = {
    "balance": OF_ANY_CALL,
    "debit": {
        "refuses it for funds": mishaps.refuse("insufficient_funds"),
        "refuses it": mishaps.refuse("closed"),
        "applies it after its rollback": mishaps.after_its_rollback,
        **OF_ANY_CALL,
    },
    "credit": {"refuses it": mishaps.answer(402, {"code": "closed"}), **OF_ANY_CALL},
    "rollback": OF_ANY_CALL,
}
ONE_CALL_IN = {"balance": 12, "debit": 9, "credit": 9, "rollback": 3}
RARER_LATER = 11
"""No factor of any number of mishaps, so that each still comes."""


class UnrulyWallet(Wallet):
    """It has each mishap in turn, so that a short run meets them all. Then they grow rarer."""

    def __init__(self, timeout_ms):
        super().__init__(**dict.fromkeys(PLAYERS + BOTS, OPENING_BALANCE))
        self.timeout_ms = timeout_ms
        self.is_unruly = True
        self.to_come = {(name, mishap) for name, each in MISHAPS.items() for mishap in each}
        self._turns = {
            name: cycle([turn for mishap in each for turn in (*[None] * (ONE_CALL_IN[name] - 1), mishap)])
            for name, each in MISHAPS.items()
        }
        self._chances = {name: count() for name in MISHAPS}
        self._choosing = Lock()

    def by_default(self, call):
        with self._choosing:
            if not (self.is_unruly and (mishap := next(self._turns[call.name]))):
                return mishaps.behave
            if not self.to_come and next(self._chances[call.name]) % RARER_LATER:
                return mishaps.behave
            self.to_come.discard((call.name, mishap))
        return MISHAPS[call.name][mishap]


@dataclass
class RecordsByPlace(Records):
    places: Counter = field(default_factory=Counter)
    """Settled rounds, by where they were played."""

    def note_sight(self, round):
        played = self.played
        super().note_sight(round)
        place = "solo" if round["table"] is None else "players" if round["dealer"]["player"] else "house"
        self.places[place] += self.played - played


class WalletCrowd(Crowd):
    currency = "GEMS"

    def __init__(self, stack, timeout_ms, *args):
        super().__init__(*args)
        self.wallet = stack.enter_context(UnrulyWallet(timeout_ms))
        self.records = RecordsByPlace()
        self.starts = Counter(self.wallet.balances)
        """With all that the operator's shop has given and taken since."""
        self.calls_at_losses = []
        """How many calls the wallet had received at each rebuild."""

    def debits_since_last_loss(self):
        """The ids of those that stand."""
        calls = self.wallet.calls[max(self.calls_at_losses, default=0) :]
        recent = {call.body["id"] for call in calls if call.name == "debit"}
        return recent.intersection(debit["id"] for debit in self.wallet.in_effect("debit"))

    async def resume(self):
        await super().resume()
        self.wallet.is_unruly = False

    async def _fund(self, operator):
        """A request that was sent again shows no secret, so it takes a new one."""
        await operator.post("wallets", currency=self.currency, url=self.wallet.url)
        await self._rotate_wallet(operator)

    async def _rotate_secrets(self, operator):
        # The rebuilt service calls no wallet until its secret is rotated.
        self.calls_at_losses.append(len(self.wallet.calls))
        await self._rotate_wallet(operator)
        await super()._rotate_secrets(operator)

    async def _rotate_wallet(self, operator):
        status, rotated = await operator.post(f"wallets/{self.currency}/rotate")
        assert status == 200, rotated
        self.wallet.secret = rotated["secret"]

    async def _transfer(self, operator, player, change):
        """The shop moves money behind the service's back, and now and then an app asks for the balance."""
        self.wallet.give(player, change)
        self.starts[player] += change
        if player in PLAYERS and self.random.random() < 0.1:
            connection = self.connect(player)
            await connection.read("me")
            connection.close()
