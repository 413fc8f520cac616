"""Exporting everything that is stored about a player. No connection is held between pages."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from blackjack.engine.views.view import View
from blackjack.redis_client import Unavailable
from blackjack.service.core.caller import Request
from blackjack.service.core.refusal import not_found
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.history.events.feed import FeedFilter, read_page
from blackjack.service.history.ledger import LedgerFilter, read_ledger
from blackjack.service.history.listing.cursors import walk
from blackjack.service.history.listing.entry_lists import show_to_operator
from blackjack.service.history.listing.free_bet_lists import player_grant_listing
from blackjack.service.history.listing.player_and_transfer_lists import adjustment_listing, transfer_listing
from blackjack.service.history.listing.round_lists import RoundFilter, round_listing
from blackjack.service.history.personal_data.redaction import Redaction
from blackjack.service.money.players import present_to_operator, suspension_view
from blackjack.service.transaction import Effect, catch_up_and_load
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.history import inspection
from blackjack.store.history.indexes import MoneySearch
from blackjack.store.outbox.link import read_link
from blackjack.store.snapshot import load

if TYPE_CHECKING:
    from blackjack.archive.queries.player_and_transfer_lists import PlayerAndTransferLists
    from blackjack.archive.queries.tournaments import Tournaments

AT_ONCE = 50


class Export(NamedTuple):
    player: View
    lists: dict[str, Iterator[Sequence[Any]]]
    """The pages of each list, read lazily. A list that cannot be read in full raises an error."""


def export_player(request: Request, player: str, event_types: frozenset[str], full: bool = False) -> Export:
    """Unless `full` is set, the export is redacted so that it is safe to hand to the player."""
    request.require_archive()
    name = keys.account(player)
    snapshot = catch_up_and_load(request, [name])
    account = snapshot.account(player)
    if account is None:
        raise not_found("player")
    current = require_current_archive(request, up_to_now=True)
    archived = current.lists
    held = filter(None, (account.suspension, account.exclusion))
    lists: dict[str, Iterator[Sequence[Any]]] = {
        "rounds": walk(request, round_listing(request, RoundFilter(player=player)), AT_ONCE),
        "ledger": _ledger(request, player),
        "transfers": walk(request, transfer_listing(archived, MoneySearch(player)), AT_ONCE),
        "adjustments": walk(request, adjustment_listing(archived, MoneySearch(player)), AT_ONCE),
        "tournament_entries": _entries(request, current.tournaments, player),
        "free_bets": walk(request, player_grant_listing(request, player), AT_ONCE),
        "display_names": _display_names(request, archived, player),
        "suspensions": iter([[suspension_view(account, each, with_reason=True) for each in held]]),
        "events": _events(request, FeedFilter(0, event_types, player, AT_ONCE)),
    }
    version = _history_version(request, player)
    checked = {name: _failing_if_changed(request, player, version, pages) for name, pages in lists.items()}
    export = Export(present_to_operator(snapshot, Effect(name)), checked)
    return export if full else _redacted(export, Redaction(player))


def _redacted(export: Export, redaction: Redaction) -> Export:
    def each_of(name: str, redact: Callable[[View], View]) -> Iterator[list[View]]:
        return ([*map(redact, page)] for page in export.lists[name])

    redacted = {
        "rounds": each_of("rounds", redaction.round),
        "adjustments": each_of("adjustments", redaction.adjustment),
        "tournament_entries": each_of("tournament_entries", redaction.entry),
        "free_bets": each_of("free_bets", redaction.grant),
        "suspensions": each_of("suspensions", redaction.suspension),
        "events": each_of("events", redaction.event),
    }
    return Export(redaction.player(export.player), {**export.lists, **redacted})


def _ledger(request: Request, player: str) -> Iterator[list[View]]:
    wanted = LedgerFilter(player=player, limit=AT_ONCE)
    while True:
        rows = read_ledger(request, wanted)["data"]
        yield rows
        if len(rows) < wanted.limit:
            return
        wanted = wanted._replace(after=rows[-1]["seq"])


def _entries(request: Request, archived: "Tournaments", player: str) -> Iterator[list[View]]:
    """Pages of the player's tournament entries. SQL lists them, and Redis has the latest state."""
    after = ""
    while page := [each.entry.id for each in archived.entries_of_player(player, AT_ONCE, after)]:
        yield show_to_operator(request, page)
        after = page[-1]


def _events(request: Request, wanted: FeedFilter) -> Iterator[list[View]]:
    while True:
        page = read_page(request.redis, request.require_archive(), request.caller.book, wanted)
        yield page.events
        if page.is_at_end:
            return
        wanted = wanted._replace(after=page.next_after)


def _display_names(request: Request, archived: "PlayerAndTransferLists", player: str) -> Iterator[list[str]]:
    unseen, position = _names_at_seats(request, player), ""
    while names := archived.display_names(player, AT_ONCE, position):
        yield list(names.values())
        unseen, position = unseen.difference(names.values()), [*names][-1]
    yield sorted(unseen)


def _names_at_seats(request: Request, player: str) -> set[str]:
    """The names at the player's seats. One that takes effect after this round is not yet in the archive."""
    redis, book = request.redis, request.caller.book
    names: set[str] = set()
    for members in inspection.index_pages(redis, book, keys.player_tables(player)):
        tables = [ids.TABLE + member for member in members]
        snapshot = load(redis, book, [*map(keys.table, tables)])
        for table in map(snapshot.table, tables):
            if table and (seat := table.seat(player)):
                names.update(filter(None, (seat.display_name, seat.next_display_name)))
    return names


def _history_version(request: Request, player: str) -> tuple[object, ...]:
    """A value that changes if Redis loses commits or the player is erased, which would spoil an export."""
    redis, book = request.redis, request.caller.book
    link, snapshot = read_link(redis, book), load(redis, book, [keys.account(player)])
    return link and (link.source, link.rewinds), snapshot.account(player) is None


def _failing_if_changed(
    request: Request, player: str, version: tuple[object, ...], pages: Iterator[Sequence[Any]]
) -> Iterator[Sequence[Any]]:
    yield from pages
    if _history_version(request, player) != version:
        raise Unavailable("A player's history changed while it was being exported.")
