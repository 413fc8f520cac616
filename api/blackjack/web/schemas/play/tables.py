"""Schemas of shared tables."""

from blackjack.engine.draft import MOST_SEATS
from blackjack.engine.money import WALLET_LIMIT
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import (
    Choice,
    DisplayName,
    Flag,
    Metadata,
    Name,
    QueryFlag,
    QueryWhole,
    Text,
    Whole,
)
from blackjack.web.schemas.names import ANY_RULESET_ID, CURRENCY, GAME_ID, PLAYER_ID
from blackjack.web.schemas.paging import AfterQuery, Page, PageQuery
from blackjack.web.schemas.play.events import AnyEvent
from blackjack.web.schemas.play.rounds import Round
from blackjack.web.schemas.play.stakes import Seat
from blackjack.web.schemas.shown import by_name, choice, flag, many, moment, one, text, whole

LARGEST_EXACT = 2**53 - 1
"""The largest whole number that JavaScript holds exactly."""
BANKS = ("players", "house")
TIMEOUT_RULES = ("stand", "quit")
STATUSES = ("open", "closed")
DAY_SECONDS = 86_400
LONGEST_NAME = 100


class CreateTableRequest(Input):
    game = Name(GAME_ID, "It gives the rules, the currency and the bank, and the table follows its changes.")
    ruleset = Name(ANY_RULESET_ID, "`friends` by default. Beside `game`, the `ruleset` that you showed.")
    bank = Choice(BANKS, "Who pays and collects. `players` by default: they take turns.")
    seats = Whole(2, MOST_SEATS, "5 by default.")
    currency = Name(CURRENCY, "`PLAY` by default.")
    bet_seconds = Whole(1, DAY_SECONDS, "From a round's opening to its deal, at most. 30 by default.")
    turn_seconds = Whole(1, DAY_SECONDS, "For each decision. 30 by default.")
    on_timeout = Choice(TIMEOUT_RULES, "What running out of time on a hand counts as. `stand` by default.")
    listed = Flag("Whether every player's list shows it. By default only those given its id can find it.")
    overflow = Flag("Whether, once full, it opens overflow tables with the same settings. False by default.")
    private = Flag(
        "Whether players need its `invite_code` to see it or join it. False by default. "
        "A private table cannot be `listed`. Its overflow tables share its code."
    )
    name = Text(LONGEST_NAME)
    metadata = Metadata()


class UpdateTableRequest(Input):
    """A field that is left out stays as it is. `metadata` is replaced whole."""

    keeps_null = ("name",)

    name = Text(LONGEST_NAME, "Null removes it.")
    bet_seconds = Whole(1, DAY_SECONDS, "From a round's opening to its deal, at most.")
    turn_seconds = Whole(1, DAY_SECONDS, "For each decision.")
    on_timeout = Choice(TIMEOUT_RULES, "What running out of time on a hand counts as.")
    listed = Flag("Whether every player's list shows it.")
    metadata = Metadata()


class JoinRequest(Input):
    display_name = DisplayName("What the others see. It is ignored if your token has one.")
    bank_limit = Whole(
        0,
        WALLET_LIMIT,
        "The most that you risk in one round as banker; 0 never banks. Required in live mode.",
    )


class JoinByCodeRequest(JoinRequest):
    code = Text(
        40, "The table's `invite_code`, in either case. Spaces and hyphens are ignored.", required=True
    )


class BotRequest(JoinRequest):
    player = Name(
        PLAYER_ID,
        "Whose wallet it plays from. Only the operator may say, and in live mode must. In test mode the "
        "default is one of `sandbox_bot_1` to `sandbox_bot_50`, which are topped up with `PLAY` only.",
    )
    amount = Whole(
        1,
        WALLET_LIMIT,
        "What it bets each round. By default the rule set's `min_bet`, "
        "which is also the most for a live bot where players bank.",
    )


class LeaveRequest(Input):
    when = Choice(
        ["after_round", "now"], "`now` forfeits your stake in a dealt round. `after_round` by default."
    )
    round = Text(
        100, "The round that you mean to quit. If it is not the open one, `now` counts as `after_round`."
    )
    min_net = Whole(
        -LARGEST_EXACT,
        LARGEST_EXACT,
        "The `net_if_quit.least` that you showed, or 0 if leaving was free. "
        "If quitting could now come to less, the answer is `price_changed`.",
    )


class KickRequest(Input):
    player = Name(PLAYER_ID, required=True)
    ban = Flag(
        "True also hides the table and its group from them, and false lifts that. Neither needs a seat. "
        "For a seated player who is not banned, false is a plain kick."
    )


class TableQuery(PageQuery):
    status = Choice(STATUSES, "Only open tables, or closed ones.")
    game = Name(GAME_ID, "Only tables of this game.")
    ruleset = Name(ANY_RULESET_ID, "Only tables under this rule set.")
    currency = Name(CURRENCY, "Only tables that play for this currency.")
    listed = QueryFlag("Only listed tables, or unlisted ones.")
    has_seat = QueryFlag("Only tables with a free seat, or without one. One with `overflow` always has.")
    mine = QueryFlag("Only tables that you sit at, or that you do not.")
    player = Name(PLAYER_ID, "Only tables that this player sits at. Only the operator may send it.")


class PollQuery(AfterQuery):
    wait = QueryWhole(0, 30, "Seconds to wait for an event, if there is none yet. 0 by default.")


class NextSettings(Output):
    name = text("Someone's own text. Show it as text.", null=True)
    listed = flag()
    metadata = by_name(text())
    bet_seconds = whole()
    turn_seconds = whole()
    on_timeout = choice(TIMEOUT_RULES)


class Table(Output):
    """A shared table, as the caller may see it."""

    id = text("Unguessable. It serves as the invitation, unless the table is private.")
    status = choice(STATUSES)
    closing = flag(
        "True, for the operator, while it waits for a round to end before it closes.", sometimes=True
    )
    livemode = flag()
    name = text("Someone's own text. Show it as text.", null=True)
    game = text("Null for a table that was created with a rule set and no game.", null=True)
    ruleset = text("At a table of a game, it follows the game's between rounds.")
    bank = choice(BANKS)
    seats = whole()
    currency = text()
    bet_seconds = whole()
    turn_seconds = whole()
    on_timeout = choice(TIMEOUT_RULES)
    listed = flag()
    next_settings = one(NextSettings, "What applies once the open round ends, if it differs.", null=True)
    private = flag()
    invite_code = text(
        "A private table's, for those seated and the operator, until it closes. "
        "Its creator also gets it in the answers that issue it.",
        null=True,
    )
    creator = text("The player who created this private table. Null for any other.", null=True)
    overflow = flag(
        "Joining it seats you here or at an overflow table, so it is never full. False for an overflow table."
    )
    overflow_of = text("For an overflow table, the first table of its group.", null=True)
    banker = text("Now, or next between rounds. Null for the house, and at an empty table.", null=True)
    players = many(Seat, "By seat.")
    round = one(Round, "The open round, or the last.", null=True)
    seq = whole("The number of its latest event.")
    next_server_seed_hash = text()
    metadata = by_name(text())
    created_at = moment()


class TableList(Page):
    data = many(Table, "Newest first.")


class TableUpdate(Output):
    data = many(
        AnyEvent(), "Oldest first. After a long absence it may stop short of the table's `seq`: ask again."
    )
    table = one(Table, "As it stands now.")
