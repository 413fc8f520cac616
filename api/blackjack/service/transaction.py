"""The path of every request: read, decide, secure the funds and commit, trying again after a conflict."""

import os
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View
from blackjack.redis_client import ReplyLost
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Playable, Reply, Request
from blackjack.service.core.catching_up import (
    UNKEYED_RECEIPT_SECONDS,
    is_behind,
    overdue_commit,
    send_unasked,
)
from blackjack.service.core.hosts import HOSTED
from blackjack.service.core.load_from_archive import load_from_either_store
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.funding.step import Funding, post_payouts
from blackjack.store import keys
from blackjack.store.commit import Commit, confirm
from blackjack.store.epoch_gates import GATES
from blackjack.store.format.records import Account, Receipt
from blackjack.store.snapshot import Snapshot

RECEIPT_SECONDS = 24 * 60 * 60
_ACCOUNTS = keys.account("")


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


class Unread(Exception):
    """Raised by a decision that needs documents which are missing from its snapshot, or stale in it."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = [*names]


def catch_up_and_load(request: Request, names: Sequence[str]) -> Snapshot:
    """The named documents, after committing whatever had fallen due on them.

    In a new epoch, it first waits until any protections that Redis has lost are applied again.
    """
    attempts, gate = Attempts(), GATES.get(request.redis)
    for _ in attempts:
        try:
            snapshot = load_from_either_store(request, names)
            if gate and gate.open_in.get(snapshot.book) != snapshot.epoch:
                gate.wait(snapshot.book, snapshot.epoch)
                attempts.renew()
            elif not _catch_up(request, snapshot, names):
                break
        except ReplyLost as error:
            attempts.forgive(error)
    # A worker remembers a token for some seconds, and an erasure must not wait for that.
    if (token := request.caller.token) and (account := snapshot.account(token.player)) and account.erasure:
        raise ServiceRefusal("unauthorized", "This token's player is being erased.")
    return snapshot


def _catch_up(request: Request, snapshot: Snapshot, names: Sequence[str]) -> bool:
    """True if a named document was behind. The snapshot is then out of date, whoever won the commit."""
    for name in names:
        if name.startswith(HOSTED) and is_behind(snapshot, name):
            commit = overdue_commit(request.redis, snapshot, name)
            post_payouts(commit)
            send_unasked(request.redis, commit, name)
            return True
    return False


def transact(
    request: Request,
    names: Sequence[str],
    decide: Callable[[Commit], Effect],
    present: Callable[[Snapshot, Effect], View],
    new_game: Playable | None = None,
    even_if_erasing: bool = False,
) -> Reply:
    """Makes one change. `decide` fills the commit or refuses, and calls nothing outside the service.

    `present` builds the answer, for a first try and a repeat alike. A token must be allowed every round and
    table in `names`, and `new_game`: the solo round or the table that the request would start. Nothing is
    written if `names` has a player who is being erased.
    """
    redis, caller, key = request.redis, request.caller, request.idempotency_key
    # With or without a client's key, a commit whose reply is lost must be found done, not played again.
    commit_id = os.urandom(12)
    receipt_name = keys.commit(commit_id) if key is None else keys.receipt(caller.player, key)
    names = [receipt_name, *names]
    attempts = Attempts()
    funding = Funding(request, receipt_name, attempts)
    try:
        for _ in attempts:
            snapshot = catch_up_and_load(request, funding.names_to_read(names))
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
            try:
                effect = _decide(request, commit, decide, funding)
                # Funding answers False if it had to fetch or debit funds first. The request then reads again.
                if (
                    effect
                    and funding.secure(commit)
                    and _send(request, commit, receipt_name, commit_id, effect)
                ):
                    break
            except ReplyLost as error:
                attempts.forgive(error)
        assert effect is not None
        funding.deliver(commit)
    finally:
        funding.release()
    return Reply(present(snapshot, effect), effect.status)


def transact_reading_more(
    request: Request,
    names: Sequence[str],
    decide: Callable[[Commit], Effect],
    present: Callable[[Snapshot, Effect], View],
) -> Reply:
    """Like `transact`, but starts again if `decide` raises `Unread`, and reads that one's names as well."""
    wanted, attempts = names, iter(Attempts())
    while True:
        next(attempts)
        try:
            return transact(request, wanted, decide, present)
        except Unread as unread:
            wanted = [*names, *unread.names]


def _decide(
    request: Request, commit: Commit, decide: Callable[[Commit], Effect], funding: Funding
) -> Effect | None:
    """None if the decision refused on a balance that may be out of date, so the request must read again."""
    funding.prepare(commit)
    try:
        effect = decide(commit)
    except Refusal as refusal:
        if funding.confirm_refusal(commit, refusal):
            raise
        return None
    request.require_room(creates=effect.status == 201)
    return effect


def _send(request: Request, commit: Commit, receipt_name: str, commit_id: bytes, effect: Effect) -> bool:
    """Sends the commit with its receipt. False if another commit got there first."""
    key = request.idempotency_key
    player = key and request.caller.player
    receipt = Receipt(
        commit_id, request.fingerprint, effect.status, effect.resource, effect.first_seq, player
    )
    seconds = UNKEYED_RECEIPT_SECONDS if key is None else RECEIPT_SECONDS
    return commit.send(request.redis, receipt_name, receipt, seconds)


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
