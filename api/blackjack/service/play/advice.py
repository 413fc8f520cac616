"""Answers requests for a rule set's odds, and for a hint on the hand in turn."""

from typing import Any

from blackjack.engine.play.legal import not_seated, not_your_turn, wrong_phase
from blackjack.odds.side_bets import insurance_edge
from blackjack.odds.situation import situation_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.hosts import host_of
from blackjack.service.core.presenting import readable_round, show_round
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.play.odds_processes import OddsProcesses
from blackjack.service.play.rulesets import derive_rules, get_rules
from blackjack.service.transaction import catch_up_and_load
from blackjack.store import keys


def get_odds(
    request: Request, odds_processes: OddsProcesses, ruleset: str, rules: dict[str, Any] | None = None
) -> Reply:
    """The odds of a rule set. `rules` overrides some of its options, for this answer only."""
    if rules and request.caller.player:
        raise ServiceRefusal("forbidden", "Only the operator tries out other rules. Leave out rules.")
    derived = derive_rules(get_rules(request, ruleset), rules or {})
    pays = derived.insurance_pays
    insurance = {"house_edge": insurance_edge(pays, derived.decks)} if pays else None
    return Reply(odds_processes.odds(derived) | {"insurance": insurance})


def get_hint(request: Request, odds_processes: OddsProcesses, id: str) -> Reply:
    caller = request.caller
    caller.require_hints()
    snapshot = catch_up_and_load(request, [keys.round(id), *caller.own_account])
    round = readable_round(snapshot, caller, id)
    if round.tournament:
        raise ServiceRefusal("forbidden", "A tournament gives no hints.")
    if round.game and not catch_up_and_load(request, [keys.game(round.game)]).game_in_use(round.game).hints:
        raise ServiceRefusal("forbidden", "This game gives no hints.")
    # The hint is worked out from the caller's view alone, so no hidden card can affect it.
    view = show_round(snapshot, caller, round)
    situation = situation_of(view)
    if situation is None:
        host = host_of(snapshot, round)
        if not host.has_player(request.player) or host.has_bot(request.player):
            refusal = not_seated()
        elif round.status in ("playing", "banker"):
            refusal = not_your_turn()
        else:
            refusal = wrong_phase(round, "have a hint")
        refusal.facts["round"] = view
        raise refusal
    hides_a_card = any(hand.hidden for hand in round.hands_of(request.player))
    seen_only_by = (caller.book, round.id, caller.player) if hides_a_card else None
    values = odds_processes.hint(snapshot.rules_in_use(round.ruleset), situation, seen_only_by)
    return Reply({"turn": view["you"]["turn"], "best": max(values, key=values.__getitem__), "values": values})
