"""What the clients of one book asked for and were told. The service has no hand in it."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec


class Move(NamedTuple):
    """An acknowledged request, known by the first event that it caused."""

    round: str
    event: tuple
    acknowledged_at: float


class Transfer(NamedTuple):
    player: str
    change: int
    acknowledged_at: float | None = None


class Limit(NamedTuple):
    amount: int
    acknowledged_at: float


@dataclass
class Tournament:
    """Each time is when a request was acknowledged."""

    buy_in: int
    prizes: list
    created_at: float | None = None
    joins: dict = field(default_factory=dict)
    """The time of each, by its entry."""
    disqualifying: str | None = None
    disqualified_at: float | None = None
    is_cancelling: bool = False
    cancelled_at: float | None = None


@dataclass
class Grant:
    player: str
    amount: int
    count: int
    granted_at: float | None = None
    revoked_at: float | None = None


class GameChange(NamedTuple):
    ruleset: str
    acknowledged_at: float
    rounds: list
    """Those that were opened after this change, and before the next was asked for."""


class Loss(NamedTuple):
    """Redis was destroyed, and rebuilt from the archive."""

    archived_to: float
    """The archive said that it had all that was acknowledged before this."""
    rebuilt_at: float
    clock: float
    """The time of day at some moment when there was no Redis."""
    announced: set
    """The tournaments that had been asked for. The fields below are what the archive then had."""
    ended: set
    """The rounds that had ended, and the entries whose prize or refund was decided."""
    tournaments: dict
    """The stage of each."""
    rolled_back: set
    ledger: tuple

    def may_have_taken(self, acknowledged_at):
        return self.archived_to < acknowledged_at < self.rebuilt_at


def digest_of(rows):
    return len(rows), hash(tuple(rows))


def mark_of(event):
    return event["seq"], event["at"], event["type"]


def deal_in(events):
    """When the cards came, in events that begin before the deal."""
    return next((event["at"] for event in events if event["type"] == "card.dealt"), None)


def is_bot(player):
    return (player or "").startswith("bot-")


def results_of(round):
    return {result["player"]: result["net"] for result in round["results"]}


@dataclass
class Records:
    moves: list = field(default_factory=list)
    transfers: dict = field(default_factory=dict)
    """By reference, whether acknowledged or refused."""
    acts_sent: Counter = field(default_factory=Counter)
    acts_acknowledged: Counter = field(default_factory=Counter)
    endings: dict = field(default_factory=dict)
    """By round: the results in the answer to the move that ended it."""
    ended_at: dict = field(default_factory=dict)
    """By round: when that answer came."""
    orders_cut_off: Counter = field(default_factory=Counter)
    """By order: how many rebuilds came between the request to open its round and the verdict."""
    acts_cut_off: Counter = field(default_factory=Counter)
    """The same for actions, by round."""
    deals: dict = field(default_factory=lambda: defaultdict(set))
    """By seed hash: each round, and time, at which it was seen dealt."""
    revealed: dict = field(default_factory=dict)
    """By seed hash: the service's time of the ending that first showed the seed."""
    events_received: dict = field(default_factory=lambda: defaultdict(list))
    """By solo round: the events in each answer, packed, since they come to millions."""
    limits: dict = field(default_factory=dict)
    """By player. Each was set before their first stake."""
    reached_limits: set = field(default_factory=set)
    game_changes: list = field(default_factory=list)
    tournaments: dict = field(default_factory=dict)
    grants: dict = field(default_factory=dict)
    losses: list = field(default_factory=list)
    repeated: int = 0
    """The transfers and grants that a rebuild had lost, and that the operator then sent again."""
    played: int = 0
    rounds_with_bots: int = 0
    free_rounds: int = 0
    tournaments_with_ranks: int = 0
    highest_shoe: int = 0

    def note_answer(self, round, verb):
        events = [event for event in round["events"] if event["round"]]
        if events:
            self.moves.append(Move(round["id"], mark_of(events[0]), time.monotonic()))
        if round["table"] is None:
            self.events_received[round["id"]].append(msgspec.json.encode(events))
        if verb == "act":
            self.acts_acknowledged[round["id"]] += 1
        elif verb in ("open", "deal") and (dealt_at := deal_in(events)):
            self.deals[round["fairness"]["server_seed_hash"]].add((round["id"], dealt_at))
        if round["ended_at"]:
            self.endings.setdefault(round["id"], results_of(round))
            self.ended_at.setdefault(round["id"], time.monotonic())
        self.note_sight(round)

    def whole_story(self, round):
        """Its events, if the answers gave each just once and led to this very ending. Otherwise None."""
        events = [
            each for sent in self.events_received.get(round["id"], ()) for each in msgspec.json.decode(sent)
        ]
        if not events or [event["seq"] for event in events] != list(range(1, len(events) + 1)):
            return None
        ends_alike = mark_of(events[-1])[1:] == (round["ended_at"], "round.ended")
        return events if ends_alike and results_of(events[-1]) == results_of(round) else None

    def note_sight(self, round):
        seed_hash = round["fairness"]["server_seed_hash"]
        if round["fairness"]["server_seed"] and seed_hash not in self.revealed:
            self.revealed[seed_hash] = round["ended_at"]
            self.played += round["status"] == "settled"
            self.rounds_with_bots += any(is_bot(hand["player"]) for hand in round["hands"] if hand["cards"])
            self.free_rounds += bool(round["free_bet"])
            self.highest_shoe = max(self.highest_shoe, round["shoe"]["number"] if round["shoe"] else 0)
