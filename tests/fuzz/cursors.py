"""What a caller hands back: cursors, keys and tokens, with the other headers that are read.

An input is a header's name, or `cursor`, then a colon and the value.
"""

from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import patch

from blackjack.engine.refusal import Refusal
from blackjack.service.access import tokens
from blackjack.service.access.credentials import Credentials
from blackjack.service.core.caller import Caller, Request
from blackjack.service.history.listing import cursors
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.records import ApiKey, Token
from blackjack.store.keys import Book
from blackjack.store.registry import api_keys
from blackjack.web import route
from blackjack.web.auth import identify
from blackjack.web.csv_file import prefers_csv
from blackjack.web.event_stream import last_event_id

BOOK, NOW = Book.of("acme", live=False), 1_893_492_000_000
KEY, TOKEN = "sk_test_" + "5e" * 24, f"pt_{BOOK.id}_{NOW + 1000:x}_{'5e' * 20}"
POSITION = ids.member(ids.new_round_id(NOW * 1000))
ANN, BOB, OPERATOR = (Request(None, Caller(BOOK, player)) for player in ("ann", "bob", None))

_REGISTRY = {api_keys.digest_of(KEY): codec.pack_document(ApiKey("key_1", "acme", False, KEY[-4:], NOW))}


class _Registry:
    """Stands in for Redis, and answers only the lookup of a key."""

    def run(self, script, names, args):
        return _REGISTRY.get(args[0]), None

    def primary_of(self, key):
        return None


_REDIS = _Registry()
_SNAPSHOT = SimpleNamespace(
    now=NOW,
    get=lambda name, _: Token("ann", 0, NOW + 1000) if name == keys.token(TOKEN) else None,
    need=lambda *_: SimpleNamespace(token_generation=0),
)


def cursor(text):
    """Only the very cursor that was given is taken, and only from whom and for what it was given."""
    with patch.object(cursors, "_salt", lambda *_: b"salt"):
        if text.isascii():
            assert cursors.position_of(ANN, "rounds", cursors.cursor_at(ANN, "rounds", text)) == text
        for request, list_name in ((BOB, "rounds"), (OPERATOR, "rounds"), (ANN, "tables")):
            with suppress(Refusal):
                raise AssertionError(cursors.position_of(request, list_name, text))
        assert cursors.position_of(ANN, "rounds", text) == POSITION
    assert text == CURSOR


def authorization(text):
    with patch.object(tokens, "catch_up_and_load", lambda *_: _SNAPSHOT):
        caller = identify(Credentials(_REDIS), {"HTTP_AUTHORIZATION": text})
    scheme, secret = text.split()
    assert (scheme.lower(), secret, caller.book) == ("bearer", TOKEN if caller.token else KEY, BOOK)


def player_id(text):
    caller = identify(Credentials(_REDIS), {"HTTP_AUTHORIZATION": f"Bearer {KEY}", "HTTP_PLAYER_ID": text})
    assert caller.player == text
    assert all("!" <= each <= "~" and each not in "{}/" for each in text)
    assert 0 < len(text) <= 128


def idempotency_key(text):
    key = route._idempotency_key({"HTTP_IDEMPOTENCY_KEY": text})
    assert text in (key, f'"{key}"')
    assert keys.receipt("ann", key) != keys.receipt(None, key)


def event_id(text):
    seq = last_event_id({"HTTP_LAST_EVENT_ID": text})
    assert (seq is None) if not text else (0 <= seq < 2**53 and str(seq).zfill(len(text)) == text)


def accept(text):
    assert not prefers_csv({"HTTP_ACCEPT": text}) or "csv" in text.lower() or "*" in text


PARSERS = {
    "cursor": cursor,
    "Authorization": authorization,
    "Player-Id": player_id,
    "Idempotency-Key": idempotency_key,
    "Last-Event-ID": event_id,
    "Accept": accept,
}


def check(data):
    # WSGI gives headers as Latin-1.
    name, _, text = data.decode("latin-1").partition(":")
    try:
        PARSERS.get(name, cursor)(text)
    except Refusal as refusal:
        assert refusal.code in ("validation_failed", "malformed_request", "unauthorized", "token_expired")
        assert "5e5e" not in f"{refusal.detail} {refusal.facts}"
        return False
    return True


with patch.object(cursors, "_salt", lambda *_: b"salt"):
    CURSOR = cursors.cursor_at(ANN, "rounds", POSITION)


def seeds():
    lines = [
        f"cursor:{CURSOR}",
        f"Authorization:Bearer {KEY}",
        f"Authorization:bearer {TOKEN}",
        "Player-Id:auth0|ann@example.com",
        'Idempotency-Key:"game-1"',
        "Last-Event-ID:1042",
        "Accept:text/csv; charset=utf-8, application/json;q=0.5, */*;q=0.1",
    ]
    return [line.encode() for line in lines]
