"""Schemas of grants of free bets."""

from typing import get_args

from blackjack.service.promotions.free_bets.granting import MOST_BETS_A_GRANT
from blackjack.store.format.free_bets import GrantStatus
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Choice, Moment, Name, Text, Units, Whole
from blackjack.web.schemas.names import CURRENCY, GAME_ID, PROMOTION, REFERENCE
from blackjack.web.schemas.paging import OrderedPeriodQuery, Page, PageQuery
from blackjack.web.schemas.shown import choice, flag, many, moment, text, whole


class GrantFreeBetsRequest(Input):
    reference = Name(
        REFERENCE,
        "Your own id for the grant. It works once, for ever. The player sees it, and an erasure keeps it.",
        required=True,
    )
    game = Name(GAME_ID, "One that the house banks. It gives the currency.", required=True)
    amount = Units("Of each bet, in units. It must be a bet that the game allows now.", required=True)
    count = Whole(1, MOST_BETS_A_GRANT, "How many bets.", required=True)
    expires_at = Moment(
        "An RFC 3339 time in the future, or a UTC day for its end.", upper_bound=True, required=True
    )
    promotion = Name(PROMOTION, "Your label for grants that belong together. The player never sees it.")


class OwnFreeBets(Output):
    """A grant of free bets, as its player sees it."""

    id = text("Send it as `free_bet` to create a round. It is the grant's `reference`.")
    game = text()
    currency = text()
    amount = whole("Of each bet, in units.")
    count = whole("How many bets were granted.")
    remaining = whole("How many can be played now. A bet that is in an open round is not counted.")
    expires_at = moment()


class FreeBets(OwnFreeBets):
    """A grant of free bets."""

    reference = text()
    livemode = flag()
    player = text()
    promotion = text("Null if it has none, and in an export that is meant for the player.", null=True)
    status = choice(get_args(GrantStatus), "It is `spent` only once the round of its last bet has ended.")
    used = whole("How many bets have been won or lost. A push or a void uses none.")
    open_rounds = many(text(), "The ids of the rounds that hold one of its bets now.")
    cost = whole("What its free stakes have won, in units. The player's own stakes are no part of it.")
    created_at = moment()
    revoked_at = moment(null=True)


class OwnFreeBetsList(Output):
    data = many(OwnFreeBets, "The soonest to expire first.")


class _GrantPageQuery(PageQuery):
    # A position in these lists includes a whole reference.
    cursor = Text(300, "The `next_cursor` of the page before.")


class PlayerFreeBetsQuery(_GrantPageQuery):
    status = Choice(get_args(GrantStatus), "Only grants that have this status.")
    promotion = Name(PROMOTION, "Only grants with this label.")


class FreeBetsList(Page):
    data = many(FreeBets, "Newest first.")


class FreeBetsReportQuery(OrderedPeriodQuery):
    since = Moment("Only grants that were made at or after this UTC day or RFC 3339 time.")
    until = Moment("Only those that were made at or before this one.", upper_bound=True)
    promotion = Name(PROMOTION, "Only grants with this label.")
    game = Name(GAME_ID, "Only this game's.")
    currency = Name(CURRENCY, "Only those in this currency.")


class FreeBetsQuery(_GrantPageQuery, FreeBetsReportQuery):
    pass


class FreeBetsRow(Output):
    promotion = text("Null for the grants that have no label.", null=True)
    game = text()
    currency = text()
    grants = whole()
    players = whole("How many different players have one of those grants.")
    count = whole("How many bets were granted.")
    used = whole("How many of them have been won or lost.")
    remaining = whole("How many can still be played. The rest are in play, expired or revoked.")
    cost = whole("What the free stakes have won so far, in units.")
    first_granted_at = moment()
    last_granted_at = moment()


class FreeBetsReport(Output):
    data = many(FreeBetsRow, "By promotion and game, with the latest grant first.")
