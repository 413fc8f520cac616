"""One round, worked out afresh from what was bet, dealt and chosen."""

import hashlib
from collections import Counter
from fractions import Fraction

from tests.engine.checker.cards import best_count, dealer_must_draw, side_bet_multiple
from tests.engine.checker.verdict import require


class WatchedRound:
    def __init__(self, rules, banker):
        self.rules, self.banker = rules, banker
        self.hands = {}
        self.first_bets = {}
        self.side_bets = {}
        self.dealt = []
        """Hand and card, in dealing order. A hidden card is filled in when it is turned over."""
        self.dealer_moves = []
        self.quitters = set()
        self.looked = self.banker_had_turn = False
        self.paid = Counter()
        """What each wallet has gained from this round so far."""

    def owner(self, hand):
        return self.banker if hand == "dealer" else self.hands[hand]["player"]

    def bettors(self):
        return {hand["player"] for hand in self.hands.values()}

    def follow(self, event):
        type, id = event["type"], event.get("hand")
        if type == "bets.placed":
            player = event["player"]
            require(player != self.banker, "the banker places no bets")
            self.hands = {id: hand for id, hand in self.hands.items() if hand["player"] != player}
            for bet in event["bets"]:
                self.hands[bet["hand"]] = {"player": player, "box": bet["box"], "stake": bet["amount"]}
                self.first_bets[bet["hand"]] = bet["amount"]
            self.side_bets[player] = event["side_bets"]
        elif type == "insurance.answered":
            self.side_bets[event["player"]] = self.side_bets[event["player"]] + event["side_bets"]
        elif type == "card.dealt":
            self.dealt.append([id, event["card"]])
        elif type == "card.revealed":
            next(dealt for dealt in self.dealt if dealt[0] == id)[1] = event["card"]
        elif type == "dealer.peeked":
            self.looked = True
        elif type == "turn.started" and id == "dealer":
            self.looked = self.banker_had_turn = True
        elif type == "hand.finished" and event["status"] == "even_money":
            self.hands[id]["even money"] = True
        elif type == "hand.acted":
            self._follow_action(id, event)

    def _follow_action(self, id, event):
        action = event["action"]
        if action == "quit":
            self.quitters.add(self.owner(id))
        elif id == "dealer":
            self.dealer_moves.append((action, event["by"]))
        elif action == "double":
            stake = self.hands[id]["stake"]
            least = 1 if self.rules["double_for_less"] else stake
            require(least <= event["bet"] - stake <= stake, "a double's amount", event)
            self.hands[id]["stake"] = event["bet"]
        elif action == "surrender":
            self.hands[id]["surrendered"] = True
        elif action == "split":
            self.hands[id]["split"] = True
            self.hands[event["new_hand"]] = dict(self.hands[id])

    def judge(self, view):
        """Holds the ended round against the rules, and returns each player's net."""
        self._judge_cards(view)
        void = view["end_reason"] not in ("played", "banker_quit")
        banker_quit = self.banker in self.quitters
        require((view["end_reason"] == "banker_quit") == banker_quit, "a banker's quitting ends the round")
        require({hand["id"] for hand in view["hands"]} == set(self.hands), "every hand is settled")
        placed = [bet for bets in self.side_bets.values() for bet in bets]
        shown = [{**bet, "result": None} for bet in view["side_bets"]]
        require(sorted(map(repr, placed)) == sorted(map(repr, shown)), "every side bet is settled")

        dealer, nets, compared = view["dealer"]["cards"], Counter(), False
        for hand in view["hands"]:
            stake = self.hands[hand["id"]]["stake"]
            outcome, net = ("refund", 0) if void else self._hand(hand, stake, dealer, banker_quit)
            require(hand["result"] == _result(outcome, stake, net), "a hand's result", hand, outcome, net)
            nets[hand["player"]] += net
            compared |= outcome in ("win", "lose", "push") and not self._needs_no_dealer(hand)
        for bet in view["side_bets"]:
            outcome, net = ("refund", 0) if void else self._side_bet(bet, dealer, banker_quit)
            require(bet["result"] == _result(outcome, bet["amount"], net), "a side bet's result", bet, net)
            nets[bet["player"]] += net
        if view["end_reason"] == "played":
            self._judge_dealer(dealer, compared)
        if self.banker:
            nets[self.banker] = -sum(nets.values())
        for result in view["results"]:
            rake = self._rake(nets[result["player"]])
            require(result["rake"] == rake, "a player's rake", result, rake)
            nets[result["player"]] -= rake
        return nets

    def _rake(self, net):
        terms = self.rules["rake"]
        if not (terms and self.banker and net > 0):
            return 0
        return min(int(net * Fraction(terms["basis_points"], 10_000)), terms["cap"] or net)

    def _is_blackjack(self, hand):
        cards = hand["cards"]
        return len(cards) == 2 and best_count(cards) == 21 and "split" not in self.hands[hand["id"]]

    def _is_charlie(self, hand):
        most = self.rules["charlie"]
        require(not most or len(hand["cards"]) <= most, "a Charlie takes no more cards", hand)
        return len(hand["cards"]) == most and best_count(hand["cards"]) <= 21

    def _needs_no_dealer(self, hand):
        return self._is_blackjack(hand) or self._is_charlie(hand)

    def _share(self, amount, ratio):
        units, fraction = divmod(amount * ratio[0], ratio[1])
        require(not fraction or self.rules["rounding"] == "down", "nothing is rounded")
        return units

    def _hand(self, hand, stake, dealer, banker_quit):
        own, dealers = best_count(hand["cards"]), best_count(dealer)
        dealer_blackjack = dealers == 21 and len(dealer) == 2
        rules, charlie = self.rules, self._is_charlie(hand)
        if "even money" in self.hands[hand["id"]]:
            odds = Fraction(*rules["blackjack_pays"]), Fraction(*rules["insurance_pays"])
            offered = self._is_blackjack(hand) and dealer[1][0] == "A" and odds == (Fraction(3, 2), 2)
            require(offered, "even money is for a blackjack against an ace, at the usual odds")
            return "even_money", stake
        if "surrendered" in self.hands[hand["id"]]:
            require(rules["surrender"] != "early_no_ace" or dealer[1][0] != "A", "no surrender to an ace")
            if rules["surrender"] == "late" and dealer_blackjack and not banker_quit:
                return "lose", -stake
            return "surrender", self._share(stake, (1, 2)) - stake
        if hand["player"] in self.quitters and own <= 21:
            return "forfeit", -stake
        if self._is_blackjack(hand):
            tied = dealer_blackjack and not banker_quit
            return ("push", 0) if tied else ("blackjack", self._share(stake, rules["blackjack_pays"]))
        if banker_quit:
            return "win", stake
        if dealer_blackjack and rules["original_bets_only"]:
            return "bust" if own > 21 else "lose", -self.first_bets.get(hand["id"], 0)
        if own > 21:
            return "bust", -stake
        if not dealer_blackjack and (charlie or dealers > 21 or own > dealers):
            return "win", stake
        return ("push", 0) if own == dealers and not dealer_blackjack else ("lose", -stake)

    def _side_bet(self, bet, dealer, banker_quit):
        if bet["type"] == "insurance":
            require(bet["amount"] > 0, "insurance costs something")
            if banker_quit and not self.looked:
                return "refund", 0
            won = best_count(dealer[:2]) == 21 and self._share(bet["amount"], self.rules["insurance_pays"])
        else:
            box = [
                id
                for id, hand in self.hands.items()
                if (hand["player"], hand["box"]) == (bet["on"], bet["box"])
            ]
            if not box:
                return "refund", 0
            first, second = [card for id, card in self.dealt if id in box][:2]
            pays = self.rules["side_bets"][bet["type"]]
            won = bet["amount"] * side_bet_multiple(bet["type"], pays, first, second, dealer[1])
        return ("win", won) if won else ("lose", -bet["amount"])

    def _judge_dealer(self, cards, compared):
        decides = bool(self.banker and self.rules["banker_decides"])
        if self.banker_had_turn:
            require(decides, "the banker has a turn only with banker_decides")
            for held, (action, by) in enumerate(self.dealer_moves, 2):
                require(best_count(cards[:held]) < 21, "the banker stops at 21", cards)
                by_rule = "hit" if dealer_must_draw(cards[:held], self.rules) else "stand"
                require(by == "player" or action == by_rule, "the dealer keeps to the fixed rule", cards)
        elif not compared or best_count(cards[:2]) == 21:
            require(len(cards) == 2, "the dealer draws only against a live hand", cards)
        else:
            require(not decides, "with banker_decides the banker has a turn")
            draws = [dealer_must_draw(cards[:held], self.rules) for held in range(2, len(cards) + 1)]
            require(all(draws[:-1]) and not draws[-1], "the dealer keeps to the fixed rule", cards)

    def _judge_cards(self, view):
        fairness, dealt = view["fairness"], [card for _, card in self.dealt]
        shown = view["dealer"]["cards"] + [card for hand in view["hands"] for card in hand["cards"]]
        require(None not in shown and Counter(shown) == Counter(dealt), "the cards shown are those dealt")
        seed_hash = hashlib.sha256(fairness["server_seed"].encode()).hexdigest()
        require(seed_hash == fairness["server_seed_hash"], "the seed matches its hash")


def _result(outcome, stake, net):
    return {"outcome": outcome, "staked": stake, "returned": stake + net, "net": net}
