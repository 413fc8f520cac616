"""Keeping a pool's connections on PostgreSQL's primary, the one server that takes writes.

This asks each server, and does not rely on libpq's `target_session_attrs`. libpq looks only while it
connects, and believes what PgBouncer remembers from its own first connection to the server.
"""

from contextlib import ExitStack
from typing import Any

import psycopg
import sqlalchemy as sa

_SERVER_OPTIONS = ("host", "hostaddr", "port")
_JUST_CONNECTED = "just_connected"


def follow_primary(engine: sa.Engine) -> None:
    sa.event.listen(engine, "do_connect", _Connector().connect)
    sa.event.listen(engine, "checkout", _check_before_use)


class _Connector:
    def __init__(self) -> None:
        # Tried first, so that a dead host early in the list costs one timeout and not one per connection.
        self._last_primary: dict[str, Any] = {}

    def connect(
        self, _dialect: object, record: Any, _args: object, options: dict[str, Any]
    ) -> psycopg.Connection:
        record.info[_JUST_CONNECTED] = True
        servers = _servers_in(options)
        # A lone server serves reads even while it is read-only, so that the audit can run on a replica.
        if len(servers) == 1 or options.get("target_session_attrs") in ("standby", "read-only"):
            return _connect(options)
        failures = []
        for server in sorted(servers, key=lambda each: each != self._last_primary):
            try:
                connection = _connect_for_writing(options | server)
            except psycopg.Error as error:
                reason = str(error).strip().partition("\n")[0]
                failures.append(f"server {servers.index(server) + 1}: {reason}")
            else:
                self._last_primary = server
                return connection
        raise psycopg.OperationalError(f"no server takes writes ({'; '.join(sorted(failures))})")


def _servers_in(options: dict[str, Any]) -> list[dict[str, Any]]:
    """The connection options of each listed server.

    If the lists of hosts and ports differ in length, they are passed on whole for psycopg to handle.
    """
    lists = {name: str(options[name]).split(",") for name in _SERVER_OPTIONS if name in options}
    if len({len(values) for values in lists.values()}) != 1:
        return [options]
    return [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]


def _connect(options: dict[str, Any]) -> psycopg.Connection:
    # PgBouncer before 1.21 cannot follow a prepared statement from one transaction to the next.
    return psycopg.connect(**options, prepare_threshold=None)


def _connect_for_writing(options: dict[str, Any]) -> psycopg.Connection:
    with ExitStack() as unless_writable:
        connection = _connect(options)
        unless_writable.callback(connection.close)
        if _is_read_only(connection):
            raise psycopg.OperationalError("it is read-only")
        unless_writable.pop_all()
    return connection


def _check_before_use(connection: Any, record: Any, _proxy: object) -> None:
    """Makes the pool connect afresh if the server has gone, or has been made read-only.

    A switchover may leave the old server's connections open. Writes would then fail for ever, and reads
    would miss all that is written to the new primary.
    """
    if record.info.pop(_JUST_CONNECTED, False):
        return
    try:
        is_read_only = _is_read_only(connection)
    except psycopg.Error:
        raise sa.exc.InvalidatePoolError from None
    if is_read_only:
        raise sa.exc.InvalidatePoolError


def _is_read_only(connection: psycopg.Connection) -> bool:
    # Outside a transaction, the question takes one round trip.
    connection.autocommit = True
    answer = connection.execute("SHOW transaction_read_only").fetchone()
    connection.autocommit = False
    return answer == ("on",)
