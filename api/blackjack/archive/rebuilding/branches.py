"""Choosing the history from which a book is rebuilt.

That is usually the current one. But if Redis was restored from a backup while an archiver ran, the archiver
has already set aside all that the backup lacks, and the rebuild must bring that back.
"""

from typing import Any

import sqlalchemy as sa

from blackjack.archive.schema import SET_ASIDE, entries, feed, ledger_rows, open_rounds, rewinds, rounds
from blackjack.archive.writing import lasting, rewinding
from blackjack.archive.writing.rewinding import StoredEntry
from blackjack.archive.writing.sources import Position, Source

REBUILT = "book.rebuilt"
CALLERS = ("key", "token")


def latest_entry(connection: sa.Connection, source: Source) -> StoredEntry:
    """The last entry to rebuild from: the end of what a rewind set aside, if nobody has acted since."""
    aside = SET_ASIDE[entries].c
    of_source = rewinds.select().where(rewinds.c.source == source.id).order_by(rewinds.c.number.desc())
    latest = StoredEntry(source.position, None)
    for rewind in connection.execute(of_source).all():
        last = sa.select(SET_ASIDE[entries]).where(aside.rewind == rewind.number).order_by(aside.entry.desc())
        tip = connection.execute(last.limit(1)).first()
        if tip is None or _restored_earlier_history(connection, rewind):
            continue
        if _has_anyone_acted(connection, source, rewind, tip.archived_at):
            break
        latest = StoredEntry(Position(tip.entry, tip.token, tip.ledger_seq), rewind.number)
    return latest


def bring_back(connection: sa.Connection, source: Source, latest: StoredEntry, now: int) -> Source:
    """Makes the history end at `latest`. Anything that timeouts did after the restore is set aside."""
    newest = sa.select(sa.func.max(rewinds.c.number)).where(rewinds.c.source == source.id)
    before = connection.scalar(newest)
    source = rewinding.go_to(connection, source, latest, now)
    if (made := connection.scalar(newest)) == before:
        return source
    # A document that changed after the restore had its earlier copy overwritten. Its new copy has just been
    # set aside, so put that back unless there is another.
    for key in {kind.key for kind in lasting.KINDS.values() if kind.key.table in SET_ASIDE}:
        table, aside = key.table, SET_ASIDE[key.table].c
        has_another = sa.exists().where(table.c.book == aside.book, key == aside[key.name])
        entry = sa.literal(source.position.entry, sa.BigInteger)
        names = table.c.keys()
        only = sa.select(*(entry if name == "entry" else aside[name] for name in names))
        connection.execute(table.insert().from_select(names, only.where(aside.rewind == made, ~has_another)))
    return source


def last_commit_at(connection: sa.Connection, source: Source, latest: StoredEntry) -> int | None:
    """When the last commit up to that entry was made. None if there has been none."""
    (entry, _, ledger_seq), rewind = latest

    def last_of(table: sa.Table, value: str, number: str, highest: int) -> int | None:
        for each in (table,) if rewind is None else (SET_ASIDE[table], table):
            query = sa.select(each.c[value]).where(each.c.source == source.id, each.c[number] == highest)
            query = query if each is table else query.where(each.c.rewind == rewind)
            if (found := connection.scalar(query)) is not None:
                return int(found)
        return None

    # A commit that moved no money is dated only by its event. Later events are of another branch.
    archived_at = last_of(entries, "archived_at", "entry", entry) or 0
    events = sa.select(sa.func.max(feed.c.at)).where(feed.c.book == source.book.id, feed.c.at <= archived_at)
    times = (last_of(ledger_rows, "at", "seq", ledger_seq), connection.scalar(events))
    return max((time for time in times if time is not None), default=None)


def _restored_earlier_history(connection: sa.Connection, rewind: sa.Row[Any]) -> bool:
    """True if this rewind brought back earlier history, and so set aside only what a backup did later."""
    following = sa.select(entries.c.archived_at).where(
        entries.c.source == rewind.source, entries.c.entry == rewind.entry + 1
    )
    archived_at = connection.scalar(following)
    return archived_at is not None and archived_at < rewind.at


def _has_anyone_acted(
    connection: sa.Connection, source: Source, rewind: sa.Row[Any], lost_until: int
) -> bool:
    """Whether a key or a token has changed the book since the rewind, or it has been rebuilt since."""
    event, row, book = feed.c, ledger_rows.c, source.book.id
    announced = sa.select(sa.func.min(event.seq)).where(
        event.book == book, event.type == "book.rewound", event.at >= rewind.at
    )
    if (seq := connection.scalar(announced)) is None:
        return True
    # An erasure is finished by the archiver, under the name of whoever asked for it.
    by_a_caller = event.actor.in_(CALLERS) & (event.type != "player.erased")
    acted = sa.exists().where(event.book == book, event.seq > seq, by_a_caller | (event.type == REBUILT))
    # A solo bet has no event, so the ledger is checked too. At a table, a caller's event comes before any bet
    # but a bot's.
    is_solo = sa.or_(
        sa.exists().where(rounds.c.book == book, rounds.c.id == row.round_id, rounds.c.table_id.is_(None)),
        sa.exists().where(
            open_rounds.c.book == book, open_rounds.c.id == row.round_id, open_rounds.c.player.is_not(None)
        ),
    )
    staked = sa.exists().where(
        row.source == source.id,
        row.seq > rewind.ledger_seq,
        row.at > lost_until,
        row.kind == "stake",
        is_solo,
    )
    return bool(connection.scalar(sa.select(acted | staked)))
