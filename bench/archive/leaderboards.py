"""The leaderboards of a million players on PostgreSQL. Their totals are written by SQL, without play."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import product
from statistics import median

import sqlalchemy as sa

from bench import rig
from bench.archive.databases import BOOK, archived_service, databases
from bench.load import Script, drive
from bench.players import Caller, Json, solo_player
from bench.report import Figure
from blackjack.archive.database import Database
from blackjack.archive.ranking.boards import MEASURES
from blackjack.archive.schema import FOREVER, ranked_books
from blackjack.engine.bets.loss_limits import DAY_MS
from blackjack.engine.views.times import utc_day
from blackjack.store.format import codec
from blackjack.store.format.records import Protections, Suspension

PLAYERS = 1_000_000
GAME = "lobby"
ASKS = 5
MOST_SECONDS = 0.2
MOST_LAG_SECONDS = 60
PLAY_SECONDS = 45
BUILD_PATIENCE_SECONDS = 3600

# Everyone has played today and 40 days ago. Half have played one round today, so there are huge ties. One in
# four plays the game, and one in fifty is suspended.
_FILL = (
    "INSERT INTO players (book, id) SELECT :book, 'player-' || n FROM generate_series(0, :players - 1) n",
    """
    INSERT INTO player_days (player, currency, day, ruleset, bot, game, book, rounds, rounds_banked, hands,
        wins, blackjacks, pushes, losses, staked, returned, net, rake, best_round)
    SELECT number, 'PLAY', day, 'classic', false, game, :book, rounds, 0, rounds,
        0, 0, 0, 0, 0, 0, net, 0, least(net, 2000) + 500 * (rounds > 1)::int
    FROM (
        SELECT *, 500 * round((random() + random() - 1) * 3 * sqrt(rounds)) AS net
        FROM (
            SELECT number, day, floor(1 / (random() + 0.0001))::int AS rounds,
                CASE WHEN substr(id, 8)::int % 4 = 0 THEN :game ELSE '' END AS game
            FROM players, unnest(CAST(:days AS text[])) day
        ) played
    ) scored
    """,
    """
    INSERT INTO protections (book, player, source, entry, suspended_until, document)
    SELECT book, number, 0, 0, :forever, :suspended FROM players WHERE substr(id, 8)::int % 50 = 1
    """,
    "ANALYZE players, player_days, protections",
)
_ASKED = {
    "the top page": "",
    "a player's rank": "player={player}",
    "a page around a player": "around={player}",
    "a page after a deep cursor": "cursor={cursor}",
    "200 friends": "players={friends}",
}


def leaderboards() -> Iterator[Figure]:
    """Ranks among a million players, for each ordering and period, of all play and of one game."""
    with databases("PostgreSQL") as new:
        url = new("leaderboards")
        with archived_service(url) as service, closing(Database(url)) as database:
            _fill(database)
            yield Figure("the first build", f"{seconds_to_build(database):.0f} s")
            size = sa.text("SELECT pg_total_relation_size('standings')")
            megabytes = database.ask(lambda connection: connection.execute(size).scalar_one()) / 1e6
            yield Figure("the stored boards", f"{megabytes:.0f} MB")
            # The boards are read after play, when they have dead rows and the planner's statistics are old.
            yield _lag_under_play(service)
            for name, query in _ASKED.items():
                worst = max(_seconds(service, board, query) for board in _boards())
                yield Figure(
                    f"{name}: the slowest board", f"{worst * 1000:.0f} ms", "200", worst < MOST_SECONDS
                )


def _boards() -> Iterator[str]:
    periods = ("", "&period=day", "&period=week", "&period=month")
    for by, period, game in product(MEASURES, periods, ("", f"&game={GAME}")):
        yield f"leaderboard?currency=PLAY&by={by}{period}{game}"


def _fill(database: Database) -> None:
    now = int(time.time() * 1000)
    values = {
        "book": BOOK.id,
        "players": PLAYERS,
        "game": GAME,
        "days": [utc_day(now - 40 * DAY_MS), utc_day(now)],
        "forever": FOREVER,
        "suspended": codec.pack_document(Protections(Suspension(now, None))),
    }
    with database.writing() as connection:
        for statement in _FILL:
            connection.execute(sa.text(statement), values)


def seconds_to_build(database: Database) -> float:
    built = sa.select(ranked_books.c.book).where(ranked_books.c.built_to.is_(None))
    return _seconds_until(lambda: database.ask(lambda each: each.scalar(built)), BUILD_PATIENCE_SECONDS)


def _lag_under_play(service: rig.Service) -> Figure:
    """Ranked players play at full load, a round at a time. Then one more plays, and waits to be ranked."""

    def many_players() -> Script:
        while True:
            yield from solo_player(service.key, f"player-{next(turns)}", range(1))

    turns = iter(random.sample(range(PLAYERS), PLAYERS))
    drive(service.port, [many_players() for _ in range(16)], PLAY_SECONDS)
    drive(service.port, [solo_player(service.key, "latecomer", range(1))], PLAY_SECONDS)
    lag = _seconds_until(lambda: _get(service, "leaderboard?player=latecomer")[0]["player"], 600)
    return Figure(
        "from a round's end to its rank, after full load", f"{lag:.0f} s", "60", lag <= MOST_LAG_SECONDS
    )


def _seconds(service: rig.Service, board: str, query: str) -> float:
    """The median time to answer, each time about other players."""
    seconds = []
    for _ in range(ASKS):
        player, *friends = (f"player-{number}" for number in random.sample(range(0, PLAYERS, 4), 201))
        cursor = "cursor" in query and _get(service, f"{board}&around={player}")[0]["next_cursor"]
        if cursor is None:
            continue  # The player is on the last page.
        path = f"{board}&{query.format(player=player, cursor=cursor, friends=','.join(friends))}"
        answer, taken = _get(service, path)
        if not answer["data"]:
            raise RuntimeError(f"{board} is empty. Has the UTC day changed?")
        seconds.append(taken)
    return median(seconds)


def _get(service: rig.Service, path: str) -> tuple[Json, float]:
    answers = []

    def ask() -> Script:
        answers.append((yield from Caller(service.key).get(path)))

    [seconds] = drive(service.port, [ask()], seconds=600).latencies
    return answers[0], seconds


def _seconds_until(is_done: Callable[[], object], patience_seconds: float) -> float:
    started = time.monotonic()
    while not is_done():
        if time.monotonic() > started + patience_seconds:
            raise TimeoutError("The archiver did not rank the players.")
        time.sleep(1)
    return time.monotonic() - started
