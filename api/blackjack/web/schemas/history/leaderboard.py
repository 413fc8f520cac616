"""Schemas of the leaderboard."""

from typing import get_args

from blackjack.service.reports.leaderboard import Measure
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.fields import Choice, Name, QueryWhole
from blackjack.web.schemas.history.statistics import DaysQuery
from blackjack.web.schemas.names import CURRENCY, PLAYER_ID, RULESET_ID
from blackjack.web.schemas.shown import many, one, text, whole


class LeaderboardQuery(DaysQuery):
    currency = Name(CURRENCY, "`PLAY` by default.")
    by = Choice(get_args(Measure), "Which of a player's statistics to rank by. `net` by default.")
    ruleset = Name(RULESET_ID, "Count only rounds under this rule set.")
    limit = QueryWhole(1, 200, "How many at most. 50 by default.")
    player = Name(PLAYER_ID, "Also give this player's own entry.")


class LeaderboardEntry(Output):
    rank = whole("1 more than the number of players with a higher value, so ties share one.")
    player = text()
    value = whole()


class Leaderboard(Output):
    data = many(LeaderboardEntry, "Highest first. Ties are in order of id.")
    player = one(
        LeaderboardEntry,
        "Of the player asked for, wherever they stand. Null if they have no round here.",
        null=True,
    )
