"""A rebuild cancels the tournaments that were being played, and pays out those that had ended."""

from unittest.mock import patch

from blackjack.service.archiver.copying import batch
from blackjack.service.archiver.key_events import KeyEvents
from blackjack.service.promotions.tournaments import settlement
from blackjack.service.rebuild import tournaments
from blackjack.store import keys
from tests.archive.feed import feed_of
from tests.archive.history import pages
from tests.archive.rebuild.losing import lose_and_rebuild, rebuild
from tests.archive.tournaments.past import (
    BUY_IN,
    PAID,
    PRIZES,
    REFUNDED,
    archive_and_trim,
    balances,
    findings,
    left_in_redis,
    pay_only,
    play_the_cup,
    settle,
    take_turn,
)
from tests.archive.tournaments.wallet import gains, reconnect, wallet_of_entrants
from tests.archive.wallet_site import deliver
from tests.tournaments import cup
from tests.wallets.gems import GEMS


def test_running_and_scheduled_ones_are_cancelled_and_each_buy_in_comes_back_once(site):
    operator = site.operator
    play_the_cup(operator)
    cup.deal(operator, "fay").ok(201)
    cup.ask_for(operator, id="later", starts_at="2098-01-01T00:00:00Z").ok(201)
    cup.join(operator.acting_for("ann"), "later").ok(201)
    done = lose_and_rebuild(site)
    assert done.restored["tournaments to refund"] == 2
    for _ in range(2):
        assert [each["status"] for each in pages(operator, "tournaments")] == ["cancelled"] * 2
        assert balances(operator) == REFUNDED
        assert len(feed_of(operator, types="tournament.cancelled")) == 2
        assert len(feed_of(operator, types="tournament.refunded")) == 7
        lose_and_rebuild(site)


def test_a_finished_one_reads_as_before_and_its_id_stays_used(site):
    operator = site.operator
    operator.post("players/dan/limits", loss_per_day=9000).ok()
    play_the_cup(operator)
    cup.end(operator)
    paths = ("tournaments", "tournaments/cup/standings", "reports/summary")
    before = [operator.get(path).ok() for path in paths]
    lose_and_rebuild(site)
    assert ([operator.get(path).ok() for path in paths], left_in_redis(site)) == (before, [])
    assert site.redis.call("HGET", site.book.key(keys.wallet("dan")), "PLAY:lost") == b"500"
    cup.ask_for(operator, buy_in=1).refused("tournament_exists")


def test_a_settling_one_is_finished_by_its_fixed_ranks(site):
    operator = site.operator
    play_the_cup(operator)
    pay_only(site, 2)
    operator.post("players/cat/suspend").ok()
    lose_and_rebuild(site)
    assert (cup.read(operator)["status"], balances(operator)) == ("finished", PAID)
    assert len(feed_of(operator, types="tournament.prize_paid")) == 3
    archive_and_trim(site)
    assert (left_in_redis(site), findings(site)) == ([], [])


def test_one_that_ended_before_its_ranks_were_fixed_is_ranked_by_the_rounds_that_sql_has(site):
    play_the_cup(site.operator)
    cup.deal(site.operator, "fay").ok(201)
    with patch.object(settlement, "take_turn"):
        site.operator.post("test/tournaments/cup/end").ok()
    lose_and_rebuild(site)
    assert balances(site.operator) == PAID


def test_the_ledger_decides_if_it_was_copied_behind_the_entries(site):
    play_the_cup(site.operator)
    KeyEvents(site.stores).publish()
    site.archive()
    cup.end(site.operator)
    follower = site.follower()
    with patch.object(batch, "LEDGER_ENTRIES_AT_ONCE", 1):
        follower.turn()
    assert site.rows("tournaments")["tournaments"][0][14] == "finished"
    site.redis.call("FLUSHALL")
    rebuild(site)
    assert balances(site.operator) == PAID


def test_a_large_one_is_left_to_the_sweepers(site):
    play_the_cup(site.operator)
    with patch.object(tournaments, "MOST_ENTRIES_TO_SETTLE", 5):
        assert "paid out once the service runs" in str(lose_and_rebuild(site).left_to_do)
    assert set(balances(site.operator).values()) == {(-BUY_IN, BUY_IN)}
    settle(site)
    assert (balances(site.operator), findings(site)) == (REFUNDED, [])


def test_a_wallet_is_not_paid_again_what_sql_never_saw_it_paid(site):
    with wallet_of_entrants(site) as wallet:
        play_the_cup(site.operator, currency=GEMS)
        pay_only(site, 1)
        KeyEvents(site.stores).publish()
        site.archive()
        with patch.object(settlement, "ENTRIES_A_PAGE", 1):
            take_turn(site)
        deliver(site)
        assert gains(wallet)["bob"] == 150 - BUY_IN
        site.redis.call("FLUSHALL")
        rebuild(site)
        reconnect(site, wallet)
        assert gains(wallet) == {player: prize - BUY_IN for player, prize in PRIZES.items()}
        assert {body["tournament"] for body in wallet.bodies("credit")} == {"cup"}
    assert findings(site) == []


def test_a_wallet_gets_back_each_buy_in_of_a_running_one(site):
    with wallet_of_entrants(site) as wallet:
        play_the_cup(site.operator, currency=GEMS)
        lose_and_rebuild(site)
        reconnect(site, wallet)
        assert set(gains(wallet).values()) == {0}
        assert [body["reason"] for body in wallet.bodies("credit")] == ["refund"] * 6
    assert findings(site) == []
