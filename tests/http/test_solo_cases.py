"""Stacked solo rounds with their right results, played over HTTP.

In `solo_cases.json`, `rules` are the options that differ from `ruleset`, and `steps` are the moves after the
deal: an action, `decline`, `insure` or `insure:BOX`. `!action:code` must be refused, and change nothing.
"""

import json
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).with_name("solo_cases.json").read_text())


def make_move(player, round, step):
    verb, _, box = step.partition(":")
    if verb in ("insure", "decline"):
        return player.move(round, "insure", accept=verb == "insure", boxes=[int(box)] if box else None)
    return player.act(round, verb)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, operator, ann):
    ruleset = case["ruleset"]
    if "rules" in case:
        ruleset = operator.post("rulesets", id="custom", base=ruleset, rules=case["rules"]).ok(201)["id"]
    operator.post(
        "test/shoes", player="ann", hands=case["hands"], dealer=case["dealer"], draws=case["draws"]
    ).ok()
    round = ann.post("rounds", ruleset=ruleset).ok(201)
    ann.move(
        round, "bet", bets=[{"amount": bet} for bet in case["bets"]], side_bets=case.get("side_bets")
    ).ok()
    round = ann.move(round, "deal").ok()

    for step in case["steps"]:
        if step.startswith("!"):
            action, code = step[1:].split(":")
            after = make_move(ann, round, action).refused(code)["round"]
            assert (after["version"], after["you"]) == (round["version"], round["you"])
        else:
            round = make_move(ann, round, step).ok()

    assert round["status"] == "settled"
    assert [hand["result"]["outcome"] for hand in round["hands"]] == case["outcomes"]
    assert round["you"]["net"] == case["net"]
    assert ann.balance() == (100_000 + case["net"], 0)
    on_the_felt = [card for hand in [*round["hands"], round["dealer"]] for card in hand["cards"]]
    stacked = [card for cards in [*case["hands"], case["dealer"], case["draws"]] for card in cards]
    assert sorted(on_the_felt) == sorted(stacked)
