"""Schemas of exact odds and of hints."""

from typing import get_args

from blackjack.engine.commands import Action
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.shown import by_name, choice, fraction, many, one, text, whole

_RANK = "`2` to `9`, `T` for any ten-value, or `A`."


class Hint(Output):
    turn = whole("The `you.turn` that this is for.")
    best = choice(get_args(Action))
    values = by_name(
        fraction(),
        "For each legal action, what it wins on average, in bets of that hand. `double` is for a stake of "
        "`you.costs.double`.",
    )


class ChartPlay(Output):
    up = text(f"The dealer's up card: {_RANK}")
    actions = many(choice(get_args(Action)), "Best first: take the first that is legal.")


class TotalRow(Output):
    total = whole()
    plays = many(ChartPlay)


class PairRow(Output):
    rank = text(_RANK)
    plays = many(ChartPlay)


class Strategy(Output):
    """The best play for each two-card hand. A hint uses the exact cards, so it can differ."""

    hard = many(TotalRow, "Totals 4 to 20.")
    soft = many(TotalRow, "Totals 12 to 20.")
    pairs = many(PairRow)


class SideBetOdds(Output):
    house_edge = fraction("As a fraction of the side bet.")


class Odds(Output):
    house_edge = fraction(
        "The player's mean loss for each unit first bet, from a fresh shoe even where the rules have a "
        "`cut_card`. A gain is negative."
    )
    side_bets = by_name(SideBetOdds, "By type.")
    insurance = one(SideBetOdds, "For a player who always takes it. Null if the rules have none.", null=True)
    strategy = one(Strategy)
    method = text("The convention, and any approximation.")
