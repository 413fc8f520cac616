import pytest

from tests.support.manual import run_blocks, shell_blocks


@pytest.mark.parametrize(
    ("page", "least"), [("tables", 15), ("seating", 5), ("private-tables", 2), ("maintenance", 2)]
)
def test_each_example_on_a_page_prints_what_its_comments_say(operator, page, least):
    blocks = shell_blocks(f"docs/integrating/{page}.md")
    promised = [[line[2:] for line in block.splitlines() if line.startswith("#")] for block in blocks]
    assert sum(map(len, promised)) > least
    assert [output.splitlines() for output in run_blocks(blocks, operator)] == promised
