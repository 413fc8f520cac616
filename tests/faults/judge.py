"""The clients' records against the service's. It uses none of the service's code.

- Each balance must equal its ledger, and also the clients' transfers plus the rounds' results.
- Each round must have paid exactly its results, and hold no more actions than were sent. No request may
  have opened two rounds, and no reference may have moved money twice.
- No round may be open. No seed may have had two deals, or a deal after it was revealed.
- No acknowledged move, transfer or limit may be lost, and the archive may set nothing aside. The exceptions
  are a double failure and a rebuild, whose losses are counted apart.
- Each round must be listed once. The archive must have each round, transfer and ledger row once, and its
  results and daily totals must match the rounds. What it had just before a failover must still be there,
  or be set aside.

The judges in `features`, `promotions`, `rebuilds` and `wallet` add checks of their own, and `listeners.py`
checks the feed and the webhook. `trial.py` also requires that `blackjack audit` passes, that no answer is
a 500, and that the log shows no traceback and no stop of the archive.

`test_short_run.py` alters the evidence in one way after another, to show that these checks can fail.
"""

from collections import Counter, defaultdict
from math import inf

from tests.faults.features.judge import bots_astray, limits_passed, shoes_misdealt
from tests.faults.promotions.judge import free_bets_misspent, promotions_lost, tournaments_misjudged
from tests.faults.rebuilds.judge import was_not_archived

ALWAYS = ((-inf, inf),)


def lost_moves(records, evidence):
    """Acknowledged moves that their round's history does not hold."""
    rounds = evidence.rounds
    return [m for m in records.moves if m.round not in rounds or hash(m.event) not in rounds[m.round].events]


def lost_transfers(records, evidence):
    booked = {entry.reference for entry in evidence.ledger}
    return [t for reference, t in records.transfers.items() if t.acknowledged_at and reference not in booked]


def breaches(records, evidence, may_lose=()):
    """One line for each broken promise. What was acknowledged in a span of `may_lose` may have gone."""
    checks = [_units_created, _paid_twice, _stuck, _seeds_dealt_again, _not_archived_once, _not_set_aside]
    checks += [bots_astray, limits_passed, shoes_misdealt, tournaments_misjudged, free_bets_misspent]
    found = [line for check in checks for line in check(records, evidence)]
    return found + list(_lost(records, evidence, may_lose))


def _units_created(records, evidence):
    """Each wallet must be what the ledger says, and also what its transfers and results add up to."""
    by_ledger, by_story = Counter(), Counter()
    for entry in evidence.ledger:
        by_ledger[entry.source] -= entry.amount
        by_ledger[entry.target] += entry.amount
    for reference in {entry.reference for entry in evidence.ledger} - {None}:
        if transfer := records.transfers.get(reference):
            by_story[transfer.player] += transfer.change
        else:
            yield f"units created: nobody asked for the transfer {reference}"
    house = 0
    for id, results in evidence.results.items():
        by_story.update(results)
        if id not in evidence.rounds or evidence.rounds[id].banker is None:
            house -= sum(results.values())
        elif sum(results.values()):
            yield f"units created: the results of {id}, which a player banked, do not cancel out"
    for player, (available, _) in evidence.balances.items():
        booked, seen = by_ledger[f"player:{player}"], by_story[player]
        if not available == booked == seen:
            yield f"units created: {player} has {available}, the ledger says {booked} and the clients {seen}"
    if by_ledger["house"] != house:
        yield f"units created: the house has {by_ledger['house']} in the ledger and {house} by the results"


def _paid_twice(records, evidence):
    references = Counter(entry.reference for entry in evidence.ledger if entry.reference)
    yield from (f"paid twice: the transfer {name}" for name, times in references.items() if times > 1)
    orders = Counter(round.order for round in evidence.rounds.values())
    for name, times in orders.items():
        if times > 1 + records.orders_cut_off[name]:
            yield f"played twice: order {name} opened {times} rounds"
    paid = defaultdict(Counter)
    for entry in evidence.ledger:
        for account, change in ((entry.source, -entry.amount), (entry.target, entry.amount)):
            if entry.round and account.startswith("player:"):
                paid[entry.round][account.removeprefix("player:")] += change
    due = evidence.results
    for id in paid.keys() - due.keys():
        yield f"paid twice: money moved for {id}, which does not exist or was played for chips"
    for id, results in due.items():
        if paid[id] != Counter(results):
            yield f"paid twice: {id} has the results {results} and paid {dict(paid[id])}"
    for id, round in evidence.rounds.items():
        if round.acts > records.acts_sent[id]:
            yield f"played twice: {id} has {round.acts} actions, and {records.acts_sent[id]} were sent"


def _stuck(records, evidence):
    for id, round in evidence.rounds.items():
        if round.status not in ("settled", "voided"):
            yield f"stuck: {id} is still {round.status}"
    for player, (_, in_play) in evidence.balances.items():
        if in_play:
            yield f"stuck: {player} still has {in_play} in play"


def _seeds_dealt_again(records, evidence):
    deals = defaultdict(set, {seed: set(seen) for seed, seen in records.deals.items()})
    for id, round in evidence.rounds.items():
        if round.dealt_at:
            deals[round.seed_hash].add((id, round.dealt_at))
    for seed, seen in deals.items():
        if len(seen) > 1:
            yield f"seed dealt again: {seed} in {sorted(seen)}"
        elif seed in records.revealed and max(at for _, at in seen) > records.revealed[seed]:
            yield f"seed dealt again: {seed} was revealed before its deal"


def _not_archived_once(records, evidence):
    """The database must have what the API shows, and no more. That includes every round not lost."""
    archived, rounds = evidence.archived, evidence.rounds
    references = {entry.reference for entry in evidence.ledger} - {None}
    for where, found, due in (
        ("the list of rounds", evidence.listed, rounds),
        ("the archive's rounds", [id for id, _ in archived.rounds], rounds),
        ("the archive's transfers", archived.references, references),
        ("the archive's ledger", archived.ledger_seqs, range(1, len(evidence.ledger) + 1)),
    ):
        times = Counter(found)
        for each in {*times, *due}:
            if times[each] != (each in due):
                yield f"not once: {each} stands {times[each]} times in {where}"
    played, won = Counter(), Counter()
    for id, nets in archived.rounds:
        if id in rounds and Counter(nets) != Counter(rounds[id].results):
            yield f"not once: {id} has the results {rounds[id].results}, and {nets} in the archive"
    for round in rounds.values():
        if round.status == "settled" and not (round.tournament or round.free_bet):
            played.update(round.results.keys())
            won.update(round.results)
    if archived.totals != (due := {player: (played[player], won[player]) for player in played}):
        yield f"not once: the daily totals come to {archived.totals}, and the rounds to {due}"


def _not_set_aside(records, evidence):
    archived = evidence.archived
    for name, _ in archived.seen - archived.kept - archived.set_aside:
        yield f"not set aside: the archive had {name} before a failover, and has it no more"


def _lost(records, evidence, may_lose):
    def is_owed(acknowledged_at):
        return not any(start <= acknowledged_at <= end for start, end in may_lose)

    if evidence.archived.rewinds and not may_lose:
        yield "lost: the archive took in commits that Redis then lost"
    moves = lost_moves(records, evidence)
    for move in moves:
        if is_owed(move.acknowledged_at) and not was_not_archived(records, move):
            yield f"lost: {move.event} of {move.round}"
    # No rebuild excuses a transfer or a limit, since the operator repeats the recent ones.
    for transfer in lost_transfers(records, evidence):
        if is_owed(transfer.acknowledged_at):
            yield f"lost: a transfer of {transfer.change} for {transfer.player}"
    yield from promotions_lost(records, evidence, is_owed)
    for player, limit in records.limits.items():
        if evidence.limits.get(player) != limit.amount and is_owed(limit.acknowledged_at):
            yield f"lost: the loss limit of {player}"
    # Those that lost a move are accounted for above, and may have ended otherwise.
    for id in evidence.rounds.keys() - {move.round for move in moves}:
        round = evidence.rounds[id]
        if records.endings.get(id, round.results) != round.results:
            yield f"lost: {id} was said to end {records.endings[id]}, and ended {round.results}"
        if round.acts > records.acts_acknowledged[id] + records.acts_cut_off[id]:
            yield f"played twice: {id} has an action that nobody was told of"
