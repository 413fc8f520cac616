"""Schemas of a pause for maintenance."""

from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Moment, Text
from blackjack.web.schemas.shown import flag, moment, text, whole


class PauseRequest(Input):
    message = Text(500, "What to tell players.")
    until = Moment("When play resumes by itself. Without it, the pause lasts until you end it.")


class Maintenance(Output):
    """Whether play is paused. When it is not, `message`, `since` and `until` are null."""

    paused = flag()
    livemode = flag()
    message = text("The operator's own text. Show it as text.", null=True)
    since = moment(null=True)
    until = moment("When play resumes by itself. Null if only the operator ends the pause.", null=True)
    open_rounds = whole("For the operator only: how many rounds have not ended.", sometimes=True)
