"""The examples in docs/going-live.md and in the pages on history and SQL do what they say."""

import re
import shlex
import sys

import pytest

from blackjack.archive import schema
from blackjack.store.keys import Book
from tests.books.play import play
from tests.support.manual import ROOT, run_blocks, shell_blocks
from tests.support.redis_process import free_port
from tests.support.server import BLACKJACK

ANALYSTS = (ROOT / "docs/operating/analysts.md").read_text()


@pytest.mark.parametrize("page", ["history", "reports", "support", "free-bets"])
def test_each_request_prints_what_its_comment_says(studio, operator, page):
    blocks = shell_blocks(f"docs/integrating/{page}.md")
    printed = "".join(run_blocks(blocks, operator)).splitlines()
    assert printed == re.findall(r"(?:^| )# (.*)$", "".join(blocks), re.MULTILINE)


def test_the_analysts_queries_agree_with_the_api(studio, operator_name, book, operator, live_operator):
    play(operator, "ann")
    for player in map(live_operator.acting_for, ("ann", "bob")):
        live_operator.transfer(player.player, "in", 9000).ok()
        for _ in range(3):
            player.play_out(player.post("rounds", amount=1000, deal=True).ok())
    live_operator.transfer("bob", "out", 700).ok()
    live_operator.post(f"rounds/{player.post('rounds', amount=1000).ok()['id']}/void").ok()
    for each in (book, Book.of(operator_name, live=True)):
        studio.caught_up(each)

    # The test must still pass after the example's date.
    page = ANALYSTS.replace("acme", operator_name).replace("1924992000000", str(2**62))
    winnings, taken_out, wallets = map(studio.sql, re.findall(r"^```sql\n(.*?)^```", page, re.S | re.M))
    days = [day for day in live_operator.get("reports/summary").ok()["data"] if day["rounds"]]
    assert winnings == [
        (day["day"], "PLAY", "classic", day["rounds"], day["staked"], day["house_net"]) for day in days
    ]
    assert taken_out == [("bob", "PLAY", -8300), ("ann", "PLAY", -9000)]
    assert wallets == [(id, "PLAY", live_operator.acting_for(id).balance()[0]) for id in ("ann", "bob")]


def test_every_column_that_analysts_are_promised_exists():
    tables = dict(re.findall(r"^### `(\w+)`\n([^#]*(?:\w#[^#]*)*)", ANALYSTS, re.MULTILINE))
    assert list(tables) == [
        "books",
        "players",
        "rounds",
        "round_players",
        "ledger_rows",
        "transfers",
        "tournaments",
        "tournament_entries",
        "adjustments",
        "free_bets",
    ]
    for table, text in tables.items():
        promised = set(re.findall(r"\w+", " ".join(re.findall(r"^\| (`.*?) \|", text, re.MULTILINE))))
        assert promised
        assert promised <= set(schema.metadata.tables[table].c.keys())


def test_a_studio_goes_live_as_the_manual_says(studio, operator_name, operator, tmp_path):
    blocks, port = shell_blocks("docs/going-live.md"), str(free_port())
    env = studio.env | {"REDIS_URL": studio.setup.url, "XP_DATABASE": tmp_path / "xp"}
    setting = f"""cd {ROOT}; export {shlex.join(f"{name}={value}" for name, value in env.items())}
        trap 'kill $! 2>/dev/null || true' EXIT
        flask() {{ exec {sys.executable} -m flask "$@"; }}
        blackjack() {{ {shlex.join(BLACKJACK)} "$@"; }}
    """
    steps = [block.replace("9000", port).replace("acme", operator_name) for block in blocks]
    printed = "".join(run_blocks([setting, *steps], operator))
    assert printed.splitlines() == re.findall(r" # (.*)$", "".join(blocks), re.MULTILINE)
