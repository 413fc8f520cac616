"""Cursors that work only for the caller and the list that they were given to."""

import hmac
from functools import lru_cache

from blackjack.engine.refusal import Flaw, invalid
from blackjack.service.caller import Request
from blackjack.store.books import book_record
from blackjack.store.client import Redis
from blackjack.store.keys import Book

_SIGNATURE_LENGTH = 24


def cursor_at(request: Request, list_name: str, position: str) -> str:
    signed = f"{list_name} {request.caller.player or ''} {position}".encode(errors="replace")
    signature = hmac.digest(_salt(request.redis, request.caller.book), signed, "sha256").hex()
    return signature[:_SIGNATURE_LENGTH] + position


def position_of(request: Request, list_name: str, cursor: str) -> str:
    position = cursor[_SIGNATURE_LENGTH:]
    if not (cursor.isascii() and hmac.compare_digest(cursor, cursor_at(request, list_name, position))):
        raise invalid([Flaw("/cursor", "This list did not give you that cursor. Start again without one.")])
    return position


@lru_cache(maxsize=1024)
def _salt(redis: Redis, book: Book) -> bytes:
    return book_record(redis, book).cursor_salt
