"""What the service says of one book once play is over, read through its API, and what its archive holds."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from tests.faults.archive import Archived
from tests.faults.players import BOTS, PLAYERS
from tests.faults.promotions.evidence import outcomes, usages
from tests.faults.records import deal_in, is_bot, mark_of, results_of

READERS = 8
READ_ONE_IN = 10
"""Of the rounds whose whole story their player has. Reading one costs nearly as much as playing it."""


class Deal(NamedTuple):
    """From a lasting shoe."""

    keeper: str
    """The table, or the solo player."""
    shoe: tuple | None
    """Its number and its discards."""
    cards: list
    fairness: dict


class Hand(NamedTuple):
    outcome: str
    bet: int


class FreeBet(NamedTuple):
    grant: str
    hands: list
    side_net: int


class History(NamedTuple):
    order: str
    """The client's own name for the request that opened the round."""
    status: str
    ruleset: str
    tournament: str | None
    free_bet: FreeBet | None
    banker: str | None
    results: dict
    seed_hash: str
    dealt_at: str | None
    events: set
    acts: int
    """Of people."""
    ended_on: str | None
    deal: Deal | None
    bot_stakes: dict
    """By bot: each bet that it placed."""
    bot_ventures: list
    """Events in which a bot did what none may: a side bet, insurance or quitting."""


class Entry(NamedTuple):
    source: str
    target: str
    amount: int
    round: str | None
    reference: str | None
    day: str


@dataclass
class Evidence:
    rounds: dict
    ledger: list
    balances: dict
    """Available and in play, by player."""
    limits: dict
    """The day's loss limit, for each player who has one."""
    listed: list
    """The rounds' ids, as the pages gave them."""
    tournaments: dict
    grants: dict
    archived: Archived

    @property
    def results(self):
        """Each player's net in money, by round and by tournament entry. Chips are not money."""
        nets = {id: round.results for id, round in self.rounds.items() if not round.tournament}
        for outcome in self.tournaments.values():
            nets |= {each.entry: {each.player: outcome.net_of(each)} for each in outcome.entrants}
        return nets


async def gather_evidence(crowd, archive):
    operator = crowd.connect()
    balances, limits = {}, {}
    for player in (*PLAYERS, *BOTS, *crowd.records.limits):
        # A failover may have lost all trace of a newcomer.
        status, found = await operator.get(f"players/{player}")
        assert status in (200, 404), found
        balance = found.get("balances", {}).get(crowd.currency)
        balances[player] = (balance["available"], balance["in_play"]) if balance else (0, 0)
        if limit := found.get("limits", {}).get(crowd.currency):
            limits[player] = limit["loss_per_day"]["limit"]
    rounds, listed = await _rounds(crowd)
    ledger, promotions = await _ledger(operator), (await outcomes(operator), await usages(operator))
    return Evidence(rounds, ledger, balances, limits, listed, *promotions, archive.evidence(crowd.book))


async def _ledger(operator):
    entries, after = [], 0
    while page := (await operator.read(f"ledger?limit=200&after={after}"))["data"]:
        entries += [
            Entry(e["from"], e["to"], e["amount"], e["round"], e["reference"], e["at"][:10]) for e in page
        ]
        after = page[-1]["seq"]
    return entries


async def _rounds(crowd):
    readers = [crowd.connect() for _ in range(READERS)]
    histories, listed, query = {}, [], ""

    async def read_histories(reader, rounds):
        for number, round in enumerate(rounds):
            events = crowd.records.whole_story(round) if number % READ_ONE_IN else None
            events = events or (await reader.read(f"rounds/{round['id']}/events"))["data"]
            histories[round["id"]] = _history(round, events)

    while query is not None:
        page = await readers[0].read(f"rounds?limit=200{query}")
        listed += [round["id"] for round in page["data"]]
        await asyncio.gather(
            *(read_histories(each, page["data"][n::READERS]) for n, each in enumerate(readers))
        )
        query = page["next_cursor"] and f"&cursor={page['next_cursor']}"
    return histories, listed


def _history(round, events):
    owners = {hand["id"]: hand["player"] for hand in round["hands"]} | {"dealer": round["dealer"]["player"]}
    by_people, by_bots = [], []
    for event in events:
        (by_bots if is_bot(event.get("player") or owners.get(event.get("hand"))) else by_people).append(event)
    acts = [event for event in by_people if event["type"] == "hand.acted" and event["by"] == "player"]
    stakes = defaultdict(list)
    for event in by_bots:
        if event["type"] == "bets.placed" and event["bets"]:
            stakes[event["player"]] += [bet["amount"] for bet in event["bets"]]
    return History(
        order=round["metadata"]["order"],
        status=round["status"],
        ruleset=round["ruleset"],
        tournament=round["tournament"],
        free_bet=_free_bet(round) if round["free_bet"] else None,
        banker=round["dealer"]["player"],
        results=results_of(round),
        seed_hash=round["fairness"]["server_seed_hash"],
        dealt_at=deal_in(events),
        events={hash(mark_of(event)) for event in events},
        acts=sum(event["action"] != "quit" for event in acts),
        ended_on=round["ended_at"] and round["ended_at"][:10],
        deal=_deal(round) if round["ruleset"] == "lasting" and round["dealer"]["cards"] else None,
        bot_stakes=dict(stakes),
        bot_ventures=[event for event in by_bots if event.get("side_bets") or event.get("action") == "quit"],
    )


def _free_bet(round):
    hands = [Hand(hand["result"]["outcome"], hand["bet"]) for hand in round["hands"]]
    return FreeBet(round["free_bet"], hands, sum(bet["result"]["net"] for bet in round["side_bets"]))


def _deal(round):
    shoe, hands = round["shoe"], round["hands"]
    return Deal(
        keeper=round["table"] or hands[0]["player"],
        shoe=shoe and (shoe["number"], shoe["discards"]),
        cards=[card for hand in (*hands, round["dealer"]) for card in hand["cards"] if card],
        fairness=round["fairness"],
    )
