"""Schemas of adjustments."""

from typing import Any

from marshmallow import ValidationError

from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Name, Text, Units
from blackjack.web.schemas.money.protection import LONGEST_REASON
from blackjack.web.schemas.names import CURRENCY, PLAYER_ID, REFERENCE
from blackjack.web.schemas.paging import OrderedPeriodQuery, Page, PageQuery
from blackjack.web.schemas.shown import flag, many, moment, text, whole


class CreateAdjustmentRequest(Input):
    reference = Name(
        REFERENCE,
        "Your own id for it. It works once, for ever. A transfer may have the same one.",
        required=True,
    )
    player = Name(PLAYER_ID, "One who bet in the round, or banked it.", required=True)
    amount = Units("In units of the round's currency.", required=True)
    reason = Text(
        LONGEST_REASON, "Your own note, which cannot be blank. The player never sees it.", required=True
    )

    def check(self, given: dict[str, Any]) -> None:
        if not given["reason"].strip():
            raise ValidationError("Say why the player is being paid.", "reason")


class Adjustment(Output):
    reference = text()
    livemode = flag()
    round = text()
    player = text()
    amount = whole("What the house paid, in units.")
    currency = text()
    game = text("The round's.", null=True)
    ruleset = text("The round's.")
    reason = text("Null once the player is erased, and in an export that is meant for them.", null=True)
    created_at = moment()


class AdjustmentQuery(PageQuery, OrderedPeriodQuery):
    player = Name(PLAYER_ID, "Only this player's adjustments.")
    currency = Name(CURRENCY, "Only those in this currency.")


class AdjustmentList(Page):
    data = many(Adjustment, "Newest first.")
