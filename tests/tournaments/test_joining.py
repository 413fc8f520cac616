"""Joining a tournament, and its buy-in."""

from functools import partial

import pytest

from blackjack.engine.refusal import Refusal
from blackjack.service.core.caller import Caller, Request
from blackjack.service.history.personal_data.erasure import erase_player
from tests.books.play import seat
from tests.support.crowd import at_once
from tests.tournaments.cup import create, end, entry_of, entry_rows, join, play, read

pytestmark = pytest.mark.usefixtures("sound_books")


def test_the_buy_in_is_a_stake_that_stays_in_play(operator, ann):
    create(operator)
    entry = join(ann, display_name="Annie").ok(201)["entry"]
    assert (entry["chips"], entry["rounds_left"], entry["rank"]) == (10_000, 3, None)
    assert (entry["display_name"], entry["status"]) == ("Annie", "playing")
    assert ann.balance() == (99_500, 500)
    [row] = entry_rows(operator)
    assert (row["kind"], row["amount"], row["round"]) == ("stake", 500, entry["id"])


def test_it_is_taken_once_however_often_the_join_is_sent(operator, ann):
    create(operator)
    answers = at_once(*[partial(join, ann)] * 12)
    assert sorted(answer.status for answer in answers) == [200] * 11 + [201]
    assert len({answer.body["entry"]["id"] for answer in answers}) == 1
    assert (ann.balance(), read(operator)["entrants"]) == ((99_500, 500), 1)


def test_a_crowd_takes_exactly_the_places_that_there_are(operator):
    create(operator, max_entrants=5)
    answers = at_once(*(partial(join, operator.acting_for(f"p{number}")) for number in range(20)))
    refusals = [answer.refused("tournament_full") for answer in answers if answer.status != 201]
    assert (len(refusals), read(operator)["entrants"], len(entry_rows(operator))) == (15, 5, 5)


def test_a_free_tournament_moves_no_money(operator, ann):
    create(operator, "ann", buy_in=0, currency="GOLD")
    assert entry_rows(operator) == []
    assert entry_of(ann)["chips"] == 10_000


def test_a_player_who_cannot_pay_is_not_entered(operator, ann):
    create(operator, buy_in=100_001)
    join(ann).refused("insufficient_funds")
    assert (entry_of(ann), read(operator)["entrants"]) == (None, 0)


def test_a_wallet_needs_room_for_the_first_prize(operator, ann):
    create(operator, prizes=[{"amount": 10**13}])
    join(ann).refused("balance_limit")


def test_one_can_join_before_the_start_but_not_play(operator, ann):
    assert create(operator, "ann", starts_at="2098-01-01")["status"] == "scheduled"
    ann.post("rounds", tournament="cup").refused("tournament_not_started")


def test_nobody_joins_after_the_end(operator, ann, bob):
    create(operator, "ann")
    end(operator)
    join(bob).refused("tournament_ended")
    join(ann).ok(200)


def test_a_tokens_name_comes_before_the_players_choice(operator):
    create(operator)
    ann = operator.token_for("ann", display_name="Ann B.")
    assert join(ann, display_name="The boss").ok()["entry"]["display_name"] == "Ann B."


@pytest.mark.parametrize("measure", ["suspend", "exclude"])
def test_a_suspended_or_excluded_player_cannot_join(operator, ann, measure):
    create(operator)
    operator.post(f"players/ann/{measure}", until="2099-01-01").ok()
    join(ann).refused("player_suspended")


def test_a_bot_cannot_join(operator):
    create(operator)
    [bot] = operator.post(f"tables/{seat(operator)['id']}/bots").ok()["players"]
    join(operator.acting_for(bot["player"])).refused("forbidden")


def test_a_pause_stops_joins_and_new_rounds(operator, ann, bob):
    create(operator, "ann")
    operator.post("maintenance").ok()
    join(bob).refused("paused")
    ann.post("rounds", tournament="cup").refused("paused")


def test_the_buy_in_counts_against_loss_limits_and_chips_do_not(operator, ann):
    operator.post("players/ann/limits", currency="PLAY", loss_per_day=800).ok()
    create(operator, "ann")
    create(operator, id="second")
    assert join(ann, "second").refused("loss_limit")["remaining"] == 300
    play(operator, "ann", -5000)
    assert ann.post("rounds", amount=400).refused("loss_limit")["remaining"] == 300


@pytest.mark.parametrize(
    ("ending", "remaining"), [("test/tournaments/cup/end", 500), ("tournaments/cup/cancel", 800)]
)
def test_the_limits_count_what_the_entry_cost_in_the_end(operator, ann, ending, remaining):
    operator.post("players/ann/limits", currency="PLAY", loss_per_month=800).ok()
    create(operator, "ann", prizes=[{"amount": 200}])
    play(operator, "ann", 1000)
    operator.post(ending).ok()
    refusal = ann.post("rounds", amount=900).refused("loss_limit")
    # A month may have begun since the settlement, and then nothing has been lost in it.
    assert refusal["remaining"] == remaining or refusal["resets_at"][:7] > _month_after(read(operator))


def _month_after(tournament):
    year, month = map(int, tournament["finished_at"][:7].split("-"))
    return f"{year + month // 12}-{month % 12 + 1:02}"


def test_joins_that_race_cannot_pass_a_loss_limit_together(operator, ann):
    operator.post("players/ann/limits", currency="PLAY", loss_per_day=1200).ok()
    ids = [create(operator, id=f"cup{number}")["id"] for number in range(6)]
    answers = at_once(*(partial(join, ann, id) for id in ids))
    assert sorted(answer.status for answer in answers) == [201] * 2 + [409] * 4
    assert ann.balance() == (99_000, 1000)


def test_an_entrant_cannot_be_erased_until_the_tournament_is_over(operator, redis, book):
    create(operator, "ann", buy_in=0)
    # The request only checks that there is an archive, which the shared server lacks.
    erase = partial(erase_player, Request(redis, Caller(book), archive=object()), "ann", hot_seconds=10**9)
    with pytest.raises(Refusal, match="tournament that is not over"):
        erase()
    end(operator)
    assert erase().status == 202
