"""Schemas for setting up an external wallet, and of the calls that the service makes to it."""

from typing import get_args

from blackjack.outbound.guard import LONGEST_URL
from blackjack.service.history import wallet_calls
from blackjack.store.format.records import CreditReason, DebitReason, WaitsFor
from blackjack.web.schemas.base import Input, Output
from blackjack.web.schemas.fields import Name, Text
from blackjack.web.schemas.headers import Headers
from blackjack.web.schemas.names import CURRENCY
from blackjack.web.schemas.shown import choice, flag, many, moment, text, whole


class SetWalletRequest(Input):
    currency = Name(CURRENCY, "One that has never had a balance here.", required=True)
    url = Text(LONGEST_URL, "Each call is a POST to this with its name added, as `URL/debit`.", required=True)
    headers = Headers("Left out, they stay as they are, unless `url` changes. `{}` removes them.")


class Wallet(Output):
    currency = text()
    livemode = flag()
    url = text()
    header_names = many(text(), "The names of its `headers`.")
    paused = flag(
        "It is not called, and stakes get a 503. `waiting_for` says why. "
        "If that is empty, this copy of Redis was detached: set the wallet again."
    )
    waiting_for = many(
        choice(get_args(WaitsFor)),
        "What it lacks since it was restored from the archive, which has no secrets. "
        "For `secret`, rotate it. For `headers`, set the wallet again with them, or with `{}`.",
    )
    pending = whole("Calls that it has not yet accepted: credits, rollbacks, and debits under way.")
    oldest_pending_at = moment("When the oldest of them was made.", null=True)
    last_error = text("Why the latest call to fail did, even if it has since been accepted.", null=True)
    last_error_at = moment(null=True)
    created_at = moment()


class WalletWithSecret(Wallet):
    secret = text("It signs the calls. No read shows it again.")


class WalletList(Output):
    data = many(Wallet, "By currency.")


class WalletCallRecord(Output):
    id = text()
    livemode = flag()
    kind = choice(wallet_calls.KINDS)
    status = choice(
        get_args(wallet_calls.Status),
        "`pending` until your wallet has accepted it. A debit that does not stand is `rolled_back`.",
    )
    player = text()
    amount = whole("In units.")
    currency = text()
    round = text("If the debit was rolled back, the round may never have come to exist.")


# The calls that the service makes to a wallet.


class WalletBalanceCall(Output):
    player = text()
    currency = text()
    session = text(
        "From the player's token. An old one is no reason to refuse a credit. A banker's debit has the "
        "session of their latest move at a player-banked table. It is null in calls that are sent after "
        "Redis has lost data.",
        null=True,
    )


class _Movement(WalletBalanceCall):
    id = text("Do each once, and answer a repeat as you did the first time, for ever. Up to 64 characters.")
    amount = whole("In units.")


class _InRound(_Movement):
    table = text("Null for a solo round.", null=True)
    game = text("Null if the round was opened with no game.", null=True)
    ruleset = text("What the round is played under.")
    tournament = text("For a buy-in, a prize or its refund. `round` is then the entry's id.", sometimes=True)
    free_bet = text("Only in a round whose main bet is a free bet: its grant's `reference`.", sometimes=True)


class WalletDebitCall(_InRound):
    round = text("It may never come to exist, and the debit is then rolled back.")
    reason = choice(
        get_args(DebitReason),
        "`cover` is a banker's, and `buy_in` a tournament's. Later releases may add more.",
    )


class WalletCreditCall(_InRound):
    round = text()
    ruleset = text(
        "Null, with `game` and `table`, if Redis lost the round and the archive has only its money.",
        null=True,
    )
    reason = choice(
        get_args(CreditReason),
        "`payout` closes a settled round. `refund` is for a lowered bet or a void round. "
        "`prize` closes an entry in a tournament, and `refund` does if that is cancelled. "
        "`adjustment` compensates a player after the round has closed. Later releases may add more.",
    )
    closes_round = flag(
        "True on exactly one credit to each player with a debit that stands, or a free bet. It may be of 0."
    )


class WalletRollbackCall(_Movement):
    debit = text("The `id` of the debit, which you may not have seen.")


class WalletAcceptance(Output):
    balance = whole(
        "What the player has after the call, in units. It must be below 2^53. `5000.0` counts as whole."
    )


class WalletRefusal(Output):
    code = text(
        "`insufficient_funds`, or any other of your own, which the player gets as `wallet_refused`. If a "
        "banker lacks funds, the bettor gets `bank_cannot_cover`. If a player lacks funds while a credit "
        "to them is pending, the move gets a 503."
    )
    detail = text(
        "With a code of your own, the player is shown its first 200 characters, unless the debit was a "
        "banker's."
    )
