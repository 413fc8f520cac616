"""A client that knows no rule of the game, and keeps a table and its round right from events alone.

    client = Rebuilt().follow(events)
    assert client.table == table_facts(table_view)
    assert client.round == round_facts(round_view)

It never adds up a hand, decides a result or works out whose turn comes next.
"""

from copy import deepcopy

DEALER = "dealer"
_ROUND_FACTS = ("id", "status", "dealer", "hands", "side_bets", "results", "end_reason")
_SEAT_FACTS = ("seat", "player", "display_name", "away", "leaving", "bot")


def round_facts(view):
    """The part of a round's view that its events tell."""
    if view is None:
        return None
    facts = {name: view[name] for name in _ROUND_FACTS}
    if not view["dealer"]["cards"]:
        # Events tell the play order by dealing in it. Until then it takes a rule to know.
        facts["hands"] = sorted(view["hands"], key=lambda hand: hand["id"])
    return facts


def table_facts(view):
    """The part of a table's view that its events tell."""
    facts = {name: view[name] for name in ("status", "banker", "players", "seq")}
    return {**facts, "round": round_facts(view["round"])}


class Rebuilt:
    """Starts before the first event of a table or a solo round, or else from a view of a table."""

    def __init__(self, table=None):
        blank = {"status": "open", "banker": None, "players": [], "seq": 0, "round": None}
        self._table = deepcopy(table_facts(table)) if table else blank

    @property
    def table(self):
        return table_facts(self._table)

    @property
    def round(self):
        return round_facts(self._round)

    @property
    def seq(self):
        return self._table["seq"]

    def follow(self, events):
        for event in events:
            assert event["seq"] == self.seq + 1, f"event {event['seq']} came after {self.seq}"
            self._table["seq"] = event["seq"]
            # Like any client, it passes over the types that it has no use for.
            if handle := getattr(self, "_on_" + event["type"].replace(".", "_"), None):
                handle(event)
        return self

    @property
    def _round(self):
        return self._table["round"]

    def _hand(self, id):
        if id == DEALER:
            return self._round["dealer"]
        return next(hand for hand in self._round["hands"] if hand["id"] == id)

    def _on_player_left(self, event):
        players = self._table["players"]
        self._table["players"] = [seat for seat in players if seat["player"] != event["player"]]

    def _on_player_joined(self, event):
        self._on_player_left(event)
        self._table["players"].append({name: event[name] for name in _SEAT_FACTS})
        self._table["players"].sort(key=lambda seat: seat["seat"])

    _on_player_updated = _on_player_joined

    def _on_bank_passed(self, event):
        self._table["banker"] = event["player"]

    def _on_table_closed(self, event):
        self._table["status"] = "closed"

    def _on_round_opened(self, event):
        self._initial_bets = {}
        self._table["round"] = {
            "id": event["round"],
            "status": "betting",
            "dealer": {"player": event["banker"], "cards": [], "total": 0, "hard_total": 0},
            "hands": [],
            "side_bets": [],
            "results": [],
            "end_reason": None,
        }

    def _on_bets_placed(self, event):
        round, player = self._round, event["player"]
        self._initial_bets[player] = sum(bet["amount"] for bet in event["bets"])
        hands = [_new_hand(bet["hand"], player, bet["box"], bet["amount"]) for bet in event["bets"]]
        for name, placed in (("hands", hands), ("side_bets", event["side_bets"])):
            round[name] = [each for each in round[name] if each["player"] != player] + placed

    def _on_card_dealt(self, event):
        hand = self._hand(event["hand"])
        if event["hand"] != DEALER and not hand["cards"]:
            self._round["hands"].remove(hand)
            self._round["hands"].append(hand)
        hand["cards"].append(event["card"])
        hand.update(total=event["total"], hard_total=event["hard_total"])

    def _on_card_revealed(self, event):
        hand = self._hand(event["hand"])
        hand["cards"][0] = event["card"]
        hand.update(total=event["total"], hard_total=event["hard_total"])

    def _on_insurance_offered(self, event):
        self._round["status"] = "insurance"

    def _on_insurance_answered(self, event):
        self._round["side_bets"] += event["side_bets"]

    def _on_turn_started(self, event):
        if event["hand"] == DEALER:
            self._round["status"] = "banker"
        else:
            self._round["status"] = "playing"
            self._hand(event["hand"])["status"] = "active"

    def _on_hand_acted(self, event):
        if event["hand"] == DEALER:
            return
        hand, hands = self._hand(event["hand"]), self._round["hands"]
        hand["bet"] = event["bet"]
        hand["doubled"] |= event["action"] == "double"
        if event["action"] == "split":
            hand["cards"].pop()
            split_off = _new_hand(event["new_hand"], hand["player"], hand["box"], event["bet"])
            hands.insert(
                hands.index(hand) + 1, {**split_off, "cards": [event["card"]], "split_from": hand["id"]}
            )

    def _on_hand_finished(self, event):
        self._hand(event["hand"])["status"] = event["status"]

    def _on_hand_settled(self, event):
        self._hand(event["hand"])["result"] = event["result"]

    def _on_side_bet_settled(self, event):
        side_bets = self._round["side_bets"]
        side_bets[side_bets.index({**event["side_bet"], "result": None})] = event["side_bet"]

    def _on_round_ended(self, event):
        status = "settled" if event["reason"] in ("played", "banker_quit") else "voided"
        results = [result | self._takings(result["player"]) for result in event["results"]]
        self._round.update(status=status, end_reason=event["reason"], results=results)

    def _takings(self, player):
        hands = [hand for hand in self._round["hands"] if hand["player"] == player]
        stakes = [*hands, *(bet for bet in self._round["side_bets"] if bet["player"] == player)]
        takings = {name: sum(stake["result"][name] for stake in stakes) for name in ("staked", "returned")}
        return takings | {"initial_bet": self._initial_bets.get(player, 0)}


def _new_hand(id, player, box, bet):
    return {
        "id": id,
        "player": player,
        "box": box,
        "cards": [],
        "total": 0,
        "hard_total": 0,
        "bet": bet,
        "doubled": False,
        "status": "waiting",
        "split_from": None,
        "result": None,
    }
