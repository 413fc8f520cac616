"""The shuffle `hmac-sha256-v1`, which anyone holding the seeds can repeat."""

import hashlib
import hmac
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from blackjack.engine.cards import DECK, Card

ALGORITHM = "hmac-sha256-v1"

_WORDS_OF_BLOCK = struct.Struct(">8I").unpack
_WORD_RANGE = 1 << 32


def seed_hash(server_seed: str) -> str:
    return hashlib.sha256(server_seed.encode()).hexdigest()


def shuffled(server_seed: str, client_seeds: Sequence[str], decks: int) -> Iterator[Card]:
    """The shoe in dealing order: a Fisher-Yates shuffle that goes only as far as it is read."""
    size = 52 * decks
    key = server_seed.encode()
    prefix = ",".join(client_seeds).encode()
    swapped: dict[int, int] = {}
    dealt = 0
    for block in count():
        for word in _WORDS_OF_BLOCK(hmac.digest(key, b"%b:%d" % (prefix, block), "sha256")):
            left = size - dealt
            # A word past the last whole multiple would favour the first places.
            if word >= _WORD_RANGE - _WORD_RANGE % left:
                continue
            place = dealt + word % left
            yield DECK[swapped.get(place, place) % 52]
            swapped[place] = swapped.get(dealt, dealt)
            dealt += 1
            if dealt == size:
                return


def stacked(chosen: Sequence[Card | None], shoe: Iterator[Card]) -> Iterator[Card]:
    """The chosen cards in their places, taken out of the shoe, which fills every other place."""
    rest = _without(Counter(card for card in chosen if card), shoe)
    for card in chosen:
        yield card or next(rest)
    yield from rest


def _without(taken: Counter[Card], shoe: Iterator[Card]) -> Iterator[Card]:
    skipped = []
    for card in shoe:
        if taken[card]:
            taken[card] -= 1
            skipped.append(card)
        else:
            yield card
    # Only a stack as large as the shoe gets here.
    yield from skipped
