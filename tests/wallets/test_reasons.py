"""What a wallet is told that each debit and credit is for."""

from tests.wallets.gems import GEMS, await_nothing_pending, bet, seat


def told(operator, wallet, name):
    await_nothing_pending(operator)
    return [(body["player"], body["reason"], body["amount"]) for body in wallet.in_effect(name)]


def test_each_stake_of_a_hand_has_its_reason(operator, ann, wallet):
    operator.stack("8S 8H", dealer="7D AC", draws="3D 9S TS", player="ann")
    round = bet(ann, deal=True).ok()
    ann.move(round, "insure", accept=True).ok()
    for action in ("split", "double", "stand"):
        ann.act(round, action).ok()
    stakes = [("bet", 1000), ("insurance", 500), ("split", 1000), ("double", 1000)]
    assert told(operator, wallet, "debit") == [("ann", *stake) for stake in stakes]
    assert told(operator, wallet, "credit") == [("ann", "payout", 4000)]


def test_a_lowered_bet_and_a_void_round_are_refunds(operator, ann, wallet):
    round = bet(ann, 3000).ok()
    ann.move(round, "bet", amount=1000).ok()
    operator.move(round, "void", reason="A test").ok()
    assert told(operator, wallet, "credit") == [("ann", "refund", 2000), ("ann", "refund", 1000)]


def test_a_banker_is_debited_for_cover_and_a_winner_is_paid_less_the_rake(operator, ann, bob, wallet):
    operator.post("rulesets", id="raked", rules={"rake": {"basis_points": 333, "cap": 60}}).ok()
    table = seat(operator, "ann", "bob", ruleset="raked")
    operator.stack("TS 9H", dealer="TD 7C", table=table["id"])
    bob.act(bob.post("rounds", table=table["id"], amount=1000, deal=True).ok(), "stand").ok()
    assert told(operator, wallet, "debit") == [("bob", "bet", 1000), ("ann", "cover", 4000)]
    assert sorted(told(operator, wallet, "credit")) == [("ann", "payout", 3000), ("bob", "payout", 1967)]
    moved = wallet.in_effect("debit") + wallet.in_effect("credit")
    assert {(body["ruleset"], body["currency"]) for body in moved} == {("raked", GEMS)}
