"""Restoring the book's place in its history, as if all of it had been trimmed from Redis."""

from collections import Counter
from functools import partial

from blackjack.archive import schema
from blackjack.archive.migrations import identity_of
from blackjack.archive.rebuilding import records, tallies
from blackjack.archive.writing import rewinding, sources
from blackjack.engine.bets.loss_limits import DAY_MS
from blackjack.engine.views.times import utc_day
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.store import keys
from blackjack.store.history import quarters
from blackjack.store.rebuilding.writing import Writes

_TALLIED_AT_ONCE_MS = 7 * DAY_MS


def restore_link(rebuild: Rebuild) -> None:
    """The outbox and the ledger go on from their last numbers, and every earlier read is sent to SQL."""
    source, ask, writes = rebuild.source, rebuild.database.ask, Writes(rebuild.redis, rebuild.book)
    entry, token, ledger_seq = source.position
    with rebuild.database.writing() as connection:
        rewinding.count_rebuild(connection, source, rebuild.now)
    newest = {
        "newest_round": schema.rounds.c.id,
        "newest_table": schema.closed_tables.c.id,
        "newest_adjusted_round": schema.adjustments.c.round_id,
    }
    writes.set_fields(
        keys.ARCHIVE,
        {
            "database": ask(identity_of),
            "source": source.id,
            **dict.fromkeys(("head", "mark", "copied"), entry),
            **dict.fromkeys(("token", "mark_token"), token),
            **{name: ask(partial(records.newest, source=source, id=id)) for name, id in newest.items()},
            "scanned_at": rebuild.now,
            "upgrade_scanned": 1,
            "rewinds": ask(partial(sources.count_rewinds, book=rebuild.book)),
        },
    )
    if ledger_seq:
        at = ask(partial(records.last_ledger_time, source=source))
        grants = ask(partial(tallies.ledger_totals, book=rebuild.book.id, kind="grant"))
        writes.write("SET", keys.LEDGER_HEAD, f"{ledger_seq}-{at}")
        writes.set_fields(keys.TRIMMED, {"seq": ledger_seq, "at": at, **grants})
    for currency in ask(partial(tallies.ledger_totals, book=rebuild.book.id, kind="deposit")):
        writes.mark_funded(currency)
    writes.send()


def restore_summary(rebuild: Rebuild) -> None:
    book, writes = rebuild.book, Writes(rebuild.redis, rebuild.book)
    first, last = rebuild.database.ask(partial(tallies.span, book=book.id)) or (0, -1)
    # A transfer may be dated just before its ledger row, and so on the day before the first total.
    for since in range(first - first % DAY_MS - DAY_MS, last + DAY_MS, _TALLIED_AT_ONCE_MS):
        read = partial(tallies.between, book=book.id, since=since, before=since + _TALLIED_AT_ONCE_MS)
        days: dict[str, dict[int, Counter[str]]] = {}
        for at, tally in rebuild.database.ask(read).items():
            days.setdefault(utc_day(at), {})[at] = tally
        for day, its_quarters in days.items():
            writes.index(keys.SUMMARY_DAYS, day)
            writes.set_fields(keys.summary(day), quarters.added(its_quarters.values()))
            for at, amounts in its_quarters.items():
                prefix = quarters.field_prefix(at)
                writes.set_fields(keys.quarters(day), {prefix + name: each for name, each in amounts.items()})
            writes.send()


def restore_references(rebuild: Rebuild) -> None:
    """Each reference of a transfer, an adjustment or a grant of free bets must still work only once."""
    source, writes = rebuild.source, Writes(rebuild.redis, rebuild.book)
    names = {
        schema.transfers: keys.transfer,
        schema.adjustments: keys.adjustment,
        schema.free_bets: keys.free_bet,
    }
    total = sum(rebuild.database.ask(partial(records.count, source=source, table=each)) for each in names)
    for table, name_of in names.items():
        for rows in records.rows_of(rebuild.database, source, table.c.reference):
            for (reference,) in rows:
                writes.use_reference(name_of(reference), total)
            writes.send()
    rebuild.restored["used references"] += total
