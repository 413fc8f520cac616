"""A whole evening: the money, the passing of the bank, and who is away."""

from collections import Counter
from fractions import Fraction

from tests.engine.checker.company import WatchedCompany
from tests.engine.checker.protection import WatchedProtection
from tests.engine.checker.rounds import WatchedRound
from tests.engine.checker.shoes import WatchedShoe
from tests.engine.checker.verdict import require

OWN_MOVES = ("join", "open", "bet", "deal", "insure", "act")
WAYS_BACK = ("join", "open", "bet", "deal")
TEN_MINUTES_MS = 600_000


def judge(record):
    """Raises a `Violation`, or returns a count of the situations that the evening reached."""
    start, *entries = record
    checker = _Checker(start["rules"], start["players_bank"], start["seats"])
    for entry in entries:
        checker.take(entry)
    require(checker.round is None, "every round ends")
    require(not checker.seats, "a table left alone empties")
    return checker.reached


class _Checker:
    def __init__(self, rules, players_bank, most_seats):
        self.rules, self.players_bank = rules, players_bank
        self.wallets, self.pot = Counter(), 0
        self.now, self.protection, self.company = 0, WatchedProtection(), WatchedCompany(self, most_seats)
        self.seats, self.bank_limits, self.timeouts, self.away_since = {}, {}, Counter(), {}
        self.bank_due = self.round = self.phase = self.round_limit = None
        self.seat_in_round = {}
        self.freed = set()
        """The seats that this request has emptied so far."""
        self.shoe = WatchedShoe(rules)
        self.reached = Counter()

    @property
    def suspended(self):
        """With the excluded."""
        return self.protection.kept_out(self.now)

    def take(self, entry):
        verb, player = entry["verb"], entry.get("player")
        self.now = entry.get("now", self.now)
        if verb == "cash":
            self.wallets[player] += entry["amount"]
        elif verb == "suspend":
            self.protection.suspended = set(entry["players"])
            if self.round and self.round.bettors() & self.suspended:
                self.reached[f"bettor suspended in {self.phase}"] += 1
            self.reached["lifted beside an exclusion"] += bool(self.suspended and not entry["players"])
        elif verb == "exclude":
            self.protection.exclude(player, entry["until"])
            if self.round and player in self.round.bettors():
                self.reached[f"bettor excluded in {self.phase}"] += 1
        elif verb == "limit":
            self.protection.limit(player, entry["amounts"], self.now)
        elif verb == "stall":
            self.company.are_bots_stalled = entry["stalled"]
        elif "refused" in entry:
            self._refusal(entry["refused"], player, entry)
        else:
            self.company.request(entry)
            self._request(verb, player, entry)
            self.freed = set()
            for event in entry["events"]:
                self._event(event, player, entry["now"])
            self._timeouts(entry)
            self._money(entry["movements"])
            self._round(entry["table"]["round"])
            self.company.outcome(entry)
            self._seats(entry)

    def _refusal(self, code, player, entry):
        self.reached[code] += 1
        self.company.refusal(entry)
        if code == "not_enough_players":
            require(self._next_banker(player) is None, "a round opens if anyone can bank")
        elif code == "player_suspended":
            require(player in self.suspended, "only the suspended are kept out", player)
        elif code == "loss_limit":
            remaining = max(self.protection.remaining_limit(player, self.now) + self.round.paid[player], 0)
            require(entry["remaining"] == remaining, "a limit leaves what it should", entry, remaining)

    def _request(self, verb, player, entry):
        starts = verb in ("join", "seat bot", "open")
        require(not starts or player not in self.suspended, "the suspended start nothing")
        if player in self.company.kicked:
            return
        sits_out = verb in WAYS_BACK and player in self.suspended
        if verb in OWN_MOVES and not sits_out:
            self.timeouts[player] = 0
        if verb in WAYS_BACK and not sits_out and self.away_since.pop(player, None):
            self.reached["came back"] += 1
        if entry.get("bank_limit") is not None:
            self.bank_limits[player] = entry["bank_limit"]
        round = self.round
        if round and verb in ("finish", "void", "close"):
            self.reached[f"{verb} in {self.phase}"] += 1
        if round and verb in ("leave", "quit") and player in (round.banker, *round.bettors()):
            self.reached[f"{'banker' if player == round.banker else 'player'} {verb} in {self.phase}"] += 1
            if verb == "quit" and self.phase != "betting":
                round.quitters.add(player)

    def _event(self, event, player, now):
        if event["type"] == "player.left":
            self.freed.add(event["seat"])
        elif event["type"] == "player.joined":
            taken = set(self.seats.values()) - self.freed
            require(event["seat"] == min(set(range(1, 9)) - taken), "the lowest free seat")
            require(not (self.round and player in self.round.quitters), "a quitter waits for the round's end")
            if not self.seats:
                self.bank_due = (player, event["seat"])
        elif event["type"] == "round.opened":
            require(self.round is None, "every round ends")
            banker = self._next_banker(player) if self.players_bank else None
            require(event["banker"] == banker, "the bank passes by the rules", event, banker)
            require(bool(banker) == self.players_bank, "a round needs a banker")
            self.round, self.round_limit = WatchedRound(self.rules, banker), self.bank_limits.get(banker)
            if banker:
                self._note_why_it_passed_on(banker)
                self.bank_due = (banker, self.seats[banker])
            for absent in set(self.suspended) & set(self.seats):
                self._count_timeout(absent, now)
        elif event["round"]:
            if event["type"] == "card.dealt" and not self.round.dealt:
                staked = {self.round.banker, *self.round.bettors()}
                require(staked.isdisjoint(self.suspended), "no stake of the suspended is dealt", staked)
            self.round.follow(event)
            if event["type"] == "bets.placed" and player == event["player"]:
                self.seat_in_round[player] = self.seats.get(player)

    def _next_banker(self, opener):
        present = [player for player in self.seats if player == opener or player not in self.away_since]
        present = [player for player in present if player not in self.suspended]
        if len(present) < 2:
            return None
        due, old_seat = self.bank_due
        cover = self._least_cover()
        for seat in _counterclockwise_from(self.seats.get(due, old_seat - 1)):
            for player in present:
                remaining_limit = self.protection.remaining_limit(player, self.now)
                means = min(self.wallets[player], self.bank_limits.get(player, cover), remaining_limit)
                if self.seats[player] == seat and means >= cover:
                    return player
        return None

    def _note_why_it_passed_on(self, banker):
        due = self.bank_due[0]
        if due not in self.seats:
            self.reached["next banker had left"] += 1
        elif due in self.away_since:
            self.reached["next banker was away"] += 1
        elif due != banker and self.wallets[due] < self._least_cover():
            self.reached["next banker was broke"] += 1
        elif self.protection.remaining_limit(due, self.now) < self._least_cover():
            self.reached["next banker was at their limit"] += 1

    def _least_cover(self):
        rules = self.rules
        doubled = 1 if rules["double_on"] == "none" else 2
        split = rules["max_split_hands"] * (doubled if rules["double_after_split"] else 1)
        insured = rules["min_bet"] // 2 * Fraction(*rules["insurance_pays"] or (0, 1))
        return int(max(rules["min_bet"] * max(doubled, split, Fraction(*rules["blackjack_pays"])), insured))

    def _timeouts(self, entry):
        marked = [event for event in entry["events"] if event.get("by") == "timeout"]
        for player in {event.get("player") or self.round.owner(event["hand"]) for event in marked}:
            self.reached[f"timeout in {self.phase}"] += 1
            self.reached["quit by timeout"] += player in self.round.quitters
            self.company.timeout(player)
            self._count_timeout(player, entry["now"])

    def _count_timeout(self, player, now):
        if player in self.company.bets:
            return
        self.timeouts[player] += 1
        if self.timeouts[player] >= 2:
            self.away_since.setdefault(player, now)

    def _money(self, movements):
        for kind, player, amount in movements:
            require(self.round is not None, "money moves only in a round")
            if kind == "house":
                require(not self.players_bank or amount > 0, "the house pays nothing where players bank")
                self.pot -= amount
            else:
                gain = -amount if kind == "stake" else amount
                self.wallets[player] += gain
                self.round.paid[player] += gain
                self.pot -= gain
                require(self.wallets[player] >= 0, "no wallet goes negative", player)
                is_within = -self.round.paid[player] <= self.protection.remaining_limit(player, self.now)
                require(kind != "stake" or is_within, "no stake passes a loss limit", player)
            require(self.pot >= 0, "a round pays only what it holds")

    def _round(self, view):
        round = self.round
        if round is None:
            return
        self.phase = view["status"]
        if round.banker and self.round_limit is not None:
            require(-round.paid[round.banker] <= self.round_limit, "the banker risks at most their limit")
        if self.phase == "betting" and view["table"]:
            awaited = {each["player"] for each in view["waiting_on"]}
            require(awaited.isdisjoint(self.suspended), "betting never awaits the suspended", awaited)
        if view["ended_at"] is None:
            require(view["deadline"] and view["waiting_on"], "an open round waits for someone, on a clock")
            return
        results = {result["player"]: result["net"] for result in view["results"]}
        rake = sum(result["rake"] for result in view["results"])
        require(not round.banker or sum(results.values()) == -rake, "results and rake sum to zero")
        require(self.pot == 0, "nothing stays held")
        nets = round.judge(view)
        require(
            Counter(results) == nets == round.paid, "each wallet gains its net", results, nets, round.paid
        )
        for player, net in nets.items():
            self.protection.count(player, net, self.now)
        if round.banker and view["status"] == "settled":
            bettors = {self.seat_in_round[player]: player for player in round.bettors()}
            seat = next(seat for seat in _counterclockwise_from(self.bank_due[1] - 1) if seat in bettors)
            self.bank_due = (bettors[seat], seat)
        self.reached.update(self.shoe.judge(view, [card for _, card in round.dealt]))
        self.reached["charlie"] += any(hand["status"] == "charlie" for hand in view["hands"])
        self.reached.update(["round", view["end_reason"]])
        self.reached.update(hand["result"]["outcome"] for hand in view["hands"])
        self.reached.update(f"{bet['type']} {bet['result']['outcome']}" for bet in view["side_bets"])
        self.reached["split"] += any(hand["split_from"] for hand in view["hands"])
        self.reached["double"] += any(hand["doubled"] for hand in view["hands"])
        self.round = None

    def _seats(self, entry):
        players = entry["table"]["players"]
        overdue = {
            player for player, since in self.away_since.items() if entry["now"] - since >= TEN_MINUTES_MS
        }
        for seat in players:
            require(
                seat["away"] == (seat["player"] in self.away_since), "two timeouts make a player away", seat
            )
            require(seat["leaving"] or seat["player"] not in overdue, "ten minutes away loses the seat")
            self.reached["away"] += seat["away"]
        seats = {seat["player"]: seat["seat"] for seat in players}
        for player in set(self.seats) - set(seats):
            self.reached["lost the seat"] += player in overdue
            for kept in (self.bank_limits, self.timeouts, self.away_since):
                kept.pop(player, None)
        self.seats = seats


def _counterclockwise_from(seat):
    return [*range(seat, 0, -1), *range(7, seat, -1)]
