"""Audits table groups: an open group has its document, and its index lists its unclosed overflow tables."""

from collections.abc import Iterator

from blackjack.engine.table.state import Table
from blackjack.pacing import batches
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.history import inspection
from blackjack.store.play import table_groups


def check_member(scope: Scope, table: Table) -> Iterator[Finding]:
    """Checks that an overflow table is in its group's index, or that a first table has its group.

    The table may close meanwhile, so a missing record is a fault only if its status has not changed.
    """
    redis, book = scope.redis, scope.book
    if table.overflow_of and table.status != "closed":
        index = keys.overflow_tables(table.overflow_of)
        if inspection.absent_from(redis, book, index, [ids.member(table.id)]) and _is_still(scope, table):
            yield scope.fault(index, f"lacks {table.id}")
    elif table.settings.overflow and table.status == "open":
        name = keys.table_group(table.id)
        if not inspection.exists(redis, book, name) and _is_still(scope, table):
            yield scope.fault(name, "is missing")


def check_group(scope: Scope, first: str) -> Iterator[Finding]:
    name, is_open = keys.table_group(first), any(table.status == "open" for table in _tables(scope, [first]))
    if not is_open and inspection.exists(scope.redis, scope.book, name):
        yield scope.fault(name, "has outlived its table, and keeps the overflow tables open")


def check_overflow_tables(scope: Scope, first: str) -> Iterator[Finding]:
    redis, book, index = scope.redis, scope.book, keys.overflow_tables(first)
    for page in batches(table_groups.overflow_tables_of(redis, book, first), inspection.PAGE):
        sound = {
            each.id for each in _tables(scope, page) if each.overflow_of == first and each.status != "closed"
        }
        strays = [ids.member(id) for id in page if id not in sound]
        for member in sorted(set(strays).difference(inspection.absent_from(redis, book, index, strays))):
            yield scope.fault(index, f"has {ids.TABLE}{member}, which is no open overflow table")


def _is_still(scope: Scope, table: Table) -> bool:
    return any(now.status == table.status for now in _tables(scope, [table.id]))


def _tables(scope: Scope, tables: list[str]) -> list[Table]:
    found = inspection.readable(scope.redis, scope.book, [*map(keys.table, tables)], Table)
    return [table for table, _ in found.values()]
