"""`blackjack simulate`: plays many rounds, and compares the house edge with the exact figure."""

import secrets
import sys
from itertools import islice

import click

from blackjack.cli.rules_argument import rules_argument
from blackjack.engine.rules import Rules
from blackjack.odds.best_play import BestPlay
from blackjack.odds.shoe import fresh_shoe
from blackjack.odds.simulation import estimate, play_rounds

# The confidence interval assumes a normal mean, which fewer rounds do not give.
_LEAST_ROUNDS = 100
_MOST_ROUNDS = 10**12


@click.command()
@rules_argument
@click.option(
    "--rounds",
    type=click.IntRange(_LEAST_ROUNDS, _MOST_ROUNDS),
    default=100_000,
    show_default=True,
    metavar="N",
    help="How many rounds to play.",
)
@click.option("--seed", metavar="TEXT", help="The same seed deals the same cards. Random by default.")
def simulate(rules: Rules, rounds: int, seed: str | None) -> None:
    """Play the real engine with the best strategy, and compare the result with the exact house edge.

    RULES is a built-in rule set (classic, the default, or friends), or a JSON file of the options that differ
    from classic, or - for standard input. The file may also be a body for POST /v1/rulesets.

    One run in twenty falls outside its confidence interval by chance. Halving the interval takes four times
    as many rounds.
    """
    seed = secrets.token_hex(4) if seed is None else seed
    play = BestPlay(rules, fresh_shoe(rules.decks))
    with click.progressbar(
        islice(play_rounds(play, seed), rounds),
        length=rounds,
        label="Playing",
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
        update_min_steps=_LEAST_ROUNDS,
    ) as nets:
        played = estimate(nets)

    exact = play.house_edge()
    low, high = played.house_edge - played.margin, played.house_edge + played.margin
    verdict = "inside the interval" if low <= exact <= high else "outside the interval"
    of_what = " for a fresh shoe" if rules.cut_card else ""
    click.echo(f"Rounds:          {played.rounds:,} with seed {seed}")
    if rules.cut_card:
        click.echo(
            f"Shoe:            dealt to a cut card at {rules.cut_card}, with flat bets and no counting"
        )
    click.echo(f"Simulated edge:  {played.house_edge:.4%} (95% confidence interval {low:.4%} to {high:.4%})")
    click.echo(f"Exact edge:      {exact:.4%}{of_what} ({verdict})")
