"""The shuffle, which anyone holding the seeds can repeat.

`random.shuffle` is not used, because a player must be able to repeat the shuffle in any language.
"""

import hashlib
import hmac
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, islice

from blackjack.engine.cards import DECK, Card

ALGORITHM = "hmac-sha256-v1"
DISCARDS_ALGORITHM = "hmac-sha256-discards-v1"
"""The same shuffle, of what is left in a lasting shoe."""
NO_DISCARDS = "0" * len(DECK)

_WORDS_OF_BLOCK = struct.Struct(">8I").unpack
_WORD_RANGE = 1 << 32


@lru_cache(maxsize=4096)
def seed_hash(server_seed: str) -> str:
    """It is cached, since every view of a round shows the same two hashes."""
    return hashlib.sha256(server_seed.encode()).hexdigest()


def shuffled(server_seed: str, client_seeds: Sequence[str], decks: int) -> Iterator[Card]:
    """One whole shoe, in dealing order."""
    return islice(cards_to_deal(server_seed, client_seeds, decks), len(DECK) * decks)


def cards_to_deal(
    server_seed: str, client_seeds: Sequence[str], decks: int, discards: str = NO_DISCARDS
) -> Iterator[Card]:
    """The shoe less its discards, and then fresh ones without end.

    Each is a Fisher-Yates shuffle that goes only as far as it is read.
    """
    key = server_seed.encode()
    prefix = ",".join(client_seeds).encode()
    shoe, dealt = _laid_out(decks, discards), 0
    for block in count():
        for word in _WORDS_OF_BLOCK(hmac.digest(key, b"%b:%d" % (prefix, block), "sha256")):
            if dealt == len(shoe):
                shoe, dealt = _laid_out(decks, NO_DISCARDS), 0
            left = len(shoe) - dealt
            # Skip a random number above the last whole multiple, because it would favour the first positions.
            if word >= _WORD_RANGE - _WORD_RANGE % left:
                continue
            place = dealt + word % left
            yield shoe[place]
            shoe[place] = shoe[dealt]
            dealt += 1


def _laid_out(decks: int, discards: str) -> list[Card]:
    if discards == NO_DISCARDS:
        return list(DECK) * decks
    gone = list(zip(DECK, map(int, discards), strict=True))
    return [card for deck in range(decks) for card, copies in gone if deck >= copies]


def stacked(chosen: Sequence[Card | None], shoe: Iterator[Card]) -> Iterator[Card]:
    """The shoe with a test's chosen cards at their positions.

    The shuffled cards fill every other position.
    """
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
