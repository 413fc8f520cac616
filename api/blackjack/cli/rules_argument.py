"""The RULES argument: a built-in rule set's name, or a file that is checked as the API checks a request."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import click

from blackjack.cli.commands import printable
from blackjack.cli.environment import Command
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.rules import BUILT_IN, CLASSIC, Rules
from blackjack.service.play.rulesets import derive_rules
from blackjack.web.body import MOST_BYTES, parse_json
from blackjack.web.schemas.base import validated
from blackjack.web.schemas.play.rules import CreateRulesetRequest, RuleOptions

_BUILT_IN_NAMES = " or ".join(BUILT_IN)


def rules_argument(command: Command) -> Command:
    add: Callable[[Command], Command] = click.argument("rules", default="classic", callback=_find_rules)
    return add(command)


def _find_rules(context: click.Context, argument: click.Parameter, name: str) -> Rules:
    if name in BUILT_IN:
        return BUILT_IN[name]
    try:
        return _rules_in(parse_json(_read(name)))
    except Refusal as refusal:
        flaws = [Flaw(**error) for error in refusal.facts.get("errors", [])]
        lines = [invalid([flaw]).detail for flaw in flaws] or [refusal.detail]
        raise click.ClickException("\n".join(map(printable, lines))) from None


def _read(name: str) -> bytes:
    try:
        with click.open_file(name, "rb") as file:
            data: bytes = file.read(MOST_BYTES + 1)
    except OSError as error:
        nearest = get_close_matches(name.lower(), BUILT_IN, n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else f"Give a JSON file, or {_BUILT_IN_NAMES}."
        raise click.ClickException(f"Cannot read {name}: {error.strerror}. {advice}") from None
    source = "Standard input" if name == "-" else name
    if len(data) > MOST_BYTES:
        raise click.ClickException(f"{source} is over {MOST_BYTES} bytes, too large to be a rule set.")
    # The API reads no body as {}. Here that would pass off classic's odds as those of a file never saved.
    if b"{" not in data:
        raise click.ClickException(f'{source} holds no JSON object. Write options, such as {{"decks": 2}}.')
    return data


def _rules_in(given: Any) -> Rules:
    request = CreateRulesetRequest()
    if not isinstance(given, dict) or given.keys().isdisjoint(request.fields):
        return derive_rules(CLASSIC, validated(RuleOptions(), given), pointer="")
    # Nothing is stored, so the id that the API requires may be left out.
    body = validated(request, {"id": "unnamed", **given})
    base = BUILT_IN.get(body.get("base", "classic"))
    if base is None:
        raise invalid([Flaw("/base", f"Only built-in rule sets are known here. Use {_BUILT_IN_NAMES}.")])
    return derive_rules(base, body.get("rules", {}))
