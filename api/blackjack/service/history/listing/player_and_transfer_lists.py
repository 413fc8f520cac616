"""Listing players, transfers and adjustments. The archive gives their order, and each is loaded by its id."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.load_from_archive import load_from_either_store
from blackjack.service.core.presenting import readable_round
from blackjack.service.history.adjustments import adjustments_of_round
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, Listing, page
from blackjack.service.money.adjustments import present_adjustment
from blackjack.service.money.players import present_to_operator
from blackjack.service.money.transfers import present_transfer
from blackjack.service.transaction import Effect, catch_up_and_load
from blackjack.store import keys
from blackjack.store.history.indexes import MoneySearch, PlayerSearch
from blackjack.store.snapshot import Snapshot

if TYPE_CHECKING:
    from blackjack.archive.queries.player_and_transfer_lists import PlayerAndTransferLists


def list_players(
    request: Request, limit: int = DEFAULT_LIMIT, cursor: str | None = None, **filters: Any
) -> Reply:
    """`filters` are the fields of `PlayerSearch`."""
    search = PlayerSearch(**filters)
    # A search waits for the archiver, so that staff find a player whom they have just suspended.
    lists = require_current_archive(
        request, up_to_now=any(search) and cursor is None, with_protections=search.status is not None
    ).lists
    find = partial(lists.players, search, catch_up_and_load(request, []).now)
    # The two orders have different positions, so a cursor of one must not work in the other.
    name = "players by id" if search.id_prefix else "players"
    return page(request, _listing(name, find, keys.account, present_to_operator), limit, cursor)


def list_transfers(
    request: Request, limit: int = DEFAULT_LIMIT, cursor: str | None = None, **filters: Any
) -> Reply:
    """`filters` are the fields of `MoneySearch`."""
    # The first page waits for the archiver, so that an operator finds a transfer that they have just made.
    lists = require_current_archive(request, up_to_now=cursor is None).lists
    return page(request, transfer_listing(lists, MoneySearch(**filters)), limit, cursor)


def transfer_listing(lists: "PlayerAndTransferLists", search: MoneySearch) -> Listing:
    return _listing("transfers", partial(lists.transfers, search), keys.transfer, present_transfer)


def list_adjustments(
    request: Request, limit: int = DEFAULT_LIMIT, cursor: str | None = None, **filters: Any
) -> Reply:
    """`filters` are the fields of `MoneySearch`."""
    lists = require_current_archive(request, up_to_now=cursor is None).lists
    return page(request, adjustment_listing(lists, MoneySearch(**filters)), limit, cursor)


def adjustment_listing(lists: "PlayerAndTransferLists", search: MoneySearch) -> Listing:
    return _listing("adjustments", partial(lists.adjustments, search), keys.adjustment, present_adjustment)


def list_round_adjustments(
    request: Request, round_id: str, limit: int = DEFAULT_LIMIT, cursor: str | None = None
) -> Reply:
    """Lists a round's adjustments. Unlike the other lists here, this one needs no archive."""
    readable_round(load_from_either_store(request, [keys.round(round_id)]), request.caller, round_id)
    newest_first = sorted(adjustments_of_round(request, round_id).items(), reverse=True)

    def find(count: int, below: str | None) -> dict[str, str]:
        rest = [(str(seq), reference) for seq, reference in newest_first if below is None or seq < int(below)]
        return dict(rest[:count])

    return page(
        request, _listing("round adjustments", find, keys.adjustment, present_adjustment), limit, cursor
    )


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
