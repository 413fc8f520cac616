from itertools import combinations, product

import pytest

from blackjack.engine.bets.side_bets import SIDE_BET_TYPES, PayLine, SideBetType
from blackjack.engine.cards import RANKS
from blackjack.odds.side_bets import side_bet_edge
from tests.engine.notation import USUAL_PAYS
from tests.odds.figures import LAST_DIGIT, rows


@pytest.mark.parametrize("row", rows("side_bets"), ids=lambda row: f"{row['type']}-{row['decks']}")
def test_the_edge_agrees_with_the_reference(row):
    edge = side_bet_edge(row["type"], USUAL_PAYS[row["type"]], int(row["decks"]))
    assert edge == pytest.approx(float(row["house_edge"]), abs=LAST_DIGIT)


def test_a_line_left_out_of_the_pay_table_falls_to_the_next_that_matches():
    assert side_bet_edge("perfect_pairs", {"mixed": 11}, 6) == side_bet_edge("pair", {"pair": 11}, 6)


@pytest.mark.parametrize("type", SIDE_BET_TYPES)
def test_no_line_cares_which_of_the_two_cards_came_first(type):
    cards = [rank + suit for rank in RANKS for suit in "HS"]
    for line, (first, second), up in product(
        SIDE_BET_TYPES[type].lines.values(), combinations(cards, 2), cards
    ):
        assert line.matches(first, second, up) == line.matches(second, first, up)


def test_a_generous_pay_table_favours_the_player():
    assert side_bet_edge("pair", {"pair": 20}, 1) == pytest.approx(1 - 21 * 3 / 51)


def test_a_new_type_needs_only_its_entry_in_the_engine(monkeypatch):
    red_up = PayLine("a red up card", lambda first, second, up: up[1] in "HD")
    monkeypatch.setitem(SIDE_BET_TYPES, "red_up", SideBetType("Red up", {"red": red_up}))
    assert side_bet_edge("red_up", {"red": 2}, 3) == -0.5
