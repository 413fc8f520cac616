"""Listing players and transfers. The archive gives their order, and each is then loaded by its id."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.history.cursors import Listing, page
from blackjack.service.history.lists import DEFAULT_LIMIT
from blackjack.service.money.players import present_to_operator
from blackjack.service.money.transfers import present_transfer
from blackjack.service.transaction import Effect
from blackjack.store import keys
from blackjack.store.snapshot import Snapshot

if TYPE_CHECKING:
    from blackjack.archive.queries.player_and_transfer_lists import PlayerAndTransferLists


def list_players(request: Request, limit: int = DEFAULT_LIMIT, cursor: str | None = None) -> Reply:
    lists = require_current_archive(request).lists
    listing = _listing("players", lists.players, keys.account, present_to_operator)
    return page(request, listing, limit, cursor)


def list_transfers(
    request: Request, player: str | None = None, limit: int = DEFAULT_LIMIT, cursor: str | None = None
) -> Reply:
    # The first page waits for the archiver, so that an operator finds a transfer that they have just made.
    lists = require_current_archive(request, up_to_now=cursor is None).lists
    return page(request, transfer_listing(lists, player), limit, cursor)


def transfer_listing(lists: "PlayerAndTransferLists", player: str | None) -> Listing:
    return _listing("transfers", partial(lists.transfers, player), keys.transfer, present_transfer)


def _listing(
    list_name: str,
    find: Callable[[int, str | None], dict[str, str]],
    name_of: Callable[[str], str],
    present: Callable[[Snapshot, Effect], View],
) -> Listing:
    """A listing whose order comes from the query `find`, which returns ids by their positions."""
    names: dict[str, str] = {}

    def members(count: int, below: str | None) -> list[str]:
        names.clear()
        names.update((position, name_of(id)) for position, id in find(count, below).items())
        return list(names)

    def show(snapshot: Snapshot, position: str) -> View | None:
        # The database still lists a player whom Redis has lost. Such a player is left out.
        return (
            None
            if snapshot.stored.get(names[position]) is None
            else present(snapshot, Effect(names[position]))
        )

    return Listing(list_name, members, names.__getitem__, show)
