"""Reading a stored leaderboard, which takes about the same time however many players it has."""

from typing import Any

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.leaderboard_pages import Page, Place, Ranked, Window
from blackjack.archive.ranking import queue
from blackjack.archive.ranking.boards import TOO_LARGE, Board, band_of, is_on, sort_key
from blackjack.archive.schema import boards, ranked_books, standing_bands, standings

MOST_OVERDUE_MS = 40_000
"""With `queue.AFTER_PLAY_MS` and the time to archive a round, this keeps a board within a minute of play."""


def page(
    connection: sa.Connection, book: str, by: str, board: Board, window: Window, now: int
) -> Page | None:
    """Reads a page of a stored leaderboard.

    Returns None if the book's boards are not built, have fallen behind, or cannot hold a value.

    The connection must read from one snapshot, or the ranks could disagree with the entries.
    """
    number = sa.select(boards.c.number).filter_by(book=book, **board._asdict()).scalar_subquery()
    built = sa.and_(ranked_books.c.book == book, ranked_books.c.built_to.is_(None))
    state = connection.execute(
        sa.select(number.label("board"), queue.next_due(book).label("due_at")).where(built)
    ).first()
    if state is None or (state.due_at is not None and state.due_at < now - MOST_OVERDUE_MS):
        return None
    if state.board is None:
        return Page([], False, None)  # Nobody has played yet, as just after midnight.
    reader = _Reader(connection, book, state.board, by)
    if any(top.value == TOO_LARGE for top in reader.after(None, 1)):
        return None
    if window.after and abs(window.after.value) >= TOO_LARGE:
        return None
    places = reader.window(window)
    own = reader.place_of(window.player) if window.player else None
    return Page(
        reader.ranked(places[: window.limit]), len(places) > window.limit, own and reader.ranked([own])[0]
    )


class _Reader:
    def __init__(self, connection: sa.Connection, book: str, board: int, by: str) -> None:
        self._connection = connection
        self._book = book
        self._board = board
        self._by = by
        self._key = sort_key(by)
        self._order = sa.tuple_(self._key, standings.c.id)
        self._places = sa.select(self._key, standings.c.id).where(is_on(board))

    def window(self, window: Window) -> list[Place]:
        """The window's places, and one more if there is one."""
        if window.after or window.around is None:
            return self.after(window.after, window.limit + 1)
        centre = self.place_of(window.around)
        if centre is None:
            return []
        below = self.after(centre, window.limit)
        above = self._before(centre, max(window.above, window.limit - 1 - len(below)))
        return [*above, centre, *below][: window.limit + 1]

    def place_of(self, player: str) -> Place | None:
        is_theirs = standings.c.player == people.number_of(self._book, player)
        key = self._connection.scalar(sa.select(self._key).where(is_on(self._board), is_theirs))
        return None if key is None else Place(-key, player)

    def after(self, place: Place | None, count: int) -> list[Place]:
        later = self._places.where(self._order > (-place.value, place.player)) if place else self._places
        return self._read(later.order_by(self._key, standings.c.id).limit(count))

    def ranked(self, places: list[Place]) -> list[Ranked]:
        """Adds ranks to these places, which must be consecutive."""
        ranks: dict[int, int] = {}
        start = 0
        for index, (value, _) in enumerate(places):
            # Entries that tie with the first one may be on an earlier page. So the ranks of the first two
            # values are looked up, and the later ranks are counted from the second.
            if value not in ranks and len(ranks) < 2:
                start = self._rank_of(value) - index
            ranks.setdefault(value, start + index)
        return [Ranked(ranks[value], player, value) for value, player in places]

    def _before(self, place: Place, count: int) -> list[Place]:
        earlier = self._places.where(self._order < (-place.value, place.player))
        return self._read(earlier.order_by(self._key.desc(), standings.c.id.desc()).limit(count))[::-1]

    def _rank_of(self, value: int) -> int:
        band, row = band_of(-value), standing_bands.c
        in_earlier_bands = sa.select(sa.func.coalesce(sa.func.sum(row.players), 0)).where(
            row.board == self._board, row.measure == self._by, row.band < band
        )
        earlier_in_band = sa.select(sa.func.count()).where(
            is_on(self._board), self._key >= band, self._key < -value
        )
        ahead = sa.select(in_earlier_bands.scalar_subquery() + earlier_in_band.scalar_subquery())
        return int(self._connection.execute(ahead).scalar_one()) + 1

    def _read(self, query: sa.Select[Any, Any]) -> list[Place]:
        return [Place(-key, id) for key, id in self._connection.execute(query)]
