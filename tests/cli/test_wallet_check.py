"""`blackjack wallet check` passes a sound wallet, and names each flaw of one that is not."""

import re
from collections import Counter
from threading import Barrier

import pytest
from click.testing import CliRunner

from blackjack.cli import main
from blackjack.cli.wallet_check.probes import COPIES, PROBES
from blackjack.outbound.signing import Secrets
from tests.cli.terminal import blackjack
from tests.support.example_wallet import ExampleWallet
from tests.support.wallet import PATIENCE_SECONDS, Hang, Wallet, answer, fail, lose_reply, nonsense, refuse

SECRET = Secrets.new().current
OPTIONS = ["--secret", SECRET, "--player", "ann", "--currency", "GEMS", "--timeout-ms", "60000"]
OPENING = 5000


def check(wallet, *options):
    wallet.secret = SECRET
    with wallet:
        return CliRunner().invoke(main, ["wallet", "check", wallet.url, *OPTIONS, *options])


def faults_in(result):
    return re.findall(r"^FAULT +(.*?)\. ", result.output, re.MULTILINE)


def test_the_example_passes_and_keeps_its_balance(tmp_path):
    with ExampleWallet(tmp_path, SECRET) as example:
        example.give("ann", "GEMS", OPENING)
        result = blackjack("wallet", "check", example.url, *OPTIONS, cwd=tmp_path)
        assert (result.returncode, result.stderr) == (0, ""), result.stdout
        assert result.stdout.splitlines() == [
            *(f"ok     {probe.title}" for probe in PROBES),
            "The wallet keeps the protocol. The balance is 5000 GEMS, as it was.",
        ]
        assert example.give("ann", "GEMS", 0) == OPENING


@pytest.mark.parametrize("balance", [0, 3, OPENING])
def test_it_leaves_the_balance_as_it_was_and_no_round_open(balance):
    wallet = Wallet(ann=balance)
    assert check(wallet).exit_code == 0
    assert wallet.balances == {"ann": balance}
    assert max(map(len, wallet.done)) <= 64
    closed = Counter(credit["round"] for credit in wallet.in_effect("credit") if credit["closes_round"])
    assert closed == Counter({debit["round"] for debit in wallet.in_effect("debit")})


def forgets(name, when=lambda status: True):
    class Forgetful(Wallet):
        def apply(self, call, refusal=None):
            with self._lock:
                status, body = super().apply(call, refusal)
                if call.name == name and when(status):
                    del self._answers[call.body["id"]]
                    if name == "rollback":
                        self.rolled_back.discard(call.body["debit"])
                return status, body

    return Forgetful


class RejectsRepeats(Wallet):
    def apply(self, call, refusal=None):
        with self._lock:
            return (409, {}) if call.body.get("id") in self._answers else super().apply(call, refusal)


class AnswersRepeatsAfresh(Wallet):
    def apply(self, call, refusal=None):
        status, body = super().apply(call, refusal)
        return status, {"balance": self.balances["ann"]} if status == 200 else body


class AllowsOverdrafts(Wallet):
    def _debit(self, body):
        if body["id"] in self.rolled_back:
            return super()._debit(body)
        self.balances["ann"] -= body["amount"]
        return None


class HasItsOwnCode(Wallet):
    def _debit(self, body):
        return super()._debit(body) and {"code": "no_money", "detail": "None left."}


class TakesLateDebits(Wallet):
    def _debit(self, body):
        self.rolled_back.discard(body["id"])
        return super()._debit(body)


class RefundsBlindly(Wallet):
    def _rollback(self, body):
        self.balances["ann"] += body["amount"]
        self.rolled_back.add(body["debit"])


class NeverRefunds(Wallet):
    def _rollback(self, body):
        self.rolled_back.add(body["debit"])


class RejectsUnknownRollbacks(Wallet):
    def apply(self, call, refusal=None):
        is_unknown = call.name == "rollback" and call.body["debit"] not in self._answers
        return (404, {}) if is_unknown else super().apply(call, refusal)


class TrustsAnyone(Wallet):
    def verified(self, name, data, headers):
        return super().verified(name, data, headers | Secrets(SECRET).headers("1", data, now_in(headers)))


class TrustsAnyonesCredits(TrustsAnyone):
    def verified(self, name, data, headers):
        return (TrustsAnyone if name == "credit" else Wallet).verified(self, name, data, headers)


class ReadsOneSignature(Wallet):
    def verified(self, name, data, headers):
        first = headers["webhook-signature"].split()[0]
        return super().verified(name, data, headers | {"webhook-signature": first})


def now_in(headers):
    return 1000 * int(headers["webhook-timestamp"])


def on_call(name, mishap, **fields):
    def make(**balances):
        wallet = Wallet(**balances)
        wallet.always(name, mishap, **fields)
        return wallet

    return make


REPEATS = ["A repeated debit", "A repeated credit", "A repeated refusal", "A rollback", "A repeated rollback"]
COPIED = [f"Copies of a {name} at once" for name in ("debit", "credit", "rollback")]
FLAWS = {
    "debits twice": (
        forgets("debit", lambda status: status == 200),
        ["A repeated debit", "A rollback", COPIED[0]],
    ),
    "forgets a refusal": (forgets("debit", lambda status: status == 402), ["A repeated refusal"]),
    "credits twice": (forgets("credit"), ["A repeated credit", COPIED[1]]),
    "rolls back twice": (
        forgets("rollback"),
        ["A repeated rollback", "A rollback before its debit", COPIED[2]],
    ),
    "rejects repeats": (RejectsRepeats, [*REPEATS, *COPIED]),
    "answers repeats afresh": (AnswersRepeatsAfresh, [each for each in REPEATS if "refusal" not in each]),
    "allows overdrafts": (
        AllowsOverdrafts,
        ["An overdraft", "A repeated refusal", "A rollback of a refused debit"],
    ),
    "has its own code": (HasItsOwnCode, ["An overdraft"]),
    "takes a late debit": (TakesLateDebits, ["A rollback before its debit"]),
    "refunds blindly": (RefundsBlindly, ["A rollback of a refused debit", "A rollback before its debit"]),
    "never refunds": (NeverRefunds, ["A rollback", "A repeated rollback", COPIED[2]]),
    "rejects an unknown rollback": (RejectsUnknownRollbacks, ["A rollback before its debit"]),
    "rejects a credit of 0": (on_call("credit", answer(400, {}), amount=0), ["A credit of 0"]),
    "rejects an old session": (
        on_call("credit", refuse("expired"), session="ended-long-ago"),
        ["A credit in an old session"],
    ),
    "gives an old session no balance": (
        on_call("balance", answer(401, {}), session="ended-long-ago"),
        ["A balance in an old session"],
    ),
    "trusts anyone": (TrustsAnyone, ["A bad signature"]),
    "trusts anyone's credits": (TrustsAnyonesCredits, ["A bad signature"]),
    "reads one signature": (ReadsOneSignature, ["Two signatures"]),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_it_names_a_flaw_with_its_remedy_and_still_puts_the_balance_back(flaw):
    make, faults = FLAWS[flaw]
    wallet = make(ann=OPENING)
    result = check(wallet)
    assert (result.exit_code, faults_in(result)) == (1, faults)
    assert all(probe.remedy in result.output for probe in PROBES if probe.title in faults)
    assert wallet.balances == {"ann": OPENING}


class Unlocked(Wallet):
    """The calls that come together, from the `start`th on, all read before any of them writes."""

    def __init__(self, start):
        super().__init__(ann=OPENING)
        self._racing = range(start, start + COPIES)
        self._barrier = Barrier(COPIES, timeout=PATIENCE_SECONDS)

    def apply(self, call, refusal=None):
        if self.calls.index(call) not in self._racing:
            return super().apply(call, refusal)
        balance = self.balances["ann"]
        self._barrier.wait()
        with self._lock:
            if call.body["id"] in self._answers:
                self.balances["ann"] += call.body["amount"] * (-1 if call.name == "debit" else 1)
            else:
                self.balances["ann"] = balance
            return super().apply(call, refusal)


@pytest.fixture(scope="module")
def race_starts():
    """Where each batch of calls of one name begins, between two calls for the balance."""
    sound = Wallet(ann=OPENING)
    check(sound)
    names = "".join(call.name[0] for call in sound.calls)
    return [run.start() for run in re.finditer(rf"(?<=b)([dcr])\1{{{COPIES - 1}}}b", names)]


@pytest.mark.parametrize(("race", "fault"), [*enumerate([*COPIED, "Different debits at once"])])
def test_it_catches_a_wallet_that_is_right_only_one_call_at_a_time(race_starts, race, fault):
    wallet = Unlocked(race_starts[race])
    assert faults_in(check(wallet)) == [fault]
    assert wallet.balances == {"ann": OPENING}


def test_a_debit_whose_reply_is_lost_is_a_fault_and_is_rolled_back():
    wallet = Wallet(ann=OPENING)
    wallet.on("debit", lose_reply)
    assert faults_in(check(wallet)) == ["A round"]
    assert wallet.balances == {"ann": OPENING}


def test_a_session_goes_with_every_debit():
    wallet = Wallet(ann=OPENING)
    wallet.always("debit", refuse("no_session"), session=None)
    assert check(wallet, "--session", "s1").exit_code == 0


@pytest.mark.parametrize(
    ("mishap", "options", "words"),
    [
        (fail, [], "It answered 500."),
        (nonsense, [], 'a body that is not {"balance": units}'),
        (answer(200, {"balance": "5000"}), [], 'a body that is not {"balance": units}'),
        (answer(200, {"balance": -5}), [], "Choose a player who is not overdrawn."),
        (Hang(), ["--timeout-ms", "50"], "No reply within 0.05 s."),
        (None, ["--secret", Secrets.new().current], "It answered 401. Check the URL and the secret"),
    ],
)
def test_with_no_balance_to_go_by_it_moves_nothing(mishap, options, words):
    wallet = Wallet(ann=OPENING)
    wallet.always("balance", mishap)
    result = check(wallet, *options)
    assert result.exit_code == 1
    assert words in result.output
    assert not wallet.done


def test_it_says_what_the_balance_was_if_it_cannot_put_it_back():
    wallet = Wallet(ann=OPENING)
    for name in ("credit", "rollback"):
        wallet.always(name, fail)
    result = check(wallet)
    assert (result.exit_code, faults_in(result)) == (1, ["A round"])
    assert "The balance could not be put back. Set it to 5000 yourself." in result.output


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--secret", "hunter2", "whsec_"),
        ("--secret", "whsec_%", "whsec_"),
        ("--currency", "gems", "such as PLAY"),
        ("--player", "a b", "Use 1 to 128"),
    ],
)
def test_a_bad_option_sends_nothing(option, value, words):
    wallet = Wallet(ann=OPENING)
    result = check(wallet, option, value)
    assert (result.exit_code, wallet.calls) == (2, [])
    assert words in result.output


def test_a_url_needs_its_scheme():
    result = CliRunner().invoke(main, ["wallet", "check", "wallet", *OPTIONS])
    assert result.exit_code == 2
    assert "Must begin with https://" in result.output
