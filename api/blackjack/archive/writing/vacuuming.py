"""Removing erased values from SQLite's own files.

`secure_delete` overwrites a deleted value, but not its copies in the write-ahead log, nor those that SQLite
left in a page's unused space when it moved rows earlier. Only VACUUM, which rewrites the file, removes those.

The file's `user_version` counts the erasures since the last VACUUM. It is written in the erasure's own
transaction, so the work is not forgotten after a crash, or in a backup.
"""

import logging
import threading
import time
from functools import cache
from pathlib import Path

import sqlalchemy as sa

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable

log = logging.getLogger(__name__)

PAUSE_BYTES = 64 * 1024 * 1024
PAUSE_SECONDS = 10 * 60
"""Archiving waits during a VACUUM, so two are this far apart for each whole `PAUSE_BYTES` of the file."""
LONGEST_PAUSE_SECONDS = 24 * 60 * 60
RETRY_FACTOR = 10
"""A failed attempt has held up archiving too, so the next waits this many times as long as it took."""


def note_erasure(connection: sa.Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"PRAGMA user_version = {_erasures(connection) + 1}")


def remove_old_values(database: Database) -> None:
    """Removes erased values from SQLite's files, if there are any. A later call retries what fails now."""
    if database.file:
        _vacuum_of(database.file).run_if_due(database)


class _Vacuum:
    def __init__(self, file: str) -> None:
        self._file = Path(file)
        self._lock = threading.Lock()
        self._retry_at = self._vacuum_at = 0.0

    def run_if_due(self, database: Database) -> None:
        with self._lock:
            started = time.monotonic()
            if started < self._retry_at or not (erasures := database.ask(_erasures)):
                return
            try:
                database.ask(_empty_the_log)
                if started >= self._vacuum_at:
                    self._vacuum(database, erasures)
            except ArchiveUnavailable as error:
                log.warning("Erased values stay in SQLite's files until the next attempt. %s", error)
                self._retry_at = started + RETRY_FACTOR * (time.monotonic() - started)

    def _vacuum(self, database: Database, erasures: int) -> None:
        database.ask(lambda connection: connection.exec_driver_sql("VACUUM").close())
        database.ask(_empty_the_log)
        pause = self._file.stat().st_size // PAUSE_BYTES * PAUSE_SECONDS
        self._vacuum_at = time.monotonic() + min(pause, LONGEST_PAUSE_SECONDS)
        with database.writing() as connection:
            # An erasure that came in between needs another VACUUM.
            if _erasures(connection) == erasures:
                connection.exec_driver_sql("PRAGMA user_version = 0")


@cache
def _vacuum_of(file: str) -> _Vacuum:
    return _Vacuum(file)


def _erasures(connection: sa.Connection) -> int:
    return int(connection.exec_driver_sql("PRAGMA user_version").scalar_one())


def _empty_the_log(connection: sa.Connection) -> None:
    is_blocked, _, _ = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
    if is_blocked:
        raise ArchiveUnavailable("Another connection is still using the write-ahead log.")
