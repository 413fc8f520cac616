"""Tournaments when Redis goes back, and when SQL does."""

from blackjack.service.archiver.copying import batch
from tests.archive.feed import feed_of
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
)
from tests.archive.tournaments.wallet import gains, wallet_of_entrants
from tests.archive.wallet_site import deliver
from tests.support.wallet import fail
from tests.tournaments import cup
from tests.wallets.gems import GEMS


def go_back(site, backup):
    site.archive()
    site.restore_redis(backup)
    site.archive()


def snapshot(site):
    site.archive()
    return site.back_up_redis()


def test_lost_joins_and_rounds_leave_sql_and_play_goes_on(site):
    operator = site.operator
    play_the_cup(operator)
    backup, before = snapshot(site), site.rows("tournament_entries")["tournament_entries"]
    cup.join(operator.acting_for("gus")).ok(201)
    cup.play(operator, "dan", 5000)
    go_back(site, backup)
    after = site.rows("tournament_entries")["tournament_entries"]
    assert [row[4:] for row in after] == [row[4:] for row in before]
    cup.end(operator)
    archive_and_trim(site)
    assert (balances(operator), left_in_redis(site), findings(site)) == (PAID, [], [])


def test_a_lost_settlement_is_made_again_and_counted_once(site):
    operator = site.operator
    play_the_cup(operator)
    pay_only(site, 2)
    backup = snapshot(site)
    settle(site)
    go_back(site, backup)
    assert operator.get("reports/tournaments").ok()["data"][0]["prizes"] == 1150
    assert findings(site) == []
    settle(site)
    site.archive()
    assert operator.get("reports/tournaments").ok()["data"][0]["prizes"] == 1300
    assert (balances(operator), findings(site)) == (PAID, [])


def test_a_branch_that_comes_back_brings_its_totals(site):
    play_the_cup(site.operator)
    early = snapshot(site)
    cup.end(site.operator)
    late, totals = snapshot(site), site.rows("tournament_quarters")
    go_back(site, early)
    assert site.count("tournament_quarters") == 0
    go_back(site, late)
    assert (site.rows("tournament_quarters"), findings(site)) == (totals, [])


def test_a_lost_cancelling_or_disqualification_is_applied_again(site):
    operator = site.operator
    play_the_cup(operator)
    backup = snapshot(site)
    cup.disqualify(operator, "ann").ok()
    go_back(site, backup)
    assert cup.standings(operator, "player") == [("bob",), ("cat",), ("dan",)]
    assert feed_of(operator, types="tournament.disqualified")[-1]["data"]["reason"] == "Two accounts."

    backup = snapshot(site)
    operator.post("tournaments/cup/cancel").ok()
    go_back(site, backup)
    assert settle(site)["status"] == "cancelled"
    site.archive()
    assert (balances(operator), findings(site)) == (REFUNDED, [])


def test_fixed_ranks_outlast_the_rounds_that_won_them_so_a_wallet_pays_each_prize_once(site):
    operator = site.operator
    with wallet_of_entrants(site) as wallet:
        play_the_cup(operator, currency=GEMS)
        round = cup.deal(operator, "dan", amount=5000).ok(201)
        backup = snapshot(site)
        operator.acting_for("dan").act(round, "stand").ok()
        cup.play(operator, "dan", 5000)
        cup.play(operator, "ann", -1500)
        pay_only(site, 1)
        deliver(site)
        go_back(site, backup)
        settle(site)
        deliver(site)
        prizes = PRIZES | {"dan": 1000, "ann": 0}
        assert gains(wallet) == {player: prize - BUY_IN for player, prize in prizes.items()}
    assert dict(cup.standings(operator, "player", "prize", unranked="true")) == prizes
    archive_and_trim(site)
    assert (left_in_redis(site), findings(site)) == ([], [])


def test_a_free_entry_gets_its_undelivered_prize_once_whether_or_not_it_survives(site):
    operator = site.operator
    with wallet_of_entrants(site) as wallet:
        cup.create(operator, "bob", currency=GEMS, buy_in=0)
        cup.play(operator, "bob", 1000)
        backup = snapshot(site)
        cup.join(operator.acting_for("ann")).ok(201)
        cup.play(operator, "ann", 2000)
        wallet.always("credit", fail)
        cup.end(operator)
        go_back(site, backup)
        wallet.mend()
        settle(site)
        deliver(site)
        paid = sorted((each["player"], each["reason"], each["amount"]) for each in wallet.in_effect("credit"))
        assert paid == [("ann", "prize", 1000), ("bob", "prize", 301)]


def test_a_lost_buy_in_goes_back_to_the_wallet(site):
    operator = site.operator
    with wallet_of_entrants(site) as wallet:
        cup.create(operator, "bob", currency=GEMS)
        backup = snapshot(site)
        cup.join(operator.acting_for("ann")).ok(201)
        go_back(site, backup)
        deliver(site)
        [refund] = wallet.bodies("credit")
        assert (refund["player"], refund["reason"], refund["tournament"]) == ("ann", "refund", "cup")
        assert gains(wallet)["ann"] == 0
        cup.join(operator.acting_for("ann")).ok(201)
        cup.play(operator, "ann", 1000)
        cup.end(operator)
        deliver(site)
        assert gains(wallet)["ann"] == 1000 - BUY_IN


def test_sql_never_has_a_settlement_before_the_outbox_reaches_it(site, monkeypatch):
    play_the_cup(site.operator)
    cup.end(site.operator)
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 1)
    stages = set()

    def check():
        rows = site.rows("tournaments", "tournament_quarters", "ledger_rows")
        paid = sum(row[7] for row in rows["ledger_rows"] if row[5] == "payout")
        assert sum(row[8] for row in rows["tournament_quarters"]) == paid
        stages.update((row[14], paid > 0) for row in rows["tournaments"])

    site.archive(check)
    assert stages == {
        ("open", False),
        ("closing", False),
        ("paying", False),
        ("paying", True),
        ("finished", True),
    }


def test_a_scan_finds_the_tournaments_that_sql_lacks(site):
    site.archive()
    play_the_cup(site.operator)
    cup.end(site.operator)
    site.archive()
    whole = site.back_up_database()
    site.restore_database(
        whole | {name: [] for name in ("tournaments", "tournament_entries", "tournament_quarters")}
    )
    site.accept()
    assert site.rows("tournament_quarters")["tournament_quarters"] == whole["tournament_quarters"]
    archive_and_trim(site)
    assert (left_in_redis(site), findings(site)) == ([], [])
