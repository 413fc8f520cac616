"""Schemas of health checks and error responses."""

from blackjack.web.problems import PROBLEM_TYPES
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.play.rounds import Round
from blackjack.web.schemas.shown import choice, fraction, many, moment, one, text, whole


class Health(Output):
    status = choice(["ok"])


class Flaw(Output):
    pointer = text("A JSON Pointer to the field, or the query parameter, at fault.")
    detail = text()


class Problem(Output):
    """Every error (RFC 9457). A 4xx applies none of the request."""

    type = text()
    title = text()
    status = whole()
    code = choice(PROBLEM_TYPES, "Stable: branch on this.")
    detail = text("What to do next.")
    errors = many(Flaw, "On a 422.", sometimes=True)
    round = one(Round, "On a 409 about a round: the round as it stands.", sometimes=True)
    max_amount = whole(
        "With `bank_cannot_cover`: the largest main bet that it can, or 0. "
        "With `wallet_refused`, 0 if it was the banker's wallet.",
        sometimes=True,
    )
    scope = text("With `forbidden`, if a scope is what the key lacks: that scope.", sometimes=True)
    ruleset = text("With `game_changed`: what the round would be played under.", sometimes=True)
    version = whole("With `version_conflict`: the game's present version.", sometimes=True)
    house_edge = fraction(
        "On a 422 for a game that favours the player: the edge of the first bet in `errors`.", sometimes=True
    )
    remaining = whole("With `loss_limit`: how much more the tightest limit lets them stake.", sometimes=True)
    message = text("With `paused`: the operator's own text. Show it as text.", null=True, sometimes=True)
    until = moment("With `paused`: when play resumes by itself, if it does.", null=True, sometimes=True)
    resets_at = moment("With `loss_limit`: when that limit's next period begins.", sometimes=True)
