"""What games, tournaments and free bets promise, worked out afresh. It uses none of the service's code.

It works out each entrant's chips, rank and prize from their rounds, and each free bet's winnings from its
hands. No entrant may play too many rounds, and no grant may be used too often. A round that opens after a
change of its game must have the new rules.

The main judge and the wallet's then hold each entry's and each round's result against the money that moved.
"""

from collections import Counter, defaultdict
from fractions import Fraction

from tests.faults.promotions.promoter import ROUNDS, STACK

PAYS = {"blackjack": Fraction(3, 2), "win": 1, "even_money": 1, "push": 0, "refund": 0}
PAYS |= {"surrender": Fraction(-1, 2), "lose": -1, "bust": -1}


def places(chips, prizes, pool):
    """The rank and the prize of each entrant, given the chips of those who are ranked."""
    amounts = [prize.get("amount") or pool * prize["pool_basis_points"] // 10_000 for prize in prizes]
    found = {}
    for entrant, own in chips.items():
        ahead = sum(other > own for other in chips.values())
        tied = sum(other == own for other in chips.values())
        found[entrant] = (ahead + 1, sum(amounts[ahead : ahead + tied]) // tied)
    return found


def tournaments_misjudged(records, evidence):
    played = defaultdict(list)
    for round in evidence.rounds.values():
        if round.tournament:
            played[round.tournament].append(round)
    for id in played.keys() - evidence.tournaments.keys():
        yield f"tournament misjudged: {id} has rounds, and does not exist"
    for id, outcome in evidence.tournaments.items():
        told, players = records.tournaments[id], [entrant.player for entrant in outcome.entrants]
        if outcome.status not in ("finished", "cancelled"):
            yield f"stuck: {id} is still {outcome.status}"
        if outcome.buy_in != told.buy_in or len(players) != len(set(players)):
            yield f"tournament misjudged: {id} took {outcome.buy_in} from each of {players}"
        if outcome.cost != (cost := sum(map(outcome.net_of, outcome.entrants))):
            yield f"tournament misjudged: {id} cost {cost}, and the report says {outcome.cost}"
        if outcome.status == "cancelled" and not (told.is_cancelling or _was_cut_short(records, id)):
            yield f"tournament misjudged: {id} is cancelled, and nobody asked for that"
        for entrant in outcome.entrants:
            if entrant.is_disqualified and entrant.player != told.disqualifying:
                yield f"tournament misjudged: nobody asked to disqualify {entrant.player} from {id}"
        # Ranks that were fixed before Redis went back stand, though the play behind them is lost.
        if id not in evidence.archived.tournaments_set_aside:
            yield from _misranked(id, told, outcome, played[id])


def _was_cut_short(records, id):
    """A rebuild cancels a tournament unless the archive saw it reach its end."""
    return any(loss.tournaments.get(id, "open") == "open" for loss in records.losses if id in loss.announced)


def _misranked(id, told, outcome, rounds):
    won, dealt = Counter(), Counter()
    for round in rounds:
        won.update(round.results)
        dealt.update(round.results.keys() if round.dealt_at else ())
    chips = {
        entrant.player: STACK + won[entrant.player]
        for entrant in outcome.entrants
        if dealt[entrant.player] and not entrant.is_disqualified and outcome.status == "finished"
    }
    due_places = places(chips, told.prizes, told.buy_in * len(outcome.entrants))
    for entrant in outcome.entrants:
        player = entrant.player
        due = (STACK + won[player], dealt[player], *due_places.get(player, (None, 0)))
        given = (entrant.chips, entrant.rounds_played, entrant.rank, entrant.prize)
        if given != due or dealt[player] > ROUNDS:
            yield f"tournament misjudged: in {id}, {player} has {given}, and is due {due}"


def free_bets_misspent(records, evidence):
    used, cost = Counter(), Counter()
    for id, round in evidence.rounds.items():
        if not (free := round.free_bet):
            continue
        grant = records.grants[free.grant]
        # The free stake is on the first hand, and what it loses is not the player's loss.
        free_net = grant.amount * PAYS[free.hands[0].outcome]
        due = sum(hand.bet * PAYS[hand.outcome] for hand in free.hands) + free.side_net - min(free_net, 0)
        if round.results != {grant.player: due}:
            yield f"free bet misspent: {id} has the results {round.results}, and {grant.player} is due {due}"
        used[free.grant] += free_net != 0
        cost[free.grant] += max(free_net, 0)
    for reference in used.keys() - evidence.grants.keys():
        yield f"free bet misspent: {reference} has rounds, and does not exist"
    for reference, usage in evidence.grants.items():
        if used[reference] > records.grants[reference].count:
            yield f"free bet misspent: {reference} was used {used[reference]} times"
        if (usage.used, usage.cost) != (due := (used[reference], cost[reference])):
            yield f"free bet misspent: {reference} shows {usage}, and its rounds come to {due}"


def promotions_lost(records, evidence, is_owed):
    """`is_owed` says whether what was acknowledged at a time must have been kept."""

    def was_archived(at):
        return at and is_owed(at) and not any(loss.may_have_taken(at) for loss in records.losses)

    for id, told in records.tournaments.items():
        outcome = evidence.tournaments.get(id)
        entrants = outcome.entrants if outcome else []
        facts = [
            ("creation", told.created_at, outcome),
            ("cancelling", told.cancelled_at, outcome and outcome.status == "cancelled"),
            ("disqualification", told.disqualified_at, any(each.is_disqualified for each in entrants)),
            *((entry, at, any(each.entry == entry for each in entrants)) for entry, at in told.joins.items()),
        ]
        yield from (f"lost: {name} of {id}" for name, at, holds in facts if was_archived(at) and not holds)
    # No rebuild excuses these, since the operator repeats them before it lets players in.
    for reference, grant in records.grants.items():
        usage = evidence.grants.get(reference)
        if grant.granted_at and is_owed(grant.granted_at) and not usage:
            yield f"lost: the grant {reference}"
        is_live = usage and usage.used < grant.count and not usage.is_revoked
        if grant.revoked_at and is_owed(grant.revoked_at) and is_live:
            yield f"lost: the revocation of {reference}"
    for change in records.game_changes:
        for id in evidence.rounds.keys() & change.rounds if is_owed(change.acknowledged_at) else ():
            if (ruleset := evidence.rounds[id].ruleset) != change.ruleset:
                yield f"lost: {id} was played under {ruleset}, after the game had changed to {change.ruleset}"
