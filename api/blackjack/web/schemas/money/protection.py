"""Schemas of suspensions, exclusions and loss limits."""

from typing import Any

from marshmallow import ValidationError

from blackjack.engine.money import WALLET_LIMIT
from blackjack.service.money.players import LIMIT_NAMES
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Choice, Flag, Moment, Name, Several, Text, Whole
from blackjack.web.schemas.names import CURRENCY
from blackjack.web.schemas.shown import flag, moment, one, text, whole

LONGEST_REASON = 500
_REASON = "Your own note. The player never sees it."
_EJECT = (
    "Also revoke their tokens, and kick them from every table with no penalty. "
    "A hand that has been dealt is finished for them, and they leave when the round ends."
)


class Suspension(Output):
    since = moment()
    until = moment("Null until it is lifted, or if it is firm, for ever.", null=True)
    firm = flag("Whether it is an exclusion, which nobody can shorten or lift.")
    reason = text("Only for the operator.", null=True, sometimes=True)


class PendingLimit(Output):
    limit = whole("Null if there will be none.", null=True)
    effective_at = moment()


class LossLimit(Output):
    limit = whole("In units.")
    remaining = whole("The limit, less the period's net loss and all that is in play. Never below 0.")
    resets_at = moment("When the next period begins.")
    pending = one(PendingLimit, "A looser limit, waiting out its 24 hours.", null=True)


class LossLimits(Output):
    loss_per_day = one(LossLimit, null=True)
    loss_per_week = one(LossLimit, null=True)
    loss_per_month = one(LossLimit, null=True)


class SuspendRequest(Input):
    until = Moment("An RFC 3339 time, or the last UTC day. By default, until it is lifted.", upper_bound=True)
    reason = Text(LONGEST_REASON, _REASON)
    eject = Flag(_EJECT)


class ExcludeRequest(Input):
    """Takes one of `until` and `forever: true`."""

    until = Moment("An RFC 3339 time, or the last UTC day.", upper_bound=True)
    forever = Flag("It can never be undone.")
    reason = Text(LONGEST_REASON, f"{_REASON} Without it, an exclusion that is lengthened keeps its own.")
    eject = Flag(_EJECT)

    def check(self, given: dict[str, Any]) -> None:
        if ("until" in given) == given.get("forever", False):
            raise ValidationError("Give either until, or forever: true.", "until")


class SetLimitsRequest(Input):
    """A limit that is left out stays as it is."""

    currency = Name(CURRENCY, "`PLAY` by default.")
    loss_per_day = Whole(0, WALLET_LIMIT, "In units, from midnight UTC.")
    loss_per_week = Whole(0, WALLET_LIMIT, "In units, from Monday.")
    loss_per_month = Whole(0, WALLET_LIMIT, "In units, from the first of the month.")
    remove = Several(Choice(LIMIT_NAMES.values()), 0, len(LIMIT_NAMES), "The limits to drop.")

    def check(self, given: dict[str, Any]) -> None:
        for name in given.get("remove", ()):
            if name in given:
                raise ValidationError(f"Either set {name} or remove it.", "remove")
