"""Back-off and batches."""

from itertools import count

import pytest

from blackjack.pacing import BackOff, batches


@pytest.mark.parametrize(("failures", "longest"), [(1, 1000), (2, 2000), (3, 4000), (4, 5000), (10**9, 5000)])
def test_a_back_off_doubles_up_to_its_longest_and_is_spread_over_the_upper_half(failures, longest):
    waits = [BackOff(1000, 5000).after(failures) for _ in range(1000)]
    assert 0.5 * longest <= min(waits) < 0.55 * longest
    assert 0.95 * longest < max(waits) <= longest


@pytest.mark.parametrize(
    ("asked", "least", "most"), [(1, 500, 1000), (10_000, 10_000, 11_000), (10**30, 60_000, 66_000)]
)
def test_a_retry_after_lengthens_the_wait_within_a_bound_and_has_jitter_too(asked, least, most):
    waits = [BackOff(1000, 5000, longest_asked_ms=60_000).after(1, asked) for _ in range(1000)]
    assert least <= min(waits) < max(waits) <= most


def test_only_the_last_batch_is_short_and_none_is_empty():
    assert list(batches(range(5), 2)) == [[0, 1], [2, 3], [4]]
    assert list(batches(range(4), 2)) == [[0, 1], [2, 3]]
    assert list(batches([], 2)) == []


def test_a_batch_draws_no_more_than_its_own():
    numbers = count()
    assert (next(batches(numbers, 2)), next(numbers)) == ([0, 1], 2)
