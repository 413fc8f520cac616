"""The examples in docs/integrating/books.md and docs/integrating/fairness.md do what they say."""

import csv
import json
import re
import shlex
from itertools import islice

from blackjack.engine.shoe.shuffle import cards_to_deal
from tests.books.play import follow, play
from tests.support.manual import ROOT, run_blocks, shell_blocks
from tests.support.server import BLACKJACK


def test_the_examples_export_the_whole_ledger(operator):
    for player in ("ann", "bob"):
        play(operator, player)
    blocks = [block.replace("limit=200", "limit=3") for block in shell_blocks("docs/integrating/books.md")]
    as_json, as_csv = run_blocks(blocks, operator)
    assert [json.loads(line) for line in as_json.splitlines()] == follow(operator)
    assert [row["seq"] for row in csv.DictReader(as_csv.splitlines())] == list("12345678")


def test_a_player_checks_a_round_as_the_manual_says(operator):
    [block] = shell_blocks("docs/integrating/fairness.md")
    [output] = run_blocks([block.replace("blackjack verify", f"{shlex.join(BLACKJACK)} verify")], operator)
    assert "matches the hash that you noted" in output
    assert "(yours among them)" in output


def test_the_manuals_shuffle_is_the_services():
    [source] = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "docs/integrating/fairness.md").read_text(), re.S | re.M
    )
    names = {}
    exec(source, names)
    for seeds in (("0a" * 32, [], 1), ("f3" * 32, ["ann", "b-2"], 8), ("7c" * 32, ["ann"], 2, "0121" * 13)):
        assert list(islice(names["deal"](*seeds), 500)) == list(islice(cards_to_deal(*seeds), 500))
