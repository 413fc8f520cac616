"""A grant can be all the money that a round's commit moves. The audit must hold wherever its row is."""

import pytest

from blackjack.service.audit import audit
from blackjack.service.background import trimmer
from blackjack.store.history import ledger
from blackjack.store.outbox.link import detach
from tests.books.play import leave_open, seat
from tests.tables.evening import add_bot, bet, join, seated


def create_then_bet(operator):
    ann = operator.acting_for("ann")
    round = ann.post("rounds").ok()
    ann.move(round, "bet", amount=1000).ok()
    return round


def replace_a_bot(operator):
    table = seat(operator, "ann", bank="house", seats=2)
    add_bot(operator, table).ok()
    round = bet(operator.acting_for("ann"), table, amount=1000).ok()
    assert "new" in seated(join(operator.acting_for("new"), table).ok())
    return round


def seat_a_bot_in_mid_round(operator):
    table = seat(operator, "ann", "bob", bank="house")
    round = bet(operator.acting_for("ann"), table, amount=1000).ok()
    add_bot(operator, table).ok()
    return round


each_opening = pytest.mark.parametrize("opening", [create_then_bet, replace_a_bot, seat_a_bot_in_mid_round])


def faults(site, database):
    return [str(finding) for finding in audit(site.redis, [site.book], database=database)]


def finish(site, round):
    # A blackjack ends the round at the deal.
    if site.operator.acting_for("ann").move(round, "deal").ok()["ended_at"] is None:
        site.operator.post(f"rounds/{round['id']}/finish").ok()


@each_opening
def test_it_holds_in_the_archive_while_the_round_is_open_and_afterwards(site, opening):
    round = opening(site.operator)
    for step, after_days in ((None, 3), (None, 8), (finish, 3), (None, 8)):
        if step:
            step(site, round)
        site.archive()
        site.trim(after_days)
        assert ledger.trimmed(site.redis, site.book).last_seq > 0
        assert faults(site, site.database) == []


@each_opening
def test_it_holds_with_no_archive(site, opening):
    detach(site.redis, site.book)
    round = opening(site.operator)
    list(trimmer.trim(site.redis, site.book, 2**45))
    assert ledger.trimmed(site.redis, site.book).last_seq > 0
    assert faults(site, None) == []
    finish(site, round)
    assert faults(site, None) == []


def test_it_holds_for_an_open_round_whose_rows_went_with_a_detached_archive(site):
    round = leave_open(site.operator, "ann")
    site.archive()
    site.trim()
    detach(site.redis, site.book)
    assert faults(site, None) == []
    site.operator.acting_for("ann").act(round, "stand").ok()
    assert faults(site, None) == []


def test_a_grant_that_the_archive_has_lost_is_still_a_fault(site):
    round = create_then_bet(site.operator)
    site.archive()
    site.trim()
    with site.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM ledger_rows WHERE kind = 'grant'")
    assert f"round:{round['id']} cannot be checked: ledger entry 1 is missing" in faults(site, site.database)


def test_the_ledger_route_reads_a_trimmed_round_as_the_audit_does(site):
    round = create_then_bet(site.operator)
    rows = site.operator.get("ledger", round=round["id"]).ok()["data"]
    assert [row["kind"] for row in rows] == ["stake"]
    site.archive()
    site.trim()
    assert ledger.trimmed(site.redis, site.book).last_seq == rows[-1]["seq"]
    assert site.operator.get("ledger", round=round["id"]).ok()["data"] == rows
    with site.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM ledger_rows WHERE kind = 'stake'")
    site.operator.get("ledger", round=round["id"]).refused("unavailable")
