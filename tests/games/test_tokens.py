"""A token with `games` plays those and nothing else."""

import pytest

from tests.books.play import seat
from tests.games.lobby import change, create, ids


@pytest.fixture(autouse=True)
def games(operator):
    create(operator, metadata={"margin": "secret"}).ok()
    create(operator, "bonus", currency="GEMS", rules={"blackjack_pays": [2, 1]}).ok()
    create(operator, "other").ok()


def test_the_lobby_has_its_enabled_games_in_its_order(operator):
    token = operator.token_for("ann", games=["vip", "bonus", "vip"])
    first = token.get("games", limit=1).ok()
    assert [first["data"][0]["id"], *ids(token, cursor=first["next_cursor"])] == ["vip", "bonus"]
    assert first["data"][0].keys() >= {"rules", "text", "ruleset"}
    assert not {"metadata", "updated_by"} & {*first["data"][0], *token.get("games/vip").ok()}
    assert token.get("me/access").ok()["games"] == ["vip", "bonus"]
    token.get("games/other").refused("not_found")
    change(operator, enabled=False).ok()
    assert (ids(token), ids(token, enabled="false")) == (["bonus"], [])
    assert (ids(operator), ids(operator, enabled="false")) == (["other", "bonus", "vip"], ["vip"])


def test_a_lobby_of_a_hundred_games_is_one_page(operator):
    many = [create(operator, f"game-{n}").ok()["id"] for n in range(100)]
    assert ids(operator.token_for("ann", games=many), limit=200) == many


def test_with_one_game_it_need_not_name_it(operator):
    token = operator.token_for("ann", games=["bonus"])
    for made in (token.post("rounds").ok(), token.post("tables").ok()):
        assert (made["game"], made["currency"]) == ("bonus", "GEMS")
    token.post("rounds", currency="PLAY").invalid("/currency")
    token.post("rounds", ruleset="classic").refused("game_changed")
    operator.token_for("ann", games=["vip", "bonus"]).post("rounds").invalid("/game")


def test_it_plays_and_lists_nothing_else(operator, ann):
    token = operator.token_for("ann", games=["vip", "bonus"])
    for what in ({"game": "other"}, {"game": "nowhere"}, {"ruleset": "classic"}):
        token.post("rounds", **what).refused("forbidden")
        token.post("tables", **what).refused("forbidden")
    for what in ({"game": "other"}, {"ruleset": "classic"}):
        token.move(ann.post("rounds", **what).ok(), "bet", amount=100).refused("forbidden")
        table = seat(operator, "ann", bank="house", listed=True, overflow=True, **what)["id"]
        token.post("rounds", table=table).refused("forbidden")
        token.post(f"tables/{table}/join").refused("forbidden")
        token.post(f"tables/{table}/bots").refused("forbidden")
    own = seat(operator, game="vip", listed=True)
    assert (ids(token, "tables"), ids(token, "rounds"), ids(token, "rulesets")) == ([own["id"]], [], [])
    token.post(f"tables/{own['id']}/join").ok()


def test_other_tokens_play_the_games_that_their_lists_allow(operator):
    by_currency = operator.token_for("ann", currencies=["PLAY"])
    assert ids(by_currency) == ["other", "vip"]
    by_currency.post("rounds", game="vip").ok()
    by_currency.post("rounds", game="bonus").refused("forbidden")
    by_ruleset = operator.token_for("ann", rulesets=["classic"])
    assert ids(by_ruleset) == []
    by_ruleset.post("rounds", game="vip").refused("forbidden")


def test_its_games_must_exist_and_replace_the_other_lists(operator, live_operator):
    operator.post("players/ann/tokens", games=["vip", "nowhere"]).invalid("/games/1")
    operator.post("players/ann/tokens", games=["vip"], currencies=["PLAY"]).invalid("/currencies")
    create(live_operator, bank="players").ok()
    assert ids(live_operator.token_for("ann", games=["vip"])) == ["vip"]
