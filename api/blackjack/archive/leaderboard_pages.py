"""A leaderboard's queries and their results. It is ordered by highest value first, and then by id.

These types are in a module of their own so that a service with no database need not load SQLAlchemy.
"""

from typing import NamedTuple


class Ranked(NamedTuple):
    rank: int
    player: str
    value: int


class Place(NamedTuple):
    """A point in the order. It stays valid when the player has moved or left."""

    value: int
    player: str


class Window(NamedTuple):
    """Which entries to give: those after a place, or else those around a player, or else the top."""

    limit: int
    after: Place | None = None
    around: str | None = None
    player: str | None = None
    """Whose entry to give as well, wherever it is."""

    @property
    def above(self) -> int:
        """How many entries come before the player of `around`, unless an end of the board is near."""
        return self.limit // 2


class Page(NamedTuple):
    entries: list[Ranked]
    has_more: bool
    own: Ranked | None
