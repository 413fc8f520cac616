"""A commit's ledger rows are dated in the same quarter of an hour as its round or its transfer."""

import time

import pytest

from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Posting
from blackjack.store.history.periods import QUARTER_MS
from blackjack.store.snapshot import load
from tests.support.calendar import ms

TEN = ms("2020-01-31T10:00:00Z")
NEXT_DAY = (int(time.time() * 1000) // QUARTER_MS + 96) * QUARTER_MS


@pytest.mark.parametrize(
    ("ledger_at", "read_at", "goes_through"),
    [
        (TEN, TEN - 1, False),
        (TEN + 1, TEN, False),
        (TEN - 1, TEN - 9, True),
        (TEN + 9, TEN + 1, True),
        (TEN - 1, TEN, True),
        pytest.param(NEXT_DAY, NEXT_DAY - 1, True, id="the clock has gone back"),
    ],
)
def test_a_commit_that_was_overtaken_by_the_next_quarter_must_read_again(
    redis, book, ledger_at, read_at, goes_through
):
    def grant(player, at):
        commit = Commit(load(redis, book, [keys.account(player), keys.wallet(player)]))
        commit.snapshot.now = at
        commit.post(Posting("grant", player, 1, "PLAY"))
        return commit.send(redis)

    assert grant("ann", ledger_at)
    assert bool(grant("bob", read_at)) == goes_through
