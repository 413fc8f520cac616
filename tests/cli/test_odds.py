"""`blackjack odds` and `blackjack simulate`."""

import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest
from click.testing import CliRunner

from blackjack.cli import main
from blackjack.engine.rule_checks import rule_flaws
from blackjack.engine.rules import FRIENDS, Rules
from blackjack.odds.analysis import analyse
from tests.support.server import BLACKJACK, clean_environment

TWO_DECKS_EDGE = "House edge: 0.2232%"


def run(*args, **options):
    return CliRunner().invoke(main, args, catch_exceptions=False, **options)


def refusal(result):
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr.removeprefix("Error: ").rstrip()


@pytest.fixture
def rules_file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "rules.json"
        path.write_text(text, encoding)
        return str(path)

    return write


def test_odds_prints_classic_as_a_plain_chart():
    lines = run("odds").stdout.splitlines()
    assert lines[0] == "House edge: 0.4569%"
    assert "Hard   2    3    4    5    6    7    8    9    T    A" in lines
    assert "18     S    Ds   Ds   Ds   Ds   S    S    H    H    H" in lines
    assert "9,9    Ps   Ps   Ps   Ps   Ps   S    Ps   Ps   S    S" in lines


def test_the_chart_is_coloured_on_a_terminal_unless_no_color_is_set():
    assert "\x1b[" in run("odds", color=True, env={"NO_COLOR": None}).stdout
    assert "\x1b[" not in run("odds", color=True, env={"NO_COLOR": "1"}).stdout


def test_side_bets_have_their_own_lines():
    assert "Side bet pair: 13.0435%" in run("odds", "friends").stdout.splitlines()


def test_json_is_the_body_that_the_api_gives():
    assert json.loads(run("odds", "friends", "--json").stdout) == analyse(FRIENDS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_options(rules_file, encoding):
    assert run("odds", rules_file('{\r\n"decks": 2}', encoding)).stdout.startswith(TWO_DECKS_EDGE)


def test_options_on_standard_input():
    assert run("odds", "-", input='{"decks": 2}').stdout.startswith(TWO_DECKS_EDGE)


@pytest.mark.parametrize("id", ['"id": "mine", ', ""])
def test_the_body_that_creates_a_rule_set(rules_file, id):
    page = run("odds", rules_file(f'{{{id}"base": "friends", "rules": {{"decks": 1}}}}')).stdout
    assert "(the player has the advantage)" in page
    assert "Side bet pair: 29.4118%" in page


@pytest.mark.parametrize("command", ["odds", "simulate"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"deks": 2}', "deks: There is no such field. Did you mean decks?"),
        ('{"rules": {"deks": 2}}', "rules/deks: There is no such field. Did you mean decks?"),
        ('{"decks": 2, "decks": 4}', "decks: This key is given 2 times."),
        (r'{"\u001b[2J\n": 2}', r"\x1b[2J\n: There is no such field."),
        ('{"decks": 2,}', "Take out the comma"),
        ('{"base": "vegas"}', "base: Only built-in rule sets"),
        ('[{"decks": 2}]', "Send a JSON object"),
        ("", "holds no JSON object"),
        pytest.param("{}" + " " * 70_000, "too large", id="too large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(rules_file, command, text, message):
    assert message in refusal(run(command, rules_file(text)))


def test_every_contradiction_is_named_in_the_words_of_the_api(rules_file):
    options = {"surrender": "early", "double_split_aces": True}
    expected = [f"{option}: {reason}" for option, reason in rule_flaws(Rules(**options))]
    assert len(expected) == 2
    assert refusal(run("odds", rules_file(json.dumps(options)))).splitlines() == expected


def test_a_name_that_is_neither_built_in_nor_a_file(tmp_path):
    assert refusal(run("odds", "freinds")).endswith("Did you mean friends?")
    assert refusal(run("odds", str(tmp_path))).endswith("Give a JSON file, or classic or friends.")


def test_simulate_gives_its_interval_beside_the_exact_edge():
    result = run("simulate", "friends", "--rounds", "500", "--seed", "7")
    simulated, _, low, high, exact = map(float, re.findall(r"(-?[\d.]+)%", result.stdout))
    assert result.stdout.startswith("Rounds:          500 with seed 7\n")
    assert (low + high) / 2 == pytest.approx(simulated, abs=1e-3)
    assert 8 < high - simulated < 12
    assert exact == 0.3465
    assert ("inside the interval" in result.stdout) == (low <= exact <= high)
    assert result.stderr == ""


def test_both_commands_say_that_the_exact_edge_is_not_that_of_a_lasting_shoe(rules_file):
    path = rules_file('{"decks": 2, "cut_card": 78}')
    assert run("odds", path).stdout.startswith("House edge for a fresh shoe: 0.2232%")
    lines = run("simulate", path, "--rounds", "200").stdout.splitlines()
    assert lines[1] == "Shoe:            dealt to a cut card at 78, with flat bets and no counting"
    assert lines[3].startswith("Exact edge:      0.2232% for a fresh shoe (")


def test_a_run_without_a_seed_prints_the_one_that_repeats_it():
    first = run("simulate", "--rounds", "200").stdout
    seed = re.search(r"with seed (\w+)", first)[1]
    assert run("simulate", "--rounds", "200", "--seed", seed).stdout == first


@pytest.mark.parametrize("rounds", ["0", "-5", "many", "1" + "0" * 30])
def test_an_impossible_number_of_rounds_is_refused(rounds):
    result = run("simulate", "--rounds", rounds)
    assert result.exit_code == 2
    assert "--rounds" in result.stderr


def test_progress_goes_to_a_terminal_and_not_into_the_result(tmp_path):
    screen, terminal = pty.openpty()
    command = [*BLACKJACK, "simulate", "--rounds", "250"]
    result = subprocess.run(
        command,
        cwd=tmp_path,
        env=clean_environment(None),
        stdout=subprocess.PIPE,
        stderr=terminal,
        timeout=60,
    )
    os.close(terminal)
    shown = b""
    # Linux ends a closed terminal's output with an error.
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert b"100%" in shown
    assert result.stdout.startswith(b"Rounds:")
