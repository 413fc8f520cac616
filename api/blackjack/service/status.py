"""How the service is doing for one book. It tells nothing of other books, and names no address."""

from typing import Literal, TypeAlias

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.table.state import Table
from blackjack.engine.views.view import View
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.current_archive import MOST_LAG_SECONDS, MOST_TO_WAIT_FOR
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.history import hot_window, indexes, inspection
from blackjack.store.keys import Book
from blackjack.store.operations.servers import replicas_missing

ArchiveState: TypeAlias = Literal["current", "behind", "stopped", "unreachable", "none"]

MOST_TABLES_READ = 1000
"""No index holds only the open tables, so the newest are read. Beyond those, only listed ones are counted."""


def get_status(request: Request, settings: Settings) -> Reply:
    redis, book, watermark = request.redis, request.caller.book, request.watermark
    assert watermark is not None
    open_tables, is_exact = _open_tables(redis, book)
    return Reply(
        {
            "livemode": book.live,
            "open_rounds": inspection.size(redis, book, keys.OPEN_ROUNDS),
            "open_tables": open_tables,
            "open_tables_exact": is_exact,
            "archive": _archive(request),
            "hot_window_seconds": _hot_window_seconds(request, settings),
            "store": {
                "memory": watermark.memory_of(book),
                "durable": watermark.is_durable(book),
                "replicas_missing": replicas_missing(redis, redis.primary_of(book.prefix)),
            },
        }
    )


def _hot_window_seconds(request: Request, settings: Settings) -> int | None:
    if request.archive is None:
        return None
    redis = request.redis
    node = redis.primary_of(request.caller.book.prefix)
    return hot_window.window_on(redis, settings, node, hot_window.clock_of(redis, node)) // 1000


def _open_tables(redis: Redis, book: Book) -> tuple[int, bool]:
    newest = indexes.members(redis, book, [keys.TABLES], MOST_TABLES_READ + 1, None)
    read, is_exact = newest[:MOST_TABLES_READ], len(newest) <= MOST_TABLES_READ
    tables = inspection.readable(redis, book, [keys.table(ids.TABLE + each) for each in read], Table)
    count = sum(table.status != "closed" for table, _ in tables.values())
    if not is_exact:
        listed_and_read = len(read) - len(inspection.absent_from(redis, book, keys.LISTED_TABLES, read))
        count += max(inspection.size(redis, book, keys.LISTED_TABLES) - listed_and_read, 0)
    return count, is_exact


def _archive(request: Request) -> View:
    if request.archive is None:
        return {"state": "none", "lag_seconds": None}
    # These load SQLAlchemy, which is slow, and which a service with no archive does not need.
    from blackjack.service.archiver.status import status_of
    from blackjack.service.archiver.stores import Stores

    try:
        status = status_of(Stores(request.redis, request.archive.database), request.caller.book)
    except ArchiveUnavailable:
        return {"state": "unreachable", "lag_seconds": None}
    if status.disagreement or status.damage:
        return {"state": "stopped", "lag_seconds": None}
    is_behind = status.lag_seconds > MOST_LAG_SECONDS or status.to_scan > MOST_TO_WAIT_FOR
    return {"state": "behind" if is_behind else "current", "lag_seconds": int(status.lag_seconds)}
