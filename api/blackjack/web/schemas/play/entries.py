"""The schema of a player's entry in a tournament, which both tournaments and their rounds show."""

from typing import get_args

from blackjack.service.core.entries import EntryStatus
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.paging import Page
from blackjack.web.schemas.shown import choice, many, moment, text, whole


class Progress(Output):
    """What an entry and its row in the standings both have."""

    display_name = text("Someone's own text. Show it as text.", null=True)
    status = choice(
        get_args(EntryStatus),
        "`playing` while there is a round to play. `out_of_chips` cannot cover the minimum bet, and `done` "
        "has no rounds or no time left: both keep their rank. `disqualified` and `suspended` have none. "
        "A suspension shows only once the tournament has ended.",
    )
    chips = whole("With any that are staked on the open round.")
    rounds_played = whole("How many have been dealt.")
    rounds_left = whole()
    rank = whole(
        "One more than the number of ranked entrants with more chips. Null before the first deal, for "
        "someone who is disqualified or suspended, and in a cancelled tournament.",
        null=True,
    )
    prize = whole("In the tournament's currency. Null until the ranks are fixed.", null=True)


class TournamentEntry(Progress):
    """One player's part in a tournament."""

    id = text("The ledger and an external wallet give it as the `round` of the buy-in and the prize.")
    tournament = text()
    player = text()
    in_play = whole("The part of `chips` that is staked on the open round.")
    refund = whole("What has been paid back, if the tournament is cancelled.")
    round = text("The id of the open round, if there is one.", null=True)
    next_server_seed_hash = text("For the entry's next round.")
    joined_at = moment()
    ends_at = moment("The tournament's.")
    ends_in_ms = whole("The time left, by the server's clock.")


class OperatorEntry(TournamentEntry):
    """An entry, as the operator sees it."""

    reason = text("Why they were disqualified.", null=True)


class OperatorEntryList(Page):
    data = many(OperatorEntry, "The latest to be joined first.")
