"""A leaderboard worked out from the players' totals, which takes time in proportion to their number."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.leaderboard_pages import Page, Place, Ranked, Window
from blackjack.archive.queries.statistics import matching
from blackjack.archive.queries.sums import Sums, exactly, total
from blackjack.archive.ranking.boards import hidden_until, with_protections
from blackjack.archive.schema import PLAYER_TOTALS, players
from blackjack.store.history.periods import Search


def page(
    connection: sa.Connection,
    book: str,
    by: str,
    search: Search,
    among: Collection[str] | None,
    window: Window,
    now: int,
) -> Page:
    def query(sums: Sums) -> sa.Select[Any]:
        near = _near(sums, _ranked(sums, book, by, now), book, by, window)
        on_page = near.c.position - _start(sums, near, by, window)
        # The first row is always read, because a total that has overflowed sorts first.
        wanted = (
            on_page.between(0, window.limit) | (near.c.id == (window.player or "")) | (near.c.position == 1)
        )
        return sa.select(near, on_page.label("on_page")).where(wanted).order_by(near.c.position)

    def read(rows: Sequence[sa.Row[Any]]) -> Page:
        found = [(row.on_page, Ranked(row.place, row.id, total(row, by))) for row in rows]
        entries = [each for at, each in found if at is not None and 0 <= at <= window.limit]
        own = next((each for _, each in found if each.player == window.player), None)
        return Page(entries[: window.limit], len(entries) > window.limit, own)

    if among is None:
        return exactly(PLAYER_TOTALS, search.period, matching(search, book=book, bot=False), query, read)(
            connection
        )
    # Players' numbers imply the book. Naming the book could make the query walk everyone's totals.
    named = sa.select(players.c.number).where(players.c.book == book, players.c.id.in_(among))
    numbers, as_people = connection.scalars(named).all(), matching(search, bot=False)
    return exactly(
        PLAYER_TOTALS, search.period, lambda rows: [rows.c.player.in_(numbers), *as_people(rows)], query, read
    )(connection)


def _ranked(sums: Sums, book: str, by: str, now: int) -> sa.CTE:
    """The total of each player who is not hidden. Players who tie fill the positions `place` to `last`."""
    row = sums.row
    parts = sums.parts(by, sa.func.max(row.best_round)) if by == "best_round" else sums.of(by)
    totals = sa.select(row.player, *parts).group_by(row.player).subquery()
    highest_first = [totals.c[part.name].desc().nulls_first() for part in parts]
    hidden = (
        sa.select(players.c.number)
        .select_from(with_protections(players))
        .where(players.c.book == book, players.c.number == totals.c.player, hidden_until() > now)
    )
    place, last = (each.over(order_by=highest_first) for each in (sa.func.rank(), sa.func.count()))
    return sa.select(totals, place.label("place"), last.label("last")).where(~hidden.exists()).cte("ranked")


def _near(sums: Sums, ranked: sa.CTE, book: str, by: str, window: Window) -> sa.CTE:
    """The rows that the page could need, with their `id` and `position`. Sorting all by id would be slow."""

    def is_player(id: str | None) -> sa.ColumnElement[bool]:
        return ranked.c.player == people.number_of(book, id or "").correlate(None)

    if window.after:
        is_anchor = _value(ranked, by) <= _value_at(sums, by, window.after)
    else:
        is_anchor = is_player(window.around) if window.around else ranked.c.place == 1
    first, last = (
        sa.select(sa.func.min(column)).where(is_anchor).correlate(None).scalar_subquery()
        for column in (ranked.c.place, ranked.c.last)
    )
    is_near = (ranked.c.last >= first - window.limit) & (ranked.c.place <= last + window.limit + 1)
    id = sa.select(players.c.id).where(players.c.number == ranked.c.player).scalar_subquery()
    rows = (
        sa.select(ranked, id.label("id"))
        .where(is_near | is_player(window.player) | (ranked.c.place == 1))
        .subquery()
    )
    among_ties = sa.func.row_number().over(partition_by=rows.c.place, order_by=rows.c.id)
    return sa.select(rows, (rows.c.place + among_ties - 1).label("position")).cte("near")


def _start(sums: Sums, near: sa.CTE, by: str, window: Window) -> sa.ColumnElement[int]:
    """The position of the page's first entry. It is null if the page is empty."""
    position = near.c.position
    if after := window.after:
        value, theirs = _value(near, by), _value_at(sums, by, after)
        is_later = (value < theirs) | ((value == theirs) & (near.c.id > after.player))
        return sa.select(sa.func.min(position)).where(is_later).correlate(None).scalar_subquery()
    if window.around is None:
        return sa.literal(1)
    end = sa.select(sa.func.max(position)).correlate(None).scalar_subquery()
    centred, latest = position - window.above, end - window.limit + 1
    start = sa.case((centred > latest, latest), else_=centred)
    from_theirs = sa.select(sa.case((start < 1, 1), else_=start)).where(near.c.id == window.around)
    return from_theirs.correlate(None).scalar_subquery()


def _value(rows: sa.CTE, by: str) -> sa.Tuple:
    return sa.tuple_(rows.c[f"{by}_high"], rows.c[by])


def _value_at(sums: Sums, by: str, place: Place) -> sa.Tuple:
    parts = (0, place.value) if by == "best_round" else sums.split(place.value)
    return sa.tuple_(*parts)
