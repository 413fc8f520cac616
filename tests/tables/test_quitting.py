"""Knowing what a quit costs, and quitting only the round that was meant."""

from tests.tables.evening import deal, leave, look_at, nets, seated, set_table


def test_a_quit_that_arrives_a_round_late_waits_for_that_rounds_end(operator, ann, bob):
    table = set_table(operator, ann, bob, bank="house")
    meant = deal(operator, table, [(ann, "TS 9H"), (bob, "TS 6H")], dealer="TD 7C", amount=500)
    operator.move(meant, "finish").ok()
    later = deal(operator, table, [(ann, "TS 9H"), (bob, "TS KH")], dealer="TD 7C", amount=20_000)

    shown = leave(bob, table, when="now", round=meant["id"]).ok()
    assert (shown["players"][1]["leaving"], shown["round"]["hands"][1]["status"]) == (True, "waiting")
    assert nets(operator.move(later, "finish").ok())["bob"] == 20_000
    assert seated(look_at(operator, table)) == ["ann"]


def test_a_quit_of_the_open_round_costs_what_was_shown(operator, ann, bob):
    table = set_table(operator, ann, bob)
    round = deal(operator, table, [(bob, "TS 6H")], dealer="TD 7C")
    for player in (ann, bob):
        assert look_at(player, table)["round"]["you"]["net_if_quit"] == {"least": -1000, "most": -1000}
    you = leave(ann, table, when="now", round=round["id"]).ok()["round"]["you"]
    assert (you["net"], you["net_if_quit"]) == (-1000, None)


def test_a_banker_is_asked_again_if_a_double_has_raised_the_price(operator, ann, bob):
    table = set_table(operator, ann, bob)
    round = deal(operator, table, [(bob, "5S 6H")], dealer="TD 7C", draws="KS")
    shown = look_at(ann, table)["round"]["you"]["net_if_quit"]["least"]
    bob.act(round, "double").ok()
    before = look_at(operator, table)

    refused = leave(ann, table, when="now", min_net=shown).refused("price_changed")
    assert refused["round"]["you"]["net_if_quit"] == {"least": -2000, "most": -2000}
    after = look_at(operator, table)
    assert (after["seq"], seated(after)) == (before["seq"], ["ann", "bob"])
    assert leave(ann, table, when="now", min_net=-2000).ok()["round"]["you"]["net"] == -2000


def test_a_player_who_meant_to_leave_for_free_does_not_quit_a_dealt_round(operator, ann, bob):
    table = set_table(operator, ann, bob)
    deal(operator, table, [(bob, "TS 6H")], dealer="TD 7C")
    leave(bob, table, when="now", min_net=0).refused("price_changed")
    assert leave(bob, table, min_net=0).ok()["players"][1]["leaving"]
