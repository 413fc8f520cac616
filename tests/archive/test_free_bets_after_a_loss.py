"""When Redis goes back, revoked free bets stay revoked, and those that a wallet has settled stay used."""

import pytest

from blackjack.service.archiver.reapplying.books import reapply
from tests.archive.feed import feed_of
from tests.archive.rebuild.losing import lose_and_rebuild
from tests.archive.test_adjustments import findings
from tests.archive.test_reapplying import lost_in_a_restore, patient_gate, restore  # noqa: F401 - A fixture.
from tests.archive.wallet_site import assert_nets, deliver
from tests.free_bets.grants import LOSS, PUSH, give, grant, play_free, read, remaining, revoke
from tests.support.wallet import Wallet
from tests.wallets.gems import GEMS, START


@pytest.fixture
def wallet(site):
    with Wallet(ann=START) as wallet:
        wallet.connect(site.operator, GEMS)
        yield wallet


def test_a_revoked_grant_stays_revoked_and_a_lost_win_of_coins_gives_its_bet_back(site):
    operator, ann = site.operator, site.operator.acting_for("ann")
    give(operator)
    give(operator, "revoked")
    with lost_in_a_restore(site):
        play_free(operator)
        revoked = revoke(operator, "revoked").ok()
    ann.post("rounds", free_bet="revoked").refused("no_free_bets_left")
    assert read(operator, "revoked") == revoked
    assert (remaining(ann), ann.balance()) == ({"welcome": 3}, (100_000, 0))
    site.archive()
    assert findings(site) == []


def test_bets_that_a_wallet_has_settled_stay_used(site, wallet):
    operator, ann = site.operator, site.operator.acting_for("ann")
    give(operator, currency=GEMS, count=6)
    play_free(operator)
    site.archive()
    site.trim(after_days=4)
    play_free(operator)
    deliver(site)
    with lost_in_a_restore(site) as backup:
        for hand in ("TS 9H", LOSS, PUSH):
            play_free(operator, hand)
        deliver(site)
    assert remaining(ann) == {"welcome": 2}
    reapply(site.stores, site.book)
    site.archive()
    assert (read(operator)["used"], read(operator)["cost"], findings(site)) == (4, 2000, [])

    # The lost rounds have been set aside by now.
    restore(site, backup)
    assert remaining(ann) == {"welcome": 2}
    site.archive()
    deliver(site)
    assert_nets(wallet, ann=3000)
    lose_and_rebuild(site)
    assert remaining(ann) == {"welcome": 2}


def test_a_round_that_was_paid_and_is_open_again_uses_its_bet_once(site, wallet):
    operator, ann = site.operator, site.operator.acting_for("ann")
    give(operator, currency=GEMS)
    voided, replayed = play_free(operator, actions=""), play_free(operator, actions="")
    with lost_in_a_restore(site):
        for round in (voided, replayed):
            ann.act(round, "stand").ok()
        deliver(site)
    assert operator.post(f"rounds/{voided['id']}/void", force=True).ok()["free_stake"]["given_back"] is False
    ann.act(replayed, "stand").ok()
    site.archive()
    deliver(site)
    assert (remaining(ann), read(operator)["used"], findings(site)) == ({"welcome": 1}, 2, [])
    assert_nets(wallet, ann=2000)


def test_a_lost_grant_comes_back_if_a_wallet_has_paid_for_it(site, wallet):
    operator = site.operator
    give(operator, "for-bob", "bob", currency=GEMS)
    with lost_in_a_restore(site):
        give(operator, count=1)
        give(operator, "unplayed")
        play_free(operator)
        deliver(site)
    site.archive()
    assert feed_of(operator, types="book.rewound")[0]["data"]["free_bets"] == ["unplayed"]
    assert grant(operator, count=1).ok(200)["status"] == "spent"
    assert findings(site) == []


def test_a_lost_grant_does_not_come_back_without_its_game(site, wallet):
    with lost_in_a_restore(site):
        give(site.operator, currency=GEMS)
        play_free(site.operator)
        deliver(site)
    assert remaining(site.operator.acting_for("ann")) == {}
    site.archive()
    assert feed_of(site.operator, types="book.rewound")[0]["data"]["free_bets"] == ["welcome"]
