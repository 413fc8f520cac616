"""Stores the strategy chart of each rule set that bots play, so that every worker reads the same one."""

import logging

from blackjack.engine.table.bot_strategy import BotChart
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.keys import Book

log = logging.getLogger(__name__)


def read_chart(redis: Redis, book: Book, ruleset: str) -> BotChart | None:
    """A damaged chart counts as missing, because it can be worked out again from the rules."""
    name = keys.chart(ruleset)
    data = redis.call("GET", book.key(name))
    try:
        return codec.unpack_document(name, data, BotChart) if data else None
    except codec.Unreadable as error:
        log.warning("A chart of book %s will be worked out again: %s", book.id, error)
        return None


def save_chart(redis: Redis, book: Book, ruleset: str, chart: BotChart) -> None:
    """This needs no commit: a rule set never changes, so every worker would write the same chart."""
    redis.call("SET", book.key(keys.chart(ruleset)), codec.pack_document(chart))
