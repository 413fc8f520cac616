"""Reads a list of players' ids as people paste it, from a spreadsheet, a file or a chat."""

import re
import unicodedata
from typing import NamedTuple

_SEPARATORS = re.compile(r"[\r\n\t\v\f,;\x85\u2028\u2029]")
_WRAPPING = "\"'`“”‘’[]"  # noqa: RUF001


class PastedIds(NamedTuple):
    ids: list[str]
    """Each once, in the order pasted. Some may be no player's id at all."""
    repeats: int


def read_ids(text: str) -> PastedIds:
    """Splits pasted text into ids. Spaces do not separate them, or `ann lee` would be read as `ann`."""
    cells = [cell for cell in map(_tidied, _SEPARATORS.split(text)) if cell]
    ids = [*dict.fromkeys(cells)]
    return PastedIds(ids, len(cells) - len(ids))


def _tidied(cell: str) -> str:
    """Without quotes and spaces around it, or invisible characters such as a byte order mark."""
    visible = "".join(each for each in cell if unicodedata.category(each)[0] != "C")
    return visible.strip().strip(_WRAPPING).strip()
