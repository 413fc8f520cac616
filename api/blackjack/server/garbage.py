"""The garbage collector, set for a process that has finished loading."""

import gc

OBJECTS_BETWEEN_COLLECTIONS = 10_000


def collect_less() -> None:
    """What is loaded by now lives for good, and the work to come makes few cycles."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
