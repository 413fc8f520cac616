"""Live-ops changes games, disables them and pauses the book while people play.

The seed fixes every request and every card, so a failure can be run again. The judge works out each result
from the cards and from the rule set that the round names, and shares no code with the engine.
"""

from collections import Counter
from random import Random
from unittest.mock import patch

import pytest

from blackjack.service.core.hosts import steps
from tests.books.play import faults, seat
from tests.games.lobby import change, create
from tests.support.hands_on import local_worker

STEPS = 900
GAMES = {"vip": "house", "casual": "house", "social": "players"}
TABLES = {"vip": ("ann", "bob"), "social": ("cat", "dan", "eve")}
SOLO_PLAYERS = ("fay", "gus")
OPTIONS = {
    "blackjack_pays": ([3, 2], [6, 5], [2, 1]),
    "dealer_hits_soft_17": (True, False),
    "decks": (2, 6),
    "cut_card": (None, 40, 70),
    "min_bet": (100, 300),
    "max_bet": (400, 1000),
    "rake": (None, {"basis_points": 500, "cap": 30}),
}


class Day:
    def __init__(self, operator, random):
        self.operator, self.random = operator, random
        self.games = {id: create(operator, id, bank=bank).ok() for id, bank in GAMES.items()}
        self.tables = {game: seat(operator, *players, game=game)["id"] for game, players in TABLES.items()}
        self.is_paused = False
        self.open = {}
        """The open rounds by id, as last answered."""
        self.opened_under = {}
        self.shown = {}
        """The rule set that each player was last shown for each game."""
        self.seen = Counter()

    def step(self):
        chance = self.random.random()
        if chance < 0.12:
            self.manage()
        elif chance < 0.4 or not self.open:
            self.open_a_round()
        else:
            self.move(self.random.choice([*self.open.values()]))

    def manage(self):
        random, id = self.random, self.random.choice([*GAMES])
        if self.is_paused:
            self.operator.delete("maintenance").ok()
            self.is_paused = False
        elif (chance := random.random()) < 0.1:
            self.operator.post("maintenance", message="Back soon").ok()
            self.is_paused = True
        elif chance < 0.2 or not self.games[id]["enabled"]:
            self.games[id] = change(self.operator, id, enabled=not self.games[id]["enabled"]).ok()
        else:
            rules = {option: random.choice(OPTIONS[option]) for option in random.sample([*OPTIONS], 3)}
            self.games[id] = change(self.operator, id, rules=rules, version=self.games[id]["version"]).ok()

    def open_a_round(self):
        id = self.random.choice([*GAMES])
        if id == "social" or (id == "vip" and self.random.random() < 0.5):
            player, where = self.random.choice(TABLES[id]), {"table": self.tables[id]}
            is_busy = any(each["table"] == where["table"] for each in self.open.values())
        else:
            player, where = self.random.choice(SOLO_PLAYERS), {}
            is_busy = any(
                (each["game"], each["you"]["player"]) == (id, player) for each in self.open.values()
            )
        if is_busy:
            return
        game = self.games[id]
        shown, self.shown[player, id] = self.shown.get((player, id), game["ruleset"]), game["ruleset"]
        answer = self.operator.acting_for(player).post("rounds", game=id, ruleset=shown, **where)
        bars = {"game_changed": shown != game["ruleset"], "paused": self.is_paused}
        bars["game_disabled"] = not game["enabled"]
        if any(bars.values()):
            assert bars.get(answer.body.get("code")), answer.body
            self.seen[answer.body["code"]] += 1
        else:
            round = answer.ok(201)
            self.open[round["id"]], self.opened_under[round["id"]] = round, game

    def move(self, round):
        """No change, disabling or pause may make a move in an open round fail."""
        player = self.operator.acting_for(round["waiting_on"][0]["player"])
        rules = self.opened_under[round["id"]]["rules"]
        actions = player.get(f"rounds/{round['id']}").ok()["you"]["actions"]
        if "bet" in actions:
            player.move(round, "bet", amount=rules["max_bet"] + 100).invalid("/amount")
            player.move(round, "bet", amount=self.random.choice((rules["min_bet"], 400))).ok()
            answer = player.move(round, "deal")
        elif "insure" in actions:
            answer = player.move(round, "insure", accept=False)
        else:
            answer = player.act(round, self.random.choice(["stand", *actions]))
        self.open[round["id"]] = round = answer.ok()
        if round["ended_at"]:
            del self.open[round["id"]]
            self.judge(round)

    def judge(self, round):
        game = self.opened_under[round["id"]]
        assert (round["status"], round["game"], round["ruleset"]) == ("settled", game["id"], game["ruleset"])
        rules = self.operator.get(f"rulesets/{round['ruleset']}").ok()["rules"]
        assert rules == game["rules"]
        assert {each["player"]: each["net"] for each in round["results"]} == nets_of(round, rules)
        assert round["fairness"]["decks"] == rules["decks"]
        assert (round["shoe"] and round["shoe"]["cut_card"]) == rules["cut_card"]
        self.seen["settled"] += 1
        self.seen["outlived its rules"] += round["ruleset"] != self.games[game["id"]]["ruleset"]


def total_of(cards):
    """The best total, and whether it is soft."""
    hard = sum(min("A23456789TJQK".index(card[0]) + 1, 10) for card in cards)
    is_soft = hard <= 11 and any(card[0] == "A" for card in cards)
    return hard + 10 * is_soft, is_soft


def nets_of(round, rules):
    def must_draw(cards):
        total, is_soft = total_of(cards)
        return total < 17 or (total == 17 and is_soft and rules["dealer_hits_soft_17"])

    dealer, nets = round["dealer"]["cards"], Counter()
    assert all(must_draw(dealer[:count]) for count in range(2, len(dealer)))
    theirs, has_blackjack = total_of(dealer)[0], total_of(dealer[:2])[0] == 21
    split = {id for hand in round["hands"] if hand["split_from"] for id in (hand["id"], hand["split_from"])}
    for hand in round["hands"]:
        ours, bet = total_of(hand["cards"])[0], hand["bet"]
        if total_of(hand["cards"][:2])[0] == 21 and len(hand["cards"]) == 2 and hand["id"] not in split:
            won, staked = rules["blackjack_pays"]
            net = 0 if has_blackjack else bet * won // staked
        elif ours > 21 or has_blackjack:
            net = -bet
        else:
            assert not must_draw(dealer)
            net = bet if theirs > 21 or ours > theirs else 0 if ours == theirs else -bet
        nets[hand["player"]] += net
    if banker := round["dealer"]["player"]:
        nets[banker] = -nets.total()
        if rake := rules["rake"]:
            for player, net in nets.items():
                nets[player] -= min(max(net, 0) * rake["basis_points"] // 10_000, rake["cap"])
    return dict(nets)


@pytest.mark.parametrize("seed", [1, 2])
def test_every_round_is_settled_by_the_rules_that_it_names(operator, redis_setup, redis, book, seed):
    random, cards = Random(seed), Random(-seed)
    with (
        local_worker(redis_setup.service_url, operator.secret) as local,
        patch.object(steps, "_draw_seed", lambda: cards.randbytes(32)),
    ):
        day = Day(local, random)
        for _ in range(STEPS):
            day.step()
        assert faults(redis, book) == []
        while day.open:
            day.move(next(iter(day.open.values())))
    assert faults(redis, book) == []
    assert all(day.seen[each] for each in ("game_changed", "game_disabled", "paused", "outlived its rules"))
    assert day.seen["settled"] >= 50
