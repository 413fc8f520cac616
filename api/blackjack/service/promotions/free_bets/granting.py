"""The operator's grants of free bets. Each has a reference, which can only ever grant once."""

from msgspec.structs import replace

from blackjack.engine.bets.bet_limits import amount_flaws
from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.view import View
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.money.protection import require_not_excluded
from blackjack.service.transaction import Effect, Unread, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.games import Game
from blackjack.store.play import free_bets
from blackjack.store.saving import save_account
from blackjack.store.snapshot import Snapshot

MOST_LIVE_GRANTS = 100
MOST_BETS_A_GRANT = 1000


def grant_free_bets(
    request: Request,
    player: str,
    reference: str,
    game: str,
    amount: int,
    count: int,
    expires_at: int,
    promotion: str | None = None,
) -> Reply:
    """Grants them even if the game is disabled, play is paused or the player is suspended.

    Each of those may end before the bets expire.
    """
    name = keys.free_bet(reference)
    asked = FreeBetGrant(reference, player, game, "", amount, count, expires_at, promotion, 0, 0)

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        earlier = snapshot.get(name, FreeBetGrant)
        if earlier and earlier.terms == asked.terms:
            return Effect(name)
        if earlier or name in snapshot.archived:
            detail = "This reference names a different grant of free bets. Use a new reference."
            raise ServiceRefusal("reference_conflict", detail)
        currency = _game_to_grant_in(snapshot, asked).currency
        request.require_safe_store()
        account = account_of(commit, player)
        require_not_excluded(account, snapshot.now, "They can be given no free bets while that lasts.")
        _require_few_live_grants(request, snapshot, player)
        # Rewriting the account makes this commit conflict with the player's other grants, and an erasure.
        save_account(commit, account)
        grant = free_bets.save_grant(commit, replace(asked, currency=currency, created_at=snapshot.now))
        free_bets.announce_grant(commit, "free_bet.granted", grant)
        return Effect(name, 201)

    return transact(request, [name, keys.account(player), keys.game(game)], decide, present_grant)


def _game_to_grant_in(snapshot: Snapshot, asked: FreeBetGrant) -> Game:
    game = snapshot.game(asked.game)
    if game is None:
        raise not_found("game")
    if game.bank == "players":
        raise invalid([Flaw("/game", "Players bank this game. Give free bets in one that the house banks.")])
    flaws = [*amount_flaws(snapshot.rules_in_use(game.ruleset), asked.amount, "/amount")]
    if asked.expires_at <= snapshot.now:
        flaws.append(Flaw("/expires_at", "Give a time in the future."))
    if flaws:
        raise invalid(flaws)
    return game


def _require_few_live_grants(request: Request, snapshot: Snapshot, player: str) -> None:
    if len(free_bets.live_members(request.redis, snapshot.book, player, snapshot.now)) >= MOST_LIVE_GRANTS:
        detail = f"This player has {MOST_LIVE_GRANTS} live grants. Revoke one, or wait until one ends."
        raise ServiceRefusal("too_many_free_bets", detail)


def revoke_free_bets(request: Request, player: str, reference: str) -> Reply:
    """A round that is open plays on, and keeps what it wins."""
    name = keys.free_bet(reference)

    def decide(commit: Commit) -> Effect:
        free_bets.revoke_grant(commit, grant_of(commit.snapshot, player, reference))
        return Effect(name)

    return transact(request, [name], decide, present_grant)


def revoke_all(request: Request, commit: Commit, player: str) -> None:
    """Revokes the player's live grants. The commit must also write their account, so that none is added."""
    snapshot = commit.snapshot
    live = free_bets.live_members(request.redis, snapshot.book, player, snapshot.now)
    names = [*map(free_bets.name_of, live)]
    if not snapshot.stored.keys() >= set(names):
        raise Unread(names)
    for name in names:
        free_bets.revoke_grant(commit, snapshot.need(name, FreeBetGrant))


def get_grant(request: Request, player: str, reference: str) -> Reply:
    snapshot = catch_up_and_load(request, [keys.free_bet(reference)])
    grant = grant_of(snapshot, player, reference)
    return Reply(free_bets.grant_view(grant, snapshot.now, snapshot.book.live))


def grant_of(snapshot: Snapshot, player: str, reference: str) -> FreeBetGrant:
    """Another player's grant is refused like one that does not exist."""
    grant = snapshot.get(keys.free_bet(reference), FreeBetGrant)
    if grant is None or grant.player != player:
        raise not_found("free bet")
    return grant


def present_grant(snapshot: Snapshot, effect: Effect) -> View:
    grant = snapshot.get(effect.resource, FreeBetGrant)
    if grant is None:
        raise not_found("free bet")
    return free_bets.grant_view(grant, snapshot.now, snapshot.book.live)
