"""Schemas of tournaments and their standings."""

from typing import Any, get_args

from marshmallow import ValidationError, fields

from blackjack.engine.money import WALLET_LIMIT
from blackjack.service.core.plain_text import plain_text
from blackjack.service.promotions.tournaments.entering import MOST_ENTRANTS
from blackjack.service.promotions.tournaments.managing import MOST_PRIZES, MOST_ROUNDS
from blackjack.service.promotions.tournaments.prizes import WHOLE_POOL
from blackjack.store.format.tournaments import Status
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import (
    Choice,
    DisplayName,
    Moment,
    Name,
    QueryFlag,
    Several,
    Text,
    Units,
    Whole,
)
from blackjack.web.schemas.names import GAME_ID, PLAYER_ID, TOURNAMENT_ID
from blackjack.web.schemas.paging import Page, PageQuery
from blackjack.web.schemas.play.entries import Progress, TournamentEntry
from blackjack.web.schemas.play.games import LONGEST_NAME
from blackjack.web.schemas.play.rules import Rules
from blackjack.web.schemas.shown import choice, flag, many, moment, one, text, whole

LARGEST_STACK = 10**12


class PrizeRequest(Input):
    """Takes one of `amount` and `pool_basis_points`."""

    amount = Units("A fixed prize, in units.")
    pool_basis_points = Whole(1, WHOLE_POOL, "A share of all the buy-ins, rounded down. 5000 is half.")

    def check(self, given: dict[str, Any]) -> None:
        if len(given) != 1:
            raise ValidationError('Give one of amount and pool_basis_points, such as {"amount": 1000}.')


class CreateTournamentRequest(Input):
    id = Name(TOURNAMENT_ID, "Your own id for it, which can be used only once.", required=True)
    name = Text(LONGEST_NAME, "What the lobby shows.", required=True)
    game = Name(
        GAME_ID,
        "A game that the house banks. It gives the rules as they are now, and the currency.",
        required=True,
    )
    buy_in = Whole(0, WALLET_LIMIT, "What joining costs, in units. It may be 0.", required=True)
    stack = Whole(1, LARGEST_STACK, "Each entrant's chips. At least the game's minimum bet.", required=True)
    rounds = Whole(
        1,
        MOST_ROUNDS,
        "How many rounds each entrant may be dealt. A dealt round counts even if it is voided.",
        required=True,
    )
    starts_at = Moment("When play begins, as an RFC 3339 time. It may be past, and is now by default.")
    ends_at = Moment("When joining and play end, as an RFC 3339 time.", upper_bound=True, required=True)
    prizes = Several(
        fields.Nested(PrizeRequest),
        0,
        MOST_PRIZES,
        "By place, from the first. The house keeps the rest of the pool, and pays any shortfall. "
        "Entrants who tie split their places' prizes evenly, rounded down.",
        required=True,
    )
    max_entrants = Whole(
        1,
        MOST_ENTRANTS,
        f"{MOST_ENTRANTS} by default. Joining also stops before the pool would pass {WALLET_LIMIT} units.",
    )

    def check(self, given: dict[str, Any]) -> None:
        if not plain_text(given["name"]):
            raise ValidationError("Give a name with at least one visible character.", "name")
        if given["ends_at"] <= given.get("starts_at", -1):
            raise ValidationError("Give a time after starts_at.", "ends_at")
        if (shares := sum(prize.get("pool_basis_points", 0) for prize in given["prizes"])) > WHOLE_POOL:
            detail = f"The shares add up to {shares} basis points. The whole pool is {WHOLE_POOL}."
            raise ValidationError(detail, "prizes")


class JoinTournamentRequest(Input):
    display_name = DisplayName("What the standings show. A token's own `display_name` comes first.")


class DisqualifyRequest(Input):
    player = Name(PLAYER_ID, required=True)
    reason = Text(500, "In your own words. No player sees it.", required=True)


class _Statuses(fields.String):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        return frozenset(map(Choice(get_args(Status)).deserialize, value.split(",")))


class TournamentQuery(PageQuery):
    status = _Statuses(
        metadata={
            "description": "Only these statuses, with commas between. A lobby sends `scheduled,running`."
        }
    )
    game = Name(GAME_ID, "Only tournaments of this game.")


class StandingsQuery(PageQuery):
    around = Name(
        PLAYER_ID,
        "Gives the page with this player in its middle, or an empty one if they have no rank. "
        "A player can only send their own id. A `cursor` takes its place.",
    )
    unranked = QueryFlag("Lists the entrants who have no rank too, after the rest. Only for the operator.")


class Prize(Output):
    """The prize for one place. It has one of the two fields."""

    amount = whole(sometimes=True)
    pool_basis_points = whole(sometimes=True)


class TournamentSummary(Output):
    """A tournament, without its rules or anyone's entry."""

    id = text()
    livemode = flag()
    name = text("The operator's own text. Show it as text.")
    status = choice(get_args(Status), "`settling` lasts from `ends_at` until the last prize is paid.")
    game = text()
    ruleset = text("What its rounds are played under, however the game changes later.")
    currency = text("Of the buy-in and the prizes.")
    buy_in = whole()
    stack = whole("The chips that each entrant starts with.")
    rounds = whole("How many each entrant may be dealt.")
    starts_at = moment()
    ends_at = moment()
    prizes = many(Prize, "By place, as they were given.")
    max_entrants = whole(null=True)
    entrants = whole("How many have joined.")
    pool = whole("All their buy-ins.")
    prize_amounts = many(whole(), "What each place pays from the pool as it is now, before any ties.")
    prizes_paid = whole("What all the prizes come to. Null until the ranks are fixed.", null=True)
    created_at = moment()
    finished_at = moment("When the last prize or refund was paid.", null=True)


class Tournament(TournamentSummary):
    """A tournament, with the caller's own entry."""

    rules = one(Rules, "The bet limits in them count chips.")
    dealer_rule = text("The line that a casino prints on the felt.")
    entry = one(TournamentEntry, "Null for the operator, and for a player who has not joined.", null=True)
    text = text("The rules, explained to a player. A blank line separates paragraphs.")


class TournamentList(Page):
    data = many(Tournament, "Newest first.")


class TournamentStanding(Progress):
    """One entrant's row. The fields that are not always there are shown only to the operator."""

    player = text("A player sees only their own id.", null=True)
    you = flag("Whether this is the caller's row.")
    entry = text("The entry's id.", sometimes=True)
    reason = text("Why they were disqualified.", null=True, sometimes=True)


class TournamentStandings(Page):
    data = many(TournamentStanding, "Most chips first. Among equals, whoever joined first.")
