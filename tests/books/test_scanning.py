"""The scan for history that the archive lacks, while play goes on between its pages."""

from blackjack.service.archiver.copying.scanning import scan
from blackjack.store import keys
from blackjack.store.history import table_steps


class Archived:
    """What the database holds: these steps of tables, and nothing else."""

    def __init__(self):
        self.steps = set()

    def steps_held(self, table, first, last):
        return {seq for its, seq in self.steps if its == table and first <= seq <= last}

    def count_steps(self, table, first):
        return len(self.steps_held(table, first, float("inf")))

    def holds(self, names):
        return set()

    knows = holds

    def copies(self, kind, ids):
        return {}


def test_a_step_that_is_archived_during_the_scan_hides_no_older_one(operator, ann, bob, redis, book):
    tables = {keys.table(id): id for id in (operator.post("tables").ok()["id"] for _ in range(2))}
    for id in tables.values():
        ann.post(f"tables/{id}/join").ok()
    archived = Archived()
    found = (change for page in scan(redis, book, lambda: archived) for change in page.changes)
    reached = next(change.name for change in found if change.name in tables)
    ((name, other),) = [(name, id) for name, id in tables.items() if name != reached]

    (older,) = table_steps.page(redis, book, other, 0, 10)
    bob.post(f"tables/{other}/join").ok()
    (newer,) = table_steps.page(redis, book, other, older.batch.last_seq, 10)
    archived.steps.add((other, newer.batch.last_seq))

    assert older.batch.last_seq in [change.first_seq for change in found if change.name == name]
