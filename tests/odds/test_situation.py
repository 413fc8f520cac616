"""Hints for rounds of the real engine, as their players see them."""

import pickle
from collections import Counter
from functools import partial
from hashlib import sha256
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from blackjack.engine.carryover import Bet, Carryover, Stack
from blackjack.engine.commands import Act, Deal, Insure, Join, Open, PlaceBets
from blackjack.engine.draft import Context
from blackjack.engine.money import Purse
from blackjack.engine.round import Seed
from blackjack.engine.rule_checks import rule_flaws
from blackjack.engine.rules import CLASSIC, FRIENDS, Rules
from blackjack.engine.table.state import Table, TableSettings
from blackjack.engine.table.step import step
from blackjack.engine.views.view import Viewer, round_view
from blackjack.odds.hints import hint
from blackjack.odds.shoe import fresh_shoe
from blackjack.odds.situation import BankerSituation, Rival, Situation, situation_of

PURSE = Purse(10**6)


class Game:
    """Dee banks first. `stakes` has each player's bets, box by box."""

    def __init__(self, rules, stakes, hands=(), dealer="", draws="", seed=b""):
        self.rules, self.stakes, self.round, self.purse = rules, stakes, None, PURSE
        draw_seed = partial(Random(seed).randbytes, 32)
        self.context = Context(0, rules, lambda _: self.purse, "epoch", draw_seed, lambda: "round")
        stack = Stack([hand.split() for hand in hands], dealer.split(), draws.split()) if hands else None
        place = Carryover(Seed(sha256(seed).digest(), "epoch"), stack)
        self.table = Table("table", TableSettings(seats=7), place, created_at=0)
        for player in {"dee": [], **stakes}:
            self.do(Join(player))
        self.deal()

    def deal(self):
        self.round = None
        self.do(Open("dee"))
        stakes = {player: amounts for player, amounts in self.stakes.items() if player != self.round.banker}
        for player, amounts in stakes.items():
            self.do(PlaceBets(player, bets=[Bet(box, amount) for box, amount in enumerate(amounts, 1)]))
        for player in stakes:
            self.do(Deal(player))

    def do(self, command):
        done = step(self.table, self.round, [command], self.context)
        self.table, self.round = done.host, done.round or self.round

    def play(self, actions):
        for action in actions.split():
            self.do(Act(self.round.waiting_on()[0][0], action=action))
        return self

    def view(self, player):
        viewer = Viewer(0, False, player, self.purse, seated=player is not None)
        return round_view(self.round, self.rules, self.table.place.next_seed, viewer, [])

    def situation(self, player):
        return situation_of(self.view(player))


def test_a_player_counts_every_card_on_show_and_no_other():
    game = Game(FRIENDS, {"ann": [100], "bob": [100]}, ["TS 6H", "5D 4C"], dealer="9S KH")
    assert game.situation("ann") == Situation("6T", "K", ("hit", "stand", "double"), seen="4")


def test_hidden_cards_never_change_a_hint():
    one = Game(FRIENDS, {"ann": [100], "bob": [100]}, ["TS 6H", "5D 4C"], dealer="9S KH")
    other = Game(FRIENDS, {"ann": [100], "bob": [100]}, ["TS 6H", "QD 4C"], dealer="5S KH")
    assert hint(FRIENDS, one.situation("ann")) == hint(FRIENDS, other.situation("ann"))


def test_a_split_hand_knows_its_pair_and_counts_only_its_own_box():
    game = Game(CLASSIC, {"ann": [100, 100]}, ["8S 8H", "2D 3C"], dealer="9S 6H", draws="AC TD").play("split")
    assert game.situation("ann") == Situation("8A", "6", ("hit", "stand", "double"), "238T", "8", box_hands=2)
    assert game.play("stand stand").situation("ann").split_rank is None


def test_only_one_hand_of_a_box_is_its_first():
    game = Game(CLASSIC, {"ann": [100, 100]}, ["8S 8H", "2D 3C"], dealer="9S 6H", draws="AC TD")
    firsts = [game.play(action).situation("ann").first_in_box for action in ("split", "stand", "stand")]
    assert firsts == [True, False, True]


def test_a_double_is_for_what_the_player_can_stake():
    game = Game(Rules(double_for_less=True), {"ann": [1000]}, ["5S 6H"], dealer="9S 6D")
    assert game.situation("ann").double_share == 1
    game.purse = Purse(250)
    assert game.situation("ann").double_share == 0.25


@pytest.mark.parametrize(("bet", "value"), [(1, -1), (5, -0.6), (6, -0.5)])
def test_a_surrender_is_worth_what_rounding_leaves(bet, value):
    rules = Rules(surrender="late", rounding="down", min_bet=1, bet_step=1)
    game = Game(rules, {"ann": [bet]}, ["TS 6H"], dealer="9S KH")
    assert hint(rules, game.situation("ann"))["surrender"] == pytest.approx(value)
    assert game.play("surrender").round.party("ann").net == pytest.approx(value * bet)


def test_a_charlie_awaits_no_comparison_with_the_banker():
    stakes, hands = {"ann": [100], "bob": [200]}, ["2S 3H", "TD 8C"]
    game = Game(replace(FRIENDS, charlie=5), stakes, hands, dealer="9S 7H", draws="2C 4D 5D")
    game.play("hit hit hit stand")
    assert game.situation("dee") == BankerSituation("79", (Rival("8", 200, True),), seen="22345")


def test_the_banker_faces_the_hands_that_stood_at_their_stakes():
    stakes = {"ann": [100], "bob": [200], "cy": [300]}
    game = Game(FRIENDS, stakes, ["5S 6H", "TD 6C", "AS KS"], dealer="9S 7H", draws="8C QD").play(
        "double hit"
    )
    assert game.situation("dee") == BankerSituation("79", (Rival("68", 200, True),), seen="6AKQT")


@pytest.mark.parametrize("viewer", ["bob", "dee", None])
def test_there_is_no_situation_out_of_turn(viewer):
    game = Game(FRIENDS, {"ann": [100], "bob": [100]}, ["TS 6H", "5D 4C"], dealer="9S KH")
    assert game.situation(viewer) is None


def test_there_is_no_situation_while_insurance_is_offered():
    assert Game(CLASSIC, {"ann": [100]}, ["TS 6H"], dealer="9S AH").situation("ann") is None


valid_rules = st.builds(
    Rules,
    decks=st.integers(1, 8),
    dealer_hits_soft_17=st.booleans(),
    dealer_peeks=st.booleans(),
    double_on=st.sampled_from(["any", "9-11", "10-11", "none"]),
    double_after_hit=st.booleans(),
    double_after_split=st.booleans(),
    split_by=st.sampled_from(["value", "rank"]),
    max_split_hands=st.integers(1, 4),
    resplit_aces=st.booleans(),
    hit_split_aces=st.booleans(),
    double_split_aces=st.booleans(),
    surrender=st.sampled_from(["none", "late", "early", "early_no_ace"]),
    charlie=st.sampled_from([None, 5, 6, 7]),
    original_bets_only=st.booleans(),
    double_for_less=st.booleans(),
    max_boxes=st.just(1),
    hide_first_card=st.booleans(),
    banker_decides=st.booleans(),
).filter(lambda rules: not rule_flaws(rules))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(valid_rules, st.sampled_from("A258K"), st.binary(max_size=4), st.data())
def test_a_hint_values_exactly_the_legal_actions_under_any_rules(rules, rank, seed, data):
    pair, third = f"{rank}S {rank}H", f"{rank}D"
    game = Game(rules, {"ann": [100], "bob": [200]}, [pair], draws=third, seed=seed)
    while game.round.is_open:
        player, hand = game.round.waiting_on()[0]
        if hand is None:
            game.do(Insure(player))
            continue
        actions = game.view(player)["you"]["actions"]
        values = hint(rules, pickle.loads(pickle.dumps(game.situation(player))))
        assert list(values) == actions
        assert all(abs(value) <= 2 * rules.max_split_hands for value in values.values())
        game.play(data.draw(st.sampled_from(sorted(actions, key=lambda action: action != "split"))))


# The garbage collector may report an earlier test's resources at any moment.
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize(("bettors", "boxes", "rounds"), [(2, 1, 10), (6, 3, 4)])
def test_hints_follow_a_lasting_shoe_to_its_last_card_and_beyond(bettors, boxes, rounds):
    rules = replace(FRIENDS, decks=2, cut_card=78, max_boxes=3, max_split_hands=4, split_by="value")
    game = Game(rules, {player: [100] * boxes for player in ("dee", *"abcdef"[:bettors])})
    random, most_shoes, discarded = Random(1), 1, Counter()
    for _ in range(rounds):
        discarded = discarded if game.view(None)["shoe"]["cards_left"] < 104 else Counter()
        while game.round.is_open:
            player, hand = game.round.waiting_on()[0]
            if hand is None:
                game.do(Insure(player))
                continue
            situation = game.situation(player)
            most_shoes = max(most_shoes, situation.shoes)
            gone = discarded + ranks_on_the_felt(game.round)
            assert gone <= fresh_shoe(2 * situation.shoes)
            assert 0 < 104 * situation.shoes - gone.total() <= 104
            assert counted_in(situation) == discarded + ranks_shown(game.view(player))
            values = hint(rules, situation)
            assert all(abs(value) <= 2 * rules.max_split_hands for value in values.values())
            game.play("split" if "split" in values else random.choice(["hit", "stand"]))
        discarded += ranks_on_the_felt(game.round)
        game.deal()
    assert most_shoes == (2 if bettors == 6 else 1)


def ranks_on_the_felt(round):
    return Counter(
        card[0] for cards in (round.dealer, *(hand.cards for hand in round.hands)) for card in cards
    )


def ranks_shown(view):
    return Counter(card[0] for hand in (view["dealer"], *view["hands"]) for card in hand["cards"] if card)


def counted_in(situation):
    others = situation.up if isinstance(situation, Situation) else "".join(r.shown for r in situation.rivals)
    return Counter(situation.hand + situation.seen + others)
