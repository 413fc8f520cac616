"""Reading entries in tournaments for the operator: one by its id, or all of a player's."""

from collections.abc import Sequence

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.entries import show_entries
from blackjack.service.core.load_from_archive import load_from_either_store
from blackjack.service.core.refusal import not_found
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, cursor_at, position_of
from blackjack.service.history.listing.merging import merged_with_archive
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.tournaments import Entry
from blackjack.store.history import indexes


def get_entry(request: Request, id: str) -> Reply:
    found = show_to_operator(request, [id])
    if not found:
        raise not_found("entry")
    return Reply(found[0])


def list_player_entries(
    request: Request, player: str, limit: int = DEFAULT_LIMIT, cursor: str | None = None
) -> Reply:
    list_name, count = f"entries of {player}", limit + 1
    below = None if cursor is None else position_of(request, list_name, cursor)
    members = merged_with_archive(
        request,
        indexes.members(request.redis, request.caller.book, [keys.player_entries(player)], count, below),
        count,
        lambda link: bool(link.newest_tournament),
        lambda history: history.tournaments.entry_members(player, count, below),
    )
    data = show_to_operator(request, [ids.ENTRY + member for member in members[:limit]])
    next_cursor = cursor_at(request, list_name, members[limit - 1]) if len(members) > limit else None
    return Reply({"data": data, "next_cursor": next_cursor})


def show_to_operator(request: Request, wanted: Sequence[str]) -> list[View]:
    """The views of these entries, with the `reason` that only the operator sees. Skips unknown ids."""
    if not wanted:
        return []
    snapshot = load_from_either_store(request, [*map(keys.entry, wanted)])
    entries = [entry for id in wanted if (entry := snapshot.get(keys.entry(id), Entry))]
    views = show_entries(request, snapshot, entries)
    return [view | {"reason": entry.reason} for view, entry in zip(views, entries, strict=True)]
