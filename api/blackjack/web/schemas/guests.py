"""The demo's guests."""

import re

from blackjack.web.schemas.base import Input
from blackjack.web.schemas.fields import Name
from blackjack.web.schemas.names import Form
from blackjack.web.schemas.players import Token
from blackjack.web.schemas.shown import text

GUEST_PASS = Form(
    re.compile("gp_[0-9a-f]{40}"), "Send a guest_pass that you were given, or none.", "gp_" + "0a" * 20
)


class GuestRequest(Input):
    guest_pass = Name(GUEST_PASS, "From an earlier answer, to go on as that guest.")


class Guest(Token):
    guest_pass = text("Keep it secret. It gets a new token for this guest when this one has expired.")
