"""Two stores and the app, with the archiver driven by hand, so that each step is certain."""

import time
from contextlib import ExitStack, closing
from unittest.mock import patch

import pytest

from blackjack.app import create_app
from blackjack.archive import schema
from blackjack.archive.database import Database
from blackjack.archive.migrations import migrate
from blackjack.redis_client import Redis
from blackjack.service.archiver.consistency import reconciling
from blackjack.service.archiver.consistency.comparing import StoresDisagree
from blackjack.service.archiver.copying import following
from blackjack.service.archiver.copying.following import BookFollower
from blackjack.service.archiver.retention.trimming import trim_archived
from blackjack.service.archiver.status import status_of
from blackjack.service.archiver.stores import Stores
from blackjack.settings import Settings, networks
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from tests.archive.history import names_in_redis
from tests.store.golden import raw_book
from tests.support.client import Answer, Client
from tests.support.redis_servers import Standalone

BOOK = Book.of("acme", live=False)


def in_process(app, secret):
    """A `Client` of an app in this process."""

    class InProcess(Client):
        def send(self, method, path, data=None, headers=None):
            answer = app.test_client().open(
                f"/v1/{path}", method=method, data=data, headers=self.all_headers()
            )
            return Answer(answer.status_code, answer.headers, answer.json)

    return InProcess(0, secret)


class Site(ExitStack):
    """One Redis, a database unless its URL is None, and the app in this process."""

    def __init__(self, folder, database_url, live=False, **settings):
        super().__init__()
        # Turns are counted here, so none may wait on the clock.
        self.enter_context(patch.object(reconciling, "PROBE_SECONDS", 0))
        self.enter_context(patch.object(following, "QUIET_SECONDS", 0))
        self.book = Book.of("acme", live)
        self.setup = self.enter_context(Standalone(folder, appendfsync="always"))
        self.redis = self.enter_context(closing(Redis(self.setup.url, timeout_seconds=20)))
        self.database_url = database_url
        self.database = database_url and self.enter_context(closing(Database(database_url)))
        self.stores = Stores(self.redis, self.database)
        if self.database:
            migrate(self.database)
        settings |= {"redis_timeout_ms": 20_000, "database_timeout_ms": 20_000, "log_requests": False}
        settings.setdefault("outbound_allow", networks("127.0.0.1"))
        self.app = app = create_app(
            Settings(redis_url=self.setup.url, database_url=database_url, **settings), chores=False
        )
        runtime = app.extensions["blackjack"].runtime
        self.callback(runtime.redis.close)
        if runtime.archive:
            self.callback(runtime.archive.database.close)

        self.operator = in_process(app, ApiKeys(self.redis).create("acme", live))

    def follower(self):
        self.redis.call("DEL", self.book.key(keys.ARCHIVE_LEASE))
        return BookFollower(self.stores, self.book)

    def archive(self, between_turns=lambda: None):
        follower = self.follower()
        for _ in range(200):
            follower.turn()
            between_turns()
            if follower.is_asleep:
                return
        raise AssertionError(f"It did not catch up: {status_of(self.stores, self.book)}")

    def trim(self, after_days=3):
        then = int((time.time() + after_days * 86_400 + 1) * 1000)
        list(trim_archived(self.stores, Settings(), self.book, then))

    def expect_disagreement(self):
        with pytest.raises(StoresDisagree, match="blackjack archive accept") as stopped:
            self.archive()
        hot = names_in_redis(self.redis, self.book, "round")
        self.trim()
        assert names_in_redis(self.redis, self.book, "round") == hot
        return str(stopped.value)

    def accept(self):
        reconciling.accept(self.stores, self.book)
        self.archive()

    def back_up_redis(self):
        return [each for each in raw_book.dump(self.redis, self.book) if each[1] != keys.ARCHIVE_LEASE]

    def restore_redis(self, backup):
        self.setup.kill_primary()
        self.setup.restart()
        self.redis.gather([("DEL", self.book.key(name)) for name in names_in_redis(self.redis, self.book)])
        raw_book.load(self.redis, self.book, backup)

    def rows(self, *tables):
        def read(connection):
            return {
                name: sorted(map(tuple, connection.execute(schema.metadata.tables[name].select())), key=repr)
                for name in tables
            }

        return self.database.ask(read)

    def count(self, table):
        return len(self.rows(table)[table])

    def back_up_database(self):
        return self.rows(*schema.metadata.tables)

    def restore_database(self, backup):
        with self.database.writing() as connection:
            for name, rows in backup.items():
                table = schema.metadata.tables[name]
                connection.execute(table.delete())
                if rows:
                    connection.execute(table.insert().values(rows))
