"""A shoe that lasts to its cut card, and any shoe that runs out."""

from collections import Counter
from itertools import islice

import pytest
from msgspec.structs import replace

from blackjack.engine.cards import DECK
from blackjack.engine.commands import Finish, Void
from blackjack.engine.proof.check import prove
from blackjack.engine.shoe.shuffle import cards_to_deal, shuffled
from blackjack.engine.solo import MOST_SHOES, SHOE_KEPT_DAYS
from tests.engine.checker.cards import first_cards
from tests.engine.evening import NAMES
from tests.engine.games import FUNDS, HOUR
from tests.engine.notation import USUAL_PAYS, house_rules, refused, shoe, side_bet, sit, solo

FRESH = "0" * 52
SEED = "5e" * 32


def finish(player):
    if player.game.round.is_open:
        player.game.run(Finish())
    return player


def play(player, **game):
    return finish(player.open(**game).bet(100).deal())


def next_shoe(player, **game):
    shown = player.open(**game).view["shoe"]
    player.game.run(Void())
    return shown


def digits(cards):
    return "".join(str(cards[card]) for card in DECK)


@pytest.mark.parametrize("place", ["solo", "table"])
def test_a_shoe_lasts_to_its_cut_card_and_shows_what_has_gone(place):
    rules = {"decks": 2, "cut_card": 40}
    ann = solo(**rules) if place == "solo" else sit("ann", house_rules(**rules), bank="house")[1]
    number, gone = 1, Counter()
    while number < 4:
        shown = {"number": number, "cut_card": 40, "cards_left": 104 - gone.total(), "discards": digits(gone)}
        assert ann.open().view["shoe"] == shown
        view = finish(ann.bet(100).deal()).view
        assert (view["shoe"], view["fairness"]["algorithm"]) == (shown, "hmac-sha256-discards-v1")
        gone += ann.game.cards_out
        if gone.total() >= 40:
            number, gone = number + 1, Counter()


@pytest.mark.parametrize(("short_by", "number"), [(0, 2), (1, 1)])
def test_the_shoe_changes_at_exactly_the_cut_card(short_by, number):
    dealt = play(solo(cut_card=100)).game.round.cards_dealt
    assert next_shoe(play(solo(cut_card=dealt + short_by)))["number"] == number


def test_other_games_have_no_shoe_and_keep_none():
    ann = play(solo())
    assert (ann.view["shoe"], ann.game.host.place.shoes) == (None, {})


def test_a_void_discards_the_cards_dealt_and_no_others():
    ann = solo(cut_card=100, dealer_peeks=False)
    assert next_shoe(ann) == next_shoe(ann) == {**next_shoe(ann), "number": 1, "discards": FRESH}
    ann.open().bet(100, 100).deal().game.run(Void(force=True))
    gone = ann.game.cards_out
    assert next_shoe(ann) == {"number": 1, "cut_card": 100, "cards_left": 306, "discards": digits(gone)}


def test_a_restart_or_an_expiry_leaves_the_shoe_as_it_was():
    ann = play(solo(cut_card=100))
    before = ann.open().view["shoe"]
    ann.game.epoch = "second"
    assert ann.game.wait(0).round.end_reason == "restarted"
    ann.open().game.wait(HOUR)
    assert next_shoe(ann) == before


def test_a_stacked_round_has_no_shoe_and_leaves_it_as_it_was():
    ann = play(solo(cut_card=100))
    before = next_shoe(ann)
    ann.game.stack(shoe(["AS KH"], "TD 7C"))
    assert (play(ann).view["shoe"], ann.view["fairness"]["algorithm"]) == (None, "stacked")
    assert next_shoe(ann) == before


def test_a_solo_player_has_a_shoe_for_each_game_and_one_open_round_on_it():
    ann = play(solo(cut_card=100))
    ann.open()
    with refused("too_many_open_rounds"):
        ann.open()
    assert next_shoe(ann, currency="EUR")["discards"] == next_shoe(ann, ruleset="other")["discards"] == FRESH
    with refused("too_many_open_rounds"):
        ann.open()


def test_shoes_are_bounded_and_none_can_be_shed_by_starting_others():
    ann = play(solo(cut_card=100))
    first = next_shoe(ann)
    for number in range(10 * MOST_SHOES):
        next_shoe(ann, currency=f"UNPLAYED{number}")
    for number in range(1, MOST_SHOES):
        ann.game.now += 1
        play(ann, ruleset=f"game-{number}")
    with refused("too_many_open_rounds"):
        ann.open(ruleset="one-more")
    assert next_shoe(ann) == first

    for number in range(10 * MOST_SHOES):
        ann.game.now += SHOE_KEPT_DAYS * 24 * HOUR
        play(ann, ruleset=f"later-{number}")
        assert len(ann.game.host.place.shoes) == MOST_SHOES


def test_cover_counts_every_line_since_a_second_shoe_can_complete_it():
    thin = house_rules(decks=1, side_bets=USUAL_PAYS)
    for rules, multiple in ((thin, 100), (replace(thin, cut_card=26), 200)):
        _, ann, bob = sit("ann bob", rules)
        bob.open().bet(100, side=[side_bet("lucky_lucky")])
        assert FUNDS - ann.balance == 400 + 100 * multiple


def test_the_shuffle_leaves_out_the_discards_and_goes_on_into_whole_fresh_shoes():
    gone = Counter(islice(shuffled(SEED, [], 2), 70))
    cards = list(islice(cards_to_deal(SEED, ["a"], 2, digits(gone)), 34 + 208))
    assert Counter(cards[:34]) + gone == Counter(cards[34:138]) == Counter(cards[138:]) == Counter(DECK * 2)
    fairness = {"server_seed": SEED, "client_seeds": [{"seed": "a"}], "decks": 2}
    assert cards == first_cards(fairness, len(cards), list(gone.elements()))


@pytest.mark.parametrize("cut_card", [None, 26])
def test_a_full_table_runs_one_deck_out_and_plays_on(cut_card):
    table, *players = sit(" ".join(NAMES[:7]), house_rules(decks=1, cut_card=cut_card), bank="house", seats=7)
    play(players[0])
    for player in players:
        player.open().bet(100, 100, 100)
    table.time_out()
    while table.round.is_open:
        player = table.player(table.waiting_on[0])
        player.decline() if "insure" in player.actions else player.hit()
    assert len(prove(table.view()).dealt) == table.round.cards_dealt > 52
    fresh = cut_card and {"number": 2, "cut_card": 26, "cards_left": 52, "discards": FRESH}
    assert next_shoe(players[0]) == fresh
