"""The path of every request: read, decide, secure the funds and commit, trying again after a conflict."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View
from blackjack.redis_client import ReplyLost
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Playable, Reply, Request
from blackjack.service.core.catching_up import is_behind, overdue_commit
from blackjack.service.core.hosts import HOSTED
from blackjack.service.core.load_from_archive import load_from_either_store
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.core.request_receipt import RequestReceipt
from blackjack.service.funding.step import Funding, post_payouts
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.epoch_gates import GATES
from blackjack.store.format.records import Account, Receipt
from blackjack.store.snapshot import Snapshot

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
            attempts.allow_retry_after(error)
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
            commit.send(request.redis)
            return True
    return False


def transact(
    request: Request,
    names: Sequence[str],
    decide: Callable[[Commit], Effect],
    present: Callable[[Snapshot, Effect], View],
    new_game: Playable | None = None,
    even_if_erasing: bool = False,
    move_in: str | None = None,
    own_key: bool = False,
) -> Reply:
    """Makes one change. `decide` fills the commit or refuses, and calls nothing outside the service.

    `present` builds the answer, for a first try and a repeat alike. A token must be allowed every round and
    table in `names`, and `new_game`: the solo round or the table that the request would start. Nothing is
    written if `names` has a player who is being erased.

    `move_in` is the id of the round that the request is a move in, which then keeps its receipt. `own_key`
    makes the receipt last exactly `RECEIPT_SECONDS`, for a request that keeps something else for as long.
    """
    redis, caller = request.redis, request.caller
    receipt = RequestReceipt(request, move_in, own_key)
    names = [*names]
    attempts = Attempts()
    funding = Funding(request, receipt.name, attempts)
    try:
        for _ in attempts:
            snapshot = catch_up_and_load(request, funding.names_to_read([*receipt.names, *names]))
            if not even_if_erasing:
                _refuse_if_erasing(snapshot, names)
            if found := receipt.find(snapshot):
                if unread := [name for name in _to_replay(found) if name not in names]:
                    names += unread
                    continue
                if not receipt.confirm(snapshot, found):
                    continue
                done = Effect(found.resource, found.status, found.first_seq)
                return Reply(present(snapshot, done), done.status, replayed=not receipt.is_own(found))

            caller.require_may_act_for_player(snapshot)
            caller.require_token_allows(snapshot, names, new_game)
            commit = Commit(snapshot, request.actor)
            commit.move_receipt = receipt.for_round
            try:
                effect = _decide(request, commit, decide, funding)
                if effect is None or not receipt.check_allowance(commit):
                    continue
                # Funding answers False if it had to fetch or debit funds first. The request then reads again.
                if funding.secure(commit):
                    receipt.add_to(commit, effect.status, effect.resource, effect.first_seq)
                    if commit.send(redis):
                        break
            except ReplyLost as error:
                attempts.allow_retry_after(error)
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
    even_if_erasing: bool = False,
) -> Reply:
    """Like `transact`, but starts again if `decide` raises `Unread`, and reads that one's names as well."""
    wanted, attempts = names, iter(Attempts())
    while True:
        next(attempts)
        try:
            return transact(request, wanted, decide, present, even_if_erasing=even_if_erasing)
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


def _refuse_if_erasing(snapshot: Snapshot, names: Sequence[str]) -> None:
    for name in names:
        if name.startswith(_ACCOUNTS) and (account := snapshot.get(name, Account)) and account.erasure:
            detail = "This player is being erased. Once that is done, the id can be used for a new one."
            raise ServiceRefusal("player_erasing", detail)


def _to_replay(receipt: Receipt) -> list[str]:
    kind, id = keys.parse(receipt.resource)
    return [receipt.resource, keys.round_log(id)] if kind == "round" else [receipt.resource]
