"""A suspended player at a table. `tests/engine` has the rules; this is that the service applies them."""

from blackjack.service.audit import audit
from blackjack.store import keys
from blackjack.store.snapshot import load
from tests.support.redis_process import wait_until
from tests.tables.evening import bet, join, leave, look_at, set_table, time_out


def test_a_suspended_player_can_start_nothing_but_may_watch_and_leave(operator, ann, bob, cat):
    table, other = set_table(operator, ann, bob, cat), set_table(operator)
    token = operator.token_for("bob")
    operator.post("players/bob/suspend").ok()
    for caller in (bob, token):
        caller.post("tables").refused("player_suspended")
        join(caller, other).refused("player_suspended")
        join(caller, table, display_name="Rude").refused("player_suspended")
        bet(caller, table).refused("player_suspended")
    assert look_at(bob, table)["seq"] == table["seq"]
    assert bet(cat, table).ok()["waiting_on"] == [{"player": "cat", "hand": None}]
    leave(bob, table).ok()


def test_the_clock_does_not_deal_their_bet(operator, ann, bob, cat):
    table = set_table(operator, ann, bob, cat)
    bet(bob, table, amount=1000).ok()
    round = bet(cat, table, amount=500).ok()
    operator.post("players/bob/suspend").ok()
    assert [hand["player"] for hand in time_out(operator, round)["hands"]] == ["cat"]
    assert bob.balance() == (100_000, 0)


def test_a_table_that_waited_only_for_them_deals_with_no_request(redis, book, operator, ann, bob, cat):
    table = set_table(operator, ann, bob, cat)
    bet(bob, table, amount=1000).ok()
    id = bet(cat, table, amount=500, deal=True).ok()["id"]
    operator.post("players/bob/suspend").ok()
    wait_until(lambda: load(redis, book, [keys.round(id)]).round(id).cards_dealt, "the deal")
    assert bob.balance() == (100_000, 0)
    assert list(audit(redis, [book])) == []
