"""Building a large book's boards and keeping them fresh, in steps that are each a short transaction."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive.queries.sums import Sums, total
from blackjack.archive.ranking import queue, saving
from blackjack.archive.ranking.boards import (
    EVERY_GAME,
    KEPT_AFTER_END_MS,
    TOO_LARGE,
    Board,
    hidden_until,
    is_on,
    periods_of,
    with_protections,
)
from blackjack.archive.ranking.saving import Standing
from blackjack.archive.schema import (
    FOREVER,
    NO_GAME,
    boards,
    books,
    player_days,
    players,
    ranked_books,
    sources,
    standing_bands,
    standings,
)
from blackjack.archive.statements import upsert
from blackjack.engine.views.times import utc_day
from blackjack.store.history.periods import Period, midnight_of

LEAST_PLAYERS = 10_000
"""A book with fewer has no stored boards. Its players are added up for each request."""
PLAYERS_AT_ONCE = 1000
DROPPED_AT_ONCE = 5000
_EARLIER = ""
"""Stands for all the days that count only towards the boards of all time."""


class Score(NamedTuple):
    net: int | None
    """None if one of the player's daily totals has overflowed, as it can on SQLite."""
    rounds: int
    best_round: int

    def plus(self, other: "Score") -> "Score":
        net = None if self.net is None or other.net is None else self.net + other.net
        return Score(net, self.rounds + other.rounds, max(self.best_round, other.best_round))

    @property
    def sort_keys(self) -> tuple[int, int, int]:
        net = TOO_LARGE if self.net is None or abs(self.net) > TOO_LARGE else self.net
        return -net, -self.rounds, -self.best_round


def newest_player(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(players.c.number))) or 0


def newly_large(connection: sa.Connection, after_player: int) -> list[str]:
    """The books that now need stored boards, among those with a player numbered above `after_player`."""
    numbers = sa.select(players.c.number).where(players.c.book == books.c.id)
    newest = numbers.order_by(players.c.number.desc()).limit(1).scalar_subquery()
    last_needed = numbers.order_by(players.c.number).offset(LEAST_PLAYERS - 1).limit(1).scalar_subquery()
    query = sa.select(books.c.id).where(
        books.c.id.not_in(sa.select(ranked_books.c.book)),
        sa.case((newest > after_player, last_needed)).is_not(None),
    )
    return list(connection.scalars(query))


def begin(connection: sa.Connection, book: str) -> None:
    """Starts queueing the book's changes, and building its boards."""
    # Wait for any batch that is being written. It queues none of its players, so the build could miss its
    # rounds.
    connection.execute(sa.select(sources.c.id).where(sources.c.book == book).with_for_update())
    row = upsert(connection.dialect.name, ranked_books).values(book=book, built_to=0)
    connection.execute(row.on_conflict_do_nothing())


def next_steps(connection: sa.Connection) -> dict[str, int]:
    """When `step` will next have work, for each book that has boards."""
    book = ranked_books.c.book
    first_end = sa.select(sa.func.min(boards.c.until)).where(boards.c.book == book).scalar_subquery()
    query = sa.select(book, ranked_books.c.built_to, queue.next_due(book), first_end)
    return {
        id: 0 if built_to is not None else min(due_at or FOREVER, end + KEPT_AFTER_END_MS if end else FOREVER)
        for id, built_to, due_at, end in connection.execute(query)
    }


def step(connection: sa.Connection, book: str, now: int) -> bool:
    """Does a part of what is due. Returns False if there was nothing to do."""
    ranked = saving.lock(connection, book)
    if ranked is None:
        return False
    if ranked.built_to is not None:
        _build(connection, book, ranked.built_to, now)
    if due := queue.due(connection, book, now, PLAYERS_AT_ONCE):
        _refresh(connection, book, due, now)
    return ranked.built_to is not None or bool(due) or _drop_ended(connection, book, now)


def _build(connection: sa.Connection, book: str, after: int, now: int) -> None:
    later = sa.select(players.c.number).where(players.c.book == book, players.c.number > after)
    page = connection.scalars(later.order_by(players.c.number).limit(PLAYERS_AT_ONCE)).all()
    _refresh(connection, book, page, now)
    built_to = page[-1] if len(page) == PLAYERS_AT_ONCE else None
    connection.execute(ranked_books.update().where(ranked_books.c.book == book).values(built_to=built_to))


def _refresh(connection: sa.Connection, book: str, numbers: Collection[int], now: int) -> None:
    """Works out these players' standings from their totals and protections as they are now."""
    queue.remove(connection, numbers)
    found = visibility(connection, numbers)
    # No request marks the end of a suspension, so the player is queued for that time.
    queue.add(connection, book, {number: until for number, _, until in found if now < until < FOREVER})
    ids = {number: id for number, id, until in found if until <= now}
    scores = scores_of(connection, ids, now - KEPT_AFTER_END_MS)
    board_numbers = _board_numbers(connection, book, {board for _, board in scores})
    wanted = [
        Standing(player, board_numbers[board], ids[player], *score.sort_keys)
        for (player, board), score in scores.items()
    ]
    saving.replace(connection, numbers, wanted)


def visibility(connection: sa.Connection, numbers: Collection[int]) -> list[tuple[int, str, int]]:
    """Each player's number and id, and the time until which they are left off the boards."""
    query = sa.select(players.c.number, players.c.id, hidden_until()).select_from(with_protections(players))
    rows = connection.execute(query.where(players.c.number.in_(numbers)))
    return [(number, id, until) for number, id, until in rows]


def scores_of(connection: sa.Connection, numbers: Collection[int], at: int) -> dict[tuple[int, Board], Score]:
    """Each player's score on each of their boards whose period had not ended by that time."""
    *recent, _ = periods_of(Period.day_of(at).since)
    day = player_days.c.day
    recent_day = sa.case((day >= utc_day(min(each.since for each in recent)), day), else_=_EARLIER)
    days = (
        sa.select(player_days, recent_day.label("recent_day"))
        .where(player_days.c.player.in_(numbers), ~player_days.c.bot)
        .subquery()
    )
    key = (days.c.player, days.c.currency, days.c.game, days.c.recent_day)
    measures = (sa.func.sum(days.c.rounds).label("rounds"), sa.func.max(days.c.best_round).label("best"))
    query = sa.select(*key, *measures, *Sums(connection, days).of("net")).group_by(*key)
    scores: dict[tuple[int, Board], Score] = {}
    for row in connection.execute(query):
        player, currency, game, on_day, rounds, best_round, *_ = row
        score = Score(_exact_net(row), int(rounds), best_round)
        for board in _boards_of(currency, game, on_day):
            if board.until > at:
                earlier = scores.get((player, board))
                scores[player, board] = earlier.plus(score) if earlier else score
    return scores


def _exact_net(row: sa.Row[Any]) -> int | None:
    return None if row.net_high is None else total(row, "net")


@lru_cache(maxsize=4096)
def _boards_of(currency: str, game: str, day: str) -> list[Board]:
    """The boards that a day's total counts towards."""
    periods: Collection[Period] = [Period()]
    if day != _EARLIER:
        periods = periods_of(midnight_of(day))
    games = [EVERY_GAME] if game == NO_GAME else [EVERY_GAME, game]
    return [Board(currency, each, *period) for each in games for period in periods]


def _board_numbers(connection: sa.Connection, book: str, wanted: set[Board]) -> dict[Board, int]:
    """Adds the boards that do not exist yet, such as the first of a new day."""
    query = sa.select(boards.c.number, *(boards.c[name] for name in Board._fields)).where(
        boards.c.book == book, boards.c.game.in_({board.game for board in wanted})
    )
    numbers = {Board(*board): number for number, *board in connection.execute(query)}
    for board in wanted - numbers.keys():
        new = boards.insert().values(book=book, **board._asdict())
        numbers[board] = connection.execute(new.returning(boards.c.number)).scalar_one()
    return numbers


def _drop_ended(connection: sa.Connection, book: str, now: int) -> bool:
    """Deletes a part of a board whose period is over. Returns False if there is no such board."""
    ended = sa.select(boards.c.number).where(boards.c.book == book, boards.c.until <= now - KEPT_AFTER_END_MS)
    board = connection.scalar(ended.order_by(boards.c.number).limit(1))
    if board is None:
        return False
    row = standings.c
    first = sa.select(row.player).where(is_on(board)).order_by(row.minus_net, row.id)
    some = connection.scalars(first.limit(DROPPED_AT_ONCE)).all()
    connection.execute(standings.delete().where(is_on(board), row.player.in_(some)))
    if len(some) < DROPPED_AT_ONCE:
        connection.execute(standing_bands.delete().where(standing_bands.c.board == board))
        connection.execute(boards.delete().where(boards.c.number == board))
    return True
