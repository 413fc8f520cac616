"""An operator's wallet on loopback. It keeps the protocol until a test gives it a mishap.

with Wallet(ann=10_000) as wallet:
    wallet.connect(operator, "GEMS")
    wallet.on("debit", refuse("closed", "Come back tomorrow."))
    hang = wallet.on("credit", Hang(), player="ann")
"""

import json
import time
from collections import Counter
from dataclasses import dataclass
from math import inf
from threading import Event, RLock

from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.endpoint import CalledServer
from tests.support.redis_process import free_port, wait_until

PATIENCE_SECONDS = 60


@dataclass(eq=False)
class Call:
    name: str
    body: dict
    headers: dict
    status: int | None = None
    """Of its reply, if it has had one."""


# A mishap takes the wallet and the call. It returns a status and a body, or None to hang up.


def behave(wallet, call):
    return wallet.apply(call)


def answer(status, body):
    """Without doing anything. The body is JSON, or bytes to be sent as they are."""
    return lambda wallet, call: (status, body)


def refuse(code, detail="Not today."):
    """As the wallet's own decision, so a repeat gets the same."""
    return lambda wallet, call: wallet.apply(call, refusal={"code": code, "detail": detail})


def apply_and_answer(status, body):
    def mishap(wallet, call):
        wallet.apply(call)
        return status, body

    return mishap


fail = answer(500, b"Internal Server Error")
nonsense = answer(200, b"<html>Welcome to nginx!</html>")


def hang_up(wallet, call):
    return None


def lose_reply(wallet, call):
    wallet.apply(call)


def after_its_rollback(wallet, call):
    """Hangs up on a debit, and takes it up again just after its rollback."""
    wallet.put_off(call)


def slow(seconds):
    def mishap(wallet, call):
        time.sleep(seconds)
        return wallet.apply(call)

    return mishap


class Hang:
    """Holds its calls until `release`, or until the wallet stops, and then does `then`."""

    def __init__(self, then=behave, applied=False):
        """With `applied`, a call takes effect at once, and only its reply is held."""
        self.calls = []
        self._then = then
        self._applied = applied
        self._released = Event()

    def __call__(self, wallet, call):
        running = wallet.running
        if self._applied:
            wallet.apply(call)
        self.calls.append(call)
        while not self._released.wait(0.2):
            if not running.is_set():
                return None
        return self._then(wallet, call)

    def await_calls(self, count=1):
        wait_until(lambda: len(self.calls) >= count, f"{count} calls to hang", PATIENCE_SECONDS)
        return self.calls

    def release(self):
        self._released.set()


@dataclass
class _Order:
    name: str | None
    mishap: object
    times: float
    fields: dict

    def fits(self, call):
        return self.times > 0 and self.name in (None, call.name) and self.fields.items() <= call.body.items()


class Wallet(CalledServer):
    """For one currency. Its money and its memory of ids outlast a restart."""

    def __init__(self, **balances: int) -> None:
        super().__init__(free_port())
        self.secret = None
        """Once it is set, a call that is not signed with it gets a 401."""
        self.balances = Counter(balances)
        self.calls = []
        """As they came, repeats and all."""
        self.done = {}
        """By id, each call that was carried out: no refused debit, and no repeat."""
        self.rolled_back = set()
        """The ids of debits, whether or not they had happened."""
        self.running = Event()
        self._answers = {}
        self._put_off = {}
        self._orders = []
        self._lock = RLock()

    @property
    def url(self):
        return f"{super().url}/wallet"

    def connect(self, operator, currency):
        self.secret = operator.post("wallets", currency=currency, url=self.url).ok(201)["secret"]
        return self

    def on(self, name, mishap, times=1, **fields):
        """For the next calls of this name, or of any if None, whose bodies have these fields."""
        with self._lock:
            self._orders.append(_Order(name, mishap, times, fields))
        return mishap

    def always(self, name, mishap, **fields):
        """Until `mend`."""
        return self.on(name, mishap, inf, **fields)

    def mend(self):
        """Forgets the mishaps to come. Calls that hang go on hanging."""
        with self._lock:
            self._orders.clear()

    def give(self, player, units):
        """As the operator's shop would, while calls go on."""
        with self._lock:
            self.balances[player] += units

    def bodies(self, name, **fields):
        """Of the calls that have come, repeats and all."""
        return [c.body for c in self.calls[:] if c.name == name and fields.items() <= c.body.items()]

    def await_accepted(self, name, count=1, **fields):
        """The bodies of the calls that were answered with a 200, once there are so many different ones."""

        def accepted():
            calls = (c for c in self.calls[:] if c.name == name and c.status == 200)
            bodies = {c.body.get("id", c): c.body for c in calls if fields.items() <= c.body.items()}
            return len(bodies) >= count and list(bodies.values())

        return wait_until(accepted, f"{count} accepted calls of {name}", PATIENCE_SECONDS)

    def in_effect(self, name):
        """The bodies of the debits or credits that were carried out, and not rolled back."""
        with self._lock:
            return [c.body for id, c in self.done.items() if c.name == name and id not in self.rolled_back]

    # The protocol.

    def verified(self, name, data, headers):
        return Webhook(self.secret).verify(data, headers) if self.secret else json.loads(data)

    def receive(self, call):
        with self._lock:
            self.calls.append(call)
            if order := next((order for order in self._orders if order.fits(call)), None):
                order.times -= 1
        return (order.mishap if order else self.by_default(call))(self, call)

    def by_default(self, call: Call) -> object:
        """The mishap for a call that no test has spoken for."""
        return behave

    def apply(self, call, refusal=None):
        body = call.body
        with self._lock:
            if call.name == "balance":
                return (402, refusal) if refusal else (200, {"balance": self.balances[body["player"]]})
            if body["id"] not in self._answers:
                if not (refusal := refusal or getattr(self, f"_{call.name}")(body)):
                    self.done[body["id"]] = call
                balance = {"balance": self.balances[body["player"]]}
                self._answers[body["id"]] = (402, refusal) if refusal else (200, balance)
            return self._answers[body["id"]]

    def put_off(self, debit):
        with self._lock:
            if debit.body["id"] in self.rolled_back:
                self.apply(debit)
            else:
                self._put_off[debit.body["id"]] = debit

    def _debit(self, body):
        if body["id"] in self.rolled_back:
            return {"code": "rolled_back", "detail": "This debit has been rolled back."}
        if body["amount"] > self.balances[body["player"]]:
            return {"code": "insufficient_funds", "detail": "Not enough coins."}
        self.balances[body["player"]] -= body["amount"]
        return None

    def _credit(self, body):
        self.balances[body["player"]] += body["amount"]

    def _rollback(self, body):
        if body["debit"] in self.done and body["debit"] not in self.rolled_back:
            debit = self.done[body["debit"]].body
            self.balances[debit["player"]] += debit["amount"]
        self.rolled_back.add(body["debit"])
        if late := self._put_off.pop(body["debit"], None):
            self.apply(late)

    # The server.

    def respond(self, received):
        name = received.path.partition("?")[0].rpartition("/")[2]
        try:
            call = Call(name, self.verified(name, received.body, received.headers), received.headers)
        except WebhookVerificationError as error:
            return 401, json.dumps({"code": "bad_signature", "detail": str(error)}).encode()
        if not (reply := self.receive(call)):
            return []
        call.status, body = reply
        return call.status, body if isinstance(body, bytes) else json.dumps(body).encode()

    def start(self):
        self.running = Event()
        self.running.set()
        return super().start()

    def stop(self):
        if self.running.is_set():
            self.running.clear()
            super().stop()

    def restart(self):
        self.stop()
        self.start()
