"""The audit holds the seats that a bot's account counts against its tables."""

import pytest
from msgspec.structs import replace

from tests.books.play import faults
from tests.support.calendar import rewrite_account
from tests.tables.evening import add_bot, set_table


@pytest.mark.parametrize(("player", "counted", "seats"), [("rob", 1, 2), ("rob", 0, 2), ("ann", 1, 0)])
def test_a_wrong_count_is_caught(operator, redis, book, player, counted, seats):
    for _ in range(2):
        add_bot(operator, set_table(operator, operator.acting_for("ann")), player="rob").ok()
    assert faults(redis, book) == []
    rewrite_account(redis, book, player, lambda account: replace(account, bot_seats=counted))
    assert set(faults(redis, book)) == {
        f"player:{player} counts its seats as a bot as {counted}, but has {seats}"
    }
