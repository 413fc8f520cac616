from blackjack.engine.commands import Void
from tests.engine.notation import USUAL_PAYS, deal, refused, side_bet, sit, solo


def placed(player):
    bets = [(hand["box"], hand["bet"]) for hand in player.hands]
    return bets, [(bet["type"], bet["on"], bet["amount"]) for bet in player.side_bets]


def test_repeat_places_the_initial_bets_without_doubles_splits_or_insurance():
    ann = deal("8S 8H, 5S 6H", "7D AC", "KS KH 9S", side=[side_bet()], side_bets=USUAL_PAYS)
    ann.insure().split().stand().stand().double()
    assert placed(ann.open().repeat()) == ([(1, 1000), (2, 1000)], [("pair", "ann", 100)])


def test_side_bets_sent_with_repeat_replace_the_earlier_ones():
    ann = deal("AS KH", "TD 7C", side=[side_bet()], side_bets=USUAL_PAYS).open()
    assert placed(ann.repeat(side_bets=[side_bet("perfect_pairs")]))[1] == [("perfect_pairs", "ann", 100)]
    assert placed(ann.repeat(side_bets=[])) == ([(1, 1000)], [])


def test_only_a_dealt_round_is_repeated():
    ann = solo().open().bet(500)
    ann.game.time_out()
    with refused("nothing_to_repeat"):
        ann.open().repeat()
    ann = deal(hand="AS KH", dealer="TD 7C")
    ann.open().bet(500).game.run(Void())
    assert placed(ann.open().repeat()) == ([(1, 1000)], [])


def test_each_rule_set_and_currency_has_its_own_last_bets():
    ann = deal(hand="AS KH", dealer="TD 7C")
    for elsewhere in ({"currency": "GEMS"}, {"ruleset": "other"}):
        with refused("nothing_to_repeat"):
            ann.open(**elsewhere).repeat()
        ann.bet(300).deal()
    assert placed(ann.open().repeat()) == ([(1, 1000)], [])


def test_a_repeat_needs_the_funds():
    ann = deal(hand="TS 6H", dealer="TD 7C", funds=1500).stand()
    with refused("insufficient_funds"):
        ann.open().repeat()


def test_at_a_table_it_reaches_back_past_a_round_as_banker():
    table, ann, bob = sit("ann bob")
    bob.open().bet(700)
    table.play_a_round(bob)
    with refused("nothing_to_repeat"):
        ann.open().repeat()
    table.play_a_round(ann)
    assert placed(bob.open().repeat()) == ([(1, 700)], [])


def test_side_bets_on_players_who_have_gone_or_now_bank_are_dropped():
    table, _, bob, cat, dan, eve = sit("ann bob cat dan eve")
    bob.open().bet(1000, side=[side_bet(on=cat), side_bet(on=dan), side_bet(on=eve)])
    table.play_a_round(bob, cat, dan, eve)
    dan.leave()
    assert (placed(bob.open().repeat())[1], table.banker) == ([("pair", "cat", 100)], "eve")
