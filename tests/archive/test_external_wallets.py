"""External wallets in a book with an archive: the feed, trimming, the audit and erasure."""

from uuid import uuid4

import pytest

from blackjack.service.audit import audit
from tests.archive.feed import await_events, feed_of
from tests.archive.history import names_in_redis
from tests.archive.test_erasure import all_that_is_stored
from tests.books.play import follow, play_at
from tests.support.wallet import Wallet, fail, lose_reply
from tests.wallets.gems import GEMS, START, await_nothing_pending, bet, play, seat


@pytest.fixture
def wallet(operator):
    with Wallet(ann=START, bob=START) as wallet:
        yield wallet.connect(operator, GEMS)


def faults(studio, book):
    return [str(finding) for finding in audit(studio.redis, [book], database=studio.database)]


def test_the_ledger_reads_and_audits_the_same_after_trimming(studio, book, operator, ann, wallet):
    round = play(operator)
    play(operator, hand="TS 6H")
    play_at(operator, seat(operator, "ann", "bob"), banker="ann", bettor="bob")
    bet(ann).ok()
    await_nothing_pending(operator)
    studio.caught_up(book)
    rows, of_round = follow(operator), follow(operator, round=round["id"])
    assert faults(studio, book) == []

    studio.trim(book)
    assert f"round:{round['id']}" not in names_in_redis(studio.redis, book, "round")
    assert (follow(operator), follow(operator, round=round["id"])) == (rows, of_round)
    assert faults(studio, book) == []
    calls = [*wallet.in_effect("debit"), *wallet.in_effect("credit")]
    assert {row["reference"]: row["amount"] for row in rows if row["reference"]} == {
        call["id"]: call["amount"] for call in calls if call["amount"]
    }
    assert operator.get("transfers").ok()["data"] == feed_of(operator, types="transfer.created") == []


def test_the_feed_has_rollbacks_and_changes_but_no_secret(operator, ann, wallet):
    wallet.on("debit", lose_reply)
    refused = bet(ann)
    [rollback], [event] = wallet.await_accepted("rollback"), await_events(operator, "wallet.rolled_back")
    [debit] = wallet.bodies("debit")
    del rollback["session"]
    assert event["data"] == rollback | {"round": debit["round"], "table": None, "reason": "no_answer"}
    assert event["actor"]["request_id"] == refused.headers["Request-Id"]

    operator.post(f"wallets/{GEMS}/rotate").ok()
    operator.post("wallets", currency=GEMS, url=wallet.url + "/v2").ok()
    changes = await_events(operator, "wallet.changed", 3)
    assert [each["data"]["change"] for each in changes] == ["created", "rotated", "moved"]
    assert "whsec_" not in str(changes)


def test_erasure_waits_for_the_wallet_and_then_leaves_nothing(studio, book, operator):
    id, session = uuid4().hex, uuid4().hex
    with Wallet(ann=START, **{id: START}) as wallet:
        wallet.connect(operator, GEMS)
        player = operator.token_for(id, rulesets=["friends"], session=session)
        table = operator.post("tables", currency=GEMS, bet_seconds=3600).ok()
        wallet.balances["bob"] = START
        for client in (operator.acting_for("ann"), operator.acting_for("bob"), player):
            client.post(f"tables/{table['id']}/join", bank_limit=START).ok()
        wallet.on("debit", lose_reply)
        player.post("rounds", table=table["id"], amount=1000).refused("unavailable")
        round = player.post("rounds", table=table["id"], amount=1000).ok()
        # Any key that reads may export, and a session may open the operator's login.
        exported = str(operator.get(f"players/{id}/export").ok())
        assert round["id"] in exported
        assert session not in exported
        player.post(f"tables/{table['id']}/leave", when="now").ok()
        await_nothing_pending(operator)
        # They have left, and the round is yet to close their account with it.
        operator.delete(f"players/{id}").refused("player_in_play")
        wallet.always("credit", fail)
        operator.post(f"rounds/{round['id']}/void", reason="Test").ok()
        operator.delete(f"players/{id}").refused("player_in_play")
        wallet.mend()
        await_nothing_pending(operator)
        operator.delete(f"players/{id}").ok(202)

    for _ in range(2):
        studio.trim(book)
    await_events(operator, "player.erased")
    stored = all_that_is_stored(studio, book)
    assert id.encode() not in stored
    assert session.encode() not in stored
    assert faults(studio, book) == []


def test_money_in_an_external_wallet_is_no_reason_to_refuse_an_erasure(live_operator):
    with Wallet(ann=START) as wallet:
        wallet.connect(live_operator, GEMS)
        round = bet(live_operator.acting_for("ann")).ok()
        live_operator.post(f"rounds/{round['id']}/void", reason="Test").ok()
        await_nothing_pending(live_operator)
        live_operator.delete("players/ann").ok(202)
        wallet.calls.clear()
        assert live_operator.get("players/ann").ok()["balances"][GEMS]["stale"]
        assert wallet.calls == []
