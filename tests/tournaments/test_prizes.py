"""The split of the prizes."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from blackjack.service.promotions.tournaments.prizes import amounts_of, share_out
from blackjack.store.format.tournaments import Prize

AMOUNTS = st.lists(st.integers(0, 10**13), max_size=12)
CHIPS = st.lists(st.integers(0, 6), max_size=30).map(lambda chips: sorted(chips, reverse=True))


def prizes_for(amounts, chips):
    won = {award.chips: award.prize for award in share_out(amounts, Counter(chips).items())}
    return [won.get(each, 0) for each in chips]


def test_two_tied_first_split_two_places_rounded_down():
    assert prizes_for([1000, 301], [7, 7, 5]) == [650, 650, 0]


def test_a_tie_for_the_last_prize_is_split_among_all_who_are_in_it():
    assert prizes_for([1000, 301], [7, 5, 5, 5]) == [1000, 100, 100, 100]


def test_a_share_of_the_pool_is_rounded_down():
    assert amounts_of([Prize(pool_basis_points=3333), Prize(amount=5)], pool=1001) == [333, 5]


@given(AMOUNTS, CHIPS)
def test_each_entrant_gets_the_mean_of_the_places_of_those_with_their_chips(amounts, chips):
    by_place = list(zip(chips, amounts + [0] * len(chips), strict=False))
    shared = [[amount for other, amount in by_place if other == own] for own in chips]
    assert prizes_for(amounts, chips) == [sum(places) // len(places) for places in shared]


@given(AMOUNTS, CHIPS)
def test_rounding_keeps_back_less_than_a_unit_an_entrant_and_never_pays_more(amounts, chips):
    assert 0 <= sum(amounts[: len(chips)]) - sum(prizes_for(amounts, chips)) <= max(len(chips) - 1, 0)


@given(AMOUNTS, CHIPS)
def test_a_rank_is_one_more_than_the_number_with_more_chips(amounts, chips):
    for award in share_out(amounts, Counter(chips).items()):
        assert award.rank == 1 + sum(each > award.chips for each in chips)
