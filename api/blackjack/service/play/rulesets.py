"""Reading, creating and archiving rule sets."""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.rule_checks import rule_flaws
from blackjack.engine.rules import Rules
from blackjack.engine.views.rules_text import dealer_rule, rules_text
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.games import owner_of
from blackjack.store.format.records import Ruleset
from blackjack.store.saving import save_new_ruleset, save_ruleset
from blackjack.store.snapshot import Snapshot


def derive_rules(base: Rules, options: dict[str, Any], pointer: str = "/rules") -> Rules:
    """The base rules with `options` applied.

    Refuses options that are each valid but contradict one another.
    """
    rules = replace(base, **options)
    if flaws := rule_flaws(rules):
        raise invalid([Flaw(f"{pointer}/{option}", reason) for option, reason in flaws])
    return rules


def create_ruleset(request: Request, id: str, base: str, options: dict[str, Any]) -> Reply:
    name = keys.ruleset(id)

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        base_rules = snapshot.rules(base)
        if base_rules is None:
            raise invalid(
                [Flaw("/base", "There is no such rule set. Use classic, friends or one of your own.")]
            )
        rules, earlier = derive_rules(base_rules, options), snapshot.rules(id)
        if earlier is None:
            save_new_ruleset(commit, id, rules)
            commit.add_feed_event("ruleset.created", show_ruleset(snapshot, id))
            return Effect(name, 201)
        if earlier != rules:
            raise ServiceRefusal(
                "ruleset_exists", "This id has other rules, and a rule set never changes. Use a new id."
            )
        return Effect(name)

    return transact(request, [name, keys.ruleset(base)], decide, _present)


def archive_ruleset(request: Request, id: str, archived: bool) -> Reply:
    name = keys.ruleset(id)

    def decide(commit: Commit) -> Effect:
        _known_rules(commit.snapshot, id)
        if game := owner_of(id):
            raise invalid([Flaw("", f"This rule set is the game {game}'s own. Disable the game instead.")])
        own = commit.snapshot.get(name, Ruleset)
        was_archived = commit.snapshot.is_archived(id)
        save_ruleset(commit, id, Ruleset(own.rules if own else None, archived))
        if archived != was_archived:
            commit.add_feed_event("ruleset.archived", show_ruleset(commit.snapshot, id))
        return Effect(name)

    return transact(request, [name], decide, _present)


def get_ruleset(request: Request, id: str) -> Reply:
    return Reply(show_ruleset(catch_up_and_load(request, [keys.ruleset(id)]), id))


def get_rules(request: Request, id: str) -> Rules:
    return _known_rules(catch_up_and_load(request, [keys.ruleset(id)]), id)


def show_ruleset(snapshot: Snapshot, id: str) -> View:
    return ruleset_view(id, _known_rules(snapshot, id), snapshot.is_archived(id))


def ruleset_view(id: str, rules: Rules, archived: bool) -> View:
    return {"id": id, **rules_view(rules), "archived": archived}


def rules_view(rules: Rules) -> View:
    return {"rules": to_builtins(rules), "text": rules_text(rules), "dealer_rule": dealer_rule(rules)}


def _known_rules(snapshot: Snapshot, id: str) -> Rules:
    rules = snapshot.rules(id)
    if rules is None:
        raise not_found("rule set")
    return rules


def _present(snapshot: Snapshot, effect: Effect) -> View:
    return show_ruleset(snapshot, effect.id)
