"""Connections to PostgreSQL or SQLite.

Build a `Database` in the process that uses it, after gevent has patched the standard library.
"""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

import gevent
import sqlalchemy as sa
from gevent.monkey import is_module_patched

from blackjack.archive.errors import ArchiveUnavailable, UnsuitableDatabase
from blackjack.archive.url import UNMATCHED_PORTS, bad_url, parse_url

T = TypeVar("T")
Connection: TypeAlias = sa.Connection

LOOKUPS_AT_ONCE = 6
REPORTS_AT_ONCE = 2
REPORT_SECONDS = 20
_IDLE_TRANSACTION_MS = 30_000
"""Ends a frozen archiver's transaction, so that its locks do not block the archiver that takes over."""


class Database:
    """A pool of connections to the archive's database.

    With `timeout_seconds`, as in a worker, `ask` gives up on a slow query. Without it, `ask` waits. With
    `schema`, every table is looked up in that PostgreSQL schema, in migrations too.
    """

    def __init__(self, url: str, timeout_seconds: float | None = None, *, schema: str = "") -> None:
        parsed, address, self._passwords = parse_url(url)
        self.is_sqlite = parsed.drivername == "sqlite"
        if schema and self.is_sqlite:
            raise UnsuitableDatabase(
                "SQLite has no schemas. Unset BLACKJACK_DATABASE_SCHEMA, or use PostgreSQL."
            )
        self.file = parsed.database if self.is_sqlite else None
        self.schema = schema
        self.address = f"{address} (schema {schema})" if schema else address
        self._timeout_seconds = timeout_seconds
        self._engine = _engine_for(parsed)
        self._lookups = threading.Semaphore(LOOKUPS_AT_ONCE)
        self._reports = threading.Semaphore(REPORTS_AT_ONCE)
        self._unanswered: set[threading.Event] = set()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A write transaction, which commits when the block ends."""
        with self._connected() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                self._begin(connection, idle_in_transaction_session_timeout=_IDLE_TRANSACTION_MS)
            yield connection
            connection.commit()

    def ask(self, query: Callable[[sa.Connection], T], *, report: bool = False, snapshot: bool = False) -> T:
        """Runs a read query. Reports may take long, so they have their own queue and delay no lookup.

        With `snapshot`, all of the query's statements see the database as it was at the first.
        """
        if snapshot:
            query = self._in_one_snapshot(query)
        if self._timeout_seconds is None:
            with self._connected() as connection:
                self._begin(connection)
                return query(connection)
        queue, seconds = (self._reports, REPORT_SECONDS) if report else (self._lookups, self._timeout_seconds)
        if self._unanswered:
            raise self._silent()
        if not queue.acquire(timeout=seconds):
            raise ArchiveUnavailable(f"Too many queries are waiting for the database at {self.address}.")
        connected, answer = threading.Event(), Future[T]()

        def run() -> None:
            try:
                with self._connected() as connection:
                    connected.set()
                    self._unanswered.discard(connected)
                    answer.set_result(self._within(seconds, connection, query, report))
            except Exception as error:
                if not answer.done():
                    answer.set_exception(error)
            finally:
                connected.set()
                self._unanswered.discard(connected)
                queue.release()

        # The query runs in its own thread, so that the request can give up on a server that has frozen.
        threading.Thread(target=run, daemon=True).start()
        if not connected.wait(self._timeout_seconds):
            self._unanswered.add(connected)
            if connected.is_set():
                self._unanswered.discard(connected)
            raise self._silent()
        try:
            return answer.result(seconds)
        except TimeoutError:
            raise self._silent() from None

    def _in_one_snapshot(self, query: Callable[[sa.Connection], T]) -> Callable[[sa.Connection], T]:
        def run(connection: sa.Connection) -> T:
            connection.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            return query(connection)

        return run

    def _within(
        self, seconds: float, connection: sa.Connection, query: Callable[[sa.Connection], T], report: bool
    ) -> T:
        if not self.is_sqlite:
            # With bitmap scans, the planner would fetch and sort all of a busy player's rows for one page.
            in_index_order = {} if report else {"enable_bitmapscan": "off"}
            self._begin(connection, statement_timeout=int(seconds * 1000), **in_index_order)
            return query(connection)
        sqlite: Any = connection.connection.driver_connection
        give_up_at = time.monotonic() + seconds
        sqlite.set_progress_handler(lambda: time.monotonic() > give_up_at, 100_000)
        try:
            return _in_a_real_thread(lambda: query(connection))
        finally:
            sqlite.set_progress_handler(None, 0)

    def _begin(self, connection: sa.Connection, **settings: object) -> None:
        """Applies PostgreSQL settings, and the schema, to this transaction alone.

        PgBouncer refuses them as options of the connection, and would pass a session's on to other clients.
        """
        if self.schema:
            settings["search_path"] = connection.dialect.identifier_preparer.quote_identifier(self.schema)
        if settings:
            connection.exec_driver_sql(
                "; ".join(f"SET LOCAL {name} = {value}" for name, value in settings.items())
            )

    @contextmanager
    def _connected(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            # Only the error's first line is kept, since later lines may quote a row.
            reason = str(error.orig).strip().partition("\n")[0].rstrip(".")
            for password in self._passwords:
                reason = reason.replace(password, "***")
            raise ArchiveUnavailable(f"The database at {self.address} cannot serve now: {reason}.") from None

    def _silent(self) -> ArchiveUnavailable:
        return ArchiveUnavailable(f"The database at {self.address} did not answer in time.")


def _engine_for(url: sa.URL) -> sa.Engine:
    options = {"pool_size": LOOKUPS_AT_ONCE + REPORTS_AT_ONCE, "hide_parameters": True}
    if url.drivername == "sqlite":
        engine = sa.create_engine(url, **options)
        sa.event.listen(engine, "connect", _set_up_sqlite)
        return engine
    from blackjack.archive.primary import follow_primary  # It loads psycopg, which SQLite has no need of.

    try:
        # A writer that has waited for a lock must see what the lock's holder wrote. Under a stricter
        # default it would not, or would fail.
        engine = sa.create_engine(url, isolation_level="READ COMMITTED", **options)
    except (sa.exc.ArgumentError, ValueError):
        raise bad_url(UNMATCHED_PORTS) from None
    follow_primary(engine)
    return engine


def _set_up_sqlite(connection: Any, _record: object) -> None:
    # Otherwise sqlite3 begins transactions itself, and only at the first write.
    connection.isolation_level = None
    # What Redis trims must outlast a power cut, and what is erased must not linger in free pages.
    for pragma in ("synchronous = FULL", "secure_delete = ON", "journal_size_limit = 67108864"):
        connection.execute(f"PRAGMA {pragma}")


def _in_a_real_thread(work: Callable[[], T]) -> T:
    """Runs work outside gevent's loop, since a call to sqlite3 would block every greenlet."""
    if not is_module_patched("threading"):
        return work()

    def attempt() -> T | Exception:
        try:
            return work()
        except Exception as error:  # The pool would report it as uncaught.
            return error

    result: T | Exception = gevent.get_hub().threadpool.apply(attempt)
    if isinstance(result, Exception):
        raise result
    return result
