"""Reads a tournament's standings.

They are one sorted set, so a rank and a page each cost about the same for any number of entrants.
"""

from collections.abc import Sequence
from typing import NamedTuple

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.tournaments import Entry
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.play.tournaments import UNRANKED, score_of

_STANDINGS = script("tournaments/standings")


class Standing(NamedTuple):
    entry: str
    """The entry's id."""
    score: int
    rank: int | None
    """One more than the number of entries with more chips. None for an entry that is not ranked."""


class Page(NamedTuple):
    standings: list[Standing]
    has_more: bool


class Standings(NamedTuple):
    """The entries of one tournament: most chips first, and among equals, whoever joined first."""

    redis: Redis
    book: Book
    tournament: str
    with_unranked: bool = False
    """Whether the entries that have no rank follow the others."""

    def first(self, count: int) -> Page:
        return self.starting_at(0, count)

    def starting_at(self, offset: int, count: int) -> Page:
        return self._read(count, "from", offset)

    def after(self, entry: str, score: int, count: int) -> Page:
        """The page after the place that this entry had with this score."""
        return self._read(count, "after", ids.member(entry), score)

    def around(self, entry: str, count: int) -> Page:
        """The page with this entry in its middle. It is empty if the entry is not in these standings."""
        return self._read(count, "around", ids.member(entry))

    def count_ranked(self) -> int:
        return int(self.redis.call("ZCOUNT", self._key, "-inf", UNRANKED - 1))

    def count_with(self, chips: int) -> int:
        """How many ranked entries have exactly this many chips."""
        return int(self.redis.call("ZCOUNT", self._key, -chips, -chips))

    @property
    def _key(self) -> str:
        return self.book.key(keys.standings(self.tournament))

    def _read(self, count: int, *where: str | int) -> Page:
        highest = UNRANKED if self.with_unranked else UNRANKED - 1
        start, better, total, flat = self.redis.run(_STANDINGS, [self._key], (count, highest, *where))
        standings: list[Standing] = []
        for place, (member, text) in enumerate(zip(flat[::2], flat[1::2], strict=True), start):
            score = int(float(text))
            if standings and score != standings[-1].score:
                better = place
            rank = None if score == UNRANKED else better + 1
            standings.append(Standing(ids.ENTRY + member.decode(), score, rank))
        return Page(standings, start + len(standings) < total)


def live_ranks(redis: Redis, book: Book, entries: Sequence[Entry]) -> list[int]:
    """The rank that each of these entries' chips have now in its tournament."""
    counts = [
        ("ZCOUNT", book.key(keys.standings(entry.tournament)), "-inf", f"({score_of(entry)}")
        for entry in entries
    ]
    return [better + 1 for better in redis.gather(counts)] if counts else []
