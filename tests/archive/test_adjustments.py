"""Adjustments in the archive: lists, the feed, trimming, rewinds, export and erasure."""

from unittest.mock import patch

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.service.audit import audit
from tests.archive.feed import feed_of
from tests.archive.history import names_in_redis
from tests.archive.site import BOOK
from tests.books.play import follow, lose
from tests.books.test_adjustments import adjust
from tests.support.redis_process import wait_until
from tests.support.wallet import Wallet
from tests.wallets import gems


def findings(site):
    return [*map(str, audit(site.redis, [BOOK], database=site.database))]


def database_down():
    return patch.object(Database, "ask", side_effect=ArchiveUnavailable("It is down."))


def test_it_reads_the_same_and_pays_once_after_it_and_its_round_have_left_redis(site):
    operator = site.operator
    round = lose(operator, "ann")
    first = adjust(operator, round).ok()
    site.archive()
    assert findings(site) == []
    stats = operator.get("players/ann/stats").ok()
    assert stats["data"][0]["net"] == -1000
    site.trim(after_days=4)
    assert names_in_redis(site.redis, BOOK, "round", "adjustment", "round-adjustments") == []

    assert adjust(operator, round).ok(200) == operator.get("adjustments/ticket-1").ok() == first
    adjust(operator, round, amount=1).refused("reference_conflict")
    second = adjust(operator, round, reference="ticket-2", amount=5).ok(201)
    site.archive()
    for path in ("adjustments", f"rounds/{round['id']}/adjustments"):
        assert operator.get(path).ok()["data"] == [second, first]
    assert [row["reference"] for row in follow(operator, round=round["id"])][-2:] == ["ticket-1", "ticket-2"]
    assert [event["data"] for event in feed_of(operator, types="adjustment.created")] == [first, second]
    assert operator.get("players/ann/stats").ok() == stats
    assert operator.acting_for("ann").balance() == (99_705, 0)
    assert findings(site) == []


def test_with_the_database_down_a_new_one_is_paid_and_a_trimmed_reference_is_not(site):
    operator = site.operator
    adjust(operator, lose(operator, "ann")).ok()
    site.archive()
    site.trim(after_days=4)
    round = lose(operator, "ann")
    with database_down():
        assert adjust(operator, round).status == 503
        made = adjust(operator, round, reference="ticket-2").ok(201)
        assert adjust(operator, round, reference="ticket-2").ok(200) == made
        assert operator.get(f"rounds/{round['id']}/adjustments").ok()["data"] == [made]
    assert operator.acting_for("ann").balance() == (99_400, 0)


def test_one_that_redis_lost_is_reported_and_its_credit_keeps_its_id(site):
    operator = site.operator
    with Wallet(ann=gems.START) as wallet:
        wallet.connect(operator, gems.GEMS)
        round = gems.play(operator, hand="TS 6H")
        site.archive()
        backup = site.back_up_redis()
        adjust(operator, round).ok(201)
        site.archive()
        site.restore_redis(backup)
        site.archive()
        [rewound] = feed_of(operator, types="book.rewound")
        assert (rewound["data"]["adjustments"], operator.get("adjustments").ok()["data"]) == (
            ["ticket-1"],
            [],
        )
        adjust(operator, round).ok(201)
        wait_until(lambda: len(wallet.bodies("credit", reason="adjustment")) == 2, "both credits")
        lost, again = wallet.bodies("credit", reason="adjustment")
        assert lost == again
    site.archive()
    assert findings(site) == []
    site.trim(after_days=4)
    assert findings(site) == []


def test_the_reason_is_kept_from_the_player_and_goes_with_an_erasure(site):
    operator = site.operator
    round = lose(operator, "ann")
    made = adjust(operator, round, reason="Ann Lee phoned").ok()
    site.archive()
    assert operator.get("players/ann/export", full="true").ok()["adjustments"] == [made]
    export = operator.get("players/ann/export").ok()
    assert export["adjustments"] == [made | {"reason": None}]
    assert "Ann Lee" not in str(export)

    alias = operator.delete("players/ann").ok(202)["alias"]
    adjust(operator, round, reference="ticket-2").refused("player_erasing")
    site.archive()
    site.trim(after_days=4)
    site.archive()
    assert operator.get("adjustments/ticket-1").ok() == made | {"player": alias, "reason": None}
    assert "Ann Lee" not in str(site.back_up_database()) + str(site.back_up_redis())
    adjust(operator, round, reference="ticket-2").invalid("/player")
    adjust(operator, round, alias, reference="ticket-2").refused("player_erasing")
    assert findings(site) == []


def test_every_report_has_it_once(site):
    operator = site.operator
    operator.post("games", id="vip", name="VIP", ruleset="classic", currency="PLAY").ok()
    assert adjust(operator, lose(operator, "ann", game="vip")).ok()["game"] == "vip"
    site.archive()
    for report in ("summary", "summary?game=vip", "revenue", "revenue?game=vip"):
        rows = operator.get(f"reports/{report}").ok()["data"]
        assert [sum(row[name] for row in rows) for name in ("adjustments", "house_net")] == [700, 300], report
    assert operator.get("leaderboard").ok()["data"][0]["value"] == -1000
