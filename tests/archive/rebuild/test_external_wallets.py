"""A rebuild of a book that has an external wallet."""

import pytest

from blackjack.archive import schema
from blackjack.service.archiver.key_events import KeyEvents
from blackjack.store.outbox.link import read_link, update_link
from tests.archive.rebuild.losing import assert_books_hold, lose_and_rebuild, rebuild
from tests.archive.wallet_site import assert_nets, deliver
from tests.books.play import follow
from tests.support.redis_process import wait_until
from tests.support.wallet import Wallet, fail, lose_reply
from tests.wallets.gems import GEMS, START, amounts, bet, play, seat


@pytest.fixture
def wallet(site):
    with Wallet(ann=START, bob=START, cat=START) as wallet:
        wallet.connect(site.operator, GEMS)
        site.archive()
        yield wallet


@pytest.fixture
def ann(site):
    return site.operator.acting_for("ann")


def shown(site):
    return site.operator.get(f"wallets/{GEMS}").ok()


def rotate(site, wallet):
    wallet.mend()
    wallet.secret = site.operator.post(f"wallets/{GEMS}/rotate").ok()["secret"]


def catch_up(site, wallet):
    rotate(site, wallet)
    deliver(site)
    site.archive()
    assert_books_hold(site)


def test_a_wallet_waits_for_its_secret_and_its_headers_and_says_so(site, wallet, ann):
    headers = {"Authorization": "Bearer open-sesame"}
    site.operator.post("wallets", currency=GEMS, url=wallet.url, headers=headers).ok(200)
    bet(ann, 5000).ok()
    before, called = shown(site), len(wallet.calls)
    to_do = " ".join(lose_and_rebuild(site).left_to_do)
    assert all(words in to_do for words in (f"/v1/wallets/{GEMS}/rotate", "Authorization", "reconcile"))
    assert "docs/integrating/wallet.md" in to_do
    in_sql = str(site.back_up_database())
    assert (wallet.secret in in_sql, "open-sesame" in in_sql) == (False, False)

    after = shown(site)
    assert (after["paused"], after["waiting_for"], after["pending"]) == (True, ["secret", "headers"], 1)
    assert all(after[field] == before[field] for field in ("url", "header_names", "created_at"))
    assert "rotate its secret and set its headers" in bet(ann).refused("unavailable")["detail"]
    transfer = {"reference": "t", "player": "ann", "direction": "in", "amount": 1, "currency": GEMS}
    site.operator.post("transfers", **transfer).refused("external_wallet")

    rotate(site, wallet)
    assert site.operator.post("wallets", currency=GEMS, url=wallet.url).ok(200)["waiting_for"] == ["headers"]
    deliver(site, until_done=False)
    assert len(wallet.calls) == called

    assert not site.operator.post("wallets", currency=GEMS, url=wallet.url, headers=headers).ok(200)["paused"]
    deliver(site)
    assert_nets(wallet, ann=0)
    assert "open-sesame" in str(dict(wallet.calls[-1].headers))
    assert play(site.operator)["you"]["net"] == 1000


def test_open_rounds_are_refunded_and_the_ledger_agrees_with_the_wallet(site, wallet, ann):
    table = seat(site.operator, "ann", "bob", "cat")
    for name, amount in (("bob", 1000), ("cat", 3000)):
        site.operator.acting_for(name).post("rounds", table=table["id"], amount=amount).ok()
    ann.move(bet(ann, 5000).ok(), "bet", amount=2000).ok()
    play(site.operator, "bob", hand="8S 8H", draws="2D 3D", actions="split")
    lose_and_rebuild(site)
    catch_up(site, wallet)
    assert_nets(wallet, ann=0, bob=0, cat=0)
    debits, credits = wallet.in_effect("debit"), wallet.in_effect("credit")
    assert {row["reference"]: row["amount"] for row in follow(site.operator) if row["reference"]} == {
        call["id"]: call["amount"] for call in debits + credits
    }
    closed = [(call["round"], call["player"]) for call in credits if call["closes_round"]]
    assert sorted(closed) == sorted({(call["round"], call["player"]) for call in debits})


def test_a_round_that_was_paid_unseen_by_sql_is_not_paid_again(site, wallet, ann):
    round = play(site.operator, actions="")
    KeyEvents(site.stores).publish()
    site.archive()
    ann.act(round, "stand").ok()
    deliver(site)
    site.redis.call("FLUSHALL")
    rebuild(site)
    catch_up(site, wallet)
    assert amounts(wallet.bodies("credit")) == [2000, 1000]
    assert_nets(wallet, ann=+1000)


def test_the_operator_is_told_to_return_a_debit_that_the_refund_of_its_round_lacks(site, wallet, ann):
    round = play(site.operator, hand="8S 8H", draws="2D 3D", actions="")
    KeyEvents(site.stores).publish()
    site.archive()
    ann.act(round, "split").ok()
    site.redis.call("FLUSHALL")
    to_do = " ".join(rebuild(site).left_to_do)
    catch_up(site, wallet)
    assert_nets(wallet, ann=-1000)
    assert wallet.in_effect("debit")[-1]["id"] not in {row["reference"] for row in follow(site.operator)}
    assert "is not in the ledger, even if its round has been refunded" in to_do


def test_calls_are_sent_again_back_to_the_oldest_that_was_pending(site, wallet, ann):
    play(site.operator, "cat")
    deliver(site)
    wallet.always("credit", fail, player="ann")
    wallet.always("rollback", fail)
    won = play(site.operator)
    play(site.operator, hand="TS 6H")
    cleared = bet(ann, 300).ok()
    ann.move(cleared, "bet", bets=[]).ok()
    site.operator.post(f"rounds/{cleared['id']}/void", reason="Test").ok()
    adjustment = {"reference": "sorry", "player": "ann", "amount": 70, "reason": "Lag"}
    site.operator.post(f"rounds/{won['id']}/adjustments", **adjustment).ok()
    wallet.on("debit", lose_reply)
    bet(site.operator.acting_for("bob"), 5000).refused("unavailable")
    play(site.operator, "bob")
    wait_until(lambda: len({each["id"] for each in wallet.bodies("credit")}) == 7, "each credit's first try")
    first = {body["id"]: body for name in ("credit", "rollback") for body in wallet.bodies(name)}

    lose_and_rebuild(site)
    catch_up(site, wallet)
    assert_nets(wallet, ann=+70, bob=+1000, cat=+1000)
    assert {body["id"]: body for name in ("credit", "rollback") for body in wallet.in_effect(name)} == first
    assert all(body == first[body["id"]] for body in wallet.bodies("credit"))
    assert len(wallet.bodies("credit", player="cat")) == 1


def test_a_second_rebuild_while_the_wallet_waits_loses_nothing(site, wallet, ann):
    wallet.always("credit", fail)
    play(site.operator)
    bet(site.operator.acting_for("bob"), 5000).ok()
    lose_and_rebuild(site)
    lose_and_rebuild(site)
    catch_up(site, wallet)
    assert_nets(wallet, ann=+1000, bob=0)


def test_what_a_rewind_returned_is_not_returned_again_by_a_rebuild(site, wallet, ann):
    split = play(site.operator, hand="8S 8H", draws="2D 3D", actions="")
    won = play(site.operator, "cat", actions="")
    backup = site.back_up_redis()
    ann.act(split, "split").ok()
    bet(site.operator.acting_for("bob"), 5000).ok()
    wallet.always("credit", fail, player="cat")
    site.operator.acting_for("cat").act(won, "stand").ok()
    site.archive()
    site.restore_redis(backup)
    site.archive()
    deliver(site)
    site.archive()
    assert_nets(wallet, ann=-1000, bob=0, cat=-1000)
    rebuild(site)
    catch_up(site, wallet)
    assert_nets(wallet, ann=0, bob=0, cat=+1000)


def test_a_wallet_from_release_1_1_is_copied_by_the_scan(site, wallet):
    copied = site.rows("wallets")["wallets"]
    with site.database.writing() as connection:
        for table in (schema.wallets, schema.wallet_keys, schema.wallet_backlogs):
            connection.execute(table.delete())
    update_link(site.redis, site.book, read_link(site.redis, site.book), upgrade_scanned=False)
    site.archive()
    assert [site.count(name) for name in ("wallet_keys", "wallet_backlogs")] == [1, 1]
    assert [row[4:] for row in site.rows("wallets")["wallets"]] == [row[4:] for row in copied]
