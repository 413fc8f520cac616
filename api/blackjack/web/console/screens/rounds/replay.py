"""Replays a round from its events, which show only the cards that a spectator could see at the time."""

from datetime import datetime
from typing import NamedTuple

from blackjack.engine.round import DEALER
from blackjack.engine.views.view import View
from blackjack.web.console.amounts import counted_in
from blackjack.web.console.display import chips, words, zone

STEPS_LISTED = 200
ENDINGS = {
    "played": "Played to the end",
    "operator": "Voided by staff",
    "expired": "Ran out of time before the deal",
    "no_bets": "Nobody bet",
    "banker_quit": "The banker quit",
    "banker_left": "The banker left before the deal",
    "restarted": "Called off by a restart",
}
_RANKS = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}
_SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_ACTIONS = {
    "hit": "hits",
    "stand": "stands",
    "double": "doubles",
    "split": "splits",
    "surrender": "surrenders",
    "quit": "quits",
}
_FINISHES = {
    "stood": "takes no more cards",
    "blackjack": "has blackjack",
    "bust": "is bust",
    "surrendered": "has surrendered",
    "forfeited": "forfeits the hand",
    "charlie": "has enough cards for a Charlie",
    "even_money": "takes even money",
}


class Step(NamedTuple):
    number: int
    at: datetime
    seconds: float
    """Since the step before."""
    says: str
    by: str | None
    """Who decided, if the step is a decision."""


class Replay(NamedTuple):
    step: Step
    last: int
    listed: list[Step]
    """The steps around this one. A round whose bets changed very often has too many to list."""
    felt: View
    """The `dealer`, `hands` and `side_bets` after this step, in the form that a round has them."""


def replay(round: View, events: list[View], number: int | None) -> Replay | None:
    """The round as it stood after that step, which is the last by default. None if it has no events."""
    if not events:
        return None
    number = len(events) if number is None else min(max(number, 1), len(events))
    first = max(1, min(number - STEPS_LISTED // 2, len(events) - STEPS_LISTED + 1))
    felt, steps, shown = _Felt(round), [], {}
    before = datetime.fromisoformat(events[0]["at"])
    for each, event in enumerate(events[: first + STEPS_LISTED - 1], 1):
        felt.apply(event)
        at = datetime.fromisoformat(event["at"])
        if each >= first:
            seconds, by = (at - before).total_seconds(), event.get("by")
            steps.append(Step(each, at.astimezone(zone()), seconds, felt.describe(event), by))
        if each == number:
            shown = felt.view()
        before = at
    return Replay(steps[number - first], len(events), steps, shown)


def card_name(card: str | None) -> str:
    return f"{_RANKS.get(card[0], card[0])} of {_SUITS[card[1]]}" if card else "face-down card"


class _Felt:
    """The cards and bets on the table during a replay. It knows no rule: each event says what changed."""

    def __init__(self, round: View) -> None:
        self._currency = counted_in(round)
        self._free_hand = round["free_stake"] and round["free_stake"]["hand"]
        self._dealer: View = {"player": round["dealer"]["player"], "cards": [], "total": None}
        self._hands: list[View] = []
        self._side_bets: list[View] = []
        self._play_order = {hand["id"]: place for place, hand in enumerate(round["hands"])}

    def view(self) -> View:
        hands = sorted(self._hands, key=lambda hand: self._play_order.get(hand["id"], len(self._play_order)))
        dealer, *hands = (hand | {"cards": hand["cards"][:]} for hand in (self._dealer, *hands))
        return {"dealer": dealer, "hands": hands, "side_bets": self._side_bets[:]}

    def apply(self, event: View) -> None:
        match event["type"]:
            case "bets.placed":
                player = event["player"]
                self._hands = [hand for hand in self._hands if hand["player"] != player]
                self._hands += [
                    _new_hand(bet["hand"], player, bet["box"], bet["amount"]) for bet in event["bets"]
                ]
                self._side_bets = [bet for bet in self._side_bets if bet["player"] != player]
                self._side_bets += event["side_bets"]
            case "insurance.answered":
                self._side_bets += event["side_bets"]
            case "card.dealt" | "card.revealed":
                hand = self._hand(event["hand"])
                cards, card = hand["cards"], event["card"]
                hand["cards"] = [*cards, card] if event["type"] == "card.dealt" else [card, *cards[1:]]
                hand["total"] = event["total"]
            case "turn.started":
                self._hand(event["hand"])["status"] = "active"
            case "hand.acted":
                hand = self._hand(event["hand"])
                hand["bet"] = event["bet"]
                if event.get("new_hand"):
                    new = _new_hand(event["new_hand"], hand["player"], hand["box"], event["bet"])
                    self._hands.append(new | {"cards": [event["card"]]})
                    hand.update(cards=hand["cards"][:1], total=None)
            case "hand.finished":
                self._hand(event["hand"])["status"] = event["status"]
            case "hand.settled":
                self._hand(event["hand"])["result"] = event["result"]
            case "side_bet.settled":
                settled = event["side_bet"]
                self._side_bets = [
                    settled if bet | {"result": None} == settled | {"result": None} else bet
                    for bet in self._side_bets
                ]

    def describe(self, event: View) -> str:
        """The event as a sentence. Call it after `apply`."""
        player, who = event.get("player"), self._name(event["hand"]) if event.get("hand") else ""
        match event["type"]:
            case "round.opened":
                return f"The round opens, with {event['banker'] or 'the house'} as the bank."
            case "bets.placed":
                bets = [*map(self._main_bet, event["bets"]), *self._named(event["side_bets"])]
                return f"{player} bets {', '.join(bets)}." if bets else f"{player} now has no bet."
            case "player.ready":
                return f"{player} is ready for the deal."
            case "card.dealt":
                article = "the" if event["card"] else "a"
                return f"{who} gets {article} {card_name(event['card'])}{self._total(event)}."
            case "card.revealed":
                return f"{who} turns over the {card_name(event['card'])}{self._total(event)}."
            case "insurance.offered":
                return "Insurance is offered."
            case "insurance.answered":
                bought = ", ".join(self._named(event["side_bets"]))
                return f"{player} bets {bought}." if bought else f"{player} buys no insurance."
            case "dealer.peeked":
                return f"The dealer checks, and has {'' if event['blackjack'] else 'no '}blackjack."
            case "turn.started":
                return f"{who} is to play."
            case "hand.acted":
                stake = f", for a stake of {self._chips(event['bet'])}" if event["action"] == "double" else ""
                return f"{who} {_ACTIONS[event['action']]}{stake}."
            case "hand.finished":
                return f"{who} {_FINISHES[event['status']]}."
            case "hand.settled" if event["hand"] == self._free_hand and not event["result"]["net"]:
                return f"{who} {'pushes' if event['result']['outcome'] == 'push' else 'wins nothing'}."
            case "hand.settled":
                return f"{who} {self._outcome(event['result'])}."
            case "side_bet.settled":
                bet = event["side_bet"]
                return f"{bet['player']} {self._outcome(bet['result'])} on {words(bet['type'])}."
            case "free_bet.settled":
                fate = f"wins {self._chips(event['won'])}" if event["won"] else "is used up"
                fate = "is given back" if event["given_back"] else fate
                return f"The free bet of {self._chips(event['amount'])} {fate}."
            case "round.ended":
                return f"The round is over. {ENDINGS[event['reason']]}."
        return f"{words(event['type'].replace('.', ' ')).capitalize()}."

    def _hand(self, id: str) -> View:
        return self._dealer if id == DEALER else next(hand for hand in self._hands if hand["id"] == id)

    def _name(self, id: str) -> str:
        player = self._hand(id)["player"]
        if id == DEALER:
            return f"{player} (the banker)" if player else "The dealer"
        theirs = [hand["id"] for hand in self.view()["hands"] if hand["player"] == player]
        return f"{player} (hand {theirs.index(id) + 1})" if len(theirs) > 1 else str(player)

    def _total(self, event: View) -> str:
        cards = self._hand(event["hand"])["cards"]
        return f", making {event['total']}" if len(cards) > 1 and all(cards) and event["total"] else ""

    def _main_bet(self, bet: View) -> str:
        return self._chips(bet["amount"]) + (" as a free bet" if bet["hand"] == self._free_hand else "")

    def _named(self, side_bets: list[View]) -> list[str]:
        return [f"{self._chips(bet['amount'])} on {words(bet['type'])}" for bet in side_bets]

    def _outcome(self, result: View) -> str:
        if net := result["net"]:
            return f"{'wins' if net > 0 else 'loses'} {self._chips(abs(net))}"
        back = f"gets {self._chips(result['returned'])} back"
        return f"pushes, and {back}" if result["outcome"] == "push" else back

    def _chips(self, units: int) -> str:
        return chips(units, self._currency)


def _new_hand(id: str, player: str, box: int, bet: int) -> View:
    empty: View = {"cards": [], "total": None, "status": "waiting", "result": None}
    return {"id": id, "player": player, "box": box, "bet": bet} | empty
