"""Rounds, statistics and reports for one game, also where games share a rule set."""

import pytest

from blackjack.engine.views.times import rfc3339
from blackjack.store.history.periods import QUARTER_MS
from tests.archive.history import pages
from tests.books.play import lose, play, play_at, seat
from tests.support.calendar import ms

PLAY = ("rounds", "staked", "returned", "house_net")


@pytest.fixture
def rounds(studio, book, operator):
    for id in ("low", "high"):
        operator.post("games", id=id, name=id, ruleset="classic", currency="PLAY").ok()
    raked = {"bank": "players", "rules": {"rake": {"basis_points": 500}}}
    operator.post("games", id="pals", name="Pals", ruleset="friends", currency="PLAY", **raked).ok()
    played = {
        "low": [lose(operator, "ann", game="low", amount=100), lose(operator, "bob", game="low", amount=200)],
        "high": [play(operator, "ann", game="high", amount=4000)],
        "pals": [play_at(operator, seat(operator, "bob", "ann", game="pals"), "bob", "ann")],
    }
    lose(operator, "ann", amount=800)
    studio.caught_up(book)
    return played


def test_the_list_of_rounds_in_either_store(studio, book, operator, rounds):
    for _ in ("in Redis", "in the archive"):
        for game, played in (*rounds.items(), ("unknown", [])):
            listed = [each["id"] for each in pages(operator, "rounds", game=game)]
            assert listed == [each["id"] for each in reversed(played)]
        studio.trim(book)


def test_statistics_and_the_edge(operator, rounds):
    def stats(client, path="players/ann/stats", **query):
        return [(row["rounds"], row["rake"], row["net"]) for row in client.get(path, **query).ok()["data"]]

    assert stats(operator) == [(4, 50, 4050)]
    assert stats(operator, game="low") == [(1, 0, -100)]
    assert stats(operator, game="pals") == [(1, 50, 950)]
    token = operator.token_for("ann", games=["low", "high"])
    assert stats(token, "me/stats") == [(2, 0, 3900)]
    assert stats(token, "me/stats", game="high") == [(1, 0, 4000)]
    assert token.get("me/stats", game="pals").status == 403
    [edge] = operator.get("reports/edge", game="low").ok()["data"]
    assert (edge["ruleset"], edge["rounds"], edge["hands_net"]) == ("classic", 2, 300)


def test_the_summary(operator, rounds):
    def summary(**query):
        rows = operator.get("reports/summary", **query).ok()["data"]
        return [sum(row[name] for row in rows) for name in (*PLAY, "grants")]

    start = ms(rounds["low"][0]["ended_at"]) // QUARTER_MS * QUARTER_MS
    for period in ({}, {"since": rfc3339(start)}):
        assert summary(game="low", **period) == [2, 300, 0, 300, 0]
        assert summary(game="high", **period) == [1, 4000, 8000, -4000, 0]
        assert summary(game="pals", **period) == [1, 1000, 2000, 50, 0]
    assert summary(game="low", until=rfc3339(start - 1)) == [0] * 5
