"""Schemas of the leaderboard."""

from typing import Any, get_args

from marshmallow import ValidationError, fields

from blackjack.service.reports.leaderboard import Measure, PresentPeriod
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.fields import Choice, Name, QueryWhole, Text
from blackjack.web.schemas.history.statistics import DaysQuery
from blackjack.web.schemas.names import ANY_RULESET_ID, CURRENCY, GAME_ID, PLAYER_ID
from blackjack.web.schemas.shown import many, one, text, whole
from blackjack.web.schemas.time_zones import Zone

LEADERBOARD_COLUMNS = ("rank", "player", "value")


class PlayerIds(fields.Field[list[str]]):
    MOST = 200

    def __init__(self, description: str) -> None:
        form = f"Up to {self.MOST} ids, with commas between."
        super().__init__(metadata={"description": f"{description} {form}", "type": "string"})

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> list[str]:
        ids = value.split(",")
        if len(ids) > self.MOST:
            raise ValidationError(f"Give up to {self.MOST} ids, with commas between.")
        if not all(map(PLAYER_ID.fits, ids)):
            raise ValidationError(f"Give ids with commas between. {PLAYER_ID.advice}")
        return sorted(set(ids))


class LeaderboardQuery(DaysQuery):
    by = Choice(get_args(Measure), "Which of a player's statistics to rank by. `net` by default.")
    currency = Name(CURRENCY, "By default the currency of `game`, or else `PLAY`.")
    game = Name(GAME_ID, "Count only rounds of this game.")
    ruleset = Name(ANY_RULESET_ID, "Count only rounds under this rule set.")
    period = Choice(
        get_args(PresentPeriod),
        "Count only the present day, week or month, in place of `since` and `until`. Weeks begin on Monday.",
    )
    tz = Zone("The IANA time zone of `period`, such as `Asia/Kolkata`. UTC by default.")
    players = PlayerIds("Rank only these players, among themselves.")
    player = Name(PLAYER_ID, "Also give this player's own entry.")
    around = Name(
        PLAYER_ID,
        "Centre the page on this player. Near either end of the board the page is still full. It is empty if "
        "they are not on the board. With `cursor`, the page follows the cursor instead.",
    )
    limit = QueryWhole(1, 200, "How many at most. 50 by default.")
    cursor = Text(300, "The `next_cursor` of the page before. Send the same filters with it.")

    def check(self, given: dict[str, Any]) -> None:
        if "period" in given and ("since" in given or "until" in given):
            raise ValidationError({"period": ["Give either period, or since and until."]})
        if "tz" in given and "period" not in given:
            raise ValidationError(
                {"tz": ["Give period with tz. In since and until, write the zone's offset."]}
            )


class LeaderboardEntry(Output):
    rank = whole("1 more than the number of players with a higher value, so ties share one.")
    player = text()
    value = whole()


class Leaderboard(Output):
    data = many(LeaderboardEntry, "Highest first. Ties are in order of id.")
    player = one(
        LeaderboardEntry,
        "Of `player`, or else of `around`, wherever they stand. Null if they are not on the board.",
        null=True,
    )
    next_cursor = text("Null on the last page.", null=True)
