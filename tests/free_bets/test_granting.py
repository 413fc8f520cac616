"""Granting, listing and revoking free bets."""

from collections import Counter
from functools import partial

import pytest

from blackjack.service.promotions.free_bets.granting import MOST_LIVE_GRANTS
from tests.free_bets.grants import (
    LOSS,
    give,
    give_and_let_expire,
    grant,
    play_free,
    read,
    remaining,
    revoke,
)
from tests.games.lobby import change, create, ids
from tests.support.crowd import at_once


def test_a_grant_moves_no_money_and_its_player_sees_only_its_terms(operator):
    ann = operator.token_for("ann")
    made = give(operator, promotion="lapsed-players")
    assert made == read(operator) == operator.get("players/ann/free-bets").ok()["data"][0]
    assert (made["status"], made["promotion"], made["cost"]) == ("live", "lapsed-players", 0)
    terms = {"game": "vip", "currency": "PLAY", "amount": 1000, "count": 3, "remaining": 3}
    assert ann.get("me/free-bets").ok()["data"] == [
        {"id": "welcome", **terms, "expires_at": "2099-01-01T00:00:00.000Z"}
    ]
    assert ann.balance() == (100_000, 0)


def test_a_reference_grants_once_whatever_has_become_of_it(operator):
    create(operator).ok()
    assert Counter(each.status for each in at_once(*[partial(grant, operator)] * 6)) == {201: 1, 200: 5}
    for other in ({"player": "bob"}, {"count": 4}, {"amount": 500}, {"expires_at": "2098-01-01"}):
        grant(operator, **other).refused("reference_conflict")
    revoke(operator).ok()
    assert grant(operator).ok(200)["status"] == "revoked"
    assert remaining(operator.acting_for("ann")) == {}
    operator.post("transfers", reference="welcome", player="ann", direction="in", amount=1).ok(201)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("amount", 50),
        ("amount", 150),
        ("amount", 100_100),
        ("amount", "1000"),
        ("count", 0),
        ("count", 1001),
        ("expires_at", "2020-01-01"),
        ("expires_at", None),
        ("game", "friendly"),
        ("promotion", "=SUM(A1)"),
    ],
)
def test_bad_terms_name_their_field_and_leave_the_reference_free(operator, field, value):
    create(operator).ok()
    create(operator, "friendly", bank="players").ok()
    grant(operator, **{field: value}).invalid(f"/{field}")
    assert ids(operator, "players/ann/free-bets") == []
    grant(operator).ok(201)


def test_an_unknown_game_and_another_players_grant_are_not_found(operator):
    grant(operator).refused("not_found")
    give(operator)
    operator.get("players/bob/free-bets/welcome").refused("not_found")
    revoke(operator, player="bob").refused("not_found")
    operator.token_for("bob").post("rounds", free_bet="welcome").refused("not_found")
    assert read(operator)["remaining"] == 3


def test_an_excluded_player_is_refused_and_a_suspended_one_waits(operator):
    made = give(operator)
    operator.post("players/ann/exclude", until="2099-01-01").ok()
    grant(operator, "more").refused("player_excluded")
    assert grant(operator).ok(200) == made
    operator.post("players/bob/suspend").ok()
    grant(operator, "for-bob", "bob").ok(201)
    for player, reference in (("ann", "welcome"), ("bob", "for-bob")):
        operator.acting_for(player).post("rounds", free_bet=reference).refused("player_suspended")
    operator.delete("players/bob/suspend").ok()
    assert play_free(operator, reference="for-bob", player="bob")["you"]["net"] == 1000


def test_a_player_has_a_limited_number_of_live_grants_even_in_a_race(operator):
    give_and_let_expire(operator)
    for number in range(MOST_LIVE_GRANTS - 2):
        grant(operator, f"old-{number}", count=1).ok(201)
    racing = at_once(*(partial(grant, operator, f"new-{number}") for number in range(8)))
    assert Counter(each.body.get("code") for each in racing) == {None: 2, "too_many_free_bets": 6}
    assert len(remaining(operator.acting_for("ann"))) == MOST_LIVE_GRANTS

    revoke(operator, "old-0").ok()
    play_free(operator, LOSS, reference="old-1")
    assert [grant(operator, f"last-{number}").status for number in range(3)] == [201, 201, 409]


def test_the_operators_list_is_paged_and_has_ended_grants_too(operator):
    references = [letter * 255 for letter in "abc"]
    for reference in references:
        give(operator, reference, count=1)
    revoke(operator, references[0]).ok()
    play_free(operator, reference=references[1])
    listed, query = [], {"limit": 1}
    while query.get("cursor", True):
        page = operator.get("players/ann/free-bets", **query).ok()
        listed += [(each["id"], each["status"]) for each in page["data"]]
        query["cursor"] = page["next_cursor"]
    assert listed == list(zip(references, ("revoked", "spent", "live"), strict=True))[::-1]
    for reference, status in listed:
        assert ids(operator, "players/ann/free-bets", status=status) == [reference]


def test_a_token_sees_and_plays_only_the_free_bets_of_its_games(operator):
    give(operator)
    create(operator, "penny").ok()
    grant(operator, "pennies", game="penny", expires_at="2098-01-01").ok()
    assert list(remaining(operator.token_for("ann"))) == ["pennies", "welcome"]
    ann = operator.token_for("ann", games=["penny"])
    assert remaining(ann) == {"pennies": 3}
    ann.post("rounds", free_bet="welcome").refused("forbidden")
    assert ann.post("rounds", free_bet="pennies").ok(201)["game"] == "penny"


def test_a_grant_can_be_made_before_its_game_is_enabled(operator):
    create(operator, enabled=False).ok()
    give(operator)
    operator.acting_for("ann").post("rounds", free_bet="welcome").refused("game_disabled")
    change(operator, enabled=True).ok()
    assert play_free(operator)["you"]["net"] == 1000
