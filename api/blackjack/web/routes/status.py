"""How the service is doing for you. Test mode and live mode each have their own status."""

from blackjack.service import status
from blackjack.service.core.caller import Reply
from blackjack.web.route import Call, route
from blackjack.web.schemas.status import OperatorStatus


@route("GET", "/v1/status", audience="operator", scope="read", returns={200: OperatorStatus})
def get_status(call: Call) -> Reply:
    """See what is open, and whether the stores are well.

    It answers even while the archive's database is down. A pause, a failing webhook and a wallet's pending
    calls are in `/v1/maintenance`, `/v1/webhooks` and `/v1/wallets`.
    """
    return status.get_status(call.request, call.runtime.settings)
