"""`blackjack odds`: a rule set's house edge and strategy chart."""

import json
import os
import textwrap
from collections.abc import Iterator

import click

from blackjack.cli.rules_argument import rules_argument
from blackjack.engine.rules import Rules
from blackjack.odds.analysis import Odds, analyse
from blackjack.odds.chart import CHART_RANKS, Chart, Play

_LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}
_COLOURS = {"hit": "green", "stand": "yellow", "double": "cyan", "split": "magenta", "surrender": "red"}
_LABEL_WIDTH, _CELL_WIDTH, _PAGE_WIDTH = 7, 5, 78


@click.command()
@rules_argument
@click.option("--json", "as_json", is_flag=True, help="Print the body of GET /v1/rulesets/{id}/odds.")
def odds(rules: Rules, as_json: bool) -> None:
    """Print a rule set's exact house edge and its strategy chart.

    RULES is a built-in rule set (classic, the default, or friends), or a JSON file of the options that differ
    from classic, or - for standard input. The file may also be a body for POST /v1/rulesets.

    On a terminal the chart is in colour, unless NO_COLOR is set.
    """
    result = analyse(rules)
    if as_json:
        click.echo(json.dumps(result, indent=2))
    else:
        # click itself drops the colours when the output is no terminal.
        click.echo("\n".join(_page(result, rules)), color=False if os.environ.get("NO_COLOR") else None)


def _page(result: Odds, rules: Rules) -> Iterator[str]:
    of_what = " for a fresh shoe" if rules.cut_card else ""
    yield click.style(f"House edge{of_what}: {_edge(result['house_edge'])}", bold=True)
    for type, side_bet in result["side_bets"].items():
        yield f"Side bet {type}: {_edge(side_bet['house_edge'])}"
    yield from _chart(result["strategy"])
    yield ""
    yield "   ".join(click.style(f"{_LETTERS[action]} {action}", fg=_COLOURS[action]) for action in _LETTERS)
    yield "Columns are the dealer's up card. A small letter is the next best: Dh doubles"
    yield "if that is allowed, and otherwise hits."
    yield ""
    yield textwrap.fill(result["method"], _PAGE_WIDTH)


def _edge(edge: float) -> str:
    return f"{edge:.4%}" + (" (the player has the advantage)" if edge < 0 else "")


def _chart(chart: Chart) -> Iterator[str]:
    sections = {
        "Hard": [(str(row["total"]), row["plays"]) for row in chart["hard"]],
        "Soft": [(str(row["total"]), row["plays"]) for row in chart["soft"]],
        "Pair": [(f"{row['rank']},{row['rank']}", row["plays"]) for row in chart["pairs"]],
    }
    for title, rows in sections.items():
        yield ""
        ups = "".join(up.ljust(_CELL_WIDTH) for up in CHART_RANKS).rstrip()
        yield click.style(title.ljust(_LABEL_WIDTH) + ups, bold=True)
        for label, plays in rows:
            yield (label.ljust(_LABEL_WIDTH) + "".join(map(_cell, plays))).rstrip()


def _cell(play: Play) -> str:
    letters = "".join(_LETTERS[action] for action in play["actions"]).capitalize()
    return click.style(letters, fg=_COLOURS[play["actions"][0]]) + " " * (_CELL_WIDTH - len(letters))
