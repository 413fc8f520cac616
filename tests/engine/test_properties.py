"""What holds after every step of random play, under built-in and random rules.

`Game` itself checks, on every step of every test, that no input is changed and no account overdrawn.
"""

import json
from collections import Counter, defaultdict
from math import ceil
from random import Random

import pytest

from blackjack.engine.cards import DECK, PIPS, total
from blackjack.engine.carryover import Stack
from blackjack.engine.commands import Act, Deal, Insure, PlaceBets
from blackjack.engine.refusal import Refusal
from tests.engine.evening import NAMES, Evening
from tests.engine.hosted_evening import HostedEvening
from tests.engine.notation import house_rules, sit
from tests.engine.random_rules import random_rules
from tests.support.rebuild import Rebuilt, round_facts, table_facts

pytestmark = pytest.mark.parametrize("place", ["solo", "players", "house"])
ACTIONS = ("hit", "stand", "double", "split", "surrender")


def evenings(place, how_many):
    """Solo steps are cheap to look at, with only one player, so there are more of them."""
    yield from (Evening(place, seed) for seed in range(100, 100 + how_many * (3 if place == "solo" else 1)))
    if place != "solo":
        yield from (HostedEvening(place, seed) for seed in range(101, 101 + how_many // 4))


def test_money_is_conserved_and_the_round_holds_just_what_it_says(place):
    for evening in evenings(place, 12):
        for game in evening.play(300):
            brought = sum(entry["amount"] for entry in evening.record if entry["verb"] == "cash")
            assert sum(game.wallets.values()) + game.pot + game.house == brought
            assert game.pot == sum(game.purse(player).in_play for player in evening.everyone)
        assert game.pot == 0


def test_no_card_comes_more_often_than_the_shoe_has_it(place):
    for evening in evenings(place, 12):
        gone = defaultdict(dict)
        for game in evening.play(300):
            if game.round:
                round, whole = game.round, Counter(DECK * game.rules.decks)
                rounds = gone[round.shoe.number if round.shoe else round.id]
                rounds[round.id] = game.cards_out
                out = sum(rounds.values(), Counter())
                # Only once every card has come may any come again.
                assert out <= whole or whole <= out
                assert game.cards_out.total() == round.cards_dealt


def accepted(game, player):
    """Betting and insuring are tried in the form that costs nothing: clearing, and declining."""
    moves = {"bet": PlaceBets(player, bets=[]), "deal": Deal(player), "insure": Insure(player)}
    moves |= {action: Act(player, action=action) for action in ACTIONS}
    for name, move in moves.items():
        try:
            yield name, game.attempt(move)
        except Refusal:
            continue


def test_what_actions_offers_is_exactly_what_is_accepted_and_at_the_cost_shown(place):
    offered = set()
    for evening in evenings(place, 8):
        for game in evening.play(150):
            for player in evening.players if game.round else ():
                you = game.view(player)["you"] or {"actions": []}
                steps = dict(accepted(game, player))
                assert list(steps) == you["actions"]
                for action in {"double", "split"} & set(steps):
                    assert steps[action].movements[0] == ("stake", player, you["costs"][action])
                offered |= set(steps)
    assert offered == {"bet", "deal", "insure", *ACTIONS}


def visible_cards(game, viewer):
    """By the rules, from the cards alone and not from the engine's own flags."""
    round = game.round
    if not round.is_open:
        return game.cards_out
    cards = round.dealer[0 if round.status == "banker" else 1 :]
    for hand in round.hands:
        split = sum((other.player, other.box) == (hand.player, hand.box) for other in round.hands) > 1
        ended = total(hand.cards) >= 21 or len(hand.cards) == game.rules.charlie
        shown = not game.rules.hide_first_card or hand.player == viewer or split or ended
        cards += hand.cards[0 if shown else 1 :]
    return Counter(cards)


def cards_in(shown):
    return Counter(word for word in json.dumps(shown).split('"') if word in PIPS)


def test_no_view_or_event_shows_a_hidden_card_or_a_seed_early(place):
    for evening in evenings(place, 8):
        for game in evening.play(140):
            for viewer in (None, *evening.players[:2]) if game.round else ():
                view, events, visible = game.view(viewer), game.events(viewer), visible_cards(game, viewer)
                assert cards_in(view) == visible
                assert set(cards_in(events)) <= set(visible)
                text = json.dumps([view if evening.solo else game.table_view(viewer), events])
                assert game.host.place.next_seed.text not in text
                assert (game.round.seed.text in text) == (view["ended_at"] is not None)


def test_a_client_that_knows_no_rule_matches_the_view_from_events_alone(place):
    for evening in evenings(place, 12):
        clients = {}
        for game in evening.play(160):
            for viewer in (None, *evening.players):
                events = game.events(viewer)
                if evening.solo and events and events[0]["type"] == "round.opened":
                    clients.pop(viewer, None)
                client = clients.setdefault(viewer, Rebuilt()).follow(events)
                if evening.solo:
                    assert client.round == round_facts(game.view(viewer))
                else:
                    assert client.table == table_facts(game.table_view(viewer))


def test_a_rounds_version_rises_with_each_change(place):
    for evening in evenings(place, 4):
        before = None
        for game in evening.play(200):
            if before and game.round != before and game.round.id == before.id:
                assert game.round.version == before.version + 1
            before = game.round


def decks_needed(rules, bettors):
    """A hand takes 30 pips at most, and a deck has 340."""
    return ceil((bettors * rules.max_boxes * rules.max_split_hands + 1) * 30 / 340)


def test_the_decks_needed_outlast_players_who_take_every_card_they_can(place):
    random, most_used = Random(place), 0
    for _ in range(100 if place == "solo" else 25):
        seats = 1 if place == "solo" else random.randint(2, 7)
        bettors, rules = seats - (place == "players"), random_rules(random)
        rules = house_rules(rules, decks=decks_needed(rules, bettors), cut_card=None, charlie=None)
        bank = "players" if place == "players" else "house"
        table, *players = sit(" ".join(NAMES[:seats]), rules, bank=bank, seats=max(seats, 2))
        # Like cards together make the most splits, and the smallest first the longest hands.
        shoe = sorted(DECK * rules.decks, key=lambda card: (PIPS[card], card), reverse=random.random() < 0.5)
        boxes = bettors * rules.max_boxes
        pairs = [[shoe.pop(), shoe.pop()] for _ in range(boxes + 1)]
        table.stack(Stack(pairs[:-1], pairs[-1], shoe[::-1]))
        for player in players:
            player.balance = 10**7
        for player in players[-bettors:]:
            player.open().bet(*[rules.min_bet] * rules.max_boxes)
        table.time_out()
        while table.round.is_open:
            player = table.player(table.waiting_on[0])
            move = next(move for move in ("insure", "split", "hit", "stand") if move in player.actions)
            player.decline() if move == "insure" else player.act(move)
        assert table.cards_out <= Counter(DECK * rules.decks)
        most_used = max(most_used, table.round.cards_dealt / (52 * rules.decks))
    assert most_used > 0.5
