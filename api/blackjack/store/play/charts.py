"""Stores the strategy chart of each rule set that bots play, so that every worker reads the same one."""

import logging

from blackjack.engine.table.bot_strategy import BotChart
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.keys import Book

log = logging.getLogger(__name__)


def read_chart(redis: Redis, book: Book, ruleset: str) -> BotChart | None:
    """The stored chart, or None. A damaged chart counts as missing, because it can be worked out again."""
    name = keys.chart(ruleset)
    data = redis.call("GET", book.key(name))
    try:
        return codec.unpack_document(name, data, BotChart) if data else None
    except codec.Unreadable as error:
        log.warning("A chart of book %s will be worked out again: %s", book.id, error)
        return None


def save_chart(redis: Redis, book: Book, ruleset: str, chart: BotChart) -> None:
    """Stores a chart. It needs no commit, since every worker would write the same one."""
    redis.call("SET", book.key(keys.chart(ruleset)), codec.pack_document(chart))
