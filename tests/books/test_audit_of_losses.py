"""The audit holds what a player's limits have counted against their rounds."""

import pytest
from msgspec.structs import replace

from blackjack.service.audit.money import losses
from blackjack.service.background.trimmer import trim
from tests.books.play import faults, leave_open, lose, play
from tests.support.calendar import keep_off_midnight, rewrite_account


@pytest.fixture(autouse=True)
def wallet(operator, redis, book, monkeypatch):
    """Ann has lost 700 since her limit began, which no round raced."""
    keep_off_midnight()
    monkeypatch.setattr(losses, "RACE_MS", 0)
    operator.post("players/ann/limits", loss_per_week=5000).ok()
    lose(operator, "ann", amount=1000)
    play(operator, "ann", amount=300)
    leave_open(operator, "ann", amount=100)
    assert faults(redis, book) == []
    return book.key("wallet:ann")


def test_an_altered_or_missing_count_is_caught(wallet, redis, book):
    redis.call("HINCRBY", wallet, "PLAY:lost", 1)
    assert faults(redis, book) == [
        "wallet:ann counts 701 PLAY as lost in the day, but its rounds come to 700"
    ]
    redis.call("HDEL", wallet, "PLAY:lost")
    assert faults(redis, book) == ["wallet:ann counts 0 PLAY as lost in the day, but its rounds come to 700"]


def test_an_altered_count_of_earlier_days_is_caught(redis, book):
    def change(account):
        return replace(account, limits={"PLAY": replace(account.limits["PLAY"], earlier={"month": -50})})

    rewrite_account(redis, book, "ann", change)
    assert faults(redis, book) == [
        "wallet:ann counts 650 PLAY as lost in the month, but its rounds come to 700"
    ]


def test_a_count_with_no_limit_is_caught(wallet, redis, book):
    redis.call("HSET", wallet, "GOLD:lost", 5)
    assert faults(redis, book) == [
        "wallet:ann counts losses in GOLD, in which its player has never had a limit"
    ]


def test_rounds_that_may_have_raced_the_first_limit_may_be_counted_or_not(wallet, redis, book, monkeypatch):
    monkeypatch.setattr(losses, "RACE_MS", 3_600_000)
    for counted, holds in ((-301, False), (-300, True), (1000, True), (1001, False)):
        redis.call("HSET", wallet, "PLAY:lost", counted)
        assert (faults(redis, book) == []) == holds


def test_rounds_that_have_been_trimmed_raise_no_alarm(redis, book):
    list(trim(redis, book, before=2**45))
    assert faults(redis, book) == []


def test_play_during_the_audit_raises_no_alarm(operator, redis, book, monkeypatch):
    read_rounds = losses._losses
    monkeypatch.setattr(losses, "_losses", lambda *args: lose(operator, "ann") and read_rounds(*args))
    assert faults(redis, book) == []
