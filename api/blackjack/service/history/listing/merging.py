"""Completing a page of an index in Redis with the members that have been trimmed to the archive."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from blackjack.service.core.caller import Request
from blackjack.service.core.load_from_archive import trimmed_history
from blackjack.store.outbox.link import Link

if TYPE_CHECKING:
    from blackjack.archive.queries.trimmed import TrimmedHistory


def merged_with_archive(
    request: Request,
    in_redis: list[str],
    count: int,
    is_needed: Callable[[Link], bool],
    search: Callable[["TrimmedHistory"], list[str]],
) -> list[str]:
    """The highest `count` members of an index, from those read in Redis and those that `search` finds."""
    history = trimmed_history(request, is_needed)
    return sorted({*in_redis, *search(history)}, reverse=True)[:count] if history else in_redis


def may_include_trimmed(
    newest_trimmed: str, in_redis: list[str], count: int, least: str | None = None
) -> bool:
    """Whether anything trimmed could belong among the highest `count` members."""
    return bool(newest_trimmed) and newest_trimmed >= (
        in_redis[-1] if len(in_redis) == count else least or ""
    )
