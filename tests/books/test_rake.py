"""The rake in a round's results, the ledger, the summary and the audit."""

import pytest

from tests.books.play import deal_at, faults, follow, play, play_at, seat

RAKE = {"basis_points": 333, "cap": 60}


@pytest.fixture
def raked(operator):
    return operator.post("rulesets", id="raked", base="friends", rules={"rake": RAKE}).ok()


def test_the_house_gains_what_the_winner_pays(operator, redis, book, raked):
    round = play_at(operator, seat(operator, "ann", "bob", ruleset="raked"), "ann", "bob")
    results = [(each["player"], each["returned"], each["rake"], each["net"]) for each in round["results"]]
    assert results == [("bob", 2000, 33, 967), ("ann", 0, 0, -1000)]
    assert [(row["amount"], row["to"]) for row in follow(operator) if row["kind"] == "house"] == [
        (33, "house")
    ]
    [summary] = operator.get("reports/summary").ok()["data"]
    assert summary["house_net"] == 33
    assert faults(redis, book) == []


def test_the_price_of_quitting_is_after_rake(operator, ann, raked):
    table = seat(operator, "ann", "bob", "cat", ruleset="raked")
    operator.stack("8S 8H", "TS 9H", dealer="TD 7C", table=table["id"])
    bob, cat = operator.acting_for("bob"), operator.acting_for("cat")
    side_bets = [{"type": "pair", "amount": 200}]
    bob.post("rounds", table=table["id"], amount=1000, side_bets=side_bets, deal=True).ok()
    round = cat.post("rounds", table=table["id"], amount=1000, deal=True).ok()
    assert bob.get(f"rounds/{round['id']}").ok()["you"]["net_if_quit"] == {"least": 1161, "most": 1161}
    bob.post(f"tables/{table['id']}/leave", when="now", min_net=1161).ok()
    assert operator.move(round, "finish").ok()["results"][0]["net"] == 1161


def test_a_void_round_and_a_round_against_the_house_pay_none(operator, raked):
    dealt = deal_at(operator, seat(operator, "ann", "bob", ruleset="raked"), "bob")
    voided = operator.move(dealt, "void", reason="A test", force=True).ok()
    solo = play(operator, "cat", ruleset="raked")
    results = [(each["net"], each["rake"]) for each in voided["results"] + solo["results"]]
    assert results == [(0, 0), (0, 0), (1000, 0)]


def test_a_rule_set_can_drop_the_cap_or_the_rake_of_its_base(operator, raked):
    def rake_of(id, rake):
        return operator.post("rulesets", id=id, base="raked", rules={"rake": rake}).ok()["rules"]["rake"]

    assert raked["rules"]["rake"] == RAKE
    assert rake_of("uncapped", {"basis_points": 500}) == {"basis_points": 500, "cap": None}
    assert rake_of("free", None) is None


@pytest.mark.parametrize(
    ("rake", "field"),
    [
        ({"cap": 60}, "/basis_points"),
        ({"basis_points": 10_001}, "/basis_points"),
        ({"basis_points": 2.5}, "/basis_points"),
        ({"basis_points": 500, "cap": -1}, "/cap"),
        (500, ""),
    ],
)
def test_a_bad_rake_is_refused_by_its_field(operator, rake, field):
    operator.post("rulesets", id="bad", rules={"rake": rake}).invalid(f"/rules/rake{field}")
