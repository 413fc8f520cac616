"""JSON Pointers (RFC 6901), which say where in a request a flaw is."""

LONGEST_KEY = 100


def pointer_to(parent: str, key: str | int) -> str:
    return f"{parent}/{str(key)[:LONGEST_KEY].replace('~', '~0').replace('/', '~1')}"
