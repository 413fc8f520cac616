"""Finding the feed's rows that meet some conditions, through its indexes, with a limit on the work."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.schema import feed, feed_players
from blackjack.archive.writing.feed import first_of


class Conditions(NamedTuple):
    types: Collection[str] = ()
    """Empty means every type."""
    player: str | None = None
    key: str | None = None
    since: int | None = None
    until: int | None = None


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

    def first(self, seq: sa.Column[int], count: int, *where: sa.ColumnElement[bool]) -> sa.Select[Any]:
        query = sa.select(seq).where(*where, seq > self.after, seq <= self.last)
        return query.order_by(seq.desc() if self.descending else seq).limit(count)


def search(
    connection: sa.Connection, book: str, span: Span, wanted: Conditions, count: int, most_looked_at: int
) -> tuple[Sequence[sa.Row[Any]], int]:
    """Up to `count` rows, and the seq that the search has reached."""
    has_period = (wanted.since, wanted.until) != (None, None)
    query, reached = feed.select().where(feed.c.book == book), span.end
    if not has_period and sum(map(bool, (wanted.types, wanted.player, wanted.key))) <= 1:
        [matches] = _candidates(book, span, wanted, count)
        query = query.where(feed.c.seq.in_(matches.correlate(None)))
    else:
        # Every match is in each index, so use the one whose next entries reach the furthest.
        windows = [connection.scalars(each).all() for each in _candidates(book, span, wanted, most_looked_at)]
        seqs = min(windows, key=lambda seqs: (abs(span.end - _reach(seqs, span, most_looked_at)), len(seqs)))
        reached = _reach(seqs, span, most_looked_at)
        query = query.where(feed.c.seq.in_(seqs), *_tests(book, wanted))
    rows = connection.execute(
        query.order_by(feed.c.seq.desc() if span.descending else feed.c.seq).limit(count)
    ).all()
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
    queries = [in_column([wanted.key], column=feed.c.actor_key)] if wanted.key else []
    # One player has few events, so their index serves the types too.
    if wanted.player:
        is_theirs = feed_players.c.player == people.number_of(book, wanted.player)
        queries.append(span.first(feed_players.c.seq, count, is_theirs))
    elif wanted.types:
        queries.append(in_column(wanted.types))
    return queries or [span.first(feed.c.seq, count, feed.c.book == book)]


def _reach(seqs: Sequence[int], span: Span, asked_for: int) -> int:
    return seqs[-1] if len(seqs) == asked_for else span.end


def _tests(book: str, wanted: Conditions) -> list[sa.ColumnElement[bool]]:
    """The conditions, for rows that are found by seq. They are expressions so that no other index is used."""
    tests = _in_period(feed.c.at + 0, wanted)
    if wanted.types:
        tests.append(feed.c.type.concat("").in_(wanted.types))
    if wanted.key:
        tests.append(feed.c.actor_key.concat("") == wanted.key)
    if wanted.player:
        theirs = feed_players.c
        tests.append(
            sa.exists().where(
                theirs.player == people.number_of(book, wanted.player), theirs.seq == feed.c.seq
            )
        )
    return tests


def _in_period(at: sa.ColumnElement[int], wanted: Conditions) -> list[sa.ColumnElement[bool]]:
    since = [] if wanted.since is None else [at >= wanted.since]
    return since if wanted.until is None else [*since, at <= wanted.until]


def _skip_to_period(
    connection: sa.Connection, book: str, span: Span, wanted: Conditions, reached: int
) -> int:
    """If the event at `reached` is outside the period, moves on to just before the next that is inside.

    An event can reach the feed long after it happened, so the order of `at` is not that of seq. This reads
    the period's part of the index by time, which a search needs only as it enters and leaves the period.
    """
    of_book, rest = feed.c.book == book, span.beyond(reached)
    is_inside = sa.exists().where(of_book, feed.c.seq == reached, *_in_period(feed.c.at + 0, wanted))
    if connection.scalar(sa.select(is_inside)):
        return reached
    # As an expression, or a planner would walk the whole feed in the order of seq.
    seq = feed.c.seq + 0
    nearest = sa.select(sa.func.max(seq) if span.descending else sa.func.min(seq))
    found: int | None = connection.scalar(
        nearest.where(of_book, *_in_period(feed.c.at, wanted), seq > rest.after, seq <= rest.last)
    )
    if found is None:
        return span.end
    return found + 1 if span.descending else found - 1
