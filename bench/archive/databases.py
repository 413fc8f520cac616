"""Both kinds of database, and a service that has one."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench import rig
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from blackjack.store.outbox.link import read_link
from tests.support import postgres

KINDS = ("SQLite", "PostgreSQL")
BOOK = Book.of(rig.OPERATOR, live=True)
PATIENCE_SECONDS = 300


@contextmanager
def databases(kind: str) -> Iterator[Callable[[str], str]]:
    """Yields what makes an empty one of a name, and gives its URL. PostgreSQL keeps off the servers' core."""
    if kind == "SQLite":
        with tempfile.TemporaryDirectory(prefix="blackjack-bench-") as folder:
            yield lambda name: f"sqlite:///{folder}/{name}.sqlite"
        return
    untyped: Any = postgres.Postgres
    os.sched_setaffinity(0, {rig.LOAD_CORE})
    with untyped(durable=True) as server:
        yield lambda _: server.url(server.new_database())


@contextmanager
def archived_service(
    url: str,
    hot_seconds: int | None = None,
    prepare: Callable[[Redis], None] | None = None,
    env: Mapping[str, str] | None = None,
    code: Path | None = None,
) -> Iterator[rig.Service]:
    """Its archiver shares the worker's core."""
    env = {"BLACKJACK_DATABASE_URL": url, **(env or {})}
    if hot_seconds:
        env["BLACKJACK_HOT_SECONDS"] = str(hot_seconds)
    with rig.service(env=env, live=True, prepare=prepare, code=code) as service:
        _wait(lambda: (link := read_link(service.redis, BOOK)) is not None and link.scanned_at > 0)
        yield service


def wait_until_copied(service: rig.Service) -> None:
    _wait(lambda: (link := read_link(service.redis, BOOK)) is not None and link.copied == link.head)


def wait_until_trimmed(service: rig.Service) -> None:
    """Until Redis has no ledger, no outbox and no ended round."""
    redis = service.redis

    def is_bare() -> bool:
        rounds, still_open = (inspection.size(redis, BOOK, name) for name in (keys.ROUNDS, keys.OPEN_ROUNDS))
        streams = (redis.call("XLEN", BOOK.key(name)) for name in (keys.LEDGER, keys.OUTBOX))
        return rounds == still_open and not any(streams)

    _wait(is_bare)


def _wait(is_done: Callable[[], bool]) -> None:
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > give_up_at:
            raise TimeoutError("The archiver did not catch up.")
        time.sleep(0.1)
