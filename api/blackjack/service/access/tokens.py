"""Creates, finds and revokes players' tokens.

A token is short-lived and belongs to one player, whose tokens are all revoked together. It contains its book,
so that it can be looked up on the right shard. It also contains its expiry, so that an expired token can be
told from a wrong one after its record has gone.
"""

import re
import secrets
from typing import NamedTuple

from msgspec.structs import replace

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.times import rfc3339
from blackjack.redis_client import Redis
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.money.players import present_to_operator
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Account, Token
from blackjack.store.keys import Book
from blackjack.store.saving import save_revocation, save_token
from blackjack.store.snapshot import Snapshot

_TOKEN = re.compile(r"pt_(?P<book>[lt][0-9a-f]{11})_(?P<expires_at>[0-9a-f]{11,12})_[0-9a-f]{40}")


class TokenTerms(NamedTuple):
    expires_in: int = 1800
    rulesets: list[str] | None = None
    currencies: list[str] | None = None
    display_name: str | None = None
    banks: list[str] | None = None
    hints: bool = True
    session: str | None = None
    games: list[str] | None = None


def create_token(request: Request, player: str, terms: TokenTerms) -> Reply:
    """Creates a token. Only its hash is stored, so a repeated request gets a new token on the same terms."""
    reply = _issue(request, player, terms)
    if reply.replayed:
        return replace(_issue(replace(request, idempotency_key=None), player, terms), replayed=True)
    return reply


def _issue(request: Request, player: str, terms: TokenTerms) -> Reply:
    book, random_part = request.caller.book, secrets.token_hex(20)
    if book.live and terms.rulesets is None and terms.games is None:
        detail = 'A live token must list its games, or else its rule sets, such as ["classic"].'
        raise invalid([Flaw("/rulesets", detail)])
    # Every attempt at the commit uses the same token, since an attempt whose reply was lost may have
    # succeeded.
    secret, expires_at = "", 0

    def decide(commit: Commit) -> Effect:
        nonlocal secret, expires_at
        _check_rulesets(commit.snapshot, terms.rulesets or [])
        _check_games(commit.snapshot, terms.games or [])
        expires_at = expires_at or commit.snapshot.now + terms.expires_in * 1000
        secret = f"pt_{book.id}_{expires_at:x}_{random_part}"
        generation = account_of(commit, player).token_generation
        token = Token(
            player,
            generation,
            expires_at,
            terms.rulesets,
            terms.currencies,
            terms.display_name,
            terms.banks,
            terms.hints,
            terms.session,
            games=terms.games and [*dict.fromkeys(terms.games)],
        )
        save_token(commit, keys.token(secret), token)
        # The receipt names the account, which is how an erasure finds it.
        return Effect(keys.account(player), 201)

    def present(*_: object) -> dict[str, str]:
        return {"token": secret, "player": player, "expires_at": rfc3339(expires_at)}

    names = [
        keys.account(player),
        *map(keys.ruleset, terms.rulesets or []),
        *map(keys.game, terms.games or []),
    ]
    return transact(request, names, decide, present)


def _check_rulesets(snapshot: Snapshot, ids: list[str]) -> None:
    """Refuses unknown rule sets. An archived one is accepted, since a player may have a round to finish."""
    flaws = [
        Flaw(f"/rulesets/{index}", f"There is no rule set {id}. Use classic, friends or one of your own.")
        for index, id in enumerate(ids)
        if snapshot.rules(id) is None
    ]
    if flaws:
        raise invalid(flaws)


def _check_games(snapshot: Snapshot, ids: list[str]) -> None:
    """Refuses unknown games. A disabled one is accepted, since it may be enabled while the token lasts."""
    flaws = [
        Flaw(f"/games/{index}", f"There is no game {id}. Create it first.")
        for index, id in enumerate(ids)
        if snapshot.stored[keys.game(id)] is None
    ]
    if flaws:
        raise invalid(flaws)


def revoke_tokens(request: Request, player: str) -> Reply:
    def decide(commit: Commit) -> Effect:
        save_revocation(commit, account_of(commit, player))
        return Effect(keys.account(player))

    return transact(request, [keys.account(player)], decide, present_to_operator)


def describe_access(request: Request) -> Reply:
    token = request.caller.token
    if token is None:
        return Reply({"expires_at": None, "expires_in": None, "display_name": None, "hints": True})
    left_ms = token.expires_at - catch_up_and_load(request, []).now
    lists = {
        "games": token.games,
        "rulesets": token.rulesets,
        "currencies": token.currencies,
        "banks": token.banks,
    }
    return Reply(
        {
            "expires_at": rfc3339(token.expires_at),
            "expires_in": max(left_ms // 1000, 0),
            "display_name": token.display_name,
            "hints": token.hints,
            **{name: allowed for name, allowed in lists.items() if allowed is not None},
        }
    )


def find_token(redis: Redis, secret: str) -> tuple[Caller, float] | None:
    """The token's caller and the seconds until it expires, or None if it is unknown or revoked."""
    parts = _TOKEN.fullmatch(secret)
    if parts is None:
        return None
    book, name = Book(parts["book"]), keys.token(secret)
    snapshot = catch_up_and_load(Request(redis, Caller(book)), [name])
    left_ms = int(parts["expires_at"], 16) - snapshot.now
    if left_ms <= 0:
        raise ServiceRefusal(
            "token_expired", "This token has expired. Ask the operator's backend for a new one."
        )
    token = snapshot.get(name, Token)
    if (
        token is None
        or token.generation != snapshot.need(keys.account(token.player), Account).token_generation
    ):
        return None
    return Caller(book, token.player, token), left_ms / 1000
