"""The stored records of the outbox, which tells the archiver what each commit changed.

Records are stored by position, so add fields at the end, with defaults.
"""

from typing import Any

from blackjack.engine.round import Fact
from blackjack.store.format.records.access import (
    Actor,
)


class Change(Fact, frozen=True):
    """For the archive: a record to copy, a new player, an erasure, or steps at a table."""

    name: str
    first_seq: int = 0
    last_seq: int = 0
    """For a table, `first_seq` and `last_seq` give the range of its events.

    For an erasure, they hold the player's number and check digits.
    """
    next_seed_hash: bytes | None = None
    """With the end of a round: the hash of the seed that its host would deal next."""


class FeedNote(Fact, frozen=True):
    """An event for the feed. `Commit.add_feed_event` explains the first four fields."""

    type: str
    data: dict[str, Any]
    player: str | None = None
    personal: dict[str, Any] = {}
    subject: str | None = None
    at: int = 0
    """When the event happened, for one from outside the book. `subject` names what it happened to."""


class OutboxEntry(Fact, frozen=True):
    at: int
    changes: list[Change]
    actor: Actor | None = None
    """Who caused the commit. None if the entry was not written by a commit."""
    notes: list[FeedNote] = []
