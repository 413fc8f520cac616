"""Audits invite codes: each open private table's code leads to it, and no other code leads anywhere."""

from collections.abc import Iterator

from blackjack.engine.table.state import Table
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format.records import Invite
from blackjack.store.history import inspection


def check_code(scope: Scope, table: Table) -> Iterator[Finding]:
    """Checks that a table's invite code leads to it.

    The code may be replaced meanwhile, so a missing document is a fault only if the table still has it.
    """
    if table.invite_code:
        name = keys.invite(table.invite_code)
        found = inspection.readable(scope.redis, scope.book, [name], Invite).get(name)
        if not (found and found[0].table == table.id) and _invite_of(scope, table.id) == name:
            yield scope.fault(keys.table(table.id), "cannot be found by its invite code")


def check_invite(scope: Scope, name: str, invite: Invite) -> Iterator[Finding]:
    if _invite_of(scope, invite.table) != name and inspection.exists(scope.redis, scope.book, name):
        yield scope.fault(name, f"leads to {invite.table}, which does not have this code")


def _invite_of(scope: Scope, id: str) -> str | None:
    found = inspection.readable(scope.redis, scope.book, [keys.table(id)], Table).values()
    return next((keys.invite(table.invite_code) for table, _ in found if table.invite_code), None)
