"""Listing rule sets: the operator's own, and then the built-in ones."""

from blackjack.engine.rules import BUILT_IN
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, Listing, page
from blackjack.service.play.rulesets import show_ruleset
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.records import Ruleset
from blackjack.store.history import indexes
from blackjack.store.snapshot import Snapshot

# Built-in rule sets come last, as if created at the beginning of time.
_BUILT_IN_MEMBERS = [ids.time_prefix(len(BUILT_IN) - order) + id for order, id in enumerate(BUILT_IN)]


def list_rulesets(request: Request, limit: int = DEFAULT_LIMIT, cursor: str | None = None) -> Reply:
    caller = request.caller

    def members(count: int, below: str | None) -> list[str]:
        own = indexes.members(request.redis, caller.book, [keys.RULESETS], count, below)
        return [*own, *(member for member in _BUILT_IN_MEMBERS if below is None or member < below)][:count]

    def show(snapshot: Snapshot, member: str) -> View | None:
        id = ids.id_in(member)
        own = snapshot.get(keys.ruleset(id), Ruleset)
        overridden = member in _BUILT_IN_MEMBERS and own is not None and own.rules is not None
        return show_ruleset(snapshot, id) if caller.may_use(id) and not overridden else None

    listing = Listing("rulesets", members, lambda member: keys.ruleset(ids.id_in(member)), show)
    return page(request, listing, limit, cursor)
