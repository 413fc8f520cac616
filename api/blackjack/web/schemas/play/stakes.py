"""Schemas that rounds, tables and their events share."""

from typing import get_args

from blackjack.engine.bets.side_bets import SIDE_BET_TYPES
from blackjack.engine.round import INSURANCE, Outcome
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.shown import choice, flag, one, text, whole


class Result(Output):
    """How a hand or a side bet ended, in units. A free bet's stake is not money, and is left out."""

    outcome = choice(get_args(Outcome))
    staked = whole()
    returned = whole("With the stake.")
    net = whole()


class PlayerNet(Output):
    player = text()
    net = whole("After any rake.")
    rake = whole("What the house took from their win. 0 unless players bank and the rules have a `rake`.")


class PlayerResult(PlayerNet):
    initial_bet = whole("Their main bets as dealt, before any double or split. 0 for a banker.")
    staked = whole("On hands, side bets and insurance. 0 for a banker, whose cover is no stake.")
    returned = whole("What came back on those stakes, the stakes included. Before any rake.")


class FreeStake(Output):
    """The free bet of a round. The player gets what it wins, and never its amount."""

    hand = text("The hand whose `bet` includes it. Null if the round's hands were lost.", null=True)
    amount = whole()
    won = whole("What it won. Null until the round ends.", null=True)
    given_back = flag(
        "True after a push or a void, unless it has expired or been revoked. Null until the round ends.",
        null=True,
    )


class SideBet(Output):
    type = choice([INSURANCE, *SIDE_BET_TYPES])
    player = text("Who placed it.")
    on = text("Whose box it is on.")
    box = whole()
    amount = whole()
    result = one(Result, "Set when the round ends.", null=True)


class Seat(Output):
    """A player who sits at a table."""

    seat = whole("Clockwise from 1.")
    player = text()
    display_name = text("The player's own text. Show it as text. Two players can have the same.", null=True)
    away = flag("They timed out twice, and are not waited for.")
    leaving = flag("They get up when this round ends.")
    bot = flag("The service plays for them.")
