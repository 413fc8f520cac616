"""The operator's deposits and withdrawals. Each has a reference, which can only ever move money once."""

from typing import Literal

from msgspec.structs import replace

from blackjack.engine.money import WALLET_LIMIT
from blackjack.engine.refusal import Refusal
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.money.protection import require_not_excluded
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets.wallets import note_deposit
from blackjack.store.format import codec
from blackjack.store.format.records import Posting, TransferRecord
from blackjack.store.saving import save_transfer, tally
from blackjack.store.snapshot import Snapshot


def create_transfer(
    request: Request,
    reference: str,
    player: str,
    direction: Literal["in", "out"],
    amount: int,
    currency: str = "PLAY",
    metadata: dict[str, str] | None = None,
) -> Reply:
    name = keys.transfer(reference)
    asked = TransferRecord(reference, player, direction, amount, currency, metadata or {}, created_at=0)

    def decide(commit: Commit) -> Effect:
        earlier = commit.snapshot.get(name, TransferRecord)
        if earlier is None and name not in commit.snapshot.archived:
            if direction == "in":
                request.require_safe_store()
            _move_money(commit, asked)
            save_transfer(commit, replace(asked, created_at=commit.snapshot.now))
            return Effect(name, 201)
        if earlier is None or earlier != replace(asked, created_at=earlier.created_at):
            detail = "This reference names a different transfer. Read that one, or use a new reference."
            raise ServiceRefusal("reference_conflict", detail)
        return Effect(name)

    return transact(request, [name, keys.account(player)], decide, present_transfer)


def get_transfer(request: Request, reference: str) -> Reply:
    name = keys.transfer(reference)
    return Reply(present_transfer(catch_up_and_load(request, [name]), Effect(name)))


def _move_money(commit: Commit, transfer: TransferRecord) -> None:
    player, currency, amount = transfer.player, transfer.currency, transfer.amount
    if currency in commit.snapshot.external_currencies:
        detail = f"{currency} is held in your own wallet, and has no balance here. Change it there."
        raise ServiceRefusal("external_wallet", detail)
    account = account_of(commit, player)
    if transfer.direction == "in":
        require_not_excluded(account, commit.snapshot.now, "Their money can leave, but none can come in.")
        make_room_for(commit, player, currency, amount)
        commit.post(Posting("deposit", player, amount, currency))
        tally(commit, {f"{currency} deposits": amount})
    else:
        purse = commit.snapshot.purse(player, currency)
        if amount > purse.available:
            raise Refusal("insufficient_funds", f"Only {purse.available} units are available. Transfer less.")
        commit.post(Posting("withdrawal", player, amount, currency))
        tally(commit, {f"{currency} withdrawals": amount})


def make_room_for(commit: Commit, player: str, currency: str, amount: int) -> None:
    """Refuses unless this much can come into a balance that the service keeps."""
    room = max(WALLET_LIMIT - commit.snapshot.purse(player, currency).held_here, 0)
    if amount > room:
        detail = f"A wallet holds at most {WALLET_LIMIT} units. This one has room for {room} more."
        raise Refusal("balance_limit", detail)
    note_deposit(commit, currency)
    commit.require_headroom(player, currency, amount)


def present_transfer(snapshot: Snapshot, effect: Effect) -> View:
    transfer = snapshot.get(effect.resource, TransferRecord)
    if transfer is None:
        raise not_found("transfer")
    stamps = codec.stamps_of(snapshot.stored[effect.resource])
    if not stamps:
        raise codec.Unreadable(effect.resource, "has lost its place in the ledger")
    return transfer_view(transfer, stamps[0].balance_after, snapshot.book.live)


def transfer_view(transfer: TransferRecord, balance_after: int, livemode: bool) -> View:
    return {
        "reference": transfer.reference,
        "livemode": livemode,
        "player": transfer.player,
        "direction": transfer.direction,
        "amount": transfer.amount,
        "currency": transfer.currency,
        "metadata": transfer.metadata,
        "balance_after": balance_after,
        "created_at": rfc3339(transfer.created_at),
    }
