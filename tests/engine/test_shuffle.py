import hashlib
import json
from collections import Counter
from itertools import islice
from math import sqrt
from pathlib import Path
from random import Random

import pytest

from blackjack.engine.cards import DECK
from blackjack.engine.shoe import shuffle
from blackjack.engine.shoe.shuffle import seed_hash, shuffled, stacked
from tests.engine.notation import sit, solo

VECTORS = json.loads(Path(__file__).with_name("shuffle_vectors.json").read_text())
SEED = "5a" * 32
SHUFFLES = 5200


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["server_seed"][:8])
def test_the_shuffle_gives_the_published_cards(vector):
    cards = vector["cards"].split()
    shoe = shuffled(vector["server_seed"], vector["client_seeds"], vector["decks"])
    assert list(islice(shoe, len(cards))) == cards
    assert seed_hash(vector["server_seed"]) == vector["server_seed_hash"]


@pytest.mark.parametrize("decks", range(1, 9))
def test_a_shuffled_shoe_has_each_card_once_a_deck(decks):
    assert Counter(shuffled(SEED, [], decks)) == Counter(DECK * decks)


def test_a_word_that_would_favour_the_first_places_is_passed_over(monkeypatch):
    first_unfair = 2**32 - 2**32 % 52
    words = (first_unfair, 2**32 - 1, first_unfair - 1)
    monkeypatch.setattr(shuffle, "_WORDS_OF_BLOCK", lambda block: words)
    assert next(shuffled(SEED, [], decks=1)) == "KC"


def test_each_client_seed_and_their_order_change_the_shoe():
    shoes = {tuple(shuffled(SEED, seeds, 1)) for seeds in ([], ["a"], ["b"], ["a", "b"], ["b", "a"], ["ab"])}
    assert len(shoes) == 6


def deviation(shoes):
    """How many standard deviations the chi-square of card by position is above a fair shuffle's."""
    counts = Counter((position, card) for shoe in shoes for position, card in enumerate(shoe))
    expected = len(shoes) / 52
    squares = sum((counts[position, card] - expected) ** 2 for position in range(52) for card in DECK)
    # Every row and column has a fixed sum, which leaves 51 * 51 degrees of freedom and this scale.
    chi_square, freedom = squares / expected * 51 / 52, 51 * 51
    return (chi_square - freedom) / sqrt(2 * freedom)


@pytest.mark.parametrize("varied", ["server seed", "client seed"])
def test_every_card_is_as_likely_in_every_position(varied):
    texts = [hashlib.sha256(b"%d" % number).hexdigest() for number in range(SHUFFLES)]
    if varied == "server seed":
        shoes = [list(shuffled(text, [], 1)) for text in texts]
    else:
        shoes = [list(shuffled(SEED, [str(number)], 1)) for number in range(len(texts))]
    assert abs(deviation(shoes)) < 3.5


@pytest.mark.parametrize(
    "choose_place",
    [
        pytest.param(lambda random, dealt: random.randrange(52), id="swaps with any place"),
        pytest.param(lambda random, dealt: random.randrange(dealt + 1, 52), id="never leaves a card"),
        pytest.param(lambda random, dealt: dealt + random.getrandbits(6) % (52 - dealt), id="modulo bias"),
    ],
)
def test_that_test_would_catch_a_biased_shuffle(choose_place):
    random, shoes = Random(1), [list(DECK) for _ in range(SHUFFLES)]
    for shoe in shoes:
        for dealt in range(51):
            place = choose_place(random, dealt)
            shoe[dealt], shoe[place] = shoe[place], shoe[dealt]
    assert deviation(shoes) > 10


def test_stacked_cards_come_out_of_the_shoe():
    shoe = list(islice(stacked(["AS", None, "KH"], shuffled(SEED, [], 1)), 52))
    assert (shoe[0], shoe[2]) == ("AS", "KH")
    assert Counter(shoe) == Counter(DECK)


def test_a_round_takes_the_seed_whose_hash_was_on_show():
    ann = solo().open().bet(1000)
    on_show = ann.view["fairness"]["next_server_seed_hash"]
    ann.open(server_seed_hash=on_show).game.time_out()
    fairness = ann.view["fairness"]
    assert hashlib.sha256(fairness["server_seed"].encode()).hexdigest() == on_show
    assert fairness["server_seed_hash"] == on_show != fairness["next_server_seed_hash"]


def test_the_last_client_seed_counts_and_none_is_carried_over():
    ann = solo().open(client_seed="one").bet(1000, client_seed="two").bet(500)
    assert ann.view["fairness"]["client_seeds"] == [{"player": "ann", "seed": "two"}]
    assert ann.deal(client_seed="three").view["fairness"]["client_seeds"][0]["seed"] == "three"
    assert ann.open().view["fairness"]["client_seeds"] == []


def test_client_seeds_enter_in_seat_order_and_a_leavers_does_not():
    table, ann, bob, cat, dan = sit("ann bob cat dan")
    cat.open(client_seed="c").bet(1000).deal()
    dan.bet(1000, client_seed="d").leave()
    ann.deal(client_seed="a")
    bob.deal(client_seed="b")
    ann.quit()
    view = table.view()
    assert [given["seed"] for given in view["fairness"]["client_seeds"]] == ["a", "b", "c"]
    first, hole, second, up = islice(shuffled(view["fairness"]["server_seed"], ["a", "b", "c"], 4), 4)
    assert (view["hands"][0]["cards"], view["dealer"]["cards"]) == ([first, second], [hole, up])
