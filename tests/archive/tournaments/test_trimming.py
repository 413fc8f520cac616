"""A tournament that is over leaves Redis, and reads the same from SQL."""

from unittest.mock import patch

import pytest

from blackjack.archive import schema
from blackjack.service.background import trimmer
from blackjack.store import keys
from blackjack.store.history import inspection, trimming
from tests.archive.history import pages
from tests.archive.site import Site
from tests.archive.test_adjustments import database_down
from tests.archive.tournaments.past import (
    NETS,
    archive_and_trim,
    findings,
    left_in_redis,
    play_the_cup,
)
from tests.books.play import follow, lose
from tests.tournaments import crowd, cup


def everything(operator):
    """All that can be read of the cup."""
    read = {"list": pages(operator, "tournaments", 1), "rounds": pages(operator, "rounds", tournament="cup")}
    for limit in (1, 2, 3, 50):
        for unranked in ("true", "false"):
            read[limit, unranked] = pages(operator, "tournaments/cup/standings", limit, unranked=unranked)
            for player in (*NETS, "nobody"):
                query = {"limit": limit, "unranked": unranked, "around": player}
                read[limit, unranked, player] = operator.get("tournaments/cup/standings", **query).ok()
    for player in map(operator.acting_for, NETS):
        entry = cup.entry_of(player)
        read[player.player] = [
            pages(player, "tournaments"),
            cup.read(player),
            pages(player, "tournaments/cup/standings", 2),
            [player.get(f"rounds/{round['id']}").ok() for round in pages(player, "rounds", tournament="cup")],
            follow(operator, round=entry["id"]),
            operator.get(f"tournament-entries/{entry['id']}").ok(),
            pages(operator, f"players/{player.player}/tournament-entries", 1),
            operator.get(f"players/{player.player}/export").ok()["tournament_entries"],
        ]
    return read | {"cup": cup.read(operator), "outsider": cup.read(operator.acting_for("nobody"))}


@pytest.mark.parametrize("ending", ["test/tournaments/cup/end", "tournaments/cup/cancel"])
def test_it_reads_the_same_once_it_has_left_redis(site, ending):
    operator = site.operator
    play_the_cup(operator)
    lose(operator, "ann")
    operator.post(ending).ok()
    site.archive()
    with patch.object(inspection, "PAGE", 4):
        before = unclocked(site)
        assert len(before["rounds"]) == 5
        assert before["ann"][4][0]["kind"] == "stake"
        assert findings(site) == []
        archive_and_trim(site)
        assert left_in_redis(site) == []
        assert not inspection.exists(site.redis, site.book, keys.TOURNAMENTS)
        assert unclocked(site) == before
        assert findings(site) == []
    cup.ask_for(operator, buy_in=1).refused("tournament_exists")
    cup.join(operator.acting_for("gus")).refused("tournament_ended")
    cup.disqualify(operator, "ann").refused("tournament_ended")
    assert left_in_redis(site) == []


def test_a_players_entries_are_listed_newest_first_from_both_stores(site):
    operator = site.operator
    for id in ("first", "second", "third"):
        cup.create(operator, "ann", "bob", id=id)
    cup.disqualify(operator, "ann", "second").ok()
    for id in ("first", "second"):
        operator.post(f"tournaments/{id}/cancel").ok()
    archive_and_trim(site)
    for limit in (1, 2, 3):
        listed = pages(operator, "players/ann/tournament-entries", limit)
        assert [(each["tournament"], each["reason"]) for each in listed] == [
            ("third", None),
            ("second", "Two accounts."),
            ("first", None),
        ]
    operator.get("tournament-entries/ent_0").refused("not_found")


def unclocked(site):
    def without_time(value):
        if isinstance(value, dict):
            return {name: without_time(each) for name, each in value.items() if name != "server_time"}
        return [*map(without_time, value)] if isinstance(value, list) else value

    return without_time(everything(site.operator))


def test_one_that_is_running_stays_and_needs_no_database(site):
    operator = site.operator
    play_the_cup(operator)
    cup.ask_for(operator, id="old").ok(201)
    operator.post("tournaments/old/cancel").ok()
    archive_and_trim(site)
    assert findings(site) == []
    with database_down():
        assert cup.join(operator.acting_for("gus")).ok(201)["entrants"] == 7
        assert cup.read(operator.acting_for("nobody"))["entry"] is None
        assert cup.play(operator, "ann", 1000)["entry"]["chips"] == 13_000
        cup.ask_for(operator, id="new").ok(201)
        assert cup.ask_for(operator, id="old").status == 503
        assert [each["id"] for each in pages(operator, "tournaments", status="running")] == ["new", "cup"]
    assert [each["id"] for each in pages(operator, "tournaments", 1)] == ["new", "old", "cup"]
    assert cup.end(operator)["prizes_paid"] == 1300
    site.archive()
    assert findings(site) == []


def test_it_goes_a_page_at_a_time_and_reads_whole_when_that_is_interrupted(site):
    operator = site.operator
    cup.create(operator)
    for number in range(25):
        crowd.enter(site.redis, site.book, f"p{number}", 100 * (1 + number % 5))
    cup.end(operator)
    before, sizes, drop = (
        cup.standings(operator, "rank", "player", "prize"),
        [],
        trimming.drop_tournament_entries,
    )

    def only_once(redis, book, member, entries, token):
        sizes.append(len(entries))
        return len(sizes) == 1 and drop(redis, book, member, entries, token)

    with patch.object(inspection, "PAGE", 10), patch.object(trimming, "drop_tournament_entries", only_once):
        archive_and_trim(site)
    assert (sizes, inspection.size(site.redis, site.book, keys.standings("cup"))) == ([10, 10], 15)
    assert cup.standings(operator, "rank", "player", "prize", limit=7) == before
    assert findings(site) == []
    archive_and_trim(site)
    assert left_in_redis(site) == []


def test_it_stays_until_sql_has_every_entry_as_it_ended(site):
    play_the_cup(site.operator)
    cup.end(site.operator)
    site.archive()
    before, rows = cup.standings(site.operator, "player", "chips"), schema.tournament_entries
    with site.database.writing() as connection:
        connection.execute(rows.update().where(rows.c.rank == 1).values(chips=1))
    archive_and_trim(site)
    assert keys.tournament("cup") in left_in_redis(site)
    archive_and_trim(site)
    assert (left_in_redis(site), cup.standings(site.operator, "player", "chips")) == ([], before)


def test_in_test_mode_it_expires_and_its_id_stays_used(site):
    operator = site.operator
    play_the_cup(operator)
    cup.end(operator)
    site.archive()
    site.trim(after_days=400)
    tables = ("tournaments", "tournament_entries", "tournament_quarters", "rounds", "ledger_rows")
    assert site.rows(*tables) == {table: [] for table in tables}
    assert (operator.get("tournaments/cup").status, pages(operator, "tournaments")) == (404, [])
    cup.ask_for(operator).refused("tournament_exists")
    assert findings(site) == []


def test_with_no_archive_a_test_book_drops_it_by_age(tmp_path):
    with Site(tmp_path, None) as site:
        operator, far_ahead = site.operator, 2**42
        play_the_cup(operator)
        list(trimmer.trim(site.redis, site.book, far_ahead))
        assert findings(site) == []
        assert cup.end(operator)["prizes_paid"] == 1300
        assert findings(site) == []
        list(trimmer.trim(site.redis, site.book, far_ahead))
        assert (left_in_redis(site), operator.get("tournaments/cup").status) == ([], 404)
        assert findings(site) == []
