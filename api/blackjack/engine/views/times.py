"""Formats times for responses and messages."""

from datetime import UTC, datetime
from functools import lru_cache


@lru_cache(maxsize=64)
def _minute(minutes: int) -> str:
    return datetime.fromtimestamp(minutes * 60, UTC).isoformat()[:17]


@lru_cache(maxsize=256)
def rfc3339(ms: int) -> str:
    minutes, ms = divmod(ms, 60_000)
    return f"{_minute(minutes)}{ms // 1000:02d}.{ms % 1000:03d}Z"


def utc_day(ms: int) -> str:
    return _minute(ms // 60_000)[:10]
