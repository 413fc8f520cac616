"""Each release's golden site, stopped in mid-play, is taken over by this release."""

from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest

from blackjack.archive.database import Database
from blackjack.archive.ranking import refreshing
from blackjack.engine.proof.check import prove
from blackjack.service.archiver.ranker import Ranker
from blackjack.service.audit import audit
from blackjack.store import keys
from tests.archive.feed import follow_feed
from tests.archive.history import names_in_redis, pages
from tests.archive.rebuild.losing import lose_and_rebuild, without_seeds
from tests.archive.site import Site
from tests.archive.test_finance_reports import gained, report
from tests.books.play import follow
from tests.store.golden import raw_book, raw_database
from tests.store.golden.samples import SETS, narrowed, read, steady
from tests.store.golden.write_site import GOLD, send
from tests.support.contract import check_response

OPEN = {"betting": 3, "insurance": 3, "playing": 3, "banker": 1}


@pytest.fixture(params=SETS, ids=lambda folder: folder.name)
def upgraded(request, tmp_path, new_database):
    folder, url = request.param / "site", new_database()
    if (folder / "database.json").exists():
        with closing(Database(url)) as database:
            raw_database.load(database, read(folder, "database"))
    # It may call nobody, since the wallet and the webhook that it remembers are long gone.
    with Site(tmp_path, url, live=True, outbound_allow=()) as site:
        facts, *requests = read(folder, "answers")
        site.redis.call("FLUSHALL")
        books = {"registry": raw_book.REGISTRY, "primary": raw_book.PRIMARY, "book": site.book}
        for name, book in books.items():
            raw_book.load(site.redis, book, read(folder, name))
        site.operator = replace(site.operator, secret=f"sk_live_{facts['secret']}")
        yield site, requests


def faults(site):
    return [str(finding) for finding in audit(site.redis, [site.book], database=site.database)]


def check_answers(site, requests):
    for request in requests:
        answer, then = send(site.operator, request), request["answer"]
        assert narrowed(steady(answer.ok()), then) == then, request["path"]
        assert answer.headers.get("Idempotent-Replayed") == ("true" if "key" in request else None)


def test_its_keys_receipts_and_cursors_get_the_same_answers_from_either_store(upgraded):
    site, requests = upgraded
    check_answers(site, [request for request in requests if "needs_archive" not in request])
    site.archive()
    site.trim(after_days=3650)
    site.archive()  # Trimming has carried out an erasure that was waiting.
    assert names_in_redis(site.redis, site.book, "transfer", "round-log") == []
    check_answers(site, requests)
    again = {"reference": "for-ann", "player": "ann", "direction": "in", "amount": 1}
    site.operator.post("transfers", **again, **GOLD).refused("reference_conflict")
    assert faults(site) == []


def test_its_dealt_rounds_finish_and_the_other_bets_come_back(upgraded):
    site, _ = upgraded
    operator = site.operator
    ids = [id for id in open_in_redis(site) if operator.get(f"rounds/{id}").ok()["currency"] == "GOLD"]
    found = Counter()
    for id in ids:
        round = operator.get(f"rounds/{id}").ok()
        if round["end_reason"] == "restarted":
            found["betting"] += 1
            assert operator.acting_for(round["hands"][0]["player"]).balance("GOLD") == (50_000, 0)
            continue
        found[round["status"]] += 1
        while round["waiting_on"]:
            player = operator.acting_for(round["waiting_on"][0]["player"])
            round = player.play_out(player.get(f"rounds/{id}").ok())
        assert round["status"] == "settled"
        assert prove(round).claim.hands
    assert found == OPEN

    operator.transfer("newcomer", "in", 100, **GOLD).ok()
    site.archive()
    site.trim()
    assert {round["id"] for round in pages(operator, "rounds", limit=50, status="ended")} >= set(ids)
    assert faults(site) == []


def test_its_reports_agree_with_its_ledger(upgraded):
    site, _ = upgraded
    site.archive()
    ledger = follow(site.operator)
    revenue, transfers = (
        report(site.operator, name, tz="Asia/Kathmandu") for name in ("revenue", "transfers")
    )
    assert sum(row["house_net"] + row["bots"]["house_net"] for row in revenue) == gained(ledger, "house")
    assert revenue
    held = {row["currency"]: row["held"] for row in transfers}
    assert sum(held.values()) == gained(ledger, "player:", "round:") > 0


def test_all_that_it_stored_is_shown_as_todays_contract_says(upgraded):
    site, _ = upgraded

    def checked(path):
        site.archive()  # An earlier request may have voided a round that was taking bets.
        answer = site.operator.get(path)
        check_response("GET", f"/v1/{path}", answer.status, answer.headers, answer.body)
        return answer.ok()

    for path in ("rounds?limit=100", "transfers", "tables", "rulesets", "wallets", "webhooks", "keys"):
        checked(path)
    for player in ("ann", "dan"):
        assert checked(f"players/{player}/export")["player"]["id"] == player
    events = checked("events?limit=1000")["data"]
    assert events == follow_feed(site.operator)[0]
    for created in (event["data"] for event in events if event["type"] == "table.created"):
        # The tables that were lost in a restore are gone.
        if (table := site.operator.get(f"tables/{created['id']}")).status != 404:
            assert (created["game"], created["private"]) == (table.ok()["game"], table.ok()["private"])


def test_its_protected_players_are_found_and_left_off_the_leaderboards(upgraded, monkeypatch):
    site, _ = upgraded
    operator = site.operator
    site.archive()
    by_status = {
        status: {each["id"] for each in pages(operator, "players", limit=50, status=status)}
        for status in ("active", "suspended", "excluded")
    }
    kept_out = {each["id"] for each in pages(operator, "players", limit=50) if each["suspension"]}
    assert by_status["suspended"] | by_status["excluded"] == kept_out
    added_up = operator.get("leaderboard", **GOLD).ok()["data"]
    assert added_up
    assert {entry["player"] for entry in added_up} <= by_status["active"]

    monkeypatch.setattr(refreshing, "LEAST_PLAYERS", 1)
    ranker = Ranker(site.stores)
    while ranker.work():
        pass
    assert site.count("standings")
    assert operator.get("leaderboard", **GOLD).ok()["data"] == added_up
    assert faults(site) == []


def open_in_redis(site):
    """Not through the API, where the first look at a round that was taking bets ends it."""
    return [f"rnd_{each.decode()}" for each in site.redis.call("ZRANGE", site.book.key("open-rounds"), 0, -1)]


def test_once_it_is_archived_it_can_be_rebuilt(upgraded):
    site, _ = upgraded
    site.archive()
    paths = ("rulesets", "games", "reports/summary", "players/dan", "players/ann")
    before = without_seeds([site.operator.get(path).ok() for path in paths])
    staked = site.redis.call("HGET", site.book.key(keys.wallet("solo-playing-bettor")), "GOLD:in_play")

    done = lose_and_rebuild(site)

    assert done.refunded_rounds >= sum(OPEN.values())
    assert without_seeds([site.operator.get(path).ok() for path in paths]) == before
    assert (staked, site.operator.acting_for("solo-playing-bettor").balance("GOLD")) == (b"1000", (50_000, 0))
