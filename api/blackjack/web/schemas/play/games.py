"""Schemas of games."""

from typing import Any

from marshmallow import ValidationError, fields

from blackjack.service.core.plain_text import plain_text
from blackjack.web.schemas.actor import FeedActor
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Choice, Flag, Metadata, Name, QueryFlag, QueryWhole, Text, Whole
from blackjack.web.schemas.names import ANY_RULESET_ID, CURRENCY, GAME_ID, RULESET_ID
from blackjack.web.schemas.paging import LARGEST_SEQ, Page, PageQuery
from blackjack.web.schemas.play.rules import RuleOptions, Rules
from blackjack.web.schemas.play.tables import BANKS
from blackjack.web.schemas.shown import choice, flag, many, moment, one, text, whole

LONGEST_NAME = 100
_FIXED = "It never changes, so it must be the game's own."


class GameRequest(Input):
    hints = Flag("Whether its players may ask for hints. True for a new game, by default.")
    enabled = Flag("A disabled game takes no new rounds, tables or seats. True for a new game, by default.")
    metadata = Metadata("Players do not see a game's. A change replaces them all.")
    allow_player_edge = Flag(
        "Accepts new rules whose main bet, insurance or any side bet favours the player. "
        "Only a live game that the house banks needs it."
    )

    def check(self, given: dict[str, Any]) -> None:
        if "name" in given and not plain_text(given["name"]):
            raise ValidationError("Give a name with at least one visible character.", "name")


class CreateGameRequest(GameRequest):
    id = Name(GAME_ID, "Your own id for it, which never changes.", required=True)
    name = Text(LONGEST_NAME, "What the lobby shows.", required=True)
    ruleset = Name(RULESET_ID, "The rule set to build on.", required=True)
    currency = Name(CURRENCY, "It never changes.", required=True)
    bank = Choice(BANKS, "It never changes. `house` by default. A game that `players` bank needs a table.")
    rules = fields.Nested(RuleOptions, metadata={"description": "The options to override."})


class Ignored(fields.Raw):
    def __init__(self) -> None:
        super().__init__(metadata={"description": "Ignored, so that a game can be sent back as it was read."})

    def _deserialize(self, *_: Any, **__: Any) -> None:
        """`Input` drops a null."""


class ChangeGameRequest(GameRequest):
    """What is left out stays as it is."""

    version = Whole(
        0, LARGEST_SEQ, "The one that you read. If it is stale, the answer is `version_conflict`."
    )
    name = Text(LONGEST_NAME, "What the lobby shows.")
    ruleset = Name(
        ANY_RULESET_ID,
        "Another rule set to build on, which keeps the game's overrides. "
        "Or a rule set of the game's own from an earlier version, to go back to those rules.",
    )
    rules = fields.Nested(RuleOptions, metadata={"description": "The options to change. The others stay."})
    id = Name(GAME_ID, _FIXED)
    currency = Name(CURRENCY, _FIXED)
    bank = Choice(BANKS, _FIXED)
    base = Name(RULESET_ID, "It must be the game's own. To change it, send `ruleset`.")
    livemode = Ignored()
    overridden = Ignored()
    text = Ignored()
    dealer_rule = Ignored()
    created_at = Ignored()
    updated_at = Ignored()
    updated_by = Ignored()


class GameQuery(PageQuery):
    enabled = QueryFlag("Only enabled games, or disabled ones. A player never gets the disabled.")
    currency = Name(CURRENCY, "Only games in this currency.")


class GameVersionQuery(PageQuery):
    up_to = QueryWhole(1, LARGEST_SEQ, "Only this version and earlier ones. `limit=1` then reads that one.")


class Game(Output):
    """One version of a game. The fields that are not always there are shown only to the operator."""

    id = text()
    livemode = flag()
    version = whole("From 1. It rises with each change.")
    name = text("The operator's own text. Show it as text.")
    currency = text()
    bank = choice(BANKS)
    enabled = flag("Whether it takes new rounds.")
    hints = flag("Whether it gives hints. A token must allow them too.")
    ruleset = text(
        "What new rounds are played under: `base`, or with overrides a rule set of the game's own."
    )
    rules = one(Rules)
    dealer_rule = text("The line that a casino prints on the felt.")
    base = text("The rule set that it builds on.", sometimes=True)
    overridden = many(text(), "The options in which `rules` differs from `base`.", sometimes=True)
    metadata = fields.Dict(values=text(), metadata={"sometimes": True})
    created_at = moment(sometimes=True)
    updated_at = moment("When this version was made.", sometimes=True)
    updated_by = one(FeedActor, "Who made this version.", sometimes=True)
    text = text("These very rules, explained to a player. A blank line separates paragraphs.")


class GameList(Page):
    data = many(Game, "Newest first, or for a token with `games`, in that order.")


class GameVersionList(Page):
    data = many(Game, "Newest first.")
