"""Two rounds that differ only in a card hidden from a viewer are the same to that viewer."""

from random import Random

import pytest

from blackjack.engine.cards import DECK, totals
from blackjack.engine.carryover import Stack
from blackjack.engine.commands import Act, Deal, Insure, Join, Leave, Open, PlaceBets, TimeOut
from blackjack.engine.refusal import Refusal
from blackjack.engine.rules import FRIENDS
from blackjack.engine.views import view
from blackjack.engine.views.event_view import batch_view
from tests.engine.games import SoloGame
from tests.engine.notation import USUAL_PAYS, Player, house_rules, side_bet, sit
from tests.engine.random_rules import random_rules

ACTIONS = ("hit", "stand", "double", "split", "surrender")
# Low cards keep hands hidden for longer, and few ranks make pairs and blackjacks likely.
CARDS = [card for card in DECK if card[0] in "A235K"]


class RoundPair:
    """The same round twice, but for the hole card or Bob's first card."""

    def __init__(self, place, secret, seed):
        random = self.random = Random(f"{place} {secret} {seed}")
        self.secret = secret
        rules = random_rules(random) if seed % 2 else FRIENDS
        rules = house_rules(
            rules, decks=8, side_bets=USUAL_PAYS, hide_first_card=secret != "hole" or seed % 3 > 0
        )
        cards = random.choices(CARDS, k=90)
        self.games = []
        for card in random.sample(CARDS, 2):
            hands, dealer = [cards[:2], cards[2:4]][: 1 if place == "solo" else 2], cards[4:6]
            (dealer if secret == "hole" else hands[0])[0] = card
            self.games.append(_dealt(place, rules, Stack(hands, dealer, cards[6:])))
        everyone = [None, "bob"] if place == "solo" else [None, "ann", "bob", "cat", "dan"]
        self.viewers = [viewer for viewer in everyone if secret == "hole" or viewer != "bob"]

    def is_hidden(self, rounds):
        if self.secret == "hole":
            return not any(round.hole_shown for round in rounds)
        return all(round.hands_of("bob")[0].hidden for round in rounds)

    def compare(self):
        """Plays on while the card is hidden in both. Returns the phases that were compared."""
        first, second = self.games
        phases = []
        while self.is_hidden([first.round, second.round]):
            phases.append(first.status)
            for viewer in self.viewers:
                assert _seen(first, viewer) == _seen(second, viewer)
                for move in _every_move(viewer, first) if viewer else ():
                    self._compare_answers(viewer, move)
            move = self._next_move()
            first.run(move)
            second.run(move)
        return phases

    def _compare_answers(self, viewer, move):
        answers, rounds = [], []
        for game in self.games:
            try:
                step = game.attempt(move)
            except Refusal as refusal:
                answers.append((refusal.code, refusal.detail, refusal.facts))
            else:
                answers.append((batch_view(step.batch, "round", viewer), step.movements, step.deadline))
                rounds.append(step.round or game.round)
        assert len(rounds) != 1, f"{move} was accepted in only one"
        if self.is_hidden(rounds):
            assert answers[0] == answers[1]

    def _next_move(self):
        random, first = self.random, self.games[0]
        player = random.choice(first.waiting_on)
        if random.random() < 0.1:
            return TimeOut()
        if first.round.table and random.random() < 0.05:
            return Leave(player, now=True)
        offers = [game.view(player)["you"]["actions"] for game in self.games]
        action = random.choice([action for action in offers[0] if action in offers[1]])
        return (
            Insure(player, accept=random.random() < 0.5) if action == "insure" else Act(player, action=action)
        )


def _dealt(place, rules, stack):
    if place == "solo":
        bettors = [Player(SoloGame(rules), "bob")]
    else:
        bettors = sit("ann bob cat dan", rules, bank=place)[2:4]
    game = bettors[0].game
    game.stack(stack)
    side = [side_bet(type, rules.bet_step, on=bettors[0]) for type in USUAL_PAYS]
    for player in bettors:
        player.open().bet(rules.min_bet, side=side)
    for name in game.waiting_on:
        game.run(Deal(name))
    return game


def _seen(game, viewer):
    return game.table_view(viewer) if game.round.table else game.view(viewer), game.history(viewer)


def _every_move(player, game):
    yield from (Act(player, action=action) for action in ACTIONS)
    yield from (Act(player, action="hit", hand="h1"), Act(player, action="split", turn=1))
    yield from (Insure(player, accept=True), Insure(player), Insure(player, accept=True, boxes=[2]))
    yield from (PlaceBets(player, amount=game.rules.min_bet), Deal(player))
    if game.round.table:
        yield from (Open(player), Join(player), Leave(player), Leave(player, now=True))


@pytest.mark.parametrize("secret", ["hole", "first card"])
@pytest.mark.parametrize("place", ["solo", "players", "house"])
def test_a_hidden_card_changes_no_view_event_or_error(place, secret):
    phases = {phase for seed in range(30) for phase in RoundPair(place, secret, seed).compare()}
    banker_has_a_turn = (place, secret) == ("players", "first card")
    assert phases == {"insurance", "playing", *["banker"] * banker_has_a_turn}


def test_the_comparison_would_catch_a_total_that_counts_a_hidden_card(monkeypatch):
    honest = view._hand
    monkeypatch.setattr(
        view, "_hand", lambda hand, viewer: {**honest(hand, viewer), "total": totals(hand.cards)}
    )
    with pytest.raises(AssertionError):
        [RoundPair("players", "first card", seed).compare() for seed in range(5)]
