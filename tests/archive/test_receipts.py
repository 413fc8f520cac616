"""Repeats of requests whose round has left Redis, or whose player has been erased."""

from unittest.mock import patch

import pytest

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.service.audit import audit
from tests.archive.history import names_in_redis


@pytest.fixture
def played(site):
    """Each request of a round by the five verbs, as a function that repeats it. The round has left Redis."""
    site.archive()
    ann = site.operator.acting_for("ann")
    site.operator.stack("TS 6H", dealer="9D AC", draws="2S", player="ann")
    round = ann.with_key("create").post("rounds").ok()
    moves = {
        "bet": ("bet", {"amount": 1000}),
        "deal": ("deal", {}),
        "insure": ("insure", {"accept": False}),
        "hit": ("act", {"action": "hit"}),
        "stand": ("act", {"action": "stand"}),
    }
    sends = {
        key: lambda key=key, verb=verb, body=body: ann.with_key(key).move(round, verb, **body)
        for key, (verb, body) in moves.items()
    }
    firsts = {"create": round} | {key: send().ok() for key, send in sends.items()}
    site.archive()
    assert list(audit(site.redis, [site.book], database=site.database)) == []
    site.trim()
    assert names_in_redis(site.redis, site.book, "round") == []
    return firsts, {"create": lambda: ann.with_key("create").post("rounds")} | sends


def test_each_request_replays_from_the_archive_with_its_own_events(site, played):
    firsts, sends = played
    for key, send in sends.items():
        repeat = send()
        assert repeat.headers["Idempotent-Replayed"] == "true"
        assert repeat.ok(201 if key == "create" else 200)["events"][0] == firsts[key]["events"][0]
        assert repeat.body.keys() == firsts[key].keys()
    ann = site.operator.acting_for("ann")
    ann.with_key("hit").act(firsts["create"], "stand").refused("idempotency_key_reused")
    ann.with_key("new").act(firsts["create"], "hit").refused("wrong_phase")
    site.operator.acting_for("bob").with_key("hit").act(firsts["create"], "hit").refused("not_found")
    assert list(audit(site.redis, [site.book], database=site.database)) == []


def test_while_the_database_is_down_a_repeat_is_a_503_and_new_rounds_go_on(site, played):
    _, sends = played
    ann = site.operator.acting_for("ann")
    before = ann.balance()
    with patch.object(Database, "ask", side_effect=ArchiveUnavailable("It is down.")):
        assert {send().status for send in sends.values()} == {503}
        assert (ann.balance(), names_in_redis(site.redis, site.book, "round")) == (before, [])
        round = ann.with_key("another").post("rounds").ok(201)
        ann.with_key("its bet").move(round, "bet", amount=100).ok()
        assert ann.with_key("its bet").move(round, "bet", amount=100).headers["Idempotent-Replayed"] == "true"
    assert {send().headers["Idempotent-Replayed"] for send in sends.values()} == {"true"}


def test_a_new_player_with_an_erased_id_has_none_of_the_old_ones_receipts(site, played):
    firsts, _ = played
    operator = site.operator
    for player in ("ann", "bob"):
        operator.with_key(player).post(f"players/{player}/tokens").ok()
    operator.delete("players/ann").ok(202)
    site.archive()
    site.trim(after_days=4)
    site.archive()

    ann = operator.acting_for("ann")
    ann.with_key("hit").act(firsts["create"], "hit").refused("not_found")
    assert ann.with_key("create").post("rounds").ok(201)["id"] != firsts["create"]["id"]
    repeats = [operator.with_key(player).post(f"players/{player}/tokens") for player in ("ann", "bob")]
    assert [each.headers.get("Idempotent-Replayed") for each in repeats] == [None, "true"]


def test_each_callers_move_at_a_table_replays_from_the_archive(site):
    site.archive()
    operator = site.operator
    ann, bob = operator.acting_for("ann"), operator.acting_for("bob")
    table = operator.post("tables", ruleset="classic", bank="house").ok()["id"]
    for player in (ann, bob):
        player.post(f"tables/{table}/join").ok()
    round = ann.post("rounds", table=table).ok()
    sends = [
        lambda: ann.with_key("k").move(round, "bet", amount=100),
        lambda: bob.with_key("k").move(round, "bet", amount=200),
        lambda: operator.with_key("k").move(round, "void"),
    ]
    firsts = [send().ok()["events"][0] for send in sends]
    operator.post(f"tables/{table}/close").ok()
    site.archive()
    site.trim()
    assert names_in_redis(site.redis, site.book, "round", "table") == []
    repeats = [send() for send in sends]
    assert [repeat.ok()["events"][0] for repeat in repeats] == firsts
    assert {repeat.headers["Idempotent-Replayed"] for repeat in repeats} == {"true"}
