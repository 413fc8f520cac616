"""Audits the tables of an archived book: every event is in Redis or the archive, and copies agree."""

from collections.abc import Iterator

from blackjack.archive.ledger_entries import IN_THE_ARCHIVE
from blackjack.archive.queries.inspection import InspectedHistory
from blackjack.archive.writing.batches import sealed
from blackjack.engine.table.state import Table
from blackjack.service.audit.archive import DIFFERS, copy_flaws
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.history import inspection, table_steps


def check_tables(scope: Scope) -> Iterator[Finding]:
    if history := scope.history():
        bounds = (scope.copied.entry, inspection.PAGE)
        archived = history.closed_table_ids(*bounds), history.ids_of_tables_with_steps(*bounds)
        for page in scope.pages(keys.TABLES, ids.TABLE, *archived):
            yield from _check_page(scope.for_next_page(), page)


def _check_page(scope: Scope, page: list[str]) -> Iterator[Finding]:
    stored = inspection.documents(scope.redis, scope.book, [*map(keys.table, page)])
    history, last_entry = _history(scope)
    copies = history.closed_tables(page, last_entry)
    for id, (name, data) in zip(page, stored.items(), strict=True):
        copy = copies.get(name)
        if copy:
            yield from (
                scope.fault(name, flaw) for flaw in copy_flaws(copy, data is not None, history.link.mark)
            )
        elif data is None and history.steps(id, 0, 1, last_entry):
            yield scope.fault(name, "has events in the archive, and is in neither store")
        try:
            tables = [
                codec.unpack_document(name, each, Table) for each in (data, copy and copy.document) if each
            ]
        except Unreadable:
            continue  # `check_documents` or `copy_flaws` reports a damaged table.
        if len(tables) == 2 and sealed(tables[0]) != tables[1] and not scope.is_being_erased(*tables):
            yield scope.fault(name, DIFFERS)
        if tables:
            events = keys.table_events(id)
            yield from scope.guarded(events, (scope.fault(events, flaw) for flaw in _flaws(scope, tables[0])))


def _flaws(scope: Scope, table: Table) -> Iterator[str]:
    reached = 0
    while reached < table.seq:
        # The last step is read again. If that has gone too, a test book's events expired: no gap.
        after, count = max(reached - 1, 0), inspection.PAGE + 1
        in_redis = {
            step.batch.last_seq: step
            for step in table_steps.page(scope.redis, scope.book, table.id, after, count)
        }
        history, last_entry = _history(scope)
        archived = dict(history.steps(table.id, after, count, last_entry))
        must_follow = scope.book.live or reached in in_redis or reached in archived
        seqs = [seq for seq in sorted({*in_redis, *archived})[:count] if seq > reached]
        for seq in seqs:
            step = in_redis.get(seq) or archived[seq]
            if seq in archived and archived[seq] is None:
                yield f"cannot be read {IN_THE_ARCHIVE} at event {seq}"
            elif archived.get(seq, step) != step and not scope.is_being_erased(step):
                yield f"{DIFFERS} at event {seq}"
            if step and must_follow and step.batch.seq != reached + 1:
                yield f"goes from event {reached} to {step.batch.seq}"
            reached, must_follow = seq, True
        if not seqs:
            if must_follow:
                yield f"is missing events {reached + 1} to {table.seq}"
            return


def _history(scope: Scope) -> tuple[InspectedHistory, int]:
    """The archive's queries, and the last outbox entry that is sure to have come from this Redis."""
    history = scope.history()
    if history is None:
        raise Unreadable(keys.ARCHIVE, "has gone during the audit")
    return history, max(scope.copied.entry, history.link.mark)
