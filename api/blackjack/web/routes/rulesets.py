"""Rule sets: the built-in `classic` and `friends`, and any of your own."""

from blackjack.service.core.caller import Reply
from blackjack.service.history.listing import ruleset_lists
from blackjack.service.play import rulesets
from blackjack.web.route import Call, route
from blackjack.web.schemas.paging import PageQuery
from blackjack.web.schemas.play.rules import ArchiveRequest, CreateRulesetRequest, Ruleset, RulesetList


@route("GET", "/v1/rulesets", audience="any", scope="read", query=PageQuery(), returns={200: RulesetList})
def list_rulesets(call: Call) -> Reply:
    """List rule sets."""
    return ruleset_lists.list_rulesets(call.request, **call.query)


@route("GET", "/v1/rulesets/{id}", audience="any", scope="read", returns={200: Ruleset})
def get_ruleset(call: Call, id: str) -> Reply:
    """Read a rule set."""
    return rulesets.get_ruleset(call.request, id)


@route(
    "POST",
    "/v1/rulesets",
    audience="operator",
    scope="manage",
    body=CreateRulesetRequest(),
    example={"id": "downtown", "rules": {"decks": 2, "dealer_hits_soft_17": True}},
    returns={201: Ruleset, 200: Ruleset},
    refusals=("ruleset_exists",),
)
def create_ruleset(call: Call) -> Reply:
    """Create a rule set.

    It never changes afterwards. Repeated alike it answers 200.
    """
    body = call.body
    return rulesets.create_ruleset(
        call.request, body["id"], body.get("base", "classic"), body.get("rules", {})
    )


@route(
    "POST",
    "/v1/rulesets/{id}/archive",
    audience="operator",
    scope="manage",
    body=ArchiveRequest(),
    example={"archived": True},
    returns={200: Ruleset},
)
def archive_ruleset(call: Call, id: str) -> Reply:
    """Archive a rule set, or bring it back.

    An archived one, built-in or not, takes no new rounds or tables. Open rounds play on, and so do
    games that were built on it: disable a game to stop it.
    """
    return rulesets.archive_ruleset(call.request, id, call.body.get("archived", True))
