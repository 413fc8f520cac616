"""`you.net_if_quit`, at the table and against brute force."""

from collections import Counter, defaultdict
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from blackjack.engine.cards import DECK, SUITS
from blackjack.engine.commands import Act, Deal, Insure, Leave
from blackjack.engine.draft import Context
from blackjack.engine.money import Purse
from blackjack.engine.play.legal import legal_actions
from blackjack.engine.play.quit_price import net_if_quit
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Shoe
from blackjack.engine.rules import FRIENDS
from blackjack.engine.shoe.unseen import greatest_worth
from blackjack.engine.table.step import step
from blackjack.engine.views.event_view import batch_view
from tests.engine.evening import Evening
from tests.engine.notation import USUAL_PAYS, deal, house_rules, side_bet, sit
from tests.engine.random_rules import random_rules


def bounds(player):
    shown = player.you["net_if_quit"]
    return shown and (shown["least"], shown["most"])


def test_it_is_null_where_leaving_is_free():
    assert bounds(deal(hand="TS 6H", dealer="TD 7C")) is None
    table, ann, bob, cat, dan = sit("ann bob cat dan")
    assert bounds(bob.open().bet(1000)) is bounds(ann) is None
    table.deal(bob="TS 6H", cat="TS 9H", dealer="TD 7C")
    assert bounds(dan) is bounds(bob.quit()) is None
    cat.stand()
    assert bounds(ann.stand()) is bounds(cat) is None


def test_a_player_forfeits_and_a_banker_pays_every_hand():
    table, ann, bob, cat = sit("ann bob cat")
    table.deal(bob="AS KH", cat="8S 8H", dealer="TD 7C", draws="2C 3C")
    cat.split()
    assert (bounds(ann), bounds(bob), bounds(cat)) == ((-3500, -3500), (-1000, -1000), (-2000, -2000))


@pytest.mark.parametrize("first", ["8S", "5S"])
def test_a_side_bet_on_a_hidden_card_is_certain_only_to_its_holder(first):
    table, ann, bob, cat = sit("ann bob cat")
    bob.open().bet(1000, side=[side_bet()])
    cat.bet(1000, side=[side_bet(on=bob)])
    table.deal(bob=f"{first} 8H", cat="TS 9H", dealer="TD 7C")
    assert (bounds(ann), bounds(cat)) == ((-4200, -1800), (-1100, 100))
    assert bounds(bob) == ((100, 100) if first == "8S" else (-1100, -1100))


def test_a_card_that_would_have_shown_the_hand_is_ruled_out():
    table, ann, bob = sit("ann bob")
    bob.open().bet(1000, side=[side_bet()])
    table.deal(bob="2S 8H", dealer="TD 7C", draws="5C")
    assert bounds(ann) == (-2100, -900)
    bob.hit()
    assert bounds(ann) == (-900, -900)


def test_two_hidden_cards_cannot_both_be_the_last_of_a_rank():
    table, ann, bob, cat = sit("ann bob cat", house_rules(FRIENDS, decks=1))
    for player in (bob, cat):
        player.open().bet(1000, side=[side_bet()])
    table.deal(bob="2S 8H", cat="3S 8D", dealer="TD 8C")
    assert bounds(ann) == (-3000, -1800)


def test_insurance_is_open_until_the_peek():
    table, _, bob, cat = sit("ann bob cat")
    table.deal(bob="TS 9H", cat="TS 8H", dealer="7D AC")
    assert bounds(bob.insure()) == (-1500, 0)
    cat.decline()
    assert bounds(bob) == (-1500, -1500)


def test_a_bust_hand_still_wins_if_the_banker_can_quit_afterwards():
    table, _, bob, cat = sit("ann bob cat")
    table.deal(bob="TS 6H", cat="TS 8H", dealer="TD 7C", draws="KC")
    assert bounds(bob.hit()) == (-1000, 1000)
    cat.quit()
    assert table.nets["bob"] == -1000


def test_a_stack_with_more_copies_than_its_decks_hold_still_has_bounds():
    assert greatest_worth([{"AS": 5}, {"AS": 3}], {"AS": 1}) == 8


def test_the_best_use_of_scarce_cards_is_found():
    for seed in range(300):
        random, cards = Random(seed), DECK[:5]
        copies = {card: random.randint(0, 2) for card in cards}
        hidden = [{card: random.randint(-9, 9) for card in random.sample(cards, 3)} for _ in range(4)]
        ways = [way for way in product(*hidden) if Counter(way) <= Counter(copies)]
        if ways:
            assert greatest_worth(hidden, copies) == max(sum(map(dict.get, hidden, way)) for way in ways)


class Worlds:
    """One round, played alike with every choice of face-down cards that a shoe of four kinds of card allows.

    The worlds in which a player has seen the same events are all that they cannot tell apart.
    """

    def __init__(self, seed):
        random = self.random = Random(seed)
        hides = seed % 3 > 0
        options = {"decks": 8, "cut_card": 26, "side_bets": USUAL_PAYS, "max_boxes": 2}
        if seed % 4 == 1:
            # The pay that offers even money.
            options |= {"blackjack_pays": (3, 2), "insurance_pays": (2, 1), "rounding": "down"}
        rules = self.rules = house_rules(random_rules(random), hide_first_card=hides, **options)
        ranks = ["A", random.choice("TK"), *random.choices("2235678", k=2)]
        kinds = sorted({rank + random.choice(SUITS[:3]) for rank in ranks})
        self.shoe = Counter({card: random.choice((1, 2, 4, 8, 8)) for card in kinds})
        self.shoe[random.choice(kinds)] = 8
        self.context = Context(0, rules, lambda _: Purse(10**9), "first", lambda: bytes(32), lambda: "next")

        game, _, *bettors = sit("ann bob cat", rules, bank=random.choice(("players", "players", "house")))
        for player in bettors:
            side = [
                side_bet(type, rules.bet_step, random.choice(bettors))
                for type in random.sample(list(USUAL_PAYS), 2)
            ]
            amounts = [rules.min_bet + rules.bet_step * random.randrange(4) for _ in range(1 if hides else 2)]
            player.open().bet(*amounts, side=side)
        *early, last = game.waiting_on
        game.run(*map(Deal, early))

        boxes = len(game.round.hands)
        order = random.sample(sorted(self.shoe.elements()), self.shoe.total())
        if seed % 2 and len(order) > 2 * boxes + 1:
            ace = next(place for place, card in enumerate(order) if card[0] == "A")
            order[ace], order[2 * boxes + 1] = order[2 * boxes + 1], order[ace]
        places = range(boxes + 1) if hides else [boxes]
        discards = "".join(str(8 - self.shoe[card]) for card in DECK)
        self.worlds = []
        for choice in product(kinds, repeat=len(places)):
            stack = [*order[: places[0]], *choice, *order[boxes + 1 :]]
            round = replace(game.round, stack=stack, shoe=Shoe(1, discards))
            self.worlds.append((game.host, round, dict.fromkeys(("ann", "bob", "cat"), "")))
        self.play(Deal(last))

    def play(self, command):
        worlds, self.worlds = self.worlds, []
        for table, round, seen in worlds:
            try:
                done = step(table, round, [command], self.context)
            except Refusal:
                continue
            round = done.round
            out = Counter(round.dealer + [card for hand in round.hands for card in hand.cards])
            if round.is_open and out <= self.shoe:
                seen = {
                    name: past + repr(batch_view(done.batch, "round", name)) for name, past in seen.items()
                }
                self.worlds.append((done.host, round, seen))

    def some_move(self):
        random = self.random
        rounds = [round for _, round, _ in self.worlds]
        # A blackjack would otherwise seldom be the world that is followed.
        lucky = [round for round in rounds if any(hand.status == "blackjack" for hand in round.hands)]
        round = random.choice(lucky if lucky and random.random() < 0.5 else rounds)
        player, _ = random.choice(round.waiting_on())
        if random.random() < 0.05:
            return Leave(player, now=True)
        options = legal_actions(round, self.rules, player, Purse(10**9))
        if round.status == "insurance":
            even_money = bool(options.even_money) and random.random() < 0.7
            return Insure(player, accept=even_money or random.random() < 0.8, even_money=even_money)
        return Act(
            player,
            action=random.choice(options.actions + [each for each in options.actions if each != "stand"]),
        )

    def nets_after(self, table, round, command, player):
        """The round is played on to its end, and at each step of that the banker quits."""
        done = step(table, round, [command], self.context)
        table, round = done.host, done.round
        if not round.is_open:
            return {round.party(player).net}
        waiting, _ = round.waiting_on()[0]
        sequels = [Insure(waiting) if round.status == "insurance" else Act(waiting, action="stand")]
        sequels += [Leave(round.banker, now=True)] if round.banker else []
        return {net for sequel in sequels for net in self.nets_after(table, round, sequel, player)}

    def compare(self):
        """Yields what each comparison had in it."""
        alike = defaultdict(list)
        for table, round, seen in self.worlds:
            for seat in table.seats:
                if round.has_stake(seat.player):
                    alike[seat.player, seen[seat.player]].append((table, round))
        for (player, _), worlds in alike.items():
            nets = {
                net for world in worlds for net in self.nets_after(*world, Leave(player, now=True), player)
            }
            shown = {net_if_quit(round, self.rules, player) for _, round in worlds}
            assert shown == {(min(nets), max(nets))}, (player, self.rules, worlds[0][1])
            round = worlds[0][1]
            role = "banker" if player == round.banker else "bettor"
            yield from (f"{role} in {round.status}", f"{role} {'sure' if len(nets) == 1 else 'unsure'}")
            yield from (hand.status for hand in round.hands)


def compared(seed):
    worlds, reached = Worlds(seed), set()
    while worlds.worlds:
        reached.update(worlds.compare())
        worlds.play(worlds.some_move())
    return reached


def test_the_bounds_are_those_of_brute_force_whatever_the_hidden_cards():
    assert set().union(*map(compared, range(30))) >= {
        *(f"{role} {what}" for role in ("banker", "bettor") for what in ("sure", "unsure")),
        *(
            f"{role} in {phase}"
            for role in ("banker", "bettor")
            for phase in ("insurance", "playing", "banker")
        ),
        *("blackjack", "bust", "surrendered", "forfeited", "charlie", "even_money"),
    }


def test_every_quit_of_an_evening_ends_within_the_bounds_that_were_shown():
    quits = 0
    for seed in range(6):
        shown, promised = {}, {}
        for game in Evening("players", seed).play(500):
            round = game.round
            if round is None:
                continue
            promised |= {player: told for player, told in shown.items() if told and round.party(player).gone}
            if round.status == "settled":
                quits += len(promised)
                for player, (least, most) in promised.items():
                    assert least <= round.party(player).net <= most
            if not round.is_open:
                promised = {}
            shown = {seat.player: net_if_quit(round, game.rules, seat.player) for seat in game.host.seats}
    assert quits >= 10
