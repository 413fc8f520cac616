"""A leaderboard worked out from the players' totals, which takes time in proportion to their number."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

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
        ranked = _ranked(sums, by, now)
        start = _start(ranked, window, window.after and _is_at_or_before(sums, ranked, by, window.after))
        position = ranked.c.position
        return (
            sa.select(ranked, (position - start).label("on_page"))
            # The first row is always read, because a total that has overflowed sorts first.
            .where(
                (position == 1)
                | (ranked.c.id == (window.player or ""))
                | (position - start).between(0, window.limit)
            )
            .order_by(position)
        )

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


def _ranked(sums: Sums, by: str, now: int) -> sa.CTE:
    """Each player who is shown, with their `place`, which ties share, and their `position` from 1."""
    row = sums.row
    parts = sums.parts(by, sa.func.max(row.best_round)) if by == "best_round" else sums.of(by)
    totals = sa.select(row.player, *parts).group_by(row.player).subquery()
    highest_first = [totals.c[part.name].desc().nulls_first() for part in parts]
    return (
        sa.select(
            *(totals.c[part.name] for part in parts),
            players.c.id,
            sa.func.rank().over(order_by=highest_first).label("place"),
            sa.func.row_number().over(order_by=[*highest_first, players.c.id]).label("position"),
        )
        .select_from(with_protections(totals.join(players, players.c.number == totals.c.player)))
        .where(hidden_until() <= now)
        .cte("ranked")
    )


def _is_at_or_before(sums: Sums, ranked: sa.CTE, by: str, place: Place) -> sa.ColumnElement[bool]:
    value = sa.tuple_(ranked.c[f"{by}_high"], ranked.c[by])
    theirs = sa.tuple_(*((0, place.value) if by == "best_round" else sums.split(place.value)))
    return (value > theirs) | ((value == theirs) & (ranked.c.id <= place.player))


def _start(ranked: sa.CTE, window: Window, is_past: sa.ColumnElement[bool] | None) -> sa.ColumnElement[int]:
    """The position of the page's first entry. It is null if the player of `around` is not on the board."""
    count = sa.select(sa.func.count()).select_from(ranked).correlate(None)
    if is_past is not None:
        return count.where(is_past).scalar_subquery() + 1
    if window.around is None:
        return sa.literal(1)
    centred, latest = ranked.c.position - window.above, count.scalar_subquery() - window.limit + 1
    start = sa.case((centred > latest, latest), else_=centred)
    theirs = sa.select(sa.case((start < 1, 1), else_=start)).where(ranked.c.id == window.around)
    return theirs.correlate(None).scalar_subquery()
