"""Schemas of API keys."""

from typing import Any, get_args

from marshmallow import ValidationError

from blackjack.store.format.records import Scope
from blackjack.store.registry.api_keys import KEY_NAME_FORM, LONGEST_NAME, is_key_name
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Choice, DisplayName, Moment, Several, Text
from blackjack.web.schemas.paging import Page
from blackjack.web.schemas.shown import choice, flag, many, moment, text


class CreateKeyRequest(Input):
    name = Text(LONGEST_NAME, f"Who or what holds the key, for the feed's `key_name`: {KEY_NAME_FORM}.")
    scopes = Several(
        Choice(get_args(Scope)), 1, 20, "What it may do. Your own key must have each of them.", required=True
    )
    expires_at = Moment(
        "An RFC 3339 time, or a UTC day for its start. No later than your own key's, which is the default."
    )

    def check(self, given: dict[str, Any]) -> None:
        if "name" in given and not is_key_name(given["name"]):
            raise ValidationError(f"Use {KEY_NAME_FORM}.", "name")


class Key(Output):
    id = text()
    livemode = flag()
    name = text(null=True)
    scopes = many(choice(get_args(Scope)))
    last4 = text("The last four characters of its secret.")
    created_at = moment()
    created_by = text("The id of the key that made it. Null if the command did.", null=True)
    expires_at = moment("Null if it never expires.", null=True)
    revoked_at = moment(null=True)
    last_used_at = moment("To within a few seconds. Null if it has not been used.", null=True)


class KeyWithSecret(Key):
    secret = text("`sk_test_…` or `sk_live_…`. No read shows it again.")


class KeyList(Page):
    data = many(Key, "Newest first, with those that are revoked or expired.")


class CreateConsoleLinkRequest(Input):
    name = DisplayName("Who the link is for. The feed records it as `actor.name`, beside the key's.")
    scopes = Several(
        Choice(get_args(Scope)),
        1,
        20,
        "What they may do. Your key must have each. By default, all of its own.",
    )


class ConsoleLink(Output):
    url = text(
        "Redirect the person here. It signs in whoever opens it first, so treat it as a secret. "
        "To open a particular page after signing in, append its path, as in `&next=/console/players/ann`."
    )
    expires_at = moment()
