"""Reading a player: their balances, suspensions and limits."""

from collections.abc import Callable

from blackjack.engine.bets.loss_limits import PERIODS, LossLimits
from blackjack.engine.shoe.shuffle import seed_hash
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.accounts import TEST_CURRENCY, account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import not_found
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets.calls import pending_totals
from blackjack.store.format.records import Account, Suspension
from blackjack.store.snapshot import IN_PLAY, LOST, Snapshot

LIMIT_NAMES = {period: f"loss_per_{period}" for period in PERIODS}


def get_player(request: Request, player: str, create: bool = True, ask_wallets: bool = True) -> Reply:
    name = keys.account(player)
    present = present_player if request.caller.player else present_to_operator
    snapshot = catch_up_and_load(request, [name])
    if snapshot.account(player) is None:
        if not create:
            raise not_found("player")
        opened = _open_account(request, player, present)
        if not snapshot.external_currencies:
            return opened
    fresh: dict[str, int] = {}
    before = snapshot
    if ask_wallets and snapshot.external_currencies and request.wallets:
        fresh = request.wallets.ask_balances(request, snapshot, player)
        snapshot = catch_up_and_load(request, [name])
    # An erasure may have ended meanwhile.
    if snapshot.account(player) is None:
        raise not_found("player")
    view = present(snapshot, Effect(name))
    for currency, balance in fresh.items():
        # If a credit was accepted meanwhile, this answer may be older than the one that the credit got.
        if (
            pending_totals(snapshot, player, currency).accepted
            == pending_totals(before, player, currency).accepted
        ):
            view["balances"][currency]["available"] = balance
        view["balances"][currency]["stale"] = False
    return Reply(view)


def _open_account(request: Request, player: str, present: Callable[[Snapshot, Effect], View]) -> Reply:
    """Creates an account for a player who is read for the first time, to store their next server seed."""
    if not request.caller.has_scope("play"):
        raise not_found("player")

    def decide(commit: Commit) -> Effect:
        account_of(commit, player)
        return Effect(keys.account(player))

    return transact(request, [keys.account(player)], decide, present)


def present_player(snapshot: Snapshot, effect: Effect, to_operator: bool = False) -> View:
    account = snapshot.need(effect.resource, Account)
    wallet = snapshot.wallet(account.player)
    currencies = sorted(
        {TEST_CURRENCY, *snapshot.external_currencies, *(field.partition(":")[0] for field in wallet)}
    )
    suspension, exclusion = account.suspension_at(snapshot.now), account.exclusion_at(snapshot.now)
    return {
        "id": account.player,
        "livemode": snapshot.book.live,
        "balances": {currency: _balance_view(snapshot, account.player, currency) for currency in currencies},
        "next_server_seed_hash": seed_hash(account.solo.place.next_seed.text),
        "suspension": suspension and suspension_view(account, suspension, to_operator),
        "exclusion": exclusion and suspension_view(account, exclusion, to_operator),
        "limits": {
            currency: limits_view(snapshot, account.player, currency, limits)
            for currency, limits in sorted(account.limits.items())
            if limits.in_force(snapshot.now)
        },
        # A table's id is its invitation, so a player who was banned before they had it must not see it.
        **({"banned_from": account.banned_from, "invited_to": account.invited_to} if to_operator else {}),
        **({"erase_after": rfc3339(account.erasure.after)} if to_operator and account.erasure else {}),
    }


def _balance_view(snapshot: Snapshot, player: str, currency: str) -> View:
    purse = snapshot.purse(player, currency)
    view: View = {"available": purse.available, "in_play": purse.in_play}
    if currency in snapshot.external_currencies:
        view |= {"owed": pending_totals(snapshot, player, currency).surely_owed, "stale": True}
    return view


def present_to_operator(snapshot: Snapshot, effect: Effect) -> View:
    return present_player(snapshot, effect, to_operator=True)


def suspension_view(account: Account, suspension: Suspension, with_reason: bool) -> View:
    until = suspension.until
    return {
        "since": rfc3339(suspension.since),
        "until": None if until is None else rfc3339(until),
        "firm": suspension is account.exclusion,
    } | ({"reason": suspension.reason} if with_reason else {})


def limits_view(snapshot: Snapshot, player: str, currency: str, limits: LossLimits) -> View:
    now, wallet = snapshot.now, snapshot.wallet(player)
    remaining_limits = limits.remaining_limits(
        wallet.get(currency + LOST, 0), wallet.get(currency + IN_PLAY, 0), now
    )
    view: View = dict.fromkeys(LIMIT_NAMES.values())
    for period, limit in limits.in_force(now).items():
        pending = limit.pending
        view[LIMIT_NAMES[period]] = {
            "limit": limit.amount,
            "remaining": remaining_limits[period].remaining,
            "resets_at": rfc3339(remaining_limits[period].resets_at),
            "pending": pending and {"limit": pending.amount, "effective_at": rfc3339(pending.at)},
        }
    return view
