"""Gathers the calls that a round made to the studio's own wallet."""

from datetime import datetime, timedelta

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.routes import feed, wallets

_KINDS = {"deposit": "debit", "withdrawal": "credit"}
_ROLLBACKS_WITHIN = timedelta(minutes=10)


def of_round(round: View, ledger_rows: list[View]) -> tuple[list[View], api.Part[list[View]]]:
    """The calls that these rows record, and the debits that were rolled back, which only the feed has."""
    if api.find(wallets.get_wallet, round["currency"]) is None:
        return [], api.Part([])
    return posted(ledger_rows), api.part(_rolled_back, round)


def posted(ledger_rows: list[View]) -> list[View]:
    """The calls that these rows record."""
    return [_posted(row) for row in ledger_rows if row["kind"] in _KINDS]


def _posted(row: View) -> View:
    kind = _KINDS[row["kind"]]
    # A debit reaches the ledger only once the wallet has accepted it. A credit is there before it is sent.
    call = (
        {"status": "accepted"}
        if kind == "debit"
        else api.part(api.find, wallets.get_wallet_call, row["reference"]).data
    )
    return row | {"id": row["reference"], "kind": kind, "status": call["status"] if call else None}


def _rolled_back(round: View) -> list[View]:
    since = datetime.fromisoformat(round["created_at"]) - _ROLLBACKS_WITHIN
    until = round["ended_at"] and (datetime.fromisoformat(round["ended_at"]) + _ROLLBACKS_WITHIN).isoformat()
    found = api.call(
        feed.list_events, types="wallet.rolled_back", since=since.isoformat(), until=until, limit=1000
    )
    return [
        data | {"id": data["debit"], "kind": "debit", "status": "rolled_back"}
        for data in (event["data"] for event in found["data"])
        if data["round"] == round["id"]
    ]
