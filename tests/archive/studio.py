"""A server with an archive, its two stores, and what someone who runs it can do."""

import subprocess
from contextlib import ExitStack, closing
from dataclasses import replace

import sqlalchemy as sa

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.redis_client import Redis
from blackjack.service.archiver.retention.trimming import trim_archived
from blackjack.service.archiver.status import status_of
from blackjack.service.archiver.stores import Stores
from blackjack.settings import Settings
from blackjack.store.outbox import entries
from blackjack.store.registry.api_keys import ApiKeys
from tests.support.client import Client
from tests.support.redis_process import wait_until
from tests.support.server import BLACKJACK, Server, clean_environment

PATIENCE_SECONDS = 90
# So that a busy machine is not taken for an outage.
PATIENT = {"redis_timeout_ms": 20_000, "database_timeout_ms": 20_000}


class Studio(ExitStack):
    """Takes settings by their own names: `Studio(setup, url, hot_seconds=1)`."""

    def __init__(self, setup, database_url, **settings):
        super().__init__()
        self.setup = setup
        self.database_url = database_url
        self.settings = PATIENT | settings

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.setup)
            self.redis = stack.enter_context(closing(Redis(self.setup.url, timeout_seconds=20)))
            schema = self.settings.get("database_schema", "")
            self.database = stack.enter_context(closing(Database(self.database_url, schema=schema)))
            self.server = stack.enter_context(Server(self.setup.url, workers=1, env=self.env))
            self.push(stack.pop_all())
        return self

    @property
    def env(self):
        settings = self.settings | {"database_url": self.database_url}
        return {f"BLACKJACK_{name.upper()}": str(value) for name, value in settings.items()}

    @property
    def stores(self):
        return Stores(self.redis, self.database)

    def operator(self, name, live=False):
        return Client(self.server.port, ApiKeys(self.redis).create(name, live=live))

    def command(self, *args, **env):
        env = clean_environment({"REDIS_URL": self.setup.url, **self.env, **env})
        return subprocess.run(
            [*BLACKJACK, *args], env=env, input="", capture_output=True, text=True, timeout=120
        )

    def sql(self, statement, **values):
        """Its rows, if it gives any."""
        with self.database.writing() as connection:
            result = connection.execute(sa.text(statement), values)
            return [tuple(row) for row in result] if result.returns_rows else None

    def status(self, book):
        return status_of(self.stores, book)

    def caught_up(self, book):
        """Returns once the database has all that the book has done."""

        def has_all():
            try:
                status = self.status(book)
            except ArchiveUnavailable:
                return False
            entries.wake_archiver(self.redis, book)
            return not (status.disagreement or status.damage or status.left(status))

        wait_until(has_all, f"the archive of {book.id} to catch up", PATIENCE_SECONDS)

    def trimming(self, book, after_seconds=None, **settings):
        """The steps of one pass, as if the hot window had gone by."""
        settings = replace(Settings(), **settings)
        now = entries.read(self.redis, book, 0).now + 1000 * (
            after_seconds or settings.longest_hot_seconds + 1
        )
        return trim_archived(self.stores, settings, book, now)

    def trim(self, book, **options):
        """All that can leave Redis does, now."""
        self.caught_up(book)
        list(self.trimming(book, **options))
