"""Listing tables, from the indexes in Redis and then from the archive."""

from typing import NamedTuple

from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.presenting import show_table
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, Listing, page
from blackjack.service.history.listing.merging import may_include_trimmed, merged_with_archive
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.history import indexes
from blackjack.store.snapshot import Snapshot


class TableFilter(NamedTuple):
    status: str | None = None
    game: str | None = None
    ruleset: str | None = None
    has_seat: bool | None = None
    mine: bool | None = None
    player: str | None = None
    listed: bool | None = None
    currency: str | None = None
    limit: int = DEFAULT_LIMIT
    cursor: str | None = None

    def admits(self, table: Table, round: Round | None, player: str | None) -> bool:
        settings, is_mine = table.settings, table.seat(player) is not None
        has_seat = table.has_room(round) or (settings.overflow and table.status == "open")
        return (
            (player is None or is_mine or table.is_on_show)
            and self.status in (None, "closed" if table.status == "closed" else "open")
            and self.game in (None, settings.game)
            and self.ruleset in (None, settings.ruleset)
            and self.currency in (None, settings.currency)
            and self.listed in (None, settings.listed)
            and self.has_seat in (None, has_seat)
            and self.mine in (None, is_mine)
            and (self.player is None or table.seat(self.player) is not None)
        )


def list_tables(request: Request, wanted: TableFilter) -> Reply:
    caller = request.caller
    if caller.player and wanted.player:
        raise ServiceRefusal("forbidden", "Only the operator may ask where a player sits. Use mine=true.")
    if caller.player:
        only_own = wanted.mine or wanted.listed is False
        names = [keys.player_tables(caller.player), *([] if only_own else [keys.LISTED_TABLES])]
    elif wanted.mine:
        raise ServiceRefusal(
            "player_required", "Only a player has tables of their own. Send Player-Id, or drop mine."
        )
    else:
        names = [keys.player_tables(wanted.player) if wanted.player else keys.TABLES]

    def members(count: int, below: str | None) -> list[str]:
        in_redis = indexes.members(request.redis, caller.book, names, count, below)
        # The archive has only closed tables, which have no seat to offer and which players cannot list.
        if caller.player or wanted.has_seat or wanted.player or wanted.status == "open":
            return in_redis
        return merged_with_archive(
            request,
            in_redis,
            count,
            lambda link: may_include_trimmed(link.newest_table, in_redis, count),
            lambda history: history.table_members(wanted.game, wanted.ruleset, count, below),
        )

    def show(snapshot: Snapshot, member: str) -> View | None:
        table = snapshot.table(ids.TABLE + member)
        if table is None or not caller.may_play(table.settings) or not caller.may_see(snapshot, table):
            return None
        game = table.settings.game
        if caller.player and game and not (table.seat(caller.player) or snapshot.game_in_use(game).enabled):
            return None
        admitted = wanted.admits(table, snapshot.round(table.round), caller.player)
        return show_table(snapshot, caller, table) if admitted else None

    listing = Listing("tables", members, lambda member: keys.table(ids.TABLE + member), show)
    return page(request, listing, wanted.limit, wanted.cursor)
