"""Creating, listing and reading tournaments."""

from functools import partial

import pytest

from blackjack.service.core.caller import Caller, Request
from blackjack.service.promotions.tournaments import managing
from blackjack.service.promotions.tournaments.managing import MOST_OPEN_TOURNAMENTS, MOST_PRIZES
from tests.games import lobby
from tests.support.crowd import at_once
from tests.tournaments.cup import ask_for, create, end, join, read


def test_it_takes_the_games_rules_and_currency(operator):
    prizes = [{"pool_basis_points": 6667}, {"amount": 250}]
    made = create(operator, "ann", "bob", "cat", rules={"min_bet": 200}, prizes=prizes)
    assert (made["status"], made["currency"], made["rules"]["min_bet"]) == ("running", "PLAY", 200)
    assert (made["prizes"], made["entry"], made["finished_at"]) == (prizes, None, None)
    now = read(operator)
    assert (now["entrants"], now["pool"], now["prize_amounts"]) == (3, 1500, [1000, 250])


def test_a_repeat_answers_200_and_other_terms_under_the_id_are_refused(operator):
    made = create(operator)
    assert ask_for(operator).ok(200) == made
    ask_for(operator, buy_in=501).refused("tournament_exists")


@pytest.mark.parametrize(
    ("terms", "pointer"),
    [
        ({"id": "a:b"}, "/id"),
        ({"name": " "}, "/name"),
        ({"game": "friendly"}, "/game"),
        ({"buy_in": -1}, "/buy_in"),
        ({"stack": 99}, "/stack"),
        ({"rounds": 0}, "/rounds"),
        ({"ends_at": "2001-01-01T00:00:00Z"}, "/ends_at"),
        ({"starts_at": "2099-01-01T00:00:00Z"}, "/ends_at"),
        ({"prizes": [{}]}, "/prizes/0"),
        ({"prizes": [{"amount": 1}, {"amount": 1, "pool_basis_points": 1}]}, "/prizes/1"),
        ({"prizes": [{"pool_basis_points": 6000}, {"pool_basis_points": 4001}]}, "/prizes"),
        ({"prizes": [{"amount": 1}] * (MOST_PRIZES + 1)}, "/prizes"),
        ({"max_entrants": 0}, "/max_entrants"),
    ],
)
def test_bad_terms_are_refused_by_field(operator, terms, pointer):
    lobby.create(operator).ok()
    lobby.create(operator, "friendly", bank="players").ok()
    ask_for(operator, **terms).invalid(pointer)
    assert lobby.ids(operator, "tournaments") == []


def test_the_game_must_exist_and_be_enabled(operator):
    ask_for(operator).refused("not_found")
    lobby.create(operator, enabled=False).ok()
    ask_for(operator).refused("game_disabled")


def test_the_list_is_newest_first_and_can_be_narrowed(operator, ann):
    create(operator, id="old")
    end(operator, "old")
    create(operator, "ann", id="now", game="other")
    create(operator, id="later", starts_at="2098-01-01")
    listed = partial(lobby.ids, operator, "tournaments")
    assert listed() == ["later", "now", "old"]
    assert listed(status="scheduled,running") == ["later", "now"]
    assert listed(status="finished") == ["old"]
    assert listed(game="other") == ["now"]
    assert listed(cursor=operator.get("tournaments", limit=2).ok()["next_cursor"]) == ["old"]
    assert [bool(each["entry"]) for each in ann.get("tournaments").ok()["data"]] == [False, True, False]
    operator.get("tournaments", status="over").invalid("/status")


def test_a_token_has_only_the_tournaments_of_its_games(operator, other_operator):
    create(operator)
    create(operator, id="open", game="other")
    ann = operator.token_for("ann", games=["other"])
    assert lobby.ids(ann, "tournaments") == ["open"]
    for outsider in (ann, other_operator):
        outsider.get("tournaments/cup").refused("not_found")
        outsider.get("tournaments/cup/standings").refused("not_found")
    join(ann).refused("forbidden")
    ann.post("rounds", tournament="cup").refused("forbidden")


def test_a_book_has_a_limited_number_that_are_not_over(operator, redis, book):
    create(operator)
    for number in range(MOST_OPEN_TOURNAMENTS - 3):
        new = managing.NewTournament(f"t{number}", "A", "vip", 0, 1000, 1, ends_at=2**42, prizes=[])
        managing.create_tournament(Request(redis, Caller(book)), new)
    answers = at_once(*(partial(ask_for, operator, id=f"late{number}") for number in range(8)))
    assert sorted(answer.status for answer in answers) == [201] * 2 + [409] * 6
    ask_for(operator, id="next").refused("too_many_tournaments")
    operator.post("tournaments/cup/cancel").ok()
    ask_for(operator, id="next").ok(201)
