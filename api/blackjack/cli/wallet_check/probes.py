"""The tests that `blackjack wallet check` runs. Each starts with a balance of at least `UNITS_NEEDED`."""

import time
from collections.abc import Callable
from typing import NamedTuple

from blackjack.cli.wallet_check.visit import Visit
from blackjack.outbound.signing import Secrets

COPIES = 8
UNITS_NEEDED = 100
OLD_SESSION = "ended-long-ago"

ONCE = "Save each id with its reply, in the same transaction as the money, and give a repeat that reply."
IN_TURN = "Lock the player's balance before you look for the id, and hold the lock until the commit."


class Probe(NamedTuple):
    title: str
    remedy: str
    run: Callable[[Visit], None]


PROBES: list[Probe] = []


def probe(title: str, remedy: str) -> Callable[[Callable[[Visit], None]], None]:
    return lambda run: PROBES.append(Probe(title, remedy, run))


@probe("A round", "Take a debit, give every credit, and answer each with the balance after it.")
def _round(visit: Visit) -> None:
    debit = visit.debit(5)
    visit.accepts(debit, change=-5)
    visit.accepts(visit.credit(2, debit), change=2)
    visit.accepts(visit.credit(3, debit, closes_round=True), change=3)


@probe("A credit of 0", "Accept it: it is how a lost round ends.")
def _credit_of_nothing(visit: Visit) -> None:
    debit = visit.staked(1)
    visit.accepts(visit.credit(0, debit, closes_round=True), change=0)


@probe("A credit in an old session", "Accept a credit whatever its session. It may come days late.")
def _old_session(visit: Visit) -> None:
    debit = visit.staked(1)
    visit.accepts(visit.credit(1, debit, closes_round=True, session=OLD_SESSION), change=1)


@probe(
    "A balance in an old session",
    "Give a balance whatever its session. No round opens at a table until all who may bank have one.",
)
def _balance_in_an_old_session(visit: Visit) -> None:
    visit.accepts(visit.enquiry(OLD_SESSION), change=0)


@probe("An overdraft", 'Refuse it with a 402 and {"code":"insufficient_funds","detail":"…"}.')
def _overdraft(visit: Visit) -> None:
    visit.refuses(visit.debit(visit.balance + 1), "insufficient_funds")


@probe("A repeated debit", ONCE)
def _repeated_debit(visit: Visit) -> None:
    debit = visit.debit(1)
    first = visit.accepts(debit, change=-1)
    visit.staked(1)
    visit.repeats(debit, first)


@probe("A repeated credit", ONCE)
def _repeated_credit(visit: Visit) -> None:
    credit = visit.credit(1, visit.staked(1), closes_round=True)
    first = visit.accepts(credit, change=1)
    visit.staked(1)
    visit.repeats(credit, first)


@probe("A repeated refusal", "Save a refused debit's id too, and refuse it again even if the money has come.")
def _repeated_refusal(visit: Visit) -> None:
    overdraft = visit.debit(visit.balance + 1)
    first = visit.refuses(overdraft)
    visit.accepts(visit.credit(2, visit.staked(1), closes_round=True), change=2)
    visit.repeats(overdraft, first)


@probe("A rollback", "Give back what its debit took, and keep the debit's id.")
def _rollback(visit: Visit) -> None:
    debit = visit.debit(3)
    first = visit.accepts(debit, change=-3)
    visit.accepts(visit.rollback(debit), change=3)
    visit.repeats(debit, first)


@probe("A repeated rollback", ONCE)
def _repeated_rollback(visit: Visit) -> None:
    rollback = visit.rollback(visit.staked(1))
    first = visit.accepts(rollback, change=1)
    visit.staked(1)
    visit.repeats(rollback, first)


@probe("A rollback of a refused debit", "Accept it, and give nothing: nothing was taken.")
def _rollback_of_a_refusal(visit: Visit) -> None:
    overdraft = visit.debit(visit.balance + 1)
    visit.refuses(overdraft)
    visit.accepts(visit.rollback(overdraft), change=0)


@probe(
    "A rollback before its debit",
    "Accept the rollback, give nothing, and save the debit's id, to refuse it with a 402 if it comes.",
)
def _early_rollback(visit: Visit) -> None:
    debit = visit.debit(1)
    visit.accepts(visit.rollback(debit), change=0)
    visit.refuses(debit)


@probe("Copies of a debit at once", IN_TURN)
def _simultaneous_debit(visit: Visit) -> None:
    visit.accepts_together([visit.debit(1)] * COPIES, change=-1)


@probe("Copies of a credit at once", IN_TURN)
def _simultaneous_credit(visit: Visit) -> None:
    visit.accepts_together([visit.credit(1, visit.staked(1), closes_round=True)] * COPIES, change=1)


@probe("Copies of a rollback at once", IN_TURN)
def _simultaneous_rollback(visit: Visit) -> None:
    visit.accepts_together([visit.rollback(visit.staked(1))] * COPIES, change=1)


@probe("Different debits at once", "Lock the player's balance from reading it to writing it.")
def _simultaneous_debits(visit: Visit) -> None:
    visit.accepts_together([visit.debit(1) for _ in range(COPIES)], change=-COPIES)


@probe("A bad signature", "Verify every call with a Standard Webhooks library, and answer 401 if that fails.")
def _bad_signature(visit: Visit) -> None:
    credit, rollback = visit.credit(1, visit.staked(1)), visit.rollback(visit.debit(1))
    for call in (visit.enquiry(), visit.debit(1), credit, rollback):
        visit.turns_away(call, Secrets.new())


@probe("Two signatures", "Accept a call if any of its signatures is good. After a rotation it has several.")
def _rotated_secret(visit: Visit) -> None:
    visit.accepts(visit.enquiry(), change=0, secrets=visit.secrets.rotated(time.time_ns() // 1_000_000))
