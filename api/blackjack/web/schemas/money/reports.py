"""Schemas of finance's reports."""

from typing import get_args

from blackjack.service.reports.calendar import Unit
from blackjack.store.format.tournaments import Status
from blackjack.web.schemas.base import Output, Query
from blackjack.web.schemas.fields import Choice, Moment, Name, QueryFlag
from blackjack.web.schemas.names import CURRENCY, GAME_ID, TOURNAMENT_ID
from blackjack.web.schemas.paging import OrderedPeriodQuery, Page, PageQuery
from blackjack.web.schemas.shown import choice, many, moment, one, text, whole
from blackjack.web.schemas.time_zones import DayOrMoment, Zone


class TransfersReportQuery(Query):
    by = Choice(get_args(Unit), "How long each period is. `day` by default. A week begins on Monday.")
    tz = Zone("The IANA time zone of the periods, such as `Asia/Kathmandu`. `UTC` by default.")
    since = DayOrMoment("A day in `tz`, or an RFC 3339 time on a quarter of an hour. It is included.")
    until = DayOrMoment(
        "A day in `tz`, an RFC 3339 time on a quarter of an hour, or the millisecond before one. "
        "It is included."
    )
    currency = Name(CURRENCY, "Only this currency.")


class RevenueQuery(TransfersReportQuery):
    game = Name(GAME_ID, "Only this game.")
    players = QueryFlag("`false` leaves `players` uncounted, which is most of a large report's work.")


class PlayersReportQuery(TransfersReportQuery):
    by = Choice(get_args(Unit), "How long each period is. Without it there is one, named `all`.")
    game = Name(GAME_ID, "Only this game.")


class _OfPeriod(Output):
    period = text(
        "In `tz`: an hour as `2030-01-31T18:00:00+05:45`, a day as `2030-01-31`, a week as its Monday, "
        "and a month as `2030-01`."
    )
    since = moment("The first millisecond that the row counts.")
    until = moment("The last millisecond that the row counts.")


class _OfCurrency(_OfPeriod):
    currency = text()


class _OfGame(_OfCurrency):
    game = text("Null for rounds that named a rule set and no game.", null=True)


class _Play(Output):
    rounds = whole("Settled rounds that at least one of them bet in or banked.")
    players = whole(
        "How many different ones played in this period, currency and game. Null if they were not counted.",
        null=True,
    )
    staked = whole("On hands, side bets and insurance. A banker's cover is no stake.")
    returned = whole("What came back on those stakes before any rake, the stakes included.")
    rake = whole("What they paid on their wins where players banked.")
    adjustments = whole("What the house paid them in adjustments that were made in this period.")
    house_net = whole("`staked` less `returned` where the house banked, plus `rake`, less `adjustments`.")


class BotRevenue(_Play):
    net = whole("What the bots won in rounds, from the house and from people, as bettors and as bankers.")


class RevenueRow(_OfGame, _Play):
    tournament_buy_ins = whole("A buy-in counts when its tournament pays out. A refunded one never does.")
    tournament_prizes = whole()
    house_net = whole(
        "`staked` less `returned` where the house banked, plus `rake` and `tournament_buy_ins`, less "
        "`adjustments`, `tournament_prizes` and `free_bet_cost`."
    )
    free_bet_rounds = whole("Settled rounds of free bets. They are not in `rounds` or `players`.")
    free_bet_cost = whole(
        "What free stakes won. It is taken off `house_net`, and is no part of `returned`. What players add "
        "to a free bet with their own money is in `staked` and `returned`."
    )
    bots = one(BotRevenue, "The same figures for bots, whose play is in none of the row's own.")


class RevenueReport(Output):
    data = many(
        RevenueRow, "By period, currency and game. Where nothing was settled or adjusted there is no row."
    )


class PlayersRow(_OfPeriod):
    players = whole("How many different people bet or banked in a settled round. Bots do not count.")


class PlayersReport(Output):
    data = many(PlayersRow, "Oldest first. A period in which nobody played has no row.")


class TransfersRow(_OfCurrency):
    deposits = whole("Transfers in.")
    withdrawals = whole("Transfers out.")
    grants = whole("Test money given to new players, and to the sandbox's bots.")
    wallet_debits = whole("Stakes and buy-ins that were taken from your own wallet.")
    wallet_credits = whole("What left for your own wallet, whether or not it has accepted it yet.")
    adjustments = whole("What the house paid players in adjustments.")
    house_net = whole("What the house gained from people and bots, promotions included, less `adjustments`.")
    held = whole(
        "What players and bots held here at `until`: balances, stakes in open rounds and unsettled buy-ins."
    )


class TransfersReport(Output):
    data = many(
        TransfersRow,
        "By period and currency. A period in which every sum is 0 has no row, unless it is the last.",
    )


class TournamentsReportQuery(PageQuery, OrderedPeriodQuery):
    since = Moment("Only tournaments whose `ends_at` is at or after this UTC day or RFC 3339 time.")
    until = Moment("Only those whose `ends_at` is at or before this one.", upper_bound=True)
    tournament = Name(TOURNAMENT_ID, "Only this tournament.")
    game = Name(GAME_ID, "Only this game's.")
    currency = Name(CURRENCY, "Only those in this currency.")


class TournamentsRow(Output):
    tournament = text()
    name = text()
    game = text()
    currency = text()
    status = choice(get_args(Status))
    starts_at = moment()
    ends_at = moment()
    entrants = whole()
    buy_ins = whole("All that were taken, whether or not they were refunded.")
    refunds = whole()
    prizes = whole("What has been paid so far.")
    held = whole("The buy-ins of entries that are not settled yet. It is 0 once the tournament is over.")
    cost = whole("`prizes`, less the buy-ins that the house has kept. It is negative if the house gained.")


class TournamentsReport(Page):
    data = many(TournamentsRow, "The latest to be created first.")


PLAY_FIGURES = ("rounds", "players", "staked", "returned", "rake", "adjustments", "house_net")
REVENUE_COLUMNS = (
    *("period", "currency", "game", *PLAY_FIGURES),
    *(f"bots_{name}" for name in (*PLAY_FIGURES, "net")),
    *("tournament_buy_ins", "tournament_prizes", "free_bet_rounds", "free_bet_cost"),
    *("since", "until"),
)
TRANSFERS_COLUMNS = (
    *("period", "currency", "deposits", "withdrawals", "held"),
    *("grants", "wallet_debits", "wallet_credits", "adjustments", "house_net", "since", "until"),
)
