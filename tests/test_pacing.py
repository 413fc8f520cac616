"""Back-off and batches."""

from itertools import count

from blackjack.pacing import BackOff, batches


def test_a_back_off_doubles_up_to_its_longest():
    waits = [BackOff(1000, 5000).after(failures) for failures in (1, 2, 3, 4, 10**9)]
    assert waits == [1000, 2000, 4000, 5000, 5000]


def test_only_the_last_batch_is_short_and_none_is_empty():
    assert list(batches(range(5), 2)) == [[0, 1], [2, 3], [4]]
    assert list(batches(range(4), 2)) == [[0, 1], [2, 3]]
    assert list(batches([], 2)) == []


def test_a_batch_draws_no_more_than_its_own():
    numbers = count()
    assert (next(batches(numbers, 2)), next(numbers)) == ([0, 1], 2)
