"""Schemas of statistics, and of the export of a player's data."""

from typing import get_args

from marshmallow import fields

from blackjack.store.history.indexes import PlayerStatus
from blackjack.web.schemas.base import Output, Query
from blackjack.web.schemas.fields import Choice, Moment, Name
from blackjack.web.schemas.history.feed import AnyFeedEvent
from blackjack.web.schemas.money.adjustments import Adjustment
from blackjack.web.schemas.money.books import LedgerRow
from blackjack.web.schemas.money.free_bets import FreeBets
from blackjack.web.schemas.money.players import DIRECTIONS, Player, Transfer
from blackjack.web.schemas.money.protection import Suspension
from blackjack.web.schemas.names import ANY_RULESET_ID, CURRENCY, GAME_ID, PLAYER_ID
from blackjack.web.schemas.paging import Page, PageQuery, PeriodQuery
from blackjack.web.schemas.play.entries import TournamentEntry
from blackjack.web.schemas.play.rounds import Round
from blackjack.web.schemas.shown import fraction, many, one, text, whole


class DaysQuery(Query):
    since = Moment("A UTC day, or an RFC 3339 time on a quarter of an hour. It is included.")
    until = Moment(
        "A UTC day, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It is included.",
        upper_bound=True,
    )


class StatsQuery(DaysQuery):
    game = Name(GAME_ID, "Count only rounds of this game.")


class SummaryQuery(DaysQuery):
    game = Name(GAME_ID, "Count only this game, so no transfers or grants. This needs the archive.")


class CurrencyStats(Output):
    currency = text()
    rounds = whole("Those that they bet in or banked.")
    rounds_banked = whole()
    hands = whole("A split makes two of one.")
    wins = whole("Of their hands, blackjacks included.")
    blackjacks = whole("Those that won, even money included.")
    pushes = whole()
    losses = whole("All their other hands.")
    staked = whole("On their own hands, side bets and insurance.")
    returned = whole("What came back on those stakes, the stakes included.")
    rake = whole("What they paid on their wins where players banked.")
    net = whole("`returned` less `staked`, and what they won or lost as the banker, less `rake`.")
    best_round = whole("Their highest net in one round. It is negative if they lost them all.")


class PlayerStats(Output):
    data = many(CurrencyStats, "One for each currency in which they have a settled round.")


class EdgeQuery(StatsQuery):
    currency = Name(CURRENCY, "Only this currency.")
    ruleset = Name(ANY_RULESET_ID, "Only this rule set.")


class GameEdge(Output):
    currency = text()
    ruleset = text()
    rounds = whole("Settled rounds that the house banked.")
    initial_bets = whole("Their main bets as dealt, before any double or split.")
    hands_net = whole("What the house won on hands, without side bets and insurance.")
    observed_edge = fraction("`hands_net` over `initial_bets`.")
    interval = fields.List(
        fields.Float(),
        allow_none=True,
        metadata={
            "description": "Its 95% confidence interval: low, then high. Null for a single round.",
            "minItems": 2,
            "maxItems": 2,
        },
    )
    house_edge = fraction("The rule set's exact edge, against a player who makes no mistake.")


class EdgeReport(Output):
    data = many(GameEdge, "By currency, and then by rule set.")


class PlayerQuery(PageQuery):
    status = Choice(
        get_args(PlayerStatus),
        "Only players who have this status now. One who is both suspended and excluded is `excluded`, and an "
        "erased one has none.",
    )
    id_prefix = Name(PLAYER_ID, "Only players whose id starts with exactly this. Case matters.")


class PlayerList(Page):
    data = many(Player, "Newest first, or with `id_prefix` in the order of their ids.")


class TransferQuery(PageQuery, PeriodQuery):
    player = Name(PLAYER_ID, "Only this player's transfers.")
    direction = Choice(DIRECTIONS, "Only deposits, or only withdrawals.")
    currency = Name(CURRENCY, "Only those in this currency.")


class TransferList(Page):
    data = many(Transfer, "Newest first.")


class ExportedEntry(TournamentEntry):
    reason = text("Why they were disqualified. Null without `full`.", null=True)


class PlayerExport(Output):
    player = one(Player)
    rounds = many(Round, "Newest first, as the operator sees them.")
    ledger = many(LedgerRow, "The rows that moved their wallet, oldest first.")
    transfers = many(Transfer, "Newest first.")
    adjustments = many(Adjustment, "Newest first.")
    tournament_entries = many(ExportedEntry, "Oldest first.")
    free_bets = many(FreeBets, "Their grants of free bets, newest first.")
    suspensions = many(Suspension, "Their latest suspension and exclusion, even if they have run out.")
    display_names = many(text(), "Each name that they have given at a table or in a tournament.")
    events = many(AnyFeedEvent(), "The feed's other events about them, oldest first.")
