"""Finding a call to an external wallet by its id, whether it is pending or long done."""

import re
from typing import TYPE_CHECKING, Literal, TypeAlias

from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import not_found
from blackjack.service.history.current_archive import require_current_archive
from blackjack.store import keys
from blackjack.store.external_wallets.calls import RECOVERED
from blackjack.store.format.records import WalletCall
from blackjack.store.snapshot import load

if TYPE_CHECKING:
    from blackjack.archive.queries.wallet_calls import PastCall

Status: TypeAlias = Literal["pending", "accepted", "rolled_back"]

KINDS = ("debit", "credit", "rollback")
_ID = re.compile(f"({'|'.join(KINDS)})_([0-9a-f]{{32}})")


def get_wallet_call(request: Request, id: str) -> Reply:
    if (parts := _ID.fullmatch(id)) is None:
        raise not_found("wallet call")
    kind, token = parts.groups()
    call, status = _in_redis(request, kind, token) or _in_archive(request, kind, token)
    money = {"player": call.player, "amount": call.amount, "currency": call.currency, "round": call.round}
    return Reply({"id": id, "livemode": request.caller.book.live, "kind": kind, "status": status, **money})


def _in_redis(request: Request, kind: str, token: str) -> tuple[WalletCall, Status] | None:
    names = [keys.wallet_call(token), keys.wallet_call(token + RECOVERED)]
    snapshot = load(request.redis, request.caller.book, names)
    call = snapshot.get(names[0], WalletCall) or snapshot.get(names[1], WalletCall)
    if call is None:
        return None
    if call.kind == kind:
        return call, "pending"
    # A rollback takes the place of its debit.
    if (kind, call.kind) == ("debit", "rollback"):
        return call, "rolled_back"
    raise not_found("wallet call")


def _in_archive(request: Request, kind: str, token: str) -> tuple["PastCall | WalletCall", Status]:
    """Finds a call that Redis no longer has. Redis deletes one only once it is accepted or rolled back."""
    calls = require_current_archive(request, up_to_now=True).wallet_calls
    if kind != "rollback" and (call := calls.posted(f"{kind}_{token}")):
        return call, "accepted"
    if found := calls.recovered(f"{kind}_{token}"):
        return found[0], "accepted" if found[1] else "pending"
    if kind != "credit" and (call := calls.rolled_back(f"debit_{token}")):
        return call, "rolled_back" if kind == "debit" else "accepted"
    raise not_found("wallet call")
