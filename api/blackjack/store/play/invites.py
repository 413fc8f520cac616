"""Draws private tables' invite codes, and finds the table that a code belongs to."""

import re
import secrets
from math import ceil
from typing import NamedTuple

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import Invite
from blackjack.store.keys import Book
from blackjack.store.limits.allowances import PERIOD_MS
from blackjack.store.lua import script

ALPHABET = "234679ACDEFHJKMNPRTUWXY"
"""It leaves out 0, O and Q, 1, I and L, 5 and S, 8 and B, and G, V and Z, which look like 6, U and 2."""
LENGTH = 8
WRONG_CODES_AN_HOUR = 20

_TRY_CODE = script("allowances/try_code")
# Phones and chat apps turn a hyphen into one of the dashes.
_SEPARATORS = re.compile(r"[\s\-\u2010-\u2015]")


class Lookup(NamedTuple):
    table: str | None
    wait_seconds: int
    """Above 0 if the player has tried too many wrong codes, and this one was not looked at."""


def new_code() -> str:
    """A random code. If another table has it, the commit that saves it fails and the request draws again."""
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def normalised(typed: str) -> str:
    return _SEPARATORS.sub("", typed).upper()


def look_up(redis: Redis, book: Book, player: str, code: str) -> Lookup:
    name = keys.invite(code)
    names = [book.key(keys.wrong_codes(player)), book.key(name)]
    wait_ms, data = redis.run(_TRY_CODE, names, (PERIOD_MS, WRONG_CODES_AN_HOUR))
    return Lookup(codec.unpack_document(name, data, Invite).table if data else None, ceil(wait_ms / 1000))
