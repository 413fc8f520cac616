"""Redis and the database as a pair, which the archiver and its commands pass around."""

from typing import NamedTuple

from msgspec.structs import replace

from blackjack.archive.database import Database
from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.writing.sources import Source
from blackjack.redis_client import Redis
from blackjack.store.outbox.link import Link


class Stores(NamedTuple):
    redis: Redis
    database: Database

    def copied(self, source: Source, link: Link) -> TrimmedHistory:
        """Queries over all that the database has of a source, including what is still in Redis too."""
        entry, token, _ = source.position
        return TrimmedHistory(self.database, source.book, replace(link, mark=entry, mark_token=token))
