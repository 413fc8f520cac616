"""Audits the archive's copies of players' protections, which are what survives a restore of Redis."""

from collections.abc import Iterator

from blackjack.service.archiver.copying import lasting
from blackjack.service.audit.archive import DIFFERS
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import read_link


def check_protections(scope: Scope) -> Iterator[Finding]:
    history = scope.history()
    if history is None or not scope.is_scanned:
        return
    for players in scope.pages(keys.PLAYERS, ""):
        scope = scope.for_next_page()
        staying = [player for player in players if player not in scope.being_erased]
        differing = {
            each.name for each in lasting.outdated(scope.redis, scope.book, history, "protections", staying)
        }
        for name in sorted(differing and _unchanged_since_copied(scope, differing)):
            yield scope.fault(name, DIFFERS)


def _unchanged_since_copied(scope: Scope, names: set[str]) -> set[str]:
    """Those of these names that have not changed since the last outbox entry that both stores had."""
    redis, book = scope.redis, scope.book
    for entry in entries.all_undamaged(redis, book, scope.copied.entry):
        names = names - {change.name for change in entry.changes}
        if not names:
            break
    # If trimming has passed that entry, the change may have been in an entry that is gone.
    link = read_link(redis, book)
    return names if link and link.mark <= scope.copied.entry else set()
