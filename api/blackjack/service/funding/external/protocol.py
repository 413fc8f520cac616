"""What is sent to an external wallet, and what its reply means. `blackjack wallet check` speaks it too."""

from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple, TypeVar

import msgspec

from blackjack.outbound.client import CallFailed, Client, Reply
from blackjack.outbound.headers import NO_HEADERS, SecretHeaders
from blackjack.outbound.signing import Secrets
from blackjack.service.core.plain_text import plain_text
from blackjack.store.external_wallets.postings import new_token
from blackjack.store.format.records import Purpose, WalletCall

T = TypeVar("T")

LONGEST_DETAIL = 200
LARGEST_BALANCE = 2**53 - 1


class NoAnswer(Exception):
    """The wallet gave no clear answer. The call may have taken effect, or may do so later."""

    def __init__(self, reason: str, retry_after_ms: int = 0) -> None:
        super().__init__(reason)
        self.retry_after_ms = retry_after_ms


class Declined(Exception):
    def __init__(self, code: str, detail: str) -> None:
        self.code = code
        self.detail = detail


class _Acceptance(msgspec.Struct):
    balance: Any
    """Any whole number, however it is written: many languages write 5000 as 5000.0."""

    def __post_init__(self) -> None:
        balance = self.balance
        is_in_range = type(balance) in (int, Decimal) and -LARGEST_BALANCE <= balance <= LARGEST_BALANCE
        if not is_in_range or balance != int(balance):
            raise ValueError("The balance is not a whole number of units.")


class _Refusal(msgspec.Struct):
    code: str
    detail: Any = None


class Message(NamedTuple):
    name: str
    id: str
    body: dict[str, Any]


def enquiry(player: str, currency: str, session: str | None) -> Message:
    body = {"player": player, "currency": currency, "session": session}
    return Message("balance", f"balance_{new_token()}", body)


def message_of(call: WalletCall) -> Message:
    body: dict[str, Any] = {"player": call.player, "currency": call.currency, "session": call.session}
    body |= {"id": call.id, "amount": call.amount}
    if call.kind == "rollback":
        body["debit"] = call.debit_id
    else:
        body |= {"round": call.round, "table": call.table}
        # A call that release 1.1 left pending has no purpose, and must be sent again with the body it had.
        body |= _fields_of(call.purpose) if call.purpose else {}
    if call.kind == "credit":
        body["closes_round"] = call.closes_round
    return Message(call.kind, call.id, body)


def _fields_of(purpose: Purpose) -> dict[str, Any]:
    """The fields that name a promotion are sent only with that promotion's calls."""
    fields = msgspec.structs.asdict(purpose).items()
    return {name: value for name, value in fields if value is not None or name in ("game", "ruleset")}


def post(
    client: Client,
    url: str,
    secrets: Secrets,
    message: Message,
    timeout_seconds: float,
    headers: SecretHeaders = NO_HEADERS,
) -> Reply:
    base, mark, query = url.partition("?")
    try:
        return client.post(
            f"{base.rstrip('/')}/{message.name}{mark}{query}",
            msgspec.json.encode(message.body),
            id=message.id,
            secrets=secrets,
            timeout_seconds=timeout_seconds,
            headers=headers,
        )
    except CallFailed as failure:
        raise NoAnswer(str(failure)) from None


def balance_in(reply: Reply, name: str) -> int:
    """The balance in a wallet's reply. No error quotes the reply, since the URL may lead to any server."""
    if reply.status == 402 and name == "debit":
        refusal = _decoded(reply, _Refusal, '{"code","detail"}')
        raise Declined(refusal.code, _plain(refusal.detail))
    if reply.status != 200:
        raise NoAnswer(f"It answered {reply.status}.", reply.retry_after_ms)
    balance = int(_decoded(reply, _Acceptance, '{"balance": units}').balance)
    if balance < 0 and name == "debit":
        raise NoAnswer("It answered with an overdrawn balance.")
    return balance


def _decoded(reply: Reply, type: type[T], form: str) -> T:
    try:
        # A float would round a large balance, and turn 5000.0000000000001 into a whole number.
        return msgspec.json.Decoder(type, float_hook=Decimal).decode(reply.body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, InvalidOperation):
        raise NoAnswer(f"It answered {reply.status} with a body that is not {form}.") from None


def _plain(detail: object) -> str:
    text = detail[: 10 * LONGEST_DETAIL] if isinstance(detail, str) else ""
    # The text is cleaned again after the cut, which can leave a joiner or a space at the end.
    return plain_text(plain_text(text)[:LONGEST_DETAIL])
