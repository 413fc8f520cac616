"""What bots, loss limits and lasting shoes promise. Each holds of whatever history a failover has left.

A bot must bet once a round, and never quit or take a side bet. No stake may pass a loss limit. A lasting
shoe's cards must follow from its seeds and from the rounds before, up to its cut card.
"""

from bisect import bisect
from collections import Counter, defaultdict
from datetime import datetime

from tests.engine.checker.cards import PACK, first_cards
from tests.faults.players import BOT_BET, LASTING_SHOE

DECKS, CUT_CARD = LASTING_SHOE["decks"], LASTING_SHOE["cut_card"]


def bots_astray(records, evidence):
    """Their money is judged with everyone's. Two workers may make a bot's move, and only one may count."""
    for id, round in evidence.rounds.items():
        for bot, stakes in round.bot_stakes.items():
            if len(stakes) != 1 or stakes[0] > BOT_BET:
                yield f"bot astray: {bot} bet {stakes} in {id}, and was seated to bet {BOT_BET}"
        if round.bot_ventures:
            yield f"bot astray: in {id} there is {round.bot_ventures[0]}"


def limits_passed(records, evidence):
    """After each stake, the day's net loss and all that is in play must fit the limit."""
    outlays = defaultdict(Counter)
    for entry in evidence.ledger:
        source, target = (account.removeprefix("player:") for account in (entry.source, entry.target))
        if target in evidence.limits and entry.source.startswith("round:"):
            outlays[target][entry.round] -= entry.amount
        elif source in evidence.limits and entry.target.startswith("round:"):
            outlays[source][entry.round] += entry.amount
            at_risk = sum(
                n for id, n in outlays[source].items() if not _ended_before(evidence, id, entry.day)
            )
            if at_risk > (limit := records.limits[source].amount):
                yield f"limit passed: with {entry.round}, {source} could lose {at_risk} of a limit of {limit}"


def _ended_before(evidence, id, day):
    round = evidence.rounds.get(id)
    return bool(round and round.ended_on and round.ended_on < day)


def shoes_misdealt(records, evidence):
    """A rebuild gives everyone a new shoe."""
    deals, losses = defaultdict(list), [loss.clock for loss in records.losses]
    for id, round in evidence.rounds.items():
        if round.deal:
            rebuilds = bisect(losses, datetime.fromisoformat(round.dealt_at).timestamp())
            deals[round.deal.keeper, rebuilds].append((round.dealt_at, id, round.deal))
    for run in deals.values():
        number, gone = 1, []
        for _, id, deal in sorted(run):
            if deal.shoe != (due := (number, "".join(str(gone.count(card)) for card in PACK))):
                yield f"shoe misdealt: {id} has the shoe {deal.shoe}, and the rounds before lead to {due}"
                break
            if sorted(deal.cards) != sorted(first_cards(deal.fairness, len(deal.cards), gone)):
                yield f"shoe misdealt: the cards of {id} do not follow from its seeds and discards"
            gone += deal.cards
            card, times = Counter(gone).most_common(1)[0]
            # A round that runs the shoe out goes on with a fresh one.
            if times > DECKS and len(gone) <= DECKS * len(PACK):
                yield f"shoe misdealt: by {id}, {card} has come {times} times from {DECKS} decks"
            if len(gone) >= CUT_CARD:
                number, gone = number + 1, []
