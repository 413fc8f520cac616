"""New databases for tests. Migrating one takes longer than most tests, so a migrated one is copied."""

import shutil
from contextlib import closing
from functools import cache

from blackjack.archive import schema
from blackjack.archive.database import Database
from blackjack.archive.migrations import migrate


class SqliteDatabases:
    def __init__(self, tmp_path_factory):
        self._folders = tmp_path_factory

    def __call__(self):
        return f"sqlite:///{self._folders.mktemp('archive')}/archive.sqlite"

    def migrated(self):
        folder = self._folders.mktemp("archive")
        shutil.copytree(_sqlite_template(self._folders.getbasetemp()), folder, dirs_exist_ok=True)
        return f"sqlite:///{folder}/archive.sqlite"


class PostgresDatabases:
    def __init__(self, postgres):
        self._postgres = postgres

    def __call__(self):
        return self._postgres.url(self._postgres.new_database())

    def migrated(self):
        return self._postgres.url(self._postgres.new_database(copy_of=_postgres_template(self._postgres)))


@cache
def _sqlite_template(parent):
    folder = parent / "archive-template"
    folder.mkdir()
    _make_template(f"sqlite:///{folder}/archive.sqlite")
    return folder


@cache
def _postgres_template(postgres):
    name = postgres.new_database()
    _make_template(postgres.url(name))
    return name


def _make_template(url):
    """A template has no identity, so that `migrate` gives each copy its own."""
    with closing(Database(url)) as database:
        migrate(database)
        with database.writing() as connection:
            connection.execute(schema.identity.delete())
