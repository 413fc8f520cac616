"""Asking for a player to be erased. The archiver carries it out, once their history has left Redis."""

from msgspec.structs import replace

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.money.protection import require_not_excluded
from blackjack.service.promotions.free_bets.granting import revoke_all
from blackjack.service.transaction import Effect, transact_reading_more
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import calls
from blackjack.store.format.records import Account, Erasure
from blackjack.store.history import erasures
from blackjack.store.limits.losses import forget_limits
from blackjack.store.play.tournaments import is_entered
from blackjack.store.saving import announce_revocation
from blackjack.store.snapshot import Snapshot

LEAST_WAIT_SECONDS = 5
"""After this long, no worker has one of the player's tokens in its cache."""


def erase_player(request: Request, player: str, hot_seconds: int) -> Reply:
    """Schedules a player's erasure.

    An id that Redis does not know is accepted too, since a restored database may still have it.
    """
    request.require_archive()
    name = keys.account(player)

    def decide(commit: Commit) -> Effect:
        account, now = account_of(commit, player), commit.snapshot.now
        if account.erasure is None:
            require_not_excluded(account, now, "They cannot be erased while that lasts.")
            _require_not_suspended(account, now)
            _require_nothing_at_stake(request, commit.snapshot, player)
            wait_ms = max(hot_seconds, LEAST_WAIT_SECONDS) * 1000
            erasure = Erasure(erasures.new_alias(), now, now + wait_ms, commit.actor)
            revoke_all(request, commit, player)
            begin_erasure(commit, account, erasure)
        return Effect(name, 202)

    return transact_reading_more(request, [name], decide, _present, even_if_erasing=True)


def begin_erasure(commit: Commit, account: Account, erasure: Erasure) -> None:
    erasures.begin(commit, replace(account, erasure=erasure, token_generation=account.token_generation + 1))
    forget_limits(commit, account.player, account.limits)
    announce_revocation(commit, account.player)


def _require_not_suspended(account: Account, now: int) -> None:
    """Refuses to erase a suspended player, because their id could then play at once as a new player."""
    if account.suspension_at(now):
        detail = "This player is suspended. Lift the suspension or wait for it to end, then ask again."
        raise Refusal("player_suspended", detail)


def _require_nothing_at_stake(request: Request, snapshot: Snapshot, player: str) -> None:
    """Refuses if the player has a seat, an open round or entry, a pending wallet call or live money.

    Anything that gives the player a stake also writes their account, so it cannot race this commit.
    """
    if erasures.is_in_play(request.redis, snapshot.book, player):
        detail = (
            "This player has a seat or an open round. End their rounds and have them leave, then ask again."
        )
        raise ServiceRefusal("player_in_play", detail)
    if is_entered(request.redis, snapshot.book, player):
        detail = "This player has joined a tournament that is not over. Ask again once it is."
        raise ServiceRefusal("player_in_play", detail)
    # Wallet calls are checked after rounds, since a round that ends in between leaves a pending credit.
    if snapshot.external_currencies and calls.has_any(request.redis, snapshot.book, player):
        detail = "Your wallet is still due a call for this player. Ask again once it has accepted that."
        raise ServiceRefusal("player_in_play", detail)
    amounts = [amount for field, amount in snapshot.wallet(player).items() if ":" not in field]
    if snapshot.book.live and any(amounts):
        raise ServiceRefusal(
            "player_has_money", "This player has a balance. Transfer all of it out, then ask again."
        )


def _present(snapshot: Snapshot, effect: Effect) -> View:
    erasure = snapshot.need(effect.resource, Account).erasure
    assert erasure is not None
    return {"id": effect.id, "alias": erasure.alias, "erase_after": rfc3339(erasure.after)}
