"""The errors that a caller gets when a stake cannot be debited from an external wallet."""

from blackjack.engine.refusal import Refusal
from blackjack.service.core.caller import Caller
from blackjack.service.core.presenting import show_round
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.funding.external.protocol import Declined
from blackjack.store.payment import Payment
from blackjack.store.snapshot import Snapshot


def unavailable(why: str) -> Refusal:
    return ServiceRefusal("unavailable", f"{why} The move was not made. Try again shortly.")


def no_answer() -> Refusal:
    return unavailable("The wallet did not answer, and anything that it took will be returned.")


def paused() -> Refusal:
    return unavailable("The wallet is paused until the operator connects it again.")


def not_debited(
    caller: Caller, trial: Snapshot, payment: Payment, player: str, declined: Declined | None = None
) -> Refusal:
    """The refusal for a debit that was declined, or without `declined` for a lack of funds.

    If the debit was the banker's, the bettor is not told the wallet's reason.
    """
    snapshot = trial.as_read()
    before, after = (payment.play.before, payment.play.after) if payment.play else (None, None)
    is_bankers = after is not None and player == after.banker
    refusal: Refusal
    if declined:
        detail = (
            "The banker's wallet refused the cover. Sit this round out." if is_bankers else declined.detail
        )
        refusal = ServiceRefusal("wallet_refused", detail or "The wallet refused this stake.")
    elif is_bankers:
        refusal = Refusal("bank_cannot_cover", "The bank cannot cover these bets. Sit this round out.")
    else:
        refusal = Refusal("insufficient_funds", "Your wallet cannot pay this stake. Stake less.")
    if is_bankers:
        refusal.facts["max_amount"] = 0
    if before and before.is_open and (round := snapshot.round(before.id)):
        refusal.facts["round"] = show_round(snapshot, caller, round)
    return refusal
