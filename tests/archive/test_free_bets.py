"""Free bets in the archive: reports, lists, the feed, trimming, rewinds, the audit, export and erasure."""

import time
from unittest.mock import patch

from msgspec.structs import replace

from blackjack.archive import schema
from blackjack.archive.queries.free_bets import FreeBets
from blackjack.service.archiver.retention.trimming import trim_archived
from blackjack.service.audit import audit
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.history import trimming
from blackjack.store.outbox.link import read_link
from blackjack.store.snapshot import load
from tests.archive.feed import feed_of
from tests.archive.history import names_in_redis
from tests.archive.site import BOOK, Site
from tests.archive.test_adjustments import database_down, findings
from tests.books.play import follow, lose
from tests.free_bets.grants import LOSS, PUSH, give, grant, play_free, read, remaining, revoke
from tests.games.lobby import ids

KEYS_OF_GRANTS = ("freebet", "free-bets", "ending-free-bets", "player-free-bets", "live-free-bets")


def totals(operator, path, *names):
    rows = operator.get(path).ok()["data"]
    return [sum(row[name] for row in rows) for name in names]


def test_reports_show_the_cost_apart_and_agree_with_the_ledger(site):
    operator = site.operator
    give(operator, count=5, promotion="spring")
    give(operator, "for-bob", "bob", promotion="spring")
    give(operator, "alone", "bob")
    lose(operator, "ann", game="vip", amount=300)
    site.archive()
    of_real_play = {path: operator.get(path).ok()["data"] for path in ("reports/edge", "leaderboard")}
    stats = operator.get("players/ann/stats").ok()

    play_free(operator, "AS KH", actions="")
    play_free(operator, "6S 5H", "double", "TS")
    play_free(operator, "6S 5H", "double", "2S")
    play_free(operator, PUSH)
    play_free(operator, LOSS, reference="for-bob", player="bob")
    play_free(operator, actions="", reference="for-bob", player="bob")
    site.archive()
    figures = ("rounds", "staked", "returned", "free_bet_cost", "house_net")
    for report in ("summary", "summary?game=vip", "revenue", "revenue?game=vip&by=hour"):
        assert totals(operator, f"reports/{report}", *figures) == [1, 2300, 2000, 2500, -2200], report
    assert totals(operator, "reports/revenue", "free_bet_rounds") == [5]
    house = [
        row["amount"] * (1 if row["to"] == "house" else -1) for row in follow(operator) if not row["player"]
    ]
    assert [sum(house)] == totals(operator, "reports/transfers", "house_net") == [-2200]
    assert {path: operator.get(path).ok()["data"] for path in of_real_play} == of_real_play
    assert operator.get("players/ann/stats").ok() == stats

    named = ("promotion", "grants", "players", "count", "used", "remaining", "cost")
    rows = operator.get("reports/free-bets").ok()["data"]
    assert {tuple(row[name] for name in named) for row in rows} == {
        ("spring", 2, 2, 8, 4, 3, 2500),
        (None, 1, 1, 3, 0, 3, 0),
    }
    assert totals(operator, "reports/free-bets?promotion=spring&game=vip&currency=PLAY", "cost") == [2500]
    assert operator.get("reports/free-bets", until="2020-01-01").ok()["data"] == []
    first = operator.get("free-bets", promotion="spring", limit=1).ok()
    rest = operator.get("free-bets", promotion="spring", cursor=first["next_cursor"]).ok()
    assert {each["id"]: each["cost"] for each in first["data"] + rest["data"]} == {
        "welcome": 2500,
        "for-bob": 0,
    }
    assert findings(site) == []


def test_an_ended_grant_leaves_redis_and_its_reference_stays_used(site):
    operator, ann = site.operator, site.operator.acting_for("ann")
    granted = give(operator, count=1)
    round = play_free(operator)
    give(operator, "revoked")
    revoked = revoke(operator, "revoked").ok()
    give(operator, "in-play")
    open = play_free(operator, actions="", reference="in-play")
    revoke(operator, "in-play").ok()
    give(operator, "live")
    listed = operator.get("players/ann/free-bets").ok()
    site.archive()
    site.trim(after_days=4)
    assert names_in_redis(site.redis, BOOK, "freebet") == ["freebet:in-play", "freebet:live"]

    assert operator.get("players/ann/free-bets").ok() == operator.get("free-bets").ok() == listed
    assert grant(operator, count=1).ok(200) == read(operator)
    assert revoke(operator, "revoked").ok() == revoked
    grant(operator, player="bob").refused("reference_conflict")
    ann.post("rounds", free_bet="welcome").refused("no_free_bets_left")
    assert ann.get(f"rounds/{round['id']}").ok()["free_stake"] == round["free_stake"]
    assert feed_of(operator, types="free_bet.granted")[0]["data"] == granted
    assert feed_of(operator, types="free_bet.revoked")[0]["data"] == revoked
    assert feed_of(operator, types="round.ended")[0]["data"]["free_bet"] == "welcome"
    with database_down():
        assert grant(operator, count=1).status == 503
        grant(operator, "new").ok(201)
        assert ann.act(open, "stand").ok()["you"]["net"] == 1000
        assert (
            set(remaining(ann))
            == set(ids(operator, "players/ann/free-bets", status="live"))
            == {"live", "new"}
        )
    site.archive()
    assert findings(site) == []

    site.trim(after_days=200 * 365)
    assert names_in_redis(site.redis, BOOK, *KEYS_OF_GRANTS) == []
    assert (grant(operator, "live").status, site.count("free_bets"), site.count("free_bet_quarters")) == (
        200,
        5,
        0,
    )


def test_a_grant_that_is_played_as_it_is_trimmed_stays(site):
    give(site.operator)
    site.archive()
    drop = trimming.drop_grants

    def play_first(*args):
        play_free(site.operator, actions="")
        return drop(*args)

    with patch.object(trimming, "drop_grants", play_first):
        list(trim_archived(site.stores, Settings(), BOOK, int((time.time() + 200 * 365 * 86_400) * 1000)))
    assert remaining(site.operator.acting_for("ann")) == {"welcome": 2}


def test_a_grant_stays_until_its_copy_is_right(site):
    give(site.operator, count=1)
    play_free(site.operator)
    site.archive()
    with site.database.writing() as connection:
        connection.execute(schema.free_bets.update().values(cost=1))
    site.trim(after_days=4)
    assert names_in_redis(site.redis, BOOK, "freebet") == ["freebet:welcome"]
    site.archive()
    site.trim(after_days=4)
    assert (names_in_redis(site.redis, BOOK, "freebet"), read(site.operator)["cost"]) == ([], 1000)


def test_after_redis_goes_back_sql_has_the_grants_as_redis_does(site):
    operator = site.operator
    give(operator)
    play_free(operator)
    site.archive()
    backup = site.back_up_redis()
    play_free(operator, "AS KH", actions="")
    give(operator, "lost")
    site.archive()
    site.restore_redis(backup)
    site.archive()
    [rewound] = feed_of(operator, types="book.rewound")
    assert rewound["data"]["free_bets"] == ["lost"]
    assert totals(operator, "reports/free-bets", "grants", "used", "cost") == [1, 1, 1000]
    assert totals(operator, "reports/revenue", "free_bet_rounds", "free_bet_cost") == [1, 1000]
    grant(operator, "lost", count=1).ok(201)
    site.archive()
    assert findings(site) == []


def test_the_export_has_them_and_an_erasure_revokes_them(site):
    operator = site.operator
    give(operator, player="ann-lee", promotion="likely-to-leave")
    play_free(operator, player="ann-lee")
    site.archive()
    made = read(operator, player="ann-lee")
    assert operator.get("players/ann-lee/export", full="true").ok()["free_bets"] == [made]
    export = operator.get("players/ann-lee/export").ok()
    assert export["free_bets"] == [made | {"promotion": None}]
    assert "likely-to-leave" not in str(export)

    alias = operator.delete("players/ann-lee").ok(202)["alias"]
    grant(operator, "more", "ann-lee").refused("player_erasing")
    site.archive()
    site.trim(after_days=4)
    site.archive()
    assert "ann-lee" not in str(site.back_up_database()) + str(site.back_up_redis())
    [kept] = operator.get(f"players/{alias}/free-bets").ok()["data"]
    assert (kept["player"], kept["status"], kept["cost"]) == (alias, "revoked", 1000)
    assert remaining(operator.acting_for("ann-lee")) == {}
    grant(operator, player="ann-lee", promotion="likely-to-leave").refused("reference_conflict")
    assert findings(site) == []


def miscount(site, **wrong):
    name = keys.free_bet("welcome")
    stored = load(site.redis, site.book, [name]).need(name, FreeBetGrant)
    site.redis.call("SET", site.book.key(name), codec.pack_document(replace(stored, **wrong), ["game:vip"]))


def test_the_audit_finds_a_grant_that_its_rounds_do_not_explain(tmp_path, new_database):
    with Site(tmp_path / "redis", new_database.migrated(), live=True, allow_unsafe_redis=True) as site:
        give(site.operator, count=1)
        round = site.operator.acting_for("ann").post("rounds", free_bet="welcome").ok()
        miscount(site, open_rounds=[])
        assert f"round:{round['id']} has a free bet that freebet:welcome did not give it" in audit_of(site)
        miscount(site, open_rounds=[round["id"]])
        site.operator.post(f"rounds/{round['id']}/void").ok()
        assert audit_of(site) == []

        miscount(site, cost=5)
        wrong = ["freebet:welcome counts 0 bets used at a cost of 5, but its rounds come to 0 and 0"]
        assert audit_of(site) == wrong
        site.archive()
        assert audit_of(site) == wrong
        revoke(site.operator).ok()
        site.archive()
        site.trim(after_days=4)
        assert (names_in_redis(site.redis, site.book, "freebet"), audit_of(site)) == ([], wrong)


def audit_of(site):
    database = site.database if read_link(site.redis, site.book) else None
    return [*map(str, audit(site.redis, [site.book], database=database))]


def test_a_free_bet_that_is_played_while_the_audit_reads_its_grant_is_no_fault(tmp_path, new_database):
    with Site(tmp_path / "redis", new_database.migrated(), live=True, allow_unsafe_redis=True) as site:
        operator, played = site.operator, FreeBets.played
        give(operator)
        site.archive()
        site.trim()

        def after_a_free_bet(archived, references):
            # A push gives the bet back, and a live book cannot stack its cards.
            while read(operator)["used"] == 0:
                ann = operator.acting_for("ann")
                ann.play_out(ann.post("rounds", free_bet="welcome", deal=True).ok(201))
            site.archive()
            return played(archived, references)

        with patch.object(FreeBets, "played", after_a_free_bet):
            assert audit_of(site) == []
        assert read(operator)["used"] == 1
