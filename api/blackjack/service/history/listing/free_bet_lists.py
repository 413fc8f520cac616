"""Listing grants of free bets: a player's own, and the operator's lists of them."""

from functools import partial
from typing import Any

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.load_from_archive import trimmed_history
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, Listing, page
from blackjack.service.transaction import catch_up_and_load
from blackjack.store import keys
from blackjack.store.format.free_bets import FreeBetGrant, GrantStatus
from blackjack.store.history import indexes
from blackjack.store.history.indexes import GrantSearch
from blackjack.store.play import free_bets
from blackjack.store.snapshot import Snapshot, load


def list_own_free_bets(request: Request) -> Reply:
    """The grants that the caller has a bet left in, and may play, the soonest to expire first."""
    redis, caller = request.redis, request.caller
    now = catch_up_and_load(request, caller.own_account).now
    names = [*map(free_bets.name_of, free_bets.live_members(redis, caller.book, request.player, now))]
    if not names:
        return Reply({"data": []})
    snapshot = load(redis, caller.book, names)
    grants = (snapshot.get(name, FreeBetGrant) for name in names)
    playable = [
        free_bets.own_grant_view(grant, snapshot.now)
        for grant in grants
        if grant and grant.remaining_at(snapshot.now) and caller.may_play(snapshot.game_in_use(grant.game))
    ]
    return Reply({"data": playable})


def list_player_free_bets(
    request: Request,
    player: str,
    status: GrantStatus | None = None,
    promotion: str | None = None,
    limit: int = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Reply:
    return page(request, player_grant_listing(request, player, status, promotion), limit, cursor)


def player_grant_listing(
    request: Request, player: str, status: GrantStatus | None = None, promotion: str | None = None
) -> Listing:
    redis, book = request.redis, request.caller.book

    def members(count: int, below: str | None) -> list[str]:
        if status == "live":
            found = free_bets.live_members(redis, book, player, load(redis, book, []).now)
            found = [member for member in found if below is None or member < below]
        else:
            found = indexes.members(redis, book, [keys.player_free_bets(player)], count, below)
            if history := trimmed_history(request, lambda link: link.mark):
                found += history.free_bets.members(GrantSearch(player, promotion), count, below)
        return sorted(set(found), reverse=True)[:count]

    def show(snapshot: Snapshot, member: str) -> View | None:
        view = _show(snapshot, member)
        is_wanted = view and status in (None, view["status"]) and promotion in (None, view["promotion"])
        return view if is_wanted else None

    return Listing("free bets", members, free_bets.name_of, show)


def list_free_bets(
    request: Request, limit: int = DEFAULT_LIMIT, cursor: str | None = None, **filters: Any
) -> Reply:
    """`filters` are the fields of `GrantSearch`."""
    # The first page waits for the archiver, so that staff find the grants that they have just made.
    grants = require_current_archive(request, up_to_now=cursor is None).trimmed.free_bets
    members = partial(grants.members, GrantSearch(**filters))
    return page(request, Listing("free bets", members, free_bets.name_of, _show), limit, cursor)


def _show(snapshot: Snapshot, member: str) -> View | None:
    grant = snapshot.get(free_bets.name_of(member), FreeBetGrant)
    return free_bets.grant_view(grant, snapshot.now, snapshot.book.live) if grant else None
