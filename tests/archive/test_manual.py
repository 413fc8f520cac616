"""The examples in docs/going-live.md and in the pages on history and SQL do what they say."""

import re
import shlex
import sys

import pytest

from blackjack.archive import schema
from blackjack.store.keys import Book
from tests.books.play import play
from tests.console.staff import Staff
from tests.support.manual import DOCUMENTED_ADDRESS, ROOT, run_blocks, shell_blocks
from tests.support.redis_process import free_port
from tests.support.server import BLACKJACK

ANALYSTS = (ROOT / "docs/operating/analysts.md").read_text()
COLUMNS_PROMISED_IN_1_1 = {
    "books": "id operator live",
    "players": "number book id erased_at",
    "rounds": (
        "book id table_id ruleset currency end_reason metadata status banker created_at "
        "ended_at ended_on initial_bets hands_net"
    ),
    "round_players": (
        "book round_id player banked bot hands wins blackjacks pushes losses initial_bet staked returned net"
    ),
    "ledger_rows": "book seq at kind currency balance_after reference player amount round_id",
    "transfers": (
        "book reference player direction amount currency metadata balance_after created_at ledger_seq"
    ),
}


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
    winnings, wallets, taken_out = map(studio.sql, re.findall(r"^```sql\n(.*?)^```", page, re.S | re.M))
    days = [day for day in live_operator.get("reports/summary").ok()["data"] if day["rounds"]]
    assert winnings == [
        (day["day"], "PLAY", "classic", day["rounds"], day["staked"], day["house_net"]) for day in days
    ]
    assert taken_out == [("bob", "PLAY", -8300), ("ann", "PLAY", -9000)]
    assert wallets == [(id, "PLAY", live_operator.acting_for(id).balance()[0]) for id in ("ann", "bob")]


def test_every_column_that_analysts_are_promised_exists():
    sections = re.findall(r"^### `(\w+)`\n\nColumns: ([^.]+)\.", ANALYSTS, re.MULTILINE)
    tables = {table: set(re.findall(r"\w+", columns)) for table, columns in sections}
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
    for table, promised in tables.items():
        assert promised
        assert promised <= set(schema.metadata.tables[table].c.keys())
    for table, columns in COLUMNS_PROMISED_IN_1_1.items():
        assert set(columns.split()) <= tables[table]


def test_a_studio_goes_live_as_the_manual_says(studio, operator_name, operator, tmp_path):
    blocks = shell_blocks("docs/going-live.md")
    env = studio.env | {
        "REDIS_URL": studio.setup.url,
        "WALLET_DATABASE": tmp_path / "wallet",
        "XP_DATABASE": tmp_path / "xp",
    }
    flask = f"{sys.executable} -m flask"
    # In the background, `flask` replaces its subshell, so that the page's `kill` reaches the server.
    setting = f"""cd {ROOT}; export {shlex.join(f"{name}={value}" for name, value in env.items())}
        trap 'kill $WALLET $RECEIVER 2>/dev/null || true' EXIT
        flask() {{ ((BASH_SUBSHELL)) && exec {flask} "$@"; {flask} "$@"; }}
        blackjack() {{ {shlex.join(BLACKJACK)} "$@"; }}
    """
    names = {"9000": str(free_port()), "9001": str(free_port()), "acme": operator_name}
    steps = [re.sub("|".join(names), lambda found: names[found[0]], block) for block in blocks]
    printed = "".join(run_blocks([setting, *steps], operator)).splitlines()

    comments = re.findall(r" # (.*)$", "".join(blocks), re.MULTILINE)
    for line, comment in zip(printed, comments, strict=True):
        promised = comment.replace(DOCUMENTED_ADDRESS, f"127.0.0.1:{operator.port}")
        assert re.fullmatch(re.escape(promised).replace("…", ".+"), line)
    [link] = [line for line in printed if line.startswith("http")]
    assert Staff(operator.port).open(link).send().staff.is_signed_in
