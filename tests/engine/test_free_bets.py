"""A free bet pays its winnings and never its stake. Whatever the player adds to it is their own money."""

import pytest

from blackjack.engine.commands import Finish, Open, PlaceBets, Void
from blackjack.engine.proof.check import prove
from blackjack.engine.proof.succession import prove_succession
from blackjack.engine.round import FreeStake
from tests.engine.games import FUNDS
from tests.engine.notation import BET, USUAL_PAYS, refused, shoe, side_bet, solo

USED, GIVEN_BACK = False, True


def place(ann, amount=BET, side=()):
    opening = Open("ann", free_stake=FreeStake("welcome", amount))
    ann.game.run(opening, PlaceBets("ann", amount=amount, side_bets=list(side)))
    return ann


def free(hand, dealer, draws="", side=(), **options):
    """Ann alone, with the cards out to a free bet of 1000."""
    ann = solo(**options)
    ann.game.stack(shoe([hand], dealer, draws))
    return place(ann, side=side).deal()


def ending(ann):
    """Her net, what the free stake won, and whether it came back. All that reports them must agree."""
    game, view = ann.game, ann.view
    [result], stake = view["results"], view["free_stake"]
    events = {event["type"]: event for event in game.events()}
    settled = [each["result"] for each in (*view["hands"], *view["side_bets"])]
    assert ann.net == ann.balance - FUNDS == -game.house == result["returned"] - result["staked"]
    assert ann.net == sum(each["net"] for each in settled) == events["round.ended"]["results"][0]["net"]
    assert (game.pot, ann.you["in_play"]) == (0, 0)
    assert stake.items() <= events["free_bet.settled"].items()
    assert game.round.uses_up_free_bet != stake["given_back"]
    return ann.net, stake["won"], stake["given_back"]


def play_out(ann):
    while ann.actions:
        ann.decline() if "insure" in ann.actions else ann.stand()
    return ann


def test_a_win_pays_the_winnings_alone():
    ann = free("TS TH", "TD 9C")
    assert (ann.balance, ann.you["in_play"], ann.hands[0]["bet"]) == (FUNDS, 0, 1000)
    assert ann.view["free_stake"] == {"hand": "h1", "amount": 1000, "won": None, "given_back": None}
    assert ending(ann.stand()) == (1000, 1000, USED)
    assert ann.hands[0]["result"] == {"outcome": "win", "staked": 0, "returned": 1000, "net": 1000}


@pytest.mark.parametrize(("pays", "net"), [((3, 2), 1500), ((6, 5), 1200), ((1, 1), 1000)])
def test_a_blackjack_pays_the_games_odds(pays, net):
    assert ending(free("AS KH", "TD 9C", blackjack_pays=pays)) == (net, net, USED)


def test_a_loss_a_bust_and_a_dealers_blackjack_cost_nothing():
    assert ending(free("TS 8H", "TD 9C").stand()) == (0, 0, USED)
    assert ending(free("TS 8H", "TD 9C", "KS").hit()) == (0, 0, USED)
    assert ending(free("TS 8H", "AD KC")) == (0, 0, USED)


@pytest.mark.parametrize("surrender", ["late", "early"])
@pytest.mark.parametrize("dealer", ["9D TC", "AD TC"])
def test_a_surrender_returns_no_half(surrender, dealer):
    ann = free("TS 6H", dealer, surrender=surrender, dealer_peeks=False)
    assert ending(ann.surrender()) == (0, 0, USED)


def test_a_push_gives_the_bet_back_and_no_coins():
    assert ending(free("TS 9H", "TD 9C").stand()) == (0, 0, GIVEN_BACK)
    assert ending(free("AS KH", "AD KC")) == (0, 0, GIVEN_BACK)


def test_a_charlie_wins():
    assert ending(free("2S 3H", "TD TC", "2D 2C 3S", charlie=5).hit().hit().hit()) == (1000, 1000, USED)


def test_even_money_pays_one_bet():
    assert ending(free("AS KH", "KD AC").take_even_money()) == (1000, 1000, USED)


def test_insurance_is_her_own_money():
    ann = free("TS 9H", "7D AC").insure()
    assert (ann.balance, ann.you["in_play"]) == (FUNDS - 500, 500)
    assert ending(ann.stand()) == (500, 1000, USED)
    assert ending(free("TS 9H", "KD AC").insure()) == (1000, 0, USED)
    assert ending(free("AS KH", "KD AC").insure()) == (1000, 0, GIVEN_BACK)
    assert ending(free("TS 8H", "7D AC").insure().stand()) == (-500, 0, GIVEN_BACK)


@pytest.mark.parametrize(
    ("draw", "ends"), [("TS", (2000, 1000, USED)), ("2S", (-1000, 0, USED)), ("8S", (0, 0, GIVEN_BACK))]
)
def test_a_double_is_her_own_money(draw, ends):
    ann = free("6S 5H", "TD 9C", draw).double()
    assert ending(ann) == ends
    assert (ann.hands[0]["bet"], ann.hands[0]["result"]["staked"]) == (2000, 1000)


def test_a_double_for_less_wins_and_loses_only_what_she_added():
    assert ending(free("6S 5H", "TD 9C", "TS", double_for_less=True).double(1)) == (1001, 1000, USED)
    assert ending(free("6S 5H", "TD 9C", "2S", double_for_less=True).double(1)) == (-1, 0, USED)


@pytest.mark.parametrize(
    ("draws", "ends"),
    [
        ("AS AH", (2000, 1000, USED)),
        ("AS 8H", (0, 1000, USED)),
        ("8S AH", (1000, 0, USED)),
        ("8S 8H", (-1000, 0, USED)),
        ("TS AH", (1000, 0, GIVEN_BACK)),
        ("TS 8H", (-1000, 0, GIVEN_BACK)),
        ("AS TH", (1000, 1000, USED)),
        ("8S TH", (0, 0, USED)),
    ],
)
def test_after_a_split_the_first_hand_has_the_free_bet(draws, ends):
    ann = free("9S 9H", "TD 9C", draws).split()
    assert ann.you["in_play"] == 1000
    assert ending(ann.stand().stand()) == ends


def test_the_free_bet_stays_on_the_first_hand_through_a_resplit_and_a_double():
    ann = free("8S 8H", "TD 9C", "8D TH 3S TC KS", max_split_hands=3).split().split().double()
    assert ending(ann.stand().stand()) == (0, 1000, USED)
    assert ann.outcomes == ["win", "lose", "lose"]


@pytest.mark.parametrize(("original_bets_only", "net"), [(True, 0), (False, -1000)])
def test_a_late_blackjack_spares_only_her_own_money(original_bets_only, net):
    rules = {"dealer_peeks": False, "original_bets_only": original_bets_only}
    assert ending(free("6S 5H", "AD TC", "9S", **rules).double()) == (net, 0, USED)
    assert ending(free("9S 9H", "AD TC", "TS TH", **rules).split().stand().stand()) == (net, 0, USED)
    assert ending(free("TS 5H", "AD TC", "KS", **rules).double()) == (net, 0, USED)


def test_a_side_bet_is_her_own_money():
    pair = {"side": [side_bet()], "side_bets": {"pair": USUAL_PAYS["pair"]}}
    assert ending(free("9S 9H", "TD 9C", **pair).stand()) == (1100, 0, USED)
    assert ending(free("TS 9H", "TD 9C", **pair).stand()) == (-100, 0, GIVEN_BACK)


def test_with_no_money_she_plays_but_cannot_add_any():
    ann = solo()
    ann.balance = 0
    ann.game.stack(shoe(["8S 8H"], "TD 6C", "KS"))
    place(ann).deal()
    assert ann.you["unavailable"] == {"double": "insufficient_funds", "split": "insufficient_funds"}
    assert ann.stand().balance == 1000


def test_a_loss_limit_counts_only_her_own_money():
    ann = solo()
    ann.game.limit("ann", day=500)
    ann.game.stack(shoe(["6S 5H"], "TD 9C"))
    assert place(ann).deal().you["unavailable"]["double"] == "loss_limit"
    ann.stand()
    assert ann.game.purse("ann").remaining_limit.remaining == 500


def test_the_bet_cannot_be_changed_cleared_or_replaced():
    ann = solo()
    play_out(ann.open().bet(200).deal())
    assert place(ann).actions == ["deal"]
    for change in (ann.bet, lambda: ann.bet(100), lambda: ann.bet(1000, 1000), ann.repeat):
        with refused("action_not_allowed"):
            change()


def test_a_repeat_passes_over_a_free_bet():
    ann = play_out(place(solo()).deal())
    with refused("nothing_to_repeat"):
        ann.open().repeat()
    play_out(ann.bet(200).deal())
    play_out(place(ann).deal())
    assert ann.open().repeat().hands[0]["bet"] == 200


def test_a_void_gives_back_the_bet_and_only_her_own_coins():
    ann = free("9S 9H", "TD 9C", "TS TH").split()
    ann.game.run(Void(force=True))
    assert ending(ann) == (0, 0, GIVEN_BACK)


@pytest.mark.parametrize("end", [lambda game: game.time_out(), lambda game: game.run(Finish())])
def test_an_undealt_bet_comes_back_and_a_dealt_one_stands(end):
    ann = place(solo())
    end(ann.game)
    assert (ann.game.status, ending(ann)) == ("voided", (0, 0, GIVEN_BACK))
    ann = free("TS TH", "8D AC")
    end(ann.game)
    assert ending(ann) == (1000, 1000, USED)


def test_a_restart_before_the_deal_gives_the_bet_back():
    ann = place(solo())
    ann.game.epoch = "second"
    ann.game.wait(1)
    assert (ann.view["end_reason"], ending(ann)) == ("restarted", (0, 0, GIVEN_BACK))


def test_a_bet_outside_the_present_limits_is_played_as_granted():
    ann = solo(max_bet=500)
    ann.game.stack(shoe(["AS KH"], "TD 9C"))
    assert ending(place(ann, 1001).deal()) == (1501, 1501, USED)


def test_it_has_a_fresh_shoe_and_leaves_the_lasting_one_alone():
    ann, proofs = solo(decks=2, cut_card=50), []
    for bet in (lambda: ann.open().bet(100), lambda: place(ann), lambda: ann.open().bet(100)):
        kept = ann.game.host.place.shoes
        proofs.append(prove(play_out(bet().deal()).view))
        assert (ann.view["shoe"] is None) == (ann.game.host.place.shoes == kept) == (len(proofs) == 2)
        ann.game.now += 1
    assert list(prove_succession(proofs).values()) == [[proofs[0], proofs[2]]]


def test_it_neither_needs_nor_frees_a_shoe_that_another_round_is_using():
    ann = solo(decks=2, cut_card=50).open()
    in_use = ann.game.host.shoes_in_use
    play_out(place(ann).deal())
    assert ann.game.host.shoes_in_use == in_use != ()
