"""An adjustment reaches an external wallet as a credit."""

from tests.books.play import follow
from tests.books.test_adjustments import adjust
from tests.support.wallet import answer
from tests.wallets.gems import GEMS, START, await_nothing_pending, gems_of, play


def test_it_is_one_credit_that_closes_nothing(operator, wallet, ann):
    round = play(operator, hand="TS 6H")
    adjust(operator, round).ok(201)
    adjust(operator, round).ok(200)
    await_nothing_pending(operator)
    [credit] = {each["id"]: each for each in wallet.bodies("credit", reason="adjustment")}.values()
    told = [credit[name] for name in ("player", "amount", "currency", "round", "ruleset", "closes_round")]
    assert told == ["ann", 700, GEMS, round["id"], "classic", False]
    assert gems_of(ann)["available"] == START - 300
    rows = [(row["kind"], row["reference"]) for row in follow(operator, round=round["id"])]
    assert rows[-2:] == [("adjustment", "ticket-1"), ("withdrawal", credit["id"])]


def test_it_is_owed_until_a_failing_wallet_takes_it(operator, wallet, ann):
    round = play(operator, hand="TS 6H")
    wallet.always("credit", answer(500, {}))
    adjust(operator, round).ok(201)
    assert gems_of(ann)["owed"] == 700
    wallet.mend()
    await_nothing_pending(operator)
    assert gems_of(ann)["available"] == START - 300
