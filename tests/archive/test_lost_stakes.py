"""Redis goes back, and an external wallet gets back the stakes that it lost."""

import time
from functools import partial

import pytest

from blackjack.archive.wallets import copies, recovered
from blackjack.engine.views.times import rfc3339
from blackjack.service.archiver.wallets import listing, queueing
from blackjack.service.audit import audit
from blackjack.service.funding.external import credit_sender
from blackjack.store import keys
from tests.archive.feed import feed_of
from tests.archive.wallet_site import assert_nets, deliver
from tests.books.play import follow
from tests.free_bets.grants import give, play_free
from tests.support.redis_process import wait_until
from tests.support.wallet import Wallet, fail, lose_reply
from tests.wallets.gems import GEMS, START, amounts, bet, held, play, seat


@pytest.fixture
def wallet(site):
    with Wallet(ann=START, bob=START, cat=START) as wallet:
        wallet.connect(site.operator, GEMS)
        site.archive()
        yield wallet


@pytest.fixture
def ann(site):
    return site.operator.acting_for("ann")


def go_back(site, backup):
    site.archive()
    site.restore_redis(backup)
    site.archive()


def faults(site):
    return [str(finding) for finding in audit(site.redis, [site.book], database=site.database)]


def events(site, type):
    return [event["data"] for event in feed_of(site.operator, types=type)]


def dealt(site, **more):
    """An open round of ann's, with 11 against 17 and a ten to come."""
    return play(site.operator, hand="6S 5H", draws="TH", actions="", **more)


def test_three_lost_bets_are_refunded_and_the_audit_fails_until_they_are(site, wallet):
    backup = site.back_up_redis()
    rounds = {name: bet(site.operator.acting_for(name), 5000).ok()["id"] for name in ("ann", "bob", "cat")}
    site.archive()
    site.restore_redis(backup)
    assert wallet.balances.total() == 3 * START - 15_000
    assert "has lost up to 3 debits" in " ".join(faults(site))

    site.archive()
    assert "3 lost stakes, of 15000 GEMS" in " ".join(faults(site))
    refunds = events(site, "wallet.refunded")
    assert {each["player"]: (each["round"], each["amount"]) for each in refunds} == {
        name: (id, 5000) for name, id in rounds.items()
    }
    assert site.operator.get(f"wallet-calls/{refunds[0]['id']}").ok()["status"] == "pending"

    deliver(site)
    assert_nets(wallet, ann=0, bob=0, cat=0)
    credits = wallet.in_effect("credit")
    assert {each["id"] for each in credits} == {each["id"] for each in refunds}
    said = {(each["reason"], each["closes_round"], each["ruleset"]) for each in credits}
    assert said == {("refund", True, "classic")}
    assert site.operator.get(f"wallet-calls/{refunds[0]['id']}").ok()["status"] == "accepted"
    assert [row for row in follow(site.operator) if row["currency"] == GEMS] == []
    assert faults(site) == []


def test_a_round_that_was_paid_unseen_by_sql_is_not_paid_again(site, wallet, ann):
    backup = site.back_up_redis()
    round = dealt(site)
    site.archive()
    ann.act(round, "hit").ok()
    deliver(site)
    site.restore_redis(backup)
    site.archive()
    deliver(site)
    assert amounts(wallet.bodies("credit")) == [2000, 1000]
    assert_nets(wallet, ann=+1000)


def test_a_lost_round_that_ended_gets_the_credit_that_was_never_delivered(site, wallet):
    backup = site.back_up_redis()
    play(site.operator, "cat")
    deliver(site)
    wallet.always("credit", fail)
    play(site.operator, "ann")
    play(site.operator, "bob", hand="TS 6H")
    go_back(site, backup)
    wallet.mend()
    deliver(site)
    assert_nets(wallet, ann=+1000, bob=-1000, cat=+1000)
    for player in ("ann", "bob"):
        bodies = wallet.bodies("credit", player=player)
        assert all(body == bodies[0] for body in bodies)
        assert len(wallet.await_accepted("credit", player=player)) == 1
    assert len(wallet.bodies("credit", player="cat")) == 1
    assert events(site, "wallet.refunded") == faults(site) == []


def test_a_lost_free_bet_gets_what_it_won_and_only_its_debits_back(site, wallet):
    for player in ("ann", "bob", "cat"):
        give(site.operator, f"for-{player}", player, currency=GEMS)
    backup = site.back_up_redis()
    wallet.always("credit", fail)
    play_free(site.operator, reference="for-ann")
    play_free(site.operator, "8S 8H", "split", "2D 3D", reference="for-bob", player="bob")
    play_free(site.operator, actions="", reference="for-cat", player="cat")
    go_back(site, backup)
    wallet.mend()
    deliver(site)
    assert_nets(wallet, ann=+1000, bob=0, cat=0)
    credits = {each["free_bet"]: (each["reason"], each["amount"]) for each in wallet.in_effect("credit")}
    assert credits == {"for-ann": ("payout", 1000), "for-bob": ("refund", 1000)}
    assert faults(site) == []


def test_a_free_bet_that_survives_sends_its_own_credit(site, wallet, ann):
    give(site.operator, currency=GEMS)
    round = play_free(site.operator, actions="")
    backup = site.back_up_redis()
    wallet.always("credit", fail)
    ann.act(round, "stand").ok()
    go_back(site, backup)
    assert site.count("recovered_calls") == 0
    wallet.mend()
    ann.act(round, "stand").ok()
    deliver(site)
    assert_nets(wallet, ann=+1000)


def test_a_lost_debit_of_a_round_that_survives_is_rolled_back(site, wallet, ann):
    round = play(site.operator, hand="8S 8H", draws="2D 3D", actions="")
    backup = site.back_up_redis()
    ann.act(round, "split").ok()
    go_back(site, backup)
    deliver(site)
    [event] = events(site, "wallet.rolled_back")
    assert (event["reason"], event["debit"]) == ("lost", wallet.bodies("debit", reason="split")[0]["id"])
    assert ann.act(round, "stand").ok()["you"]["net"] == -1000
    deliver(site)
    assert_nets(wallet, ann=-1000)
    assert faults(site) == []


@pytest.mark.parametrize("was_delivered", [True, False])
def test_a_lost_debit_stands_if_sql_saw_its_round_end(site, wallet, ann, was_delivered):
    round = dealt(site)
    backup = site.back_up_redis()
    if not was_delivered:
        wallet.always("credit", fail)
    ann.act(round, "double").ok()
    wait_until(lambda: any(call.name == "credit" and call.status for call in wallet.calls), "the credit")
    site.archive()
    site.restore_redis(backup)
    assert ann.act(round, "stand").ok()["you"]["net"] == -1000
    site.archive()
    wallet.mend()
    deliver(site)
    assert (wallet.bodies("rollback"), faults(site)) == ([], [])
    assert_nets(wallet, ann=+2000)


def test_a_round_can_end_while_its_recovered_credit_is_pending(site, wallet, ann):
    round = dealt(site)
    backup = site.back_up_redis()
    wallet.always("credit", fail)
    ann.act(round, "double").ok()
    go_back(site, backup)
    assert ann.act(round, "stand").ok()["status"] == "settled"
    assert faults(site) == []


@pytest.mark.parametrize("survives", [True, False])
def test_what_a_lowered_bet_gave_back_is_not_returned_twice(site, wallet, ann, survives):
    backup = site.back_up_redis()
    round = bet(ann, 1000).ok()
    backup = site.back_up_redis() if survives else backup
    ann.move(round, "bet", amount=5000).ok()
    wallet.always("credit", fail)
    ann.move(round, "bet", amount=2000).ok()
    go_back(site, backup)
    wallet.mend()
    ann.get(f"rounds/{round['id']}")  # A round that was taking bets is void after a restart.
    deliver(site)
    assert_nets(wallet, ann=0)
    assert faults(site) == []


def test_bettors_and_their_banker_each_get_back_their_own(site, wallet):
    table = seat(site.operator, "ann", "bob", "cat")
    backup = site.back_up_redis()
    for name, amount in (("bob", 1000), ("cat", 3000)):
        round = site.operator.acting_for(name).post("rounds", table=table["id"], amount=amount).ok()
    assert len(wallet.bodies("debit", reason="cover", player="ann", round=round["id"])) == 2
    go_back(site, backup)
    deliver(site)
    assert [credit["table"] for credit in wallet.in_effect("credit")] == 3 * [table["id"]]
    assert_nets(wallet, ann=0, bob=0, cat=0)
    assert faults(site) == []


def back_up_during_a_debit(site, wallet, request):
    with held(wallet, "debit", request) as answer:
        backup = site.back_up_redis()
    return backup, answer.result().ok()


@pytest.mark.parametrize(("actions", "net"), [("stand", +1000), ("", 0)], ids=["ended", "open"])
def test_a_debit_that_was_pending_in_the_backup_is_not_rolled_back_once_used(site, wallet, ann, actions, net):
    site.operator.stack("TS TH", dealer="TD 7C", player="ann")
    backup, round = back_up_during_a_debit(site, wallet, partial(bet, ann, deal=True))
    if actions:
        ann.act(round, actions).ok()
    site.archive()
    for _ in range(2):
        site.restore_redis(backup)
        deliver(site, until_done=False)
        site.archive()
        deliver(site)
        assert (wallet.bodies("rollback"), faults(site)) == ([], [])
        assert_nets(wallet, ann=net)


def test_such_a_debit_is_not_refunded_too_if_the_archiver_came_too_late(site, wallet, ann, monkeypatch):
    monkeypatch.setattr(credit_sender, "ARCHIVE_PATIENCE_SECONDS", 0)
    backup, _ = back_up_during_a_debit(site, wallet, partial(bet, ann))
    site.archive()
    site.restore_redis(backup)
    deliver(site)
    site.archive()
    deliver(site)
    assert (len(wallet.in_effect("rollback")), wallet.bodies("credit")) == (1, [])
    assert_nets(wallet, ann=0)


def test_a_lost_rollback_is_sent_again(site, wallet, ann):
    backup = site.back_up_redis()
    wallet.on("debit", lose_reply)
    wallet.always("rollback", fail)
    bet(ann).refused("unavailable")
    go_back(site, backup)
    wallet.mend()
    deliver(site)
    assert_nets(wallet, ann=0)
    assert len(events(site, "wallet.rolled_back")) == 1


def test_a_debit_that_redis_kept_is_left_alone(site, wallet, ann):
    """It follows the last outbox entry in the backup, so the rewind sets its ledger rows aside too."""
    play(site.operator)
    round = dealt(site)
    backup = site.back_up_redis()
    bet(site.operator.acting_for("bob")).ok()
    go_back(site, backup)
    ann.act(round, "hit").ok()
    deliver(site)
    assert_nets(wallet, ann=+2000, bob=0)


def test_a_wallet_that_was_connected_after_the_backup_comes_back_and_waits(site, ann):
    backup = site.back_up_redis()
    with Wallet(ann=START, bob=START) as wallet:
        wallet.connect(site.operator, GEMS)
        round = dealt(site)
        bet(site.operator.acting_for("bob"), 5000).ok()
        site.archive()
        ann.act(round, "hit").ok()
        deliver(site)
        site.restore_redis(backup)
        site.archive()
        shown = site.operator.get(f"wallets/{GEMS}").ok()
        assert (shown["url"], shown["waiting_for"], shown["pending"]) == (wallet.url, ["secret"], 2)
        assert events(site, "wallet.changed")[-1]["change"] == "restored"

        wallet.secret = site.operator.post(f"wallets/{GEMS}/rotate").ok()["secret"]
        deliver(site)
        assert_nets(wallet, ann=+1000, bob=0)
        assert faults(site) == []


def test_refunds_that_no_wallet_can_take_are_left_to_the_operator(site, ann, monkeypatch, caplog):
    backup = site.back_up_redis()
    with Wallet(ann=START) as wallet:
        wallet.connect(site.operator, GEMS)
        bet(ann, 5000).ok()
        site.archive()
        site.restore_redis(backup)
        site.operator.post(
            "transfers", reference="t", player="bob", direction="in", amount=1, currency=GEMS
        ).ok()
        site.archive()
        assert "return them yourself" in " ".join(faults(site))
        [refund] = events(site, "wallet.refunded")
        assert (refund["player"], refund["amount"]) == ("ann", 5000)

        monkeypatch.setattr(queueing, "WAIT_FOR_A_WALLET_MS", 0)
        site.archive()
        assert f"Dropping {refund['id']}" in caplog.text
        assert (wallet.bodies("credit"), faults(site)) == ([], [])


def test_refunds_outlast_a_second_rewind(site, wallet, ann):
    early = site.back_up_redis()
    round = bet(ann, 1000).ok()
    site.archive()
    late = site.back_up_redis()
    ann.move(round, "bet", amount=3000).ok()
    bet(site.operator.acting_for("bob"), 5000).ok()
    go_back(site, late)
    go_back(site, early)
    deliver(site)
    assert_nets(wallet, ann=0, bob=0)
    assert sorted(amounts(events(site, "wallet.refunded"))) == [1000, 5000]
    go_back(site, early)
    deliver(site)
    assert_nets(wallet, ann=0, bob=0)
    assert faults(site) == []


class Crash(Exception):
    pass


@pytest.mark.parametrize(
    ("module", "step"),
    [(recovered, "add"), (copies, "note_refunds_listed"), (recovered, "note_queued")],
    ids=["listing", "finishing", "queueing"],
)
def test_a_crash_halfway_changes_nothing(site, wallet, monkeypatch, module, step):
    monkeypatch.setattr(listing, "AT_ONCE", 2)
    monkeypatch.setattr(queueing, "AT_ONCE", 2)
    backup = site.back_up_redis()
    for name in 2 * ("ann", "bob", "cat"):
        bet(site.operator.acting_for(name), 5000).ok()
    site.archive()
    site.restore_redis(backup)
    real = getattr(module, step)

    def crash(*args):
        real(*args)
        raise Crash

    monkeypatch.setattr(module, step, crash)
    with pytest.raises(Crash):
        site.archive()
    monkeypatch.setattr(module, step, real)
    deliver(site)
    site.archive()
    deliver(site)
    assert_nets(wallet, ann=0, bob=0, cat=0)
    assert (len(events(site, "wallet.refunded")), faults(site)) == (6, [])


def test_an_erased_player_is_not_brought_back(site, wallet):
    backup = site.back_up_redis()
    wallet.always("credit", fail, player="bob")
    play(site.operator, "bob")
    play(site.operator, "ann")
    wait_until(lambda: site.operator.delete("players/ann").status == 202, "her credit")
    site.archive()
    site.trim()
    go_back(site, backup)
    wallet.mend()
    deliver(site)
    assert_nets(wallet, ann=+1000, bob=+1000)
    assert not site.redis.call("EXISTS", site.book.key(keys.account("ann")))
    assert len(wallet.bodies("credit", player="ann")) == 1


def test_an_erasure_waits_for_a_refund(site, wallet, ann):
    backup = site.back_up_redis()
    bet(ann, 5000).ok()
    site.archive()
    site.restore_redis(backup)
    site.operator.delete("players/ann").ok(202)
    site.archive()
    site.trim()
    assert events(site, "player.erased") == []
    deliver(site)
    site.archive()
    site.trim()
    site.archive()
    assert_nets(wallet, ann=0)
    assert (len(events(site, "player.erased")), faults(site)) == (1, [])


def test_an_erasure_that_is_applied_again_waits_for_a_credit_in_the_backup(site, wallet):
    wallet.always("credit", fail)
    play(site.operator, "ann")
    site.archive()
    backup = site.back_up_redis()
    wallet.mend()
    deliver(site)
    site.operator.delete("players/ann").ok(202)
    go_back(site, backup)
    for _ in range(2):
        site.trim()
        site.archive()
    assert events(site, "player.erased") == []
    deliver(site)
    site.trim()
    site.archive()
    assert_nets(wallet, ann=+1000)
    assert (len(events(site, "player.erased")), faults(site)) == (1, [])


def test_a_lost_entry_in_a_tournament_is_refunded_and_one_that_survives_is_not(site, wallet, ann):
    operator = site.operator
    operator.post("games", id="gems", name="Gems", ruleset="classic", currency=GEMS).ok()
    cup = {"id": "cup", "name": "Cup", "game": "gems", "buy_in": 700, "stack": 10_000, "rounds": 3}
    times = {"starts_at": "2020-01-01T00:00:00Z", "ends_at": rfc3339(int(time.time() + 86_400) * 1000)}
    operator.post("tournaments", **cup, **times, prizes=[{"amount": 1000}]).ok()
    operator.acting_for("bob").post("tournaments/cup/join").ok()
    backup = site.back_up_redis()
    ann.post("tournaments/cup/join").ok()
    go_back(site, backup)
    deliver(site)
    [credit] = wallet.in_effect("credit")
    assert (credit["reason"], credit["tournament"], credit["closes_round"]) == ("refund", "cup", True)
    assert_nets(wallet, ann=0, bob=-700)
