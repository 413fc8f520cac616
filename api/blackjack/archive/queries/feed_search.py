"""Finding the feed's rows that meet some conditions, through its indexes, with a limit on the work."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.schema import IS_LATE, LATE_AFTER_MS, feed, feed_players
from blackjack.archive.writing.feed import first_of
from blackjack.store.history.periods import LATEST


class Conditions(NamedTuple):
    types: Collection[str] = ()
    """Empty means every type."""
    player: str | None = None
    key: str | None = None
    since: int | None = None
    until: int | None = None
    actor_name: str | None = None

    @property
    def of_actor(self) -> list[tuple[sa.Column[str], str]]:
        """The columns that must have one value. Each has an index."""
        wanted = ((feed.c.actor_key, self.key), (feed.c.actor_name, self.actor_name))
        return [(column, value) for column, value in wanted if value]


class Span(NamedTuple):
    """The seqs above `after` and up to `last`, and the direction in which they are read."""

    after: int
    last: int
    descending: bool

    @property
    def end(self) -> int:
        return self.after + 1 if self.descending else self.last

    def beyond(self, seq: int) -> "Span":
        return self._replace(last=seq - 1) if self.descending else self._replace(after=seq)

    def up_to(self, seq: int) -> tuple[int, int]:
        """The lowest and the highest seq of the part that is read as far as this one."""
        return (seq, self.last) if self.descending else (self.after + 1, seq)

    def order(self, seq: sa.Column[int]) -> sa.ColumnElement[int]:
        return seq.desc() if self.descending else seq

    def first(self, seq: sa.Column[int], count: int, *where: sa.ColumnElement[bool]) -> sa.Select[Any]:
        query = sa.select(seq).where(*where, seq > self.after, seq <= self.last)
        return query.order_by(self.order(seq)).limit(count)


def search(
    connection: sa.Connection, book: str, span: Span, wanted: Conditions, count: int, most_looked_at: int
) -> tuple[Sequence[sa.Row[Any]], int]:
    """Up to `count` rows, and the seq that the search has reached."""
    has_period = (wanted.since, wanted.until) != (None, None)
    query, reached = feed.select().where(feed.c.book == book), span.end
    if not has_period and bool(wanted.types) + bool(wanted.player) + len(wanted.of_actor) <= 1:
        [matches] = _candidates(book, span, wanted, count)
        query = query.where(feed.c.seq.in_(matches.correlate(None)))
    else:
        # Every match is in each index, so use the one whose next entries reach the furthest.
        windows = _candidates(book, span, wanted, most_looked_at)
        reached, window = min(
            ((_furthest_seq(connection, each, span, most_looked_at), each) for each in windows),
            key=lambda pair: abs(span.end - pair[0]),
        )
        if wanted.types or wanted.player or wanted.of_actor:
            query = query.where(feed.c.seq.in_(window.correlate(None)))
        else:
            query = query.where(feed.c.seq.between(*span.up_to(reached)))
        query = query.where(*_row_conditions(book, wanted))
    rows = connection.execute(query.order_by(span.order(feed.c.seq)).limit(count)).all()
    if len(rows) == count:
        return rows, rows[-1].seq
    if has_period and reached != span.end:
        reached = _skip_to_period(connection, book, span, wanted, reached)
    return rows, reached


def _candidates(book: str, span: Span, wanted: Conditions, count: int) -> list[sa.Select[Any]]:
    """For each index that serves a condition in the order of seq, a query for its next seqs."""
    in_column = partial(
        first_of, book, after=span.after, last=span.last, count=count, descending=span.descending
    )
    queries = [in_column([value], column=column) for column, value in wanted.of_actor]
    if wanted.player:
        is_theirs = feed_players.c.player == people.number_of(book, wanted.player)
        queries.append(span.first(feed_players.c.seq, count, is_theirs))
    if wanted.types:
        queries.append(in_column(wanted.types))
    return queries or [span.first(feed.c.seq, count, feed.c.book == book)]


def _furthest_seq(connection: sa.Connection, window: sa.Select[Any], span: Span, size: int) -> int:
    """How far a query of at most `size` seqs gets: its last seq if it is full, or else the span's end."""
    seq = window.subquery().c.seq
    furthest = sa.func.min(seq) if span.descending else sa.func.max(seq)
    found, last = connection.execute(sa.select(sa.func.count(), furthest)).one()
    return int(last) if found == size else span.end


def _row_conditions(book: str, wanted: Conditions) -> list[sa.ColumnElement[bool]]:
    """The conditions for rows that were found by seq.

    Each column is wrapped in an expression, so that the planner uses no other index.
    """
    conditions = _in_period(feed.c.at + 0, wanted)
    if wanted.types:
        conditions.append(feed.c.type.concat("").in_(wanted.types))
    conditions += [column.concat("") == value for column, value in wanted.of_actor]
    if wanted.player:
        theirs = feed_players.c
        conditions.append(
            sa.exists().where(
                theirs.player == people.number_of(book, wanted.player), theirs.seq == feed.c.seq
            )
        )
    return conditions


def _in_period(at: sa.ColumnElement[int], wanted: Conditions) -> list[sa.ColumnElement[bool]]:
    since = [] if wanted.since is None else [at >= wanted.since]
    return since if wanted.until is None else [*since, at <= wanted.until]


def _skip_to_period(
    connection: sa.Connection, book: str, span: Span, wanted: Conditions, reached: int
) -> int:
    """If the event at `reached` is outside the period, moves on to just before the next that is inside."""
    is_inside = sa.exists().where(
        feed.c.book == book, feed.c.seq == reached, *_in_period(feed.c.at + 0, wanted)
    )
    if connection.scalar(sa.select(is_inside)):
        return reached
    found = _next_in_period(connection, book, span.beyond(reached), wanted)
    if found is None:
        return span.end
    return found + 1 if span.descending else found - 1


def _next_in_period(connection: sa.Connection, book: str, span: Span, wanted: Conditions) -> int | None:
    """The span's first seq whose event is in the period, found without reading all of the period's events.

    The order of `at` is not quite that of seq. Late events have an index of their own. Any other event's seq
    gives its time to within `LATE_AFTER_MS`, so the first is in a short part of the index by time.
    """
    # The `+ 0` keeps the planner from walking the whole feed in the order of seq.
    seq, at = feed.c.seq + 0, feed.c.at
    in_span = (feed.c.book == book, seq > span.after, seq <= span.last)
    nearest = sa.select(sa.func.max(seq) if span.descending else sa.func.min(seq)).where(*in_span)
    found = [connection.scalar(nearest.where(sa.text(IS_LATE), *_in_period(at, wanted)))]

    since = max(span.after // 1000 - LATE_AFTER_MS, wanted.since or 0)
    until = min(span.last // 1000 + LATE_AFTER_MS, LATEST if wanted.until is None else wanted.until)
    on_time = sa.select(at).where(*in_span, at.between(since, until), sa.text(f"NOT ({IS_LATE})"))
    first_at = connection.scalar(on_time.order_by(span.order(at)).limit(1))
    if first_at is not None:
        near = at.between(max(first_at - 2 * LATE_AFTER_MS, since), min(first_at + 2 * LATE_AFTER_MS, until))
        found.append(connection.scalar(nearest.where(near)))
    seqs: list[int] = [each for each in found if each is not None]
    return (max if span.descending else min)(seqs, default=None)
