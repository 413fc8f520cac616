"""The wallet's own records against the service's. It uses none of the service's code."""

import asyncio
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from tests.faults.faults import PATIENCE_SECONDS
from tests.faults.players import BOTS, PLAYERS


@dataclass
class Dealings:
    """Of one book, once play is over."""

    starts: Counter
    balances: Counter
    """In the wallet."""
    calls: list
    debits: list
    """The bodies of those that stand in the wallet."""
    credits: list
    pending: int
    shown: dict
    """What `GET /v1/me` gives each player."""
    rounds: dict
    ledger: list


async def judge_wallet(verdict, crowd, evidence):
    """Returns the evidence as the main judge takes it."""
    dealings = await _gather_dealings(crowd, evidence)
    verdict.dealings.append(dealings)
    verdict.breaches += breaches(dealings)
    return _as_if_kept_inside(evidence, dealings)


async def _gather_dealings(crowd, evidence):
    operator, wallet = crowd.connect(), crowd.wallet
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while (pending := (await operator.read(f"wallets/{crowd.currency}"))["pending"]) > 0:
        if time.monotonic() > give_up_at:
            break
        await asyncio.sleep(0.1)
    shown = {player: await _balance_shown(crowd, player, give_up_at) for player in PLAYERS + BOTS}
    in_effect = wallet.in_effect("debit"), wallet.in_effect("credit")
    return Dealings(
        crowd.starts,
        wallet.balances,
        wallet.calls,
        *in_effect,
        pending,
        shown,
        evidence.rounds,
        evidence.ledger,
    )


async def _balance_shown(crowd, player, give_up_at):
    """On a busy machine even a sound wallet may answer too late."""
    connection = crowd.connect(player)
    while True:
        balance = (await connection.read("me"))["balances"][crowd.currency]
        if not balance["stale"] or time.monotonic() > give_up_at:
            return balance


def _as_if_kept_inside(evidence, dealings):
    """Debits and credits count for nothing, and a balance is what play has made of it."""
    ledger = [e._replace(amount=0, round=None, reference=None) if e.reference else e for e in evidence.ledger]
    balances = {
        player: (dealings.balances[player] - dealings.starts[player], in_play)
        for player, (_, in_play) in evidence.balances.items()
    }
    return replace(evidence, ledger=ledger, balances=balances)


def breaches(dealings):
    checks = (_out_of_pocket, _pending, _unreconciled, _not_closed_once, _changed_on_repeat)
    return [line for check in checks for line in check(dealings)]


def _out_of_pocket(dealings):
    """Each balance must be its start plus the rounds' results, and each round must have paid its own."""
    due = Counter(dealings.starts)
    for round in dealings.rounds.values():
        due.update(round.results)
    for player in due:
        if (has := dealings.balances[player]) != due[player]:
            yield f"out of pocket: {player} has {has} in the wallet, and should have {due[player]}"
    paid = defaultdict(Counter)
    for calls, sign in ((dealings.debits, -1), (dealings.credits, 1)):
        for call in calls:
            paid[call["round"]][call["player"]] += sign * call["amount"]
    for id in paid.keys() | dealings.rounds.keys():
        results = dealings.rounds[id].results if id in dealings.rounds else {}
        if paid[id] != Counter(results):
            yield f"out of pocket: {id} has the results {results}, and paid {dict(paid[id])} in the wallet"


def _pending(dealings):
    if dealings.pending:
        yield f"pending: {dealings.pending} calls were never accepted"
    for player, shown in dealings.shown.items():
        due = {"available": dealings.balances[player], "in_play": 0, "owed": 0, "stale": False}
        if not due.items() <= shown.items():
            yield f"pending: {player} is shown {shown}, and should be shown {due}"


def _unreconciled(dealings):
    """The ledger must have each debit that stands and each credit above 0, under its id, and no other."""
    booked = Counter((e.reference, e.source, e.target, e.amount) for e in dealings.ledger if e.reference)
    made = Counter((c["id"], "outside", f"player:{c['player']}", c["amount"]) for c in dealings.debits)
    made += Counter(
        (c["id"], f"player:{c['player']}", "outside", c["amount"]) for c in dealings.credits if c["amount"]
    )
    yield from (f"unreconciled: only the ledger has {row}" for row in booked - made)
    yield from (f"unreconciled: only the wallet has {row}" for row in made - booked)
    confirmed = {call.body["id"] for call in dealings.calls if call.name == "debit" and call.status == 200}
    for debit in dealings.debits:
        if debit["id"] not in confirmed:
            yield f"unreconciled: {debit['id']} stands, though the wallet never confirmed it"


def _not_closed_once(dealings):
    debited = {(debit["round"], debit["player"]) for debit in dealings.debits}
    closed = Counter((each["round"], each["player"]) for each in dealings.credits if each["closes_round"])
    for round, player in debited | closed.keys():
        if (times := closed[round, player]) != ((round, player) in debited):
            yield f"not closed once: {round} was closed {times} times for {player}"


def _changed_on_repeat(dealings):
    first = {}
    for call in dealings.calls:
        if call.name != "balance" and first.setdefault(call.body["id"], call.body) != call.body:
            yield f"changed on repeat: {first[call.body['id']]} came again as {call.body}"
