"""Admits the demo's guests: test-mode players who get a token without an operator asking for one.

A guest's id is a hash of their pass. So others at a table can see the id, and the pass need not be stored.
It is kept only for the day in which the request that made it can be repeated.
"""

import hashlib
import secrets
from collections.abc import Mapping
from ipaddress import IPv6Address, IPv6Network, ip_address
from math import ceil

from msgspec.structs import replace

from blackjack.redis_client import Redis
from blackjack.service.access.tokens import TokenTerms, create_token
from blackjack.service.core.accounts import TEST_CURRENCY
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.issuing import transact_with_secret
from blackjack.service.transaction import Effect, catch_up_and_load
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.limits import allowances
from blackjack.store.registry.books import LOCAL_OPERATOR, all_books, open_book
from blackjack.store.snapshot import Snapshot

DEMO_OPERATOR = "demo"
TERMS = TokenTerms(expires_in=3600, currencies=[TEST_CURRENCY])
RENEWALS_AN_HOUR = 30


def admit_guest(request: Request, settings: Settings, address: str, guest_pass: str | None) -> Reply:
    """Gives a guest a token.

    A pass that is unknown, as after the data was wiped, gets a new guest with a new pass.
    """
    if not settings.demo:
        raise ServiceRefusal("not_found", "The demo is off. Get a player token from the operator's backend.")
    redis, network, key = request.redis, network_of(address), request.idempotency_key
    book = _guest_book(redis)
    # Guests have no credentials, so an Idempotency-Key is scoped to the guest's network. The line break keeps
    # it apart from operators' keys, which cannot contain one.
    request = replace(request, caller=Caller(book), idempotency_key=key and f"{network}\n{key}")
    if guest_pass and _is_known(redis, book, _player_of(guest_pass)):
        status, limits = 200, _renewal_limit(guest_pass)
    else:
        status, guest_pass = 201, "gp_" + secrets.token_hex(20)
        limits = {
            keys.guests_from(network): settings.demo_guests_per_address,
            keys.GUESTS: settings.demo_guests,
        }
    chosen = _choose_guest(request, guest_pass, status, limits)
    guest_pass = chosen.body.get("secret", guest_pass)
    if chosen.replayed:
        # A repeated request makes a token too, so it counts as a renewal.
        _count(request, _renewal_limit(guest_pass), creates=False)
    token = create_token(Request(redis, Caller(book)), _player_of(guest_pass), TERMS)
    return Reply({**token.body, "guest_pass": guest_pass}, chosen.status, chosen.replayed)


def _choose_guest(request: Request, guest_pass: str, status: int, limits: Mapping[str, int]) -> Reply:
    """Finds or creates the guest.

    The answer for a new guest has their pass as `secret`, and a repeated request gets the same pass.
    """
    is_counted = False

    def decide(_: Commit) -> Effect:
        nonlocal is_counted
        if not is_counted:
            _count(request, limits, creates=status == 201)
            is_counted = True
        return Effect(keys.account(_player_of(guest_pass)), status)

    def secret_of(_: Snapshot, effect: Effect) -> str | None:
        return guest_pass if effect.status == 201 else None

    return transact_with_secret(request, [], decide, lambda *_: {}, secret_of)


def _renewal_limit(guest_pass: str) -> dict[str, int]:
    return {keys.guest_renewals(_player_of(guest_pass)): RENEWALS_AN_HOUR}


def _count(request: Request, limits: Mapping[str, int], creates: bool) -> None:
    request.require_room(creates)
    if seconds := allowances.admit(request.redis, request.caller.book, limits):
        detail = f"The demo has handed out all the tokens that it may. Try again in {ceil(seconds / 60)} min."
        raise ServiceRefusal("rate_limited", detail, retry_after=seconds)


def network_of(address: str) -> str:
    """The network that an address is counted under. For IPv6 it is the /64, which one subscriber can hold."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def _guest_book(redis: Redis) -> Book:
    """The book that guests play in.

    It is that of the test key printed at start, if there is one, so that the key can stack a guest's shoe or
    sit at their table.
    """
    local = Book.of(LOCAL_OPERATOR, live=False)
    return local if local in all_books(redis) else open_book(redis, DEMO_OPERATOR, live=False)


def _player_of(guest_pass: str) -> str:
    return "guest_" + hashlib.sha256(guest_pass.encode()).hexdigest()[:24]


def _is_known(redis: Redis, book: Book, player: str) -> bool:
    return catch_up_and_load(Request(redis, Caller(book)), [keys.account(player)]).account(player) is not None
