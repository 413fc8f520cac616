"""The stored records of games, and the ids of the rule sets that are made for them.

Records are stored by position: add fields at the end, with defaults.
"""

import hashlib
from typing import Literal

import msgspec

from blackjack.engine.round import Fact
from blackjack.engine.rules import Rules
from blackjack.store.format.records import Actor


class Game(Fact, frozen=True):
    """One version of a game."""

    id: str
    version: int
    name: str
    currency: str
    bank: Literal["players", "house"]
    base: str
    """The rule set that the operator named."""
    ruleset: str
    """What new rounds play: `base` itself, or a rule set of the game's own if it overrides any option."""
    overridden: list[str]
    """The options in which `ruleset` differs from `base`."""
    hints: bool
    enabled: bool
    metadata: dict[str, str]
    created_at: int
    updated_at: int
    updated_by: Actor
    favours_bettors: bool = False
    """True for a live game that players bank, if any of its bets would beat a bot that holds the bank."""
    key_name: str | None = None
    """The name of the key in `updated_by`. It is kept here so that reading a game needs no other store."""


class GameCount(Fact, frozen=True):
    """How many games a book has. Creating a game rewrites it, so two at once cannot pass the limit."""

    games: int


def own_ruleset_id(game: str, rules: Rules) -> str:
    """The id of the game's own rule set with these rules. No operator's id has a dot.

    The id comes from the rules, so it cannot come to mean others even if Redis goes back in time. Options at
    their defaults are left out, so that a release with a new option gives the same id.
    """
    options = {name: getattr(rules, name) for name in rules.differences_from(Rules())}
    digest = hashlib.blake2b(msgspec.json.encode(options, order="sorted"), digest_size=6)
    return f"{game}.{digest.hexdigest()}"


def owner_of(ruleset: str) -> str | None:
    """The game that a rule set was made for. None for a built-in rule set or an operator's."""
    game, dot, _ = ruleset.partition(".")
    return game if dot else None
