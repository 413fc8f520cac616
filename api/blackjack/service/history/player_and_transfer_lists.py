"""The lists of players and of transfers. The database puts them in order, and each reads as it does alone."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.current_archive import vouch
from blackjack.service.history.cursors import Listing, page
from blackjack.service.history.lists import DEFAULT_LIMIT
from blackjack.service.money.players import present_to_operator
from blackjack.service.money.transfers import present_transfer
from blackjack.service.transaction import Effect
from blackjack.store import keys
from blackjack.store.snapshot import Snapshot

if TYPE_CHECKING:
    from blackjack.archive.queries.player_and_transfer_lists import Registers


def list_players(request: Request, limit: int = DEFAULT_LIMIT, cursor: str | None = None) -> Reply:
    listing = _listing("players", registers_of(request).players, keys.account, present_to_operator)
    return page(request, listing, limit, cursor)


def list_transfers(
    request: Request, player: str | None = None, limit: int = DEFAULT_LIMIT, cursor: str | None = None
) -> Reply:
    # Whoever reconciles money must find a transfer that has just been answered.
    registers = registers_of(request, up_to_now=cursor is None)
    return page(request, transfer_listing(registers, player), limit, cursor)


def registers_of(request: Request, *, up_to_now: bool = False) -> "Registers":
    return request.require_archive().registers(request.caller.book, vouch(request, up_to_now=up_to_now))


def transfer_listing(registers: "Registers", player: str | None) -> Listing:
    return _listing("transfers", partial(registers.transfers, player), keys.transfer, present_transfer)


def _listing(
    list_name: str,
    find: Callable[[int, str | None], dict[str, str]],
    name_of: Callable[[str], str],
    present: Callable[[Snapshot, Effect], View],
) -> Listing:
    """`find` gives ids by their positions."""
    names: dict[str, str] = {}

    def members(count: int, below: str | None) -> list[str]:
        names.clear()
        names.update((position, name_of(id)) for position, id in find(count, below).items())
        return list(names)

    def show(snapshot: Snapshot, position: str) -> View | None:
        # The database keeps the id of a player whom Redis has lost.
        return (
            None
            if snapshot.stored.get(names[position]) is None
            else present(snapshot, Effect(names[position]))
        )

    return Listing(list_name, members, names.__getitem__, show)
