"""The calls that the service makes to an operator, which OpenAPI lists as `webhooks`."""

from typing import Any

from apispec import APISpec
from marshmallow import Schema

from blackjack.web.openapi.components import schema_reference
from blackjack.web.schemas.money import wallets

_SIGNATURE_HEADERS = {
    "webhook-id": "Identifies the body. Two different bodies never share an id.",
    "webhook-timestamp": "When this try was sent, in seconds since 1970.",
    "webhook-signature": "`v1,` and an HMAC for each secret that signs, as Standard Webhooks 1.0 says.",
}
_SENT_AGAIN = (
    "It is sent again for ever: within 1 second, and then doubling up to a minute. "
    "A `Retry-After` of up to 5 minutes is heeded."
)
# By name: the body, a summary, what it means, and what follows a failure.
_WALLET_CALLS = {
    "balance": (
        wallets.WalletBalanceCall,
        "Tell a player's balance",
        "Change nothing. Give an unknown player a balance of 0.",
        "A move that needed it gets a 503, and a read shows the last known balance as `stale`. The player "
        "is passed over as banker.",
    ),
    "debit": (
        wallets.WalletDebitCall,
        "Take a stake",
        "Take the amount or refuse it. No card is dealt for it until you accept. The player's pending "
        "credits are sent first. If a bet needs a banker's cover, both are debited, and if either fails "
        "the other is rolled back. A player who has 100 calls pending in a currency gets a 503 for a new "
        "stake in it. Each worker sends your wallet at most 32 debits and balance calls at once, and 32 "
        "credits and rollbacks.",
        "The move gets a 503, and the debit is rolled back. A balance below 0 counts as such an answer.",
    ),
    "credit": (
        wallets.WalletCreditCall,
        "Give what comes back",
        "Give the amount. It cannot be refused, and calls may arrive in any order. The move waits for it "
        "for only a tenth of the wallet timeout, and then shows the earlier balance. A table's events can "
        "also come before it.",
        _SENT_AGAIN,
    ),
    "rollback": (
        wallets.WalletRollbackCall,
        "Undo a debit",
        "Undo that debit if you took it. If you have not seen it, add nothing, and refuse the debit if it "
        "arrives later.",
        _SENT_AGAIN,
    ),
}


def calls(spec: APISpec) -> dict[str, Any]:
    delivery = _signed_post(
        "receive_events",
        "webhooks",
        "Receive a page of the feed",
        "Sent to each webhook's `url`: one at a time, in order, and at least once. Verify the signature, and "
        "skip an event whose `id` you have seen. A body is at most 64 KiB, unless it is a single event.",
        "FeedPage",
        {
            "2XX": {"description": "Taken, if it is answered within 10 seconds. The next page follows."},
            "410": {"description": "The webhook is paused until you resume it."},
            "413": {
                "description": "The first half of the page is sent instead. Pages stay small for an hour."
            },
            "default": {
                "description": "Tried again within 1 second, and then doubling up to 5 minutes. "
                "A `Retry-After` of up to an hour is heeded."
            },
        },
    )
    return {"delivery": delivery} | {f"wallet_{name}": _wallet_call(spec, name) for name in _WALLET_CALLS}


def _wallet_call(spec: APISpec, name: str) -> dict[str, Any]:
    body, summary, meaning, otherwise = _WALLET_CALLS[name]
    responses: dict[str, Any] = {"200": _answer(spec, "Accepted.", wallets.WalletAcceptance)}
    if name == "debit":
        responses["402"] = _answer(spec, "Refused, and nothing was taken.", wallets.WalletRefusal)
    responses["default"] = {"description": f"Any other answer, or none in time. {otherwise}"}
    description = f"Sent to your wallet's `url` with `/{name}` added. {meaning}"
    return _signed_post(f"receive_{name}", "wallets", summary, description, _declared(spec, body), responses)


def _answer(spec: APISpec, description: str, schema: type[Schema]) -> dict[str, Any]:
    content = {"application/json": {"schema": schema_reference(_declared(spec, schema))}}
    return {"description": description, "content": content}


def _declared(spec: APISpec, schema: type[Schema]) -> str:
    if schema.__name__ not in spec.components.schemas:
        spec.components.schema(schema.__name__, schema=schema)
    return schema.__name__


def _signed_post(
    id: str, tag: str, summary: str, description: str, body: str, responses: dict[str, Any]
) -> dict[str, Any]:
    headers = [
        {"in": "header", "name": name, "required": True, "description": meaning, "schema": {"type": "string"}}
        for name, meaning in _SIGNATURE_HEADERS.items()
    ]
    operation = {
        "operationId": id,
        "tags": [tag],
        "summary": summary,
        "description": description,
        "security": [],
        "parameters": headers,
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": schema_reference(body)}},
        },
        "responses": responses,
    }
    return {"post": operation}
