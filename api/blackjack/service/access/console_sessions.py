"""Signing staff in to the console, with a key or with a link that works once.

A link and a session are both a `ConsoleAccess`, stored under the hash of its secret. It points at an API key,
which is looked up at each use, so that it ends when the key does.
"""

import hmac
import os
import re
from collections.abc import Collection
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.redis_client import Redis
from blackjack.service.access.api_keys import require_scopes
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import ConsoleAccess, Scope
from blackjack.store.keys import Book
from blackjack.store.limits import allowances
from blackjack.store.registry.api_keys import ApiKeys, digest_of, in_order
from blackjack.store.snapshot import Snapshot

LINK_SECONDS = 5 * 60
SESSION_SECONDS = 12 * 60 * 60
MOST_AN_HOUR = 1000
"""How many links and sign-ins one key gets, since each takes room in Redis."""

_SECRET = re.compile(r"(?P<book>[lt][0-9a-f]{11})_[0-9a-f]{48}")


class Session(NamedTuple):
    secret: str
    caller: Caller
    """The caller, whose key is limited to the session's scopes."""


def create_link(
    request: Request, key_secret: str, scopes: Collection[Scope] | None = None, name: str | None = None
) -> Reply:
    """Creates a sign-in link, and returns its `secret` and `expires_at`.

    The secret is derived from the key's secret and a seed in the receipt. So a retry gets the same link, and
    the link cannot be worked out from anything in Redis.
    """
    key, book = request.caller.key, request.caller.book
    assert key is not None
    require_scopes(key, scopes or (), "grant")
    link = ConsoleAccess(digest_of(key_secret), in_order(scopes) if scopes else key.scopes, name)

    def decide(commit: Commit) -> Effect:
        _count_sign_in(commit, key.id)
        seed = f"{commit.snapshot.now + LINK_SECONDS * 1000}-{os.urandom(16).hex()}"
        _save(commit, keys.console_link(_derived_secret(book, key_secret, seed)), link, LINK_SECONDS)
        return Effect(keys.secret_seed(seed), 201)

    def present(_: Snapshot, effect: Effect) -> View:
        expires_at = int(effect.id.partition("-")[0])
        return {"secret": _derived_secret(book, key_secret, effect.id), "expires_at": rfc3339(expires_at)}

    return transact(request.tied_to(key_secret), [keys.console_sign_ins(key.id)], decide, present)


def look_at_link(redis: Redis, link: str) -> Caller | None:
    """Whom the link would sign in, or None if it no longer works. Looking does not use it up."""
    return _caller_of(redis, link, keys.console_link(link))


def sign_in_with_link(redis: Redis, link: str, browser: str) -> Session | None:
    """Exchanges a link for a session, and deletes the link.

    `browser` is a secret from the visitor's cookie, so that a double click gets one session.
    """
    if (book := _book_of(link)) is None:
        return None
    link_name, secret = keys.console_link(link), _derived_secret(book, link, browser)

    def decide(commit: Commit) -> Effect:
        if access := commit.snapshot.get(link_name, ConsoleAccess):
            commit.expect(link_name)
            commit.write("DEL", link_name)
            _save(commit, keys.console_session(secret), access, SESSION_SECONDS)
        return Effect(link_name)

    # Anyone can send a link, so nothing is written unless it is real.
    if look_at_link(redis, link):
        transact(Request(redis, Caller(book)), [link_name], decide, _nothing)
    return find_session(redis, secret)


def sign_in_with_key(redis: Redis, key_secret: str) -> Session | None:
    if (key := ApiKeys(redis).find(key_secret)) is None:
        return None
    book = Book.of(key.operator, key.live)
    secret = f"{book.id}_{os.urandom(24).hex()}"
    name = keys.console_session(secret)

    def decide(commit: Commit) -> Effect:
        _count_sign_in(commit, key.id)
        _save(commit, name, ConsoleAccess(digest_of(key_secret), key.scopes), SESSION_SECONDS)
        return Effect(name)

    transact(Request(redis, Caller(book)), [keys.console_sign_ins(key.id)], decide, _nothing)
    return Session(secret, Caller(book, key=key))


def find_session(redis: Redis, secret: str) -> Session | None:
    caller = _caller_of(redis, secret, keys.console_session(secret))
    return Session(secret, caller) if caller else None


def sign_out(redis: Redis, session: Session) -> None:
    name = keys.console_session(session.secret)

    def decide(commit: Commit) -> Effect:
        commit.write("DEL", name)
        return Effect(name)

    transact(Request(redis, Caller(session.caller.book)), [], decide, _nothing)


def _caller_of(redis: Redis, secret: str, name: str) -> Caller | None:
    if (book := _book_of(secret)) is None:
        return None
    snapshot = catch_up_and_load(Request(redis, Caller(book)), [name])
    access = snapshot.get(name, ConsoleAccess)
    key = ApiKeys(redis).with_digest(access.key_digest) if access else None
    if not (access and key and key.works_at(snapshot.now)):
        return None
    return Caller(book, key=replace(key, scopes=access.scopes), name=access.name)


def _book_of(secret: str) -> Book | None:
    """The book that a secret belongs to. A secret begins with it, to be looked up on the right shard."""
    parts = _SECRET.fullmatch(secret)
    return Book(parts["book"]) if parts else None


def _derived_secret(book: Book, secret: str, seed: str) -> str:
    return f"{book.id}_{hmac.digest(secret.encode(), seed.encode(), 'sha256')[:24].hex()}"


def _save(commit: Commit, name: str, access: ConsoleAccess, seconds: int) -> None:
    commit.put(name, access)
    commit.write("PEXPIREAT", name, commit.snapshot.now + seconds * 1000)


def _count_sign_in(commit: Commit, key_id: str) -> None:
    if seconds := allowances.count_in(commit, keys.console_sign_ins(key_id), MOST_AN_HOUR):
        detail = f"A key gets {MOST_AN_HOUR} links and sign-ins an hour. Wait {ceil(seconds / 60)} min."
        raise ServiceRefusal("rate_limited", detail, retry_after=seconds)


def _nothing(*_: object) -> View:
    return {}
