"""Checking a book's stored boards against the players' totals and protections, for the audit."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from blackjack.archive.database import Database
from blackjack.archive.ranking.boards import MEASURES, Board, band_of, is_on, sort_key
from blackjack.archive.ranking.refreshing import scores_of, visibility
from blackjack.archive.schema import boards, players, ranked_books, standing_bands, standings, standings_due


class WrongCount(NamedTuple):
    board: Board
    measure: str


def is_built(connection: sa.Connection, book: str) -> bool:
    built = (ranked_books.c.book == book, ranked_books.c.built_to.is_(None))
    return bool(connection.scalar(sa.select(sa.exists().where(*built))))


def wrongly_ranked(database: Database, book: str, clock: Callable[[], int], at_once: int) -> Iterator[str]:
    """The ids of the players who have a wrong standing, lack one, or have one too many."""
    in_order = sa.select(players.c.number).where(players.c.book == book).order_by(players.c.number)

    def check_page(connection: sa.Connection, after: int) -> tuple[Sequence[int], list[str]]:
        page = connection.scalars(in_order.where(players.c.number > after).limit(at_once)).all()
        # The time is read once the snapshot has begun, so that nothing in the snapshot was ranked later.
        return page, _wrong_among(connection, page, clock())

    page: Sequence[int] = [0]
    while page:
        page, wrong = database.ask(partial(check_page, after=page[-1]), snapshot=True)
        yield from wrong


def _wrong_among(connection: sa.Connection, numbers: Sequence[int], now: int) -> list[str]:
    found = visibility(connection, numbers)
    ids = {number: id for number, id, _ in found}
    hidden = {number: until for number, _, until in found if until > now}
    due = sa.select(standings_due.c.player, standings_due.c.due_at).where(standings_due.c.player.in_(numbers))
    # A queued player is about to be ranked again, unless they are queued only for their suspension's end.
    queued = {number for number, due_at in connection.execute(due) if due_at != hidden.get(number)}
    wanted = {
        (number, ids[number], *board, *score.sort_keys)
        for (number, board), score in scores_of(connection, ids.keys() - hidden.keys(), now).items()
    }
    columns = (*(boards.c[name] for name in Board._fields), *map(sort_key, MEASURES))
    query = (
        sa.select(standings.c.player, standings.c.id, *columns)
        .join_from(standings, boards, boards.c.number == standings.c.board)
        .where(standings.c.player.in_(numbers), boards.c.until > now)
    )
    stored = {tuple(row) for row in connection.execute(query)}
    return [ids[number] for number in sorted({row[0] for row in wanted ^ stored} - queued)]


def wrong_counts(database: Database, book: str, now: int) -> Iterator[WrongCount]:
    """The boards whose counts of players, from which ranks are worked out, differ from their standings."""
    columns = (boards.c[name] for name in Board._fields)
    query = sa.select(boards.c.number, *columns).where(boards.c.book == book, boards.c.until > now)
    for number, *board in database.ask(lambda connection: connection.execute(query).all()):
        for measure in MEASURES:
            if not database.ask(partial(_bands_agree, board=number, measure=measure), snapshot=True):
                yield WrongCount(Board(*board), measure)


def _bands_agree(connection: sa.Connection, board: int, measure: str) -> bool:
    key, band = sort_key(measure), standing_bands.c
    kept = sa.select(band.band, band.players).where(band.board == board, band.measure == measure)
    by_value = sa.select(key, sa.func.count()).where(is_on(board)).group_by(key)
    counted: Counter[int] = Counter()
    for value, count in connection.execute(by_value.execution_options(yield_per=1000)):
        counted[band_of(value)] += count
    return counted == Counter(dict(connection.execute(kept).all()))
