"""Money is whole units. Every movement of it is in a double-entry ledger."""

from blackjack.service import transfers
from blackjack.service.caller import Reply
from blackjack.web.route import Call, route
from blackjack.web.schemas.players import CreateTransferRequest, Transfer


@route(
    "POST",
    "/v1/transfers",
    audience="operator",
    body=CreateTransferRequest(),
    example={"reference": "order-1042", "player": "ann", "direction": "in", "amount": 5000},
    returns={201: Transfer, 200: Transfer},
    refusals=("reference_conflict", "insufficient_funds", "balance_limit"),
)
def create_transfer(call: Call) -> Reply:
    """Move money into or out of a wallet.

    A reference works once, for ever. Repeated alike it answers 200 and moves nothing.
    """
    return transfers.create_transfer(call.request, **call.body)


@route("GET", "/v1/transfers/{reference}", audience="operator", returns={200: Transfer})
def get_transfer(call: Call, reference: str) -> Reply:
    """Read a transfer."""
    return transfers.get_transfer(call.request, reference)
