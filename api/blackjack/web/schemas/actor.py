"""The schema of who caused a change."""

from typing import get_args

from blackjack.store.format.records import ActorType
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.shown import choice, text


class FeedActor(Output):
    """Who made a change. A field is null if it does not apply, or was not recorded."""

    type = choice(get_args(ActorType), "`clock` is a deadline, and `system` a command or the service itself.")
    key = text("The key's id.", null=True)
    name = text("The person at the console, if they came in by a link that named them.", null=True)
    player = text("Whose token it was, or whom the key acted for.", null=True)
    request_id = text("The `Request-Id` of the request.", null=True)
    key_name = text("The key's name, even if it has since been revoked.", null=True)
