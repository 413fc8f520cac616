"""The manual's examples do what it says."""

import json
import re
from functools import partial

import pytest

from blackjack.app import create_app
from tests.support.calendar import keep_off_midnight
from tests.support.manual import PAGES, ROOT, anchors_of, links_of, run_blocks, shell_blocks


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


@pytest.mark.parametrize("page", ["basics", "odds", "protection", "rules", "rule-sets"])
def test_each_example_prints_what_its_comments_say(page, operator):
    keep_off_midnight()
    blocks = shell_blocks(f"docs/integrating/{page}.md")
    outputs = run_blocks(blocks, operator)
    assert any(outputs)
    for block, output in zip(blocks, outputs, strict=True):
        promised = []
        for comment in re.findall(r"(?:^| )# (.*)$", block, re.MULTILINE):
            line = comment.removesuffix(", both times")
            promised += [line] if line == comment else [line, line]
        assert output.splitlines() == promised


def test_the_example_of_a_flask_hook_sees_a_move(operator, redis_setup, monkeypatch):
    page = (ROOT / "docs/operating/running.md").read_text()
    [source] = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    monkeypatch.setenv("REDIS_URL", redis_setup.url)
    monkeypatch.setenv("BLACKJACK_LOG_REQUESTS", "false")
    # Its background work would go on in this process, among the other tests.
    monkeypatch.setattr("blackjack.app.create_app", partial(create_app, chores=False))
    names = {}
    exec(source, names)
    headers = {"Authorization": f"Bearer {operator.secret}", "Player-Id": "ann"}
    response = names["app"].test_client().post("/v1/rounds", headers=headers)
    names["app"].extensions["blackjack"].stop()
    assert (response.status_code, response.headers["Route"]) == (201, "/v1/rounds")


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    listed = {path for path, _ in links_of("README.md")}
    assert [page for page in PAGES[1:] if (ROOT / page).resolve() not in listed] == []


def test_every_page_that_the_code_names_exists():
    files = [*ROOT.glob("*.y*ml"), ROOT / "Makefile", ROOT / "Dockerfile"]
    files += [path for folder in ("api", "bench", "tests") for path in (ROOT / folder).rglob("*.py")]
    named = {page for path in files for page in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text())}
    assert named
    assert named - set(PAGES) == set()
