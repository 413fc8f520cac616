"""Live standings."""

import pytest

from tests.tournaments.cup import create, deal, disqualify, entry_of, play, standings

NETS = {"ann": 100, "bob": 500, "cat": 100, "dan": -200, "eve": 100, "fay": 0, "gus": 500}
ORDER = [(1, "bob"), (1, "gus"), (3, "ann"), (3, "cat"), (3, "eve"), (6, "fay"), (7, "dan")]


@pytest.fixture(autouse=True)
def _played(operator):
    create(operator, *NETS, "idle")
    for player, net in NETS.items():
        play(operator, player, net)


def test_ties_share_a_rank_on_pages_of_any_size(operator):
    for limit in (1, 2, 3, 7, 50):
        assert standings(operator, "rank", "player", limit=limit) == ORDER
    assert [(entry_of(operator.acting_for(player))["rank"], player) for _, player in ORDER] == ORDER


def test_a_player_sees_names_and_no_other_id(operator):
    cat = operator.token_for("cat")
    rows = standings(cat, "display_name", "player", "you")
    assert rows[2:4] == [("Ann", None, False), ("Cat", "cat", True)]
    page = cat.get("tournaments/cup/standings", limit=1).ok()
    assert "bob" not in str(page)
    cat.get("tournaments/cup/standings", around="bob").refused("forbidden")
    cat.get("tournaments/cup/standings", unranked="true").refused("forbidden")


@pytest.mark.parametrize(
    ("around", "expected"),
    [("cat", ORDER[2:5]), ("bob", ORDER[:3]), ("dan", ORDER[4:]), ("idle", []), ("x", [])],
)
def test_around_centres_a_full_page(operator, around, expected):
    page = operator.get("tournaments/cup/standings", around=around, limit=3).ok()["data"]
    assert [(row["rank"], row["player"]) for row in page] == expected


def test_a_page_follows_its_cursor_even_if_that_entrant_has_moved(operator):
    cursor = operator.get("tournaments/cup/standings", limit=4).ok()["next_cursor"]
    play(operator, "cat", 5000)
    assert standings(operator, "rank", "player", cursor=cursor) == [(4, "eve"), (6, "fay"), (7, "dan")]
    operator.get("tournaments/cup/standings", cursor=cursor + "0").invalid("/cursor")


def test_an_open_bet_does_not_lower_a_rank(operator):
    deal(operator, "bob", amount=9000).ok()
    assert standings(operator, "rank", "player", "chips", "rounds_left")[0] == (1, "bob", 10_500, 1)


def test_the_rest_move_up_past_the_disqualified_whom_only_the_operator_can_list(operator):
    disqualify(operator, "bob").ok()
    assert standings(operator, "rank", "player")[:2] == [(1, "gus"), (2, "ann")]
    assert standings(operator, "rank", "player", "status", "reason", unranked="true", limit=7)[6:] == [
        (None, "bob", "disqualified", "Two accounts."),
        (None, "idle", "playing", None),
    ]
