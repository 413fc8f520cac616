"""The path of every request: one read, a decision, one commit, and again if someone else got there first."""

import os
import random
import time
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from blackjack.engine.views.view import View
from blackjack.pacing import BackOff
from blackjack.redis_client import ReplyLost, Unavailable
from blackjack.service.core.caller import Game, Reply, Request
from blackjack.service.core.catching_up import UNKEYED_RECEIPT_SECONDS, catch_up
from blackjack.service.core.hosts import HOSTED
from blackjack.service.core.load_from_archive import load_from_either_store
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store import keys
from blackjack.store.commit import Commit, confirm
from blackjack.store.format.records import Account, Receipt
from blackjack.store.snapshot import Snapshot

RECEIPT_SECONDS = 24 * 60 * 60
_ACCOUNTS = keys.account("")
MOST_ATTEMPTS = 100
BACK_OFF = BackOff(2, 100)
PATIENCE_SECONDS = 1.0


class Effect(Struct, frozen=True):
    """What a request did, which is all that its receipt keeps."""

    resource: str
    """The name of the document to answer with."""
    status: int = 200
    first_seq: int = 0
    """The number of the first event that it caused."""

    @property
    def id(self) -> str:
        return keys.parse(self.resource)[1]


def catch_up_and_load(request: Request, names: Sequence[str]) -> Snapshot:
    """The named documents, after committing whatever had fallen due on them."""
    attempts = Attempts()
    for _ in attempts:
        try:
            snapshot = load_from_either_store(request, names)
            if not any(catch_up(request.redis, snapshot, name) for name in names if name.startswith(HOSTED)):
                break
        except ReplyLost as error:
            attempts.forgive(error)
    # A worker remembers a token for some seconds, and an erasure must not wait for that.
    if (token := request.caller.token) and (account := snapshot.account(token.player)) and account.erasure:
        raise ServiceRefusal("unauthorized", "This token's player is being erased.")
    return snapshot


def transact(
    request: Request,
    names: Sequence[str],
    decide: Callable[[Commit], Effect],
    present: Callable[[Snapshot, Effect], View],
    new_game: Game | None = None,
    even_if_erasing: bool = False,
) -> Reply:
    """`decide` fills the commit or refuses. `present` answers, for a first try and a repeat alike.

    A token's lists are held against every round and table in `names`, and against `new_game`: the solo round
    or the table that the request would start. Nothing is written if `names` has a player being erased.
    In a book with external wallets, a passage sees to the stakes between one decision and the next.
    """
    redis, caller, key = request.redis, request.caller, request.idempotency_key
    # With or without a client's key, a commit whose reply is lost must be found done, not played again.
    commit_id = os.urandom(12)
    receipt_name = keys.commit(commit_id) if key is None else keys.receipt(caller.player, key)
    names = [receipt_name, *names]
    attempts = Attempts()
    passage = None
    try:
        for _ in attempts:
            snapshot = catch_up_and_load(request, [*names, *passage.names] if passage else names)
            if not even_if_erasing:
                _refuse_if_erasing(snapshot, names)
            if receipt := snapshot.get(receipt_name, Receipt):
                _refuse_if_reused(request, receipt)
                if unread := [name for name in _to_replay(receipt) if name not in names]:
                    names += unread
                    continue
                if not confirm(redis, snapshot, receipt_name):
                    continue
                done = Effect(receipt.resource, receipt.status, receipt.first_seq)
                return Reply(present(snapshot, done), done.status, replayed=receipt.commit != commit_id)

            caller.require_say_over_player(snapshot)
            caller.require_use_of(snapshot, names, new_game)
            commit = Commit(snapshot, request.actor)
            if passage is None and snapshot.outside and request.cashier:
                passage = request.cashier.passage(request, receipt_name, commit_id, attempts)
            try:
                if (effect := passage.decide(commit, decide) if passage else decide(commit)) is None:
                    continue
                request.require_room(creates=effect.status == 201)
                receipt = Receipt(
                    commit_id,
                    request.fingerprint,
                    effect.status,
                    effect.resource,
                    effect.first_seq,
                    key and caller.player,
                )
                if commit.send(
                    redis, receipt_name, receipt, UNKEYED_RECEIPT_SECONDS if key is None else RECEIPT_SECONDS
                ):
                    break
            except ReplyLost as error:
                attempts.forgive(error)
        assert effect is not None
        if passage:
            passage.finish(commit)
    finally:
        if passage:
            passage.close()
    return Reply(present(snapshot, effect), effect.status)


def _refuse_if_reused(request: Request, receipt: Receipt) -> None:
    if receipt.fingerprint != request.fingerprint:
        detail = "This Idempotency-Key was used for a different request. Give each request its own."
        raise ServiceRefusal("idempotency_key_reused", detail, errors=[{"pointer": "", "detail": detail}])


def _refuse_if_erasing(snapshot: Snapshot, names: Sequence[str]) -> None:
    for name in names:
        if name.startswith(_ACCOUNTS) and (account := snapshot.get(name, Account)) and account.erasure:
            detail = "This player is being erased. Once that is done, the id can be used for a new one."
            raise ServiceRefusal("player_erasing", detail)


def _to_replay(receipt: Receipt) -> list[str]:
    kind, id = keys.parse(receipt.resource)
    return [receipt.resource, keys.round_log(id)] if kind == "round" else [receipt.resource]


class Attempts:
    """Each turn of the loop is one try at reading, deciding and committing."""

    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        """For a request that has waited on something else, and now has more to lose by giving up."""
        self._started = time.monotonic()
        self._made = 0

    def __iter__(self) -> Iterator[int]:
        while (attempt := self._made) < MOST_ATTEMPTS:
            self._made += 1
            if attempt > 1:
                # Rivals that pause for different times stop colliding.
                time.sleep(random.uniform(0, BACK_OFF.after(attempt) / 1000))
            yield attempt
        raise Unavailable("Too many requests are changing the same thing at once.")

    def forgive(self, error: ReplyLost) -> None:
        """A cut connection is worth another try. A Redis that hangs is not: the caller has waited enough."""
        if time.monotonic() - self._started > PATIENCE_SECONDS:
            raise error
