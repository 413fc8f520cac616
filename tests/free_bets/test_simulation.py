"""Live-ops grants, revokes and changes the game while people mix free bets with their own money.

The seed fixes every request and every card. The judge works out each result from the cards, and keeps its
own count of every balance and grant. It shares no code with the engine.
"""

from collections import Counter
from contextlib import ExitStack
from random import Random
from unittest.mock import patch

import pytest

from blackjack.service.core.hosts import steps
from blackjack.settings import networks
from tests.books.play import follow
from tests.free_bets.grants import grant, read, remaining, revoke
from tests.games.lobby import change, create
from tests.games.test_simulation import total_of
from tests.support.hands_on import local_worker
from tests.support.wallet import Wallet
from tests.wallets.gems import GEMS, await_nothing_pending

STEPS = 700
PLAYERS = ("ann", "bob")
START = 100_000
PATIENT = {"wallet_timeout_ms": 30_000, "outbound_allow": networks("127.0.0.1")}
OPTIONS = {
    "blackjack_pays": ([3, 2], [6, 5]),
    "surrender": ("none", "late"),
    "cut_card": (None, 100),
    "max_bet": (400, 1000),
}


class Day:
    def __init__(self, operator, currency, random):
        self.operator, self.random = operator, random
        self.game = create(operator, currency=currency).ok()
        self.grants = {}
        """By reference: its player and amount, how many bets it has `left`, and its `cost`."""
        self.open = {}
        """The open rounds by id, each as last answered and with the rules that it opened under."""
        self.nets, self.seen = Counter(), Counter()

    def step(self):
        chance = self.random.random()
        if chance < 0.12:
            self.manage()
        elif chance < 0.45 or not self.open:
            self.open_a_round()
        else:
            self.move(*self.random.choice([*self.open.values()]))

    def manage(self):
        random, chance = self.random, self.random.random()
        if chance < 0.6 or not self.grants:
            reference, player = f"grant-{len(self.grants)}", random.choice(PLAYERS)
            amount, count = (
                random.choice((100, min(self.game["rules"]["max_bet"], 1000))),
                random.randint(1, 5),
            )
            grant(self.operator, reference, player, amount=amount, count=count).ok(201)
            self.grants[reference] = {"player": player, "amount": amount, "left": count, "cost": 0}
        elif chance < 0.75:
            reference = random.choice([*self.grants][-3:])
            revoke(self.operator, reference, self.grants[reference]["player"]).ok()
            self.grants[reference] |= {"left": 0, "revoked": True}
        else:
            rules = {option: random.choice(values) for option, values in OPTIONS.items()}
            self.game = change(self.operator, rules=rules).ok()

    def open_a_round(self):
        random = self.random
        if self.grants and random.random() < 0.8:
            live = [reference for reference, each in self.grants.items() if each["left"]]
            reference = random.choice(live if live and random.random() < 0.9 else [*self.grants])
            given = self.grants[reference]
            if sum(round["you"]["player"] == given["player"] for round, _ in self.open.values()) >= 10:
                return
            answer = self.operator.acting_for(given["player"]).post("rounds", free_bet=reference)
            if not given["left"]:
                self.seen[answer.refused("no_free_bets_left")["code"]] += 1
                return
            given["left"] -= 1
        elif any(not round["free_bet"] for round, _ in self.open.values()):
            return
        else:
            answer = self.operator.acting_for(random.choice(PLAYERS)).post("rounds", game="vip", amount=200)
        self.open[answer.ok(201)["id"]] = answer.body, self.game["rules"]

    def move(self, round, rules):
        player, actions = self.operator.acting_for(round["you"]["player"]), round["you"]["actions"]
        chance = self.random.random()
        if chance < 0.03:
            answer = self.operator.post(f"rounds/{round['id']}/void", force=True)
        elif chance < 0.06:
            answer = self.operator.post(f"test/rounds/{round['id']}/timeout")
        elif "deal" in actions:
            answer = player.move(round, "deal")
        elif "insure" in actions:
            answer = player.move(round, "insure", accept=chance < 0.7)
        else:
            answer = player.act(round, "split" if "split" in actions else self.random.choice(actions))
        round = answer.ok()
        self.open[round["id"]] = round, rules
        if round["ended_at"]:
            self.judge(*self.open.pop(round["id"]))

    def judge(self, round, rules):
        [result], given = round["results"], self.grants.get(round["free_bet"])
        rates = [0 if round["status"] == "voided" else rate_of(round, hand, rules) for hand in round["hands"]]
        net = sum(rate * hand["bet"] // 10 for rate, hand in zip(rates, round["hands"], strict=True))
        if round["status"] == "settled":
            is_insured = total_of(round["dealer"]["cards"][:2])[0] == 21
            net += sum(bet["amount"] * (2 if is_insured else -1) for bet in round["side_bets"])
        if given:
            gain = rates[0] * given["amount"] // 10
            comes_back = gain == 0 and not given.get("revoked")
            net -= min(gain, 0)
            given["cost"] += max(gain, 0)
            given["left"] += comes_back
            assert (round["free_stake"]["won"], round["free_stake"]["given_back"]) == (
                max(gain, 0),
                comes_back,
            )
            assert round["shoe"] is None
            self.seen[round["hands"][0]["result"]["outcome"]] += 1
            self.seen["own money too"] += result["staked"] > 0
        assert result["net"] == net
        self.nets[result["player"]] += net

    def check_grants(self):
        for player in PLAYERS:
            theirs = {id: each for id, each in self.grants.items() if each["player"] == player}
            left = {id: each["left"] for id, each in theirs.items() if each["left"]}
            assert remaining(self.operator.acting_for(player)) == left
            assert all(read(self.operator, id, player)["cost"] == each["cost"] for id, each in theirs.items())


def rate_of(round, hand, rules):
    """What a hand wins or loses, in tenths of its bet."""
    dealer, ours = round["dealer"]["cards"], total_of(hand["cards"])[0]
    theirs, dealer_has_blackjack = total_of(dealer)[0], total_of(dealer[:2])[0] == 21
    if ours == 21 and len(hand["cards"]) == 2 and len(round["hands"]) == 1:
        won, staked = rules["blackjack_pays"]
        return 0 if dealer_has_blackjack else 10 * won // staked
    if hand["status"] == "surrendered":
        return -5
    if ours > 21 or dealer_has_blackjack or ours < theirs <= 21:
        return -10
    return 0 if ours == theirs else 10


@pytest.mark.parametrize(("seed", "currency"), [(1, "PLAY"), (2, GEMS)])
def test_balances_grants_and_reports_agree_with_the_cards(operator, redis_setup, seed, currency):
    random, cards = Random(seed), Random(-seed)
    with ExitStack() as stack:
        local = stack.enter_context(local_worker(redis_setup.service_url, operator.secret, **PATIENT))
        stack.enter_context(patch.object(steps, "_draw_seed", lambda: cards.randbytes(32)))
        wallet = stack.enter_context(Wallet(**dict.fromkeys(PLAYERS, START))).connect(operator, GEMS)
        day = Day(local, currency, random)
        for _ in range(STEPS):
            day.step()
        day.check_grants()
        while day.open:
            day.move(*next(iter(day.open.values())))
        day.check_grants()
        await_nothing_pending(operator)

    for player in PLAYERS:
        held = wallet.balances[player] if currency == GEMS else operator.acting_for(player).balance()[0]
        assert held == START + day.nets[player]
    house = [row for row in follow(operator) if row["kind"] == "house"]
    days = [row for row in operator.get("reports/summary").ok()["data"] if row["currency"] == currency]
    assert (
        sum(row["amount"] if row["to"] == "house" else -row["amount"] for row in house) == -day.nets.total()
    )
    assert sum(row["house_net"] for row in days) == -day.nets.total()
    assert sum(row["free_bet_cost"] for row in days) == sum(each["cost"] for each in day.grants.values())
    kinds = ("win", "blackjack", "lose", "bust", "push", "surrender", "refund", "own money too")
    assert all(day.seen[kind] for kind in (*kinds, "no_free_bets_left")), day.seen
