"""The two stores, as the archiver and its commands hold them."""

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
        """All that the database has of a source, whether or not Redis has let it go."""
        entry, token, _ = source.position
        return TrimmedHistory(self.database, source.book, replace(link, mark=entry, mark_token=token))
