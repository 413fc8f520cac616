"""Showing text that came from a file or a store."""


def printable(line: str) -> str:
    """It may hold anything, and a terminal must not obey it."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
