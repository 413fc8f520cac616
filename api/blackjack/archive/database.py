"""Connections to PostgreSQL or SQLite. Build it in the process that uses it, once gevent has patched."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

import gevent
import sqlalchemy as sa
from gevent.monkey import is_module_patched

from blackjack.archive.errors import ArchiveUnavailable

T = TypeVar("T")
Connection: TypeAlias = sa.Connection

LOOKUPS_AT_ONCE = 6
REPORTS_AT_ONCE = 2
REPORT_SECONDS = 20
_IDLE_TRANSACTION_MS = 30_000
"""A frozen archiver must not keep its source locked against the next."""
_POSTGRESQL_OPTIONS = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "10000",
    "application_name": "blackjack",
}


class Database:
    """With `timeout_seconds`, as in a worker, `ask` never waits long. Without it, it waits for the answer."""

    def __init__(self, url: str, timeout_seconds: float | None = None) -> None:
        parsed = _parse(url)
        self.is_sqlite = parsed.drivername == "sqlite"
        self.file = parsed.database if self.is_sqlite else None
        self.address = sa.URL.create(
            parsed.get_backend_name(), host=parsed.host, port=parsed.port, database=parsed.database
        ).render_as_string()
        self._timeout_seconds = timeout_seconds
        self._password = parsed.password
        try:
            self._engine = sa.create_engine(
                parsed,
                pool_size=LOOKUPS_AT_ONCE + REPORTS_AT_ONCE,
                pool_pre_ping=not self.is_sqlite,
                hide_parameters=True,
            )
        except sa.exc.ArgumentError:
            raise _bad_url("its options must give one host and one port number for each server") from None
        if self.is_sqlite:
            sa.event.listen(self._engine, "connect", _set_up_sqlite)
        self._lookups = threading.Semaphore(LOOKUPS_AT_ONCE)
        self._reports = threading.Semaphore(REPORTS_AT_ONCE)
        self._unanswered: set[threading.Event] = set()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction."""
        with self._connected() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(
                    f"SET LOCAL idle_in_transaction_session_timeout = {_IDLE_TRANSACTION_MS}"
                )
            yield connection
            connection.commit()

    def ask(self, query: Callable[[sa.Connection], T], *, report: bool = False) -> T:
        """A `report` may take long. Reports queue apart, so that they hold up no lookup."""
        if self._timeout_seconds is None:
            with self._connected() as connection:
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

        # On its own, so that the request can give up on a server that has frozen.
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

    def _within(
        self, seconds: float, connection: sa.Connection, query: Callable[[sa.Connection], T], report: bool
    ) -> T:
        if not self.is_sqlite:
            # Taking a busy player for an average one, it would fetch and sort all their rows for one page.
            in_index_order = "" if report else "; SET LOCAL enable_bitmapscan = off"
            connection.exec_driver_sql(f"SET LOCAL statement_timeout = {int(seconds * 1000)}{in_index_order}")
            return query(connection)
        sqlite: Any = connection.connection.driver_connection
        give_up_at = time.monotonic() + seconds
        sqlite.set_progress_handler(lambda: time.monotonic() > give_up_at, 100_000)
        try:
            return _in_a_real_thread(lambda: query(connection))
        finally:
            sqlite.set_progress_handler(None, 0)

    @contextmanager
    def _connected(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            # Later lines may quote a row.
            reason = str(error.orig).strip().partition("\n")[0].rstrip(".")
            reason = reason.replace(self._password, "***") if self._password else reason
            raise ArchiveUnavailable(f"The database at {self.address} cannot serve now: {reason}.") from None

    def _silent(self) -> ArchiveUnavailable:
        return ArchiveUnavailable(f"The database at {self.address} did not answer in time.")


def _parse(url: str) -> sa.URL:
    parsed = sa.make_url(url)
    if parsed.drivername == "sqlite":
        return parsed
    _check_server(parsed)
    options = {name: value for name, value in _POSTGRESQL_OPTIONS.items() if name not in parsed.query}
    return parsed.set(drivername="postgresql+psycopg").update_query_dict(options)


def _check_server(url: sa.URL) -> None:
    from psycopg.pq import Conninfo  # SQLite has no need of it.

    # psycopg would take others, such as autocommit, as its own arguments.
    if not url.query.keys() <= {option.keyword.decode() for option in Conninfo.parse(b"")}:
        raise _bad_url("it has an option that PostgreSQL does not know; percent-encode any & in a password")
    if url.port is not None and not 0 < url.port < 65536:
        raise _bad_url("its port must be from 1 to 65535")
    for host in ",".join([url.host or "", *url.normalized_query.get("host", ())]).split(","):
        try:
            if not host.startswith("/"):
                host.encode("idna")
        except UnicodeError:
            raise _bad_url("its host is no name that can be looked up") from None


def _bad_url(reason: str) -> ArchiveUnavailable:
    """It quotes nothing, since any part of a mistyped URL may be a password."""
    return ArchiveUnavailable(f"The database's URL is not valid: {reason}.")


def _set_up_sqlite(connection: Any, _record: object) -> None:
    # Otherwise sqlite3 begins transactions itself, and only at the first write.
    connection.isolation_level = None
    # What Redis trims must outlast a power cut, and what is erased must not linger in free pages.
    for pragma in ("synchronous = FULL", "secure_delete = ON", "journal_size_limit = 67108864"):
        connection.execute(f"PRAGMA {pragma}")


def _in_a_real_thread(work: Callable[[], T]) -> T:
    """sqlite3 would block every greenlet."""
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
