"""The exact house edge of any rule set, and the true value of each move."""

from blackjack.service.core.caller import Reply
from blackjack.service.play import advice
from blackjack.web.route import Call, route
from blackjack.web.schemas.play.odds import Hint, Odds
from blackjack.web.schemas.play.rules import OddsQuery


@route("GET", "/v1/rulesets/{id}/odds", audience="any", scope="read", query=OddsQuery(), returns={200: Odds})
def get_odds(call: Call, id: str) -> Reply:
    """Read a rule set's exact odds and best play.

    A worker's first answer for a rule set can take a second. With `rules` it gives the odds of a change
    before you make it, and stores nothing.

    A worker queues at most 16 of these calculations, and returns 503 to any more.
    """
    return advice.get_odds(call.request, call.runtime.odds_processes, id, **call.query)


@route(
    "GET",
    "/v1/rounds/{id}/hint",
    audience="player",
    scope="play",
    returns={200: Hint},
    refusals=("not_seated", "wrong_phase", "not_your_turn"),
)
def get_hint(call: Call, id: str) -> Reply:
    """Get a hint for your hand in turn.

    No hidden card affects it, and it assumes that the dealer draws by the fixed rule. A banker's values
    are for each unit staked on the hands that await comparison. There are no hints for betting or insurance.

    A hint counts every card on show and the shoe's discards. It infers nothing from how others played, and
    assumes that you can afford a later double or split. If the dealer has peeked, it assumes no dealer
    blackjack. It is an estimate if the shoe could run out during the round.

    While you hold a face-down card, hints are spaced 0.1 seconds apart in each worker, so that their timing
    does not reveal the card.

    A worker queues at most 256 hints of each kind, face-up and face-down, and returns 503 to any more.
    """
    return advice.get_hint(call.request, call.runtime.odds_processes, id)
