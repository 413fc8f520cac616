"""The manual's examples do what it says."""

import json
import re

import pytest

from tests.support.manual import ROOT, run_blocks, shell_blocks


def test_the_readme_plays_a_round_by_the_five_verbs_and_then_another(operator, ann):
    operator.stack("TS TH", dealer="8D AC", player="ann")
    (output,) = run_blocks(shell_blocks("README.md"), operator)
    bet, dealt, insured, stood, repeated = map(json.loads, output.splitlines())

    assert bet["you"] == {"actions": ["bet", "deal"], "balance": 99_000}
    assert (dealt["dealer"], dealt["you"]["actions"]) == ([None, "AC"], ["insure"])
    assert insured["status"] == "playing"
    assert (stood["status"], stood["you"]["balance"]) == ("settled", 101_000)
    assert len(repeated["hands"][0]) == 2
    assert ann.get("rounds").ok()["data"][0]["hands"][0]["bet"] == 1000


@pytest.mark.parametrize("page", ["docs/integrating.md", "docs/rule-sets.md"])
def test_each_example_prints_what_its_comments_say(page, operator):
    blocks = shell_blocks(page)
    outputs = run_blocks(blocks, operator)
    assert any(outputs)
    for block, output in zip(blocks, outputs, strict=True):
        promised = []
        for comment in re.findall(r"(?:^| )# (.*)$", block, re.MULTILINE):
            line = comment.removesuffix(", both times")
            promised += [line] if line == comment else [line, line]
        assert output.splitlines() == promised


@pytest.mark.parametrize(
    "page", ["README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))]
)
def test_every_link_leads_somewhere(page):
    broken = []
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", (ROOT / page).read_text()):
        name, _, anchor = target.partition("#")
        path = (ROOT / page).parent / name if name else ROOT / page
        if not path.exists() or (anchor and anchor not in anchors_of(path)):
            broken.append(target)
    assert broken == []


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)$", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}
