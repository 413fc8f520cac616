"""The tables of a book with an archive: each event in some store, and alike where both have it."""

from collections.abc import Iterator

from blackjack.archive.queries.inspection import IN_THE_ARCHIVE, InspectedHistory
from blackjack.archive.writing.batches import sealed
from blackjack.engine.table.state import Table
from blackjack.service.audit.archive import UNLIKE, copy_flaws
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
            yield from _check_page(scope.for_a_page(), page)


def _check_page(scope: Scope, page: list[str]) -> Iterator[Finding]:
    stored = inspection.documents(scope.redis, scope.book, [*map(keys.table, page)])
    history, last_entry = _history(scope)
    copies = history.closed_tables(page, last_entry)
    for id, (name, data) in zip(page, stored.items(), strict=True):
        copy = copies.get(name)
        if copy:
            yield from (scope.fault(name, flaw) for flaw in copy_flaws(copy, data is not None, history.mark))
        elif data is None and history.steps(id, 0, 1, last_entry):
            yield scope.fault(name, "has events in the archive, and is in neither store")
        try:
            tables = [
                codec.unpack_document(name, each, Table) for each in (data, copy and copy.document) if each
            ]
        except Unreadable:
            continue  # It is reported with the other documents.
        if len(tables) == 2 and sealed(tables[0]) != tables[1] and not scope.is_changing(*tables):
            yield scope.fault(name, UNLIKE)
        if tables:
            events = keys.table_events(id)
            yield from scope.guarded(events, (scope.fault(events, flaw) for flaw in _flaws(scope, tables[0])))


def _flaws(scope: Scope, table: Table) -> Iterator[str]:
    reached = 0
    while reached < table.seq:
        # From the last one again, which tells a gap from a test book's oldest events expiring.
        after, count = max(reached - 1, 0), inspection.PAGE + 1
        hot = {
            step.batch.last_seq: step
            for step in table_steps.page(scope.redis, scope.book, table.id, after, count)
        }
        history, last_entry = _history(scope)
        cold = dict(history.steps(table.id, after, count, last_entry))
        must_follow = scope.book.live or reached in hot or reached in cold
        seqs = [seq for seq in sorted({*hot, *cold})[:count] if seq > reached]
        for seq in seqs:
            step = hot.get(seq) or cold[seq]
            if seq in cold and cold[seq] is None:
                yield f"cannot be read {IN_THE_ARCHIVE} at event {seq}"
            elif cold.get(seq, step) != step and not scope.is_changing(step):
                yield f"{UNLIKE} at event {seq}"
            if step and must_follow and step.batch.seq != reached + 1:
                yield f"goes from event {reached} to {step.batch.seq}"
            reached, must_follow = seq, True
        if not seqs:
            if must_follow:
                yield f"is missing events {reached + 1} to {table.seq}"
            return


def _history(scope: Scope) -> tuple[InspectedHistory, int]:
    """With the last entry that is sure to be part of Redis's past."""
    history = scope.history()
    if history is None:
        raise Unreadable(keys.ARCHIVE, "has gone during the audit")
    return history, max(scope.copied.entry, history.mark)
