"""Provides strategy charts for bots. Each is worked out once, in the background, and kept in Redis."""

import time
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial

from blackjack.engine.refusal import Refusal
from blackjack.engine.table.bot_strategy import BotChart, bot_chart
from blackjack.odds.cache_keys import analysis_key
from blackjack.redis_client import Redis, Unavailable
from blackjack.service.jobs.pool import JobPool
from blackjack.service.play.odds_processes.process import OddsProcess
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.play.charts import read_chart, save_chart
from blackjack.store.snapshot import load

SEATING_PATIENCE_SECONDS = 5
"""How long seating a bot waits for its chart. An analysis usually takes under a second."""


class Charts:
    """Works out bots' strategy charts in the background.

    Charts have a child process of their own, which no request for hints or odds reaches.

    A book has one analysis under way at most, so one that seats bots under many rule sets cannot crowd out
    the others.
    """

    def __init__(self) -> None:
        self._process = OddsProcess(most_waiting=256, most_remembered=64)
        self._pool = JobPool()

    def find(self, redis: Redis, book: Book, ruleset: str) -> BotChart | None:
        """The rule set's chart. If it is missing, this starts working it out and returns None at once."""
        chart = read_chart(redis, book, ruleset)
        if chart is None:
            self._start(redis, book, ruleset)
        return chart

    def prepare(self, redis: Redis, book: Book, ruleset: str) -> None:
        """Waits a short while for the chart. If it does not come, the bot's next turn asks again."""
        give_up_at = time.monotonic() + SEATING_PATIENCE_SECONDS
        with suppress(Unavailable):
            # Twice, because the book's analysis under way may be that of another rule set.
            for _ in range(2):
                if read_chart(redis, book, ruleset) is None and (job := self._start(redis, book, ruleset)):
                    wait([job], max(give_up_at - time.monotonic(), 0))

    def _start(self, redis: Redis, book: Book, ruleset: str) -> Future[None] | None:
        """Returns the book's analysis under way, which may have begun earlier and for another rule set."""
        description = f"Working out the chart of rule set {ruleset} in book {book.id}"
        return self._pool.start(partial(self._work_out, redis, book, ruleset), description, key=book)

    def _work_out(self, redis: Redis, book: Book, ruleset: str) -> None:
        try:
            rules = load(redis, book, [keys.ruleset(ruleset)]).rules_in_use(ruleset)
            odds = self._process.answer(analysis_key(rules), (rules, None))
            save_chart(redis, book, ruleset, bot_chart(odds["strategy"]))
        except (Refusal, Unavailable):
            pass  # The bot's next turn asks again.
