"""The real money of an entry: its buy-in, and then its prize or its refund.

The ledger and an external wallet see an entry as one long round against the house. The buy-in is its stake,
and is in play until the entry is settled.
"""

from blackjack.engine.money import WALLET_LIMIT, Movement
from blackjack.engine.play.legal import require_within_limit
from blackjack.engine.refusal import Refusal
from blackjack.service.promotions.tournaments.prizes import amounts_of
from blackjack.store.commit import Commit
from blackjack.store.external_wallets.wallets import note_deposit
from blackjack.store.format.records import CallReason, Purpose
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.limits.losses import count_loss, hold_stake_to_limits
from blackjack.store.payment import Payment
from blackjack.store.saving import tally


def take_buy_in(commit: Commit, tournament: Tournament, entry: Entry, entrants: int) -> None:
    player, currency, buy_in = entry.player, tournament.currency, tournament.buy_in
    payment = _add_payment(commit, tournament, entry, "buy_in")
    purse = commit.snapshot.purse(player, currency)
    if buy_in and buy_in > purse.available:
        detail = f"The buy-in is {buy_in} units, and your balance is {purse.available}. Add funds first."
        raise Refusal("insufficient_funds", detail)
    require_within_limit(purse, buy_in, f"The buy-in is {buy_in}.")
    best_prize = max(amounts_of(tournament.prizes, buy_in * entrants), default=0)
    if not purse.is_external and purse.held_here + best_prize - buy_in > WALLET_LIMIT:
        detail = f"A wallet holds at most {WALLET_LIMIT} units, so yours has no room for the first prize."
        raise Refusal("balance_limit", detail)
    if buy_in:
        hold_stake_to_limits(commit, player, currency, buy_in)
        payment.movements = [Movement("stake", player, buy_in)]
        commit.change_in_play(player, currency, buy_in)
    else:
        payment.payers = {player: None}


def pay_prize(commit: Commit, tournament: Tournament, entry: Entry) -> None:
    """Pays `entry.prize`, which may be 0. The house takes the buy-in, and pays the prize."""
    player, currency, prize = entry.player, tournament.currency, entry.prize
    house_net = tournament.buy_in - prize
    house, payout = Movement("house", None, house_net), Movement("payout", player, prize)
    # The house pays in first and collects last, so that the entry's account is never overdrawn.
    _close(commit, tournament, entry, "prize", [house, payout] if house_net < 0 else [payout, house])
    count_loss(commit, player, currency, house_net)
    if prize or tournament.buy_in:
        figures = {"tournament_buy_ins": tournament.buy_in, "tournament_prizes": prize}
        tally(commit, {f"{currency} {tournament.ruleset} {name}": each for name, each in figures.items()})
    if prize and currency not in commit.snapshot.external_currencies:
        # A prize can be the first balance in its currency. Marking it as funded stops the operator from
        # connecting an external wallet for it.
        note_deposit(commit, currency)


def refund_buy_in(commit: Commit, tournament: Tournament, entry: Entry) -> None:
    _close(commit, tournament, entry, "refund", [Movement("refund", entry.player, tournament.buy_in)])


def _close(
    commit: Commit, tournament: Tournament, entry: Entry, reason: CallReason, movements: list[Movement]
) -> None:
    payment = _add_payment(commit, tournament, entry, reason)
    payment.movements, payment.is_last = [each for each in movements if each.amount], True
    if tournament.buy_in:
        commit.change_in_play(entry.player, tournament.currency, -tournament.buy_in)


def _add_payment(commit: Commit, tournament: Tournament, entry: Entry, reason: CallReason) -> Payment:
    purpose = Purpose(reason, tournament.game, tournament.ruleset, tournament=tournament.id)
    payment = Payment(tournament.currency, round_id=entry.id, purpose=purpose)
    commit.payments.append(payment)
    commit.round = entry.id
    return payment
