"""The wallet's own records against the service's. It uses none of the service's code.

- Each balance must be its start, plus the shop's changes, plus the rounds' results.
- No call may be pending, and nothing may be owed.
- The ledger must have each debit that stands and each credit above 0, and no other.
- Each debited player must have had one closing credit a round. So must each tournament entry and free bet.
- No id may have come with two different bodies.
"""

import asyncio
import time
from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from tests.faults.faults import PATIENCE_SECONDS
from tests.faults.players import BOTS, PLAYERS
from tests.faults.wallet.reconciling import is_cut_short, net_of, reconciled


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
    results: dict
    """By round, and by tournament entry."""
    labels: dict
    """The `tournament` or the `free_bet` that the calls must name, by entry or round."""
    ledger: list
    endings: dict
    """The results that the players were told."""
    losses: list
    calls_at_losses: list
    taken_before: dict
    """By id, for the calls that stand: the first loss of Redis after the wallet took it."""

    @cached_property
    def owed_closings(self):
        """An entry and a free bet get a closing credit even if they had no debit."""
        return {(id, player) for id in self.labels for player in self.results[id]}


async def judge_wallet(verdict, crowd, evidence):
    """Returns the evidence as the main judge takes it."""
    dealings = await _gather_dealings(crowd, evidence)
    verdict.dealings.append(dealings)
    verdict.breaches += breaches(dealings)
    return _as_if_kept_inside(evidence, reconciled(dealings)[0])


async def _gather_dealings(crowd, evidence):
    operator, wallet = crowd.connect(), crowd.wallet
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while (pending := (await operator.read(f"wallets/{crowd.currency}"))["pending"]) > 0:
        if time.monotonic() > give_up_at:
            break
        await asyncio.sleep(0.1)
    shown = {player: await _balance_shown(crowd, player, give_up_at) for player in PLAYERS + BOTS}
    in_effect = wallet.in_effect("debit"), wallet.in_effect("credit")
    labels = {id: ("free_bet", each.free_bet.grant) for id, each in evidence.rounds.items() if each.free_bet}
    for id, outcome in evidence.tournaments.items():
        labels |= {entrant.entry: ("tournament", id) for entrant in outcome.entrants}
    taken_before, start = {}, 0
    for loss, end in zip(crowd.records.losses, crowd.calls_at_losses, strict=True):
        taken = (call for call in wallet.calls[start:end] if wallet.done.get(call.body.get("id")) is call)
        taken_before |= {call.body["id"]: loss for call in taken}
        start = end
    return Dealings(
        crowd.starts,
        wallet.balances,
        wallet.calls,
        *in_effect,
        pending,
        shown,
        evidence.results,
        labels,
        evidence.ledger,
        crowd.records.endings,
        crowd.records.losses,
        crowd.calls_at_losses,
        taken_before,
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
    after, _ = reconciled(dealings)
    checks = (_out_of_pocket, _pending, _unreconciled, _not_closed_once, _mislabelled, _changed_on_repeat)
    return [*_overpaid(dealings), *(line for check in checks for line in check(after))]


def _overpaid(dealings):
    """A result that a rebuild lost stands in the wallet, and nothing may have been paid on top of it."""
    closings = (each for each in dealings.credits if each["closes_round"] and is_cut_short(dealings, each))
    for round, player in {(each["round"], each["player"]) for each in closings}:
        if (told := dealings.endings.get(round, {}).get(player)) is not None:
            debits, credits = (
                [call for call in calls if (call["round"], call["player"]) == (round, player)]
                for calls in (dealings.debits, dealings.credits)
            )
            if (paid := net_of(debits, credits)) > told:
                yield f"paid twice: {player} was told of {told} for {round}, and has {paid} in the wallet"


def _out_of_pocket(dealings):
    """Each balance must be its start plus the rounds' results, and each round must have paid its own."""
    due = Counter(dealings.starts)
    for results in dealings.results.values():
        due.update(results)
    for player in due:
        if (has := dealings.balances[player]) != due[player]:
            yield f"out of pocket: {player} has {has} in the wallet, and should have {due[player]}"
    paid = defaultdict(Counter)
    for calls, sign in ((dealings.debits, -1), (dealings.credits, 1)):
        for call in calls:
            paid[call["round"]][call["player"]] += sign * call["amount"]
    for id in paid.keys() | dealings.results.keys():
        results = dealings.results.get(id, {})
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
    owed = {(debit["round"], debit["player"]) for debit in dealings.debits} | dealings.owed_closings
    closed = Counter((each["round"], each["player"]) for each in dealings.credits if each["closes_round"])
    for round, player in owed | closed.keys():
        if (times := closed[round, player]) != ((round, player) in owed):
            yield f"not closed once: {round} was closed {times} times for {player}"


def _mislabelled(dealings):
    for call in dealings.debits + dealings.credits:
        if (label := dealings.labels.get(call["round"])) and call.get(label[0]) != label[1]:
            yield f"mislabelled: {call} does not name {label[1]}"


def _changed_on_repeat(dealings):
    """After a rebuild a call may say less about its round. Its amount changes only if the result was lost."""
    first, amounts = {}, {}
    for place, call in enumerate(dealings.calls):
        if call.name == "balance":
            continue
        id, rebuilds = call.body["id"], bisect(dealings.calls_at_losses, place)
        if (earlier := first.setdefault((id, rebuilds), call.body)) != call.body:
            yield f"changed on repeat: {earlier} came again as {call.body}"
        amount, loss = amounts.setdefault(id, (call.body["amount"], rebuilds))
        if amount == call.body["amount"] or loss == rebuilds:
            continue
        if not call.body.get("closes_round") or call.body["round"] in dealings.losses[loss].ended:
            yield f"changed on repeat: {id} was for {amount}, and came again as {call.body}"
