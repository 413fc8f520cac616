"""The page on tournaments does what it says."""

import re

from tests.support.manual import run_blocks, shell_blocks


def test_each_example_prints_what_its_comment_says(operator):
    blocks = shell_blocks("docs/integrating/tournaments.md")
    printed = "".join(run_blocks(blocks, operator)).splitlines()
    assert printed == re.findall(r" # (.*)$", "".join(blocks), re.MULTILINE)
