"""A stake of any kind must fit within a player's loss limits. A game opens on Tuesday 1 January 2030."""

from datetime import UTC, date, datetime, timedelta

import pytest

from blackjack.engine.bets.loss_limits import DAY_MS, PERIODS, Limit, Loosening, LossLimits, span_of
from tests.engine.games import HOUR, OPENING_TIME
from tests.engine.notation import deal, refused, shoe, side_bet, sit, solo

LOSE, WIN = "TS 7H", "TS TH"
PAIRS = {"pair": {"pair": 11}}


def limited(player, **amounts):
    player.game.limit(player.name, **amounts)
    return player


def play(player, hand, bet):
    player.game.stack(shoe([hand], "TD 9C"))
    return player.open().bet(bet).deal().stand()


def remaining_limit(player):
    """As a refusal tells it."""
    with refused("loss_limit") as refusal:
        player.open().bet(player.game.purse(player.name).remaining_limit.remaining + 100)
    return refusal.value.facts["remaining"], refusal.value.facts["resets_at"][:10]


def test_a_bet_may_reach_the_limit_and_not_pass_it():
    ann = limited(solo(side_bets=PAIRS), day=1000).open()
    with refused("loss_limit") as refusal:
        ann.bet(500, 500, side=[side_bet()])
    assert refusal.value.facts == {"remaining": 1000, "resets_at": "2030-01-02T00:00:00.000Z"}
    assert ann.bet(500, 400, side=[side_bet()]).deal().game.status != "betting"


def test_want_of_funds_is_told_first():
    ann = limited(solo(), day=500).open()
    ann.balance = 900
    with refused("insufficient_funds"):
        ann.bet(1000)
    with refused("loss_limit"):
        ann.bet(900)


def test_a_raise_counts_only_what_it_adds_and_lowering_is_always_accepted():
    ann = limited(solo(), day=1000).open().bet(600).bet(1000)
    limited(ann, day=0)
    assert ann.bet(1000).bet(900).actions == ["bet", "deal"]
    with refused("loss_limit"):
        ann.bet(1000)
    assert ann.bet().balance == 100_000


def test_the_loss_is_net_of_winnings():
    ann = limited(solo(), day=1000)
    assert remaining_limit(play(ann, LOSE, 600))[0] == 400
    assert remaining_limit(play(ann, WIN, 400))[0] == 800
    assert remaining_limit(play(ann, WIN, 800))[0] == 1600


def test_only_double_and_split_leave_the_actions():
    ann = limited(deal("8S 8H", "TD 7C", surrender="late"), day=1999)
    assert ann.actions == ["hit", "stand", "surrender"]
    assert ann.you["unavailable"] == {"double": "loss_limit", "split": "loss_limit"}
    for action in ("double", "split"):
        with refused("loss_limit") as refusal:
            ann.act(action)
        assert refusal.value.facts["remaining"] == 999
    ann.balance = 999
    assert ann.you["unavailable"] == {"double": "insufficient_funds", "split": "insufficient_funds"}


def test_a_split_uses_up_what_the_next_would_need():
    ann = limited(deal("8S 8H", "TD 7C", draws="8D 8C", max_split_hands=4), day=2000).split()
    assert ann.you["unavailable"]["split"] == "loss_limit"


def test_a_double_for_less_is_for_what_the_limit_leaves():
    ann = limited(deal("6S 5H", "TD 7C", draws="KS", double_for_less=True), day=1300)
    assert ann.you["costs"] == {"double": 300}
    with refused("loss_limit"):
        ann.double(301)
    assert ann.double().net == 1300


def test_a_double_for_less_needs_one_unit():
    ann = limited(deal("6S 5H", "TD 7C", double_for_less=True), day=1000)
    assert ann.you["unavailable"]["double"] == "loss_limit"


def test_insurance_is_a_stake_and_even_money_is_none():
    ann = limited(deal("AS KH", "7D AC"), day=1499)
    assert ann.actions == ["insure"]
    with refused("loss_limit"):
        ann.insure()
    assert ann.take_even_money().net == 1000
    assert limited(deal("TS 9H", "KD AC"), day=1500).insure().net == 0


def test_a_bankers_limit_reads_as_a_poor_bankers_wallet_does():
    refusals = []
    for hold_back in (lambda ann: limited(ann, week=1500), lambda ann: setattr(ann, "balance", 1500)):
        _, ann, bob, cat = sit("ann bob cat")
        hold_back(ann)
        bob.open().bet(500)
        with refused("bank_cannot_cover") as refusal:
            cat.bet(1000)
        refusals.append((refusal.value.detail, refusal.value.facts))
    assert refusals[0] == refusals[1]


def test_a_bet_may_be_lowered_though_the_banker_is_past_their_limit():
    _, ann, bob = sit("ann bob")
    bob.open().bet(1000)
    limited(ann, day=0)
    bob.bet(500)
    with refused("bank_cannot_cover"):
        bob.bet(600)


@pytest.mark.parametrize(("short_by", "banker"), [(0, "ann"), (1, "cat")])
def test_the_bank_passes_one_whose_limit_cannot_cover_the_least_bet(short_by, banker):
    table, ann, bob, _ = sit("ann bob cat")
    limited(ann, day=2 * table.rules.min_bet - short_by)
    bob.open()
    assert table.round.banker == banker


def test_each_period_starts_afresh_and_the_tightest_binds():
    ann = limited(solo(), day=1000, week=1500, month=2200)
    assert remaining_limit(play(ann, LOSE, 1000)) == (0, "2030-01-02")
    ann.game.now += DAY_MS - 1
    assert remaining_limit(ann) == (0, "2030-01-02")
    ann.game.now += 1
    assert remaining_limit(ann) == (500, "2030-01-07")
    assert remaining_limit(play(ann, LOSE, 500)) == (0, "2030-01-07")
    ann.game.now += 5 * DAY_MS
    assert remaining_limit(play(ann, LOSE, 100)) == (600, "2030-02-01")
    ann.game.now += 25 * DAY_MS
    assert remaining_limit(ann) == (1000, "2030-02-02")


def test_a_week_runs_on_across_the_end_of_a_month():
    ann = solo()
    ann.game.now += 30 * DAY_MS
    play(limited(ann, week=1000, month=1000), LOSE, 600)
    ann.game.now += DAY_MS
    assert remaining_limit(play(ann, LOSE, 100)) == (300, "2030-02-04")


def test_of_two_limits_that_are_used_up_the_later_reset_is_told():
    assert remaining_limit(play(limited(solo(), day=500, month=500), LOSE, 500)) == (0, "2030-02-01")


def test_a_round_counts_on_the_day_that_it_ends():
    ann = limited(deal(LOSE, "TD 9C"), day=1500)
    ann.game.now += DAY_MS
    assert remaining_limit(ann.stand()) == (500, "2030-01-03")


def test_losses_count_from_the_first_limit_even_while_there_is_none():
    ann = limited(play(solo(), LOSE, 5000), day=1000)
    limited(play(ann, LOSE, 300), day=None)
    ann.game.now += DAY_MS
    play(ann, LOSE, 2000)
    assert remaining_limit(limited(ann, week=2500))[0] == 200


def test_a_clock_that_goes_back_over_midnight_forgets_nothing():
    limits = LossLimits.starting(OPENING_TIME).changed({"day": 1000}, OPENING_TIME)
    assert limits.remaining_limit(700, 0, OPENING_TIME - 1) == (300, OPENING_TIME + DAY_MS)


@pytest.mark.parametrize(
    ("asked", "then"),
    [
        ([500], Limit(500)),
        ([2000], Limit(1000, Loosening(2000, 24))),
        ([None], Limit(1000, Loosening(None, 24))),
        ([2000, 2000], Limit(1000, Loosening(2000, 24))),
        ([2000, 3000], Limit(1000, Loosening(3000, 25))),
        ([2000, None], Limit(1000, Loosening(None, 25))),
        ([None, 1000], Limit(1000)),
        ([2000, 500], Limit(500)),
        ([500, 1000], Limit(500, Loosening(1000, 25))),
    ],
)
def test_a_tighter_limit_holds_at_once_and_a_looser_one_waits(asked, then):
    """One request an hour, from hour 0."""
    limits = LossLimits.starting(0).changed({"day": 1000, "week": 9000}, 0)
    for hour, amount in enumerate(asked):
        limits = limits.changed({"day": amount}, hour * HOUR)
    pending = then.pending and Loosening(then.pending.amount, then.pending.at * HOUR)
    due = pending.at if pending else DAY_MS
    assert limits.in_force(due - 1) == {"day": Limit(then.amount, pending), "week": Limit(9000)}
    amount = pending.amount if pending else then.amount
    assert limits.in_force(due).get("day") == (amount and Limit(amount))


def test_a_loosening_that_has_come_is_what_the_next_change_is_measured_by():
    limits = LossLimits.starting(0).changed({"day": 1000}, 0).changed({"day": 5000}, 0)
    assert limits.changed({"day": 3000}, DAY_MS).in_force(DAY_MS) == {"day": Limit(3000)}


def test_periods_are_the_calendars():
    names = {"day": date.toordinal, "week": lambda day: day.isocalendar()[:2], "month": lambda day: day.month}

    def name(period, ms):
        return names[period]((datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=ms)).date())

    for midnight in range(OPENING_TIME, OPENING_TIME + 4 * 366 * DAY_MS, DAY_MS):
        for period in PERIODS:
            start, end = span_of(period, midnight)
            assert span_of(period, midnight + DAY_MS - 1) == (start, end)
            assert name(period, start) == name(period, midnight) == name(period, end - 1)
            assert name(period, midnight) not in (name(period, start - 1), name(period, end))
