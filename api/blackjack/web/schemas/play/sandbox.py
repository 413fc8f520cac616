"""Schemas for choosing the cards of the next deal, in test mode."""

from typing import Any

from marshmallow import ValidationError

from blackjack.engine.draft import MOST_SEATS
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Name, Several, Text
from blackjack.web.schemas.names import CARD, PLAYER_ID
from blackjack.web.schemas.play.moves import MOST_BOXES
from blackjack.web.schemas.shown import card, many, text


def _cards(most: int, description: str = "") -> Several:
    return Several(Name(CARD, allow_none=True), 0, most, description)


class StackShoeRequest(Input):
    """Takes one of `player` and `table`. A card that is null or left out comes from the shuffle."""

    player = Name(PLAYER_ID, "Stacks this player's next solo deal.")
    table = Text(100, "Stacks this table's next deal.")
    hands = Several(_cards(2), 0, MOST_SEATS * MOST_BOXES, "Each box's first two cards, in play order.")
    dealer = _cards(2, "The hole card, then the up card.")
    draws = _cards(200, "Every later card, in the order of drawing.")

    def check(self, given: dict[str, Any]) -> None:
        if ("player" in given) == ("table" in given):
            raise ValidationError("Give either player or table.", "player")


class StackedShoe(Output):
    player = text(null=True)
    table = text(null=True)
    hands = many(many(card(null=True)))
    dealer = many(card(null=True))
    draws = many(card(null=True))
