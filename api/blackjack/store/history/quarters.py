"""The summary's tallies by quarter of an hour, for periods that start or end within a UTC day.

Each day has a hash, to which commits add. Once the day is over its fields are packed into one, which takes
a small part of the memory.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from blackjack.engine.bets.loss_limits import DAY_MS
from blackjack.engine.views.times import utc_day
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import PackedQuarters
from blackjack.store.history.ledger import amounts
from blackjack.store.history.periods import Period, midnight_of, quarter_of
from blackjack.store.history.summaries import days_between
from blackjack.store.keys import Book
from blackjack.store.lua import script

Quarters: TypeAlias = defaultdict[int, Counter[str]]
"""A tally for each time that `quarter_of` gives."""

_TALLIES, _PACK = script("history/tallies"), script("history/pack_quarters")
_PACKED = b"packed"
_PACK_AFTER_MS = 10 * 60 * 1000
"""A commit is tallied by the time of its read, so a day can still change just after midnight."""


class DayTallies(NamedTuple):
    whole: Counter[str]
    quarters: Quarters

    @property
    def has_all_quarters(self) -> bool:
        """Whether the quarters add up to the day. Releases before 1.2 kept only the day's total."""
        return added(self.quarters.values()) == self.whole


def added(tallies: Iterable[Counter[str]]) -> Counter[str]:
    """The sum of these tallies. Unlike `+` on counters, this keeps negative amounts."""
    total: Counter[str] = Counter()
    for tally in tallies:
        total.update(tally)
    return total


def within(quarters: Quarters, period: Period) -> Counter[str]:
    return added(tally for at, tally in quarters.items() if period.since <= at <= period.until)


def field_prefix(at: int) -> str:
    """What goes before a field of the day's tally, to make the field for this time's quarter."""
    return f"{quarter_of(at) % DAY_MS} "


def read_day(redis: Redis, book: Book, day: str) -> DayTallies:
    names = [book.key(keys.summary(day)), book.key(keys.quarters(day))]
    return unpack_day(day, *redis.run(_TALLIES, names, ()))


def unpack_day(day: str, whole: Sequence[bytes], quarters: Sequence[bytes]) -> DayTallies:
    """A day's tallies, from the HGETALL replies for its two hashes."""
    return DayTallies(Counter(amounts(keys.summary(day), whole)), _unpack(day, quarters))


def _unpack(day: str, flat: Sequence[bytes]) -> Quarters:
    name, fields = keys.quarters(day), dict(zip(flat[::2], flat[1::2], strict=True))
    quarters: Quarters = defaultdict(Counter)
    try:
        midnight = midnight_of(day)
        if data := fields.pop(_PACKED, None):
            packed = codec.unpack_document(name, data, PackedQuarters)
            for field, row in packed.amounts.items():
                for start, amount in zip(packed.starts, row, strict=True):
                    if amount:
                        quarters[midnight + start][field] = amount
        for prefixed, text in fields.items():
            prefix, _, field = prefixed.decode().partition(" ")
            quarters[midnight + int(prefix)][field] += int(text)
    except ValueError:
        raise Unreadable(name, "holds something that is no quarter's amount") from None
    return quarters


def pack_past_days(redis: Redis, book: Book, now: int) -> Iterator[bool]:
    """Packs each past day, and yields after it. Oldest first, so a search can stop at a packed day."""
    unpacked = []
    for day in reversed(days_between(redis, book, None, utc_day(now - DAY_MS - _PACK_AFTER_MS))):
        key = book.key(keys.quarters(day))
        if redis.call("HLEN", key) == redis.call("HEXISTS", key, _PACKED):
            break
        unpacked.append(day)
    for day in reversed(unpacked):
        # The audit reports a damaged day, which is left as it is.
        with suppress(Unreadable):
            _pack(redis, book, day)
        yield True


def _pack(redis: Redis, book: Book, day: str) -> None:
    key = book.key(keys.quarters(day))
    flat = redis.call("HGETALL", key)
    quarters, midnight = _unpack(day, flat), midnight_of(day)
    times = sorted(quarters)
    rows = {field: [quarters[at][field] for at in times] for field in sorted(added(quarters.values()))}
    packed = PackedQuarters([at - midnight for at in times], rows)
    redis.run(_PACK, [key], (_PACKED, codec.pack_document(packed, deflated=True), *flat))
