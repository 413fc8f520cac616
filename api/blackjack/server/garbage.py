"""Tunes Python's garbage collector for a long-running process that has finished loading."""

import gc

OBJECTS_BETWEEN_COLLECTIONS = 10_000


def collect_less() -> None:
    """Objects that exist by now are never freed, and requests make few reference cycles."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
