"""Listing games, and the versions of one."""

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, Listing, page
from blackjack.service.play.games import readable_game, show_game
from blackjack.service.transaction import catch_up_and_load
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.games import Game
from blackjack.store.history import indexes
from blackjack.store.snapshot import Snapshot


def list_games(
    request: Request,
    enabled: bool | None = None,
    currency: str | None = None,
    limit: int = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Reply:
    caller = request.caller
    listed = caller.token.games if caller.token else None

    def members(count: int, below: str | None) -> list[str]:
        if listed is None:
            return indexes.members(request.redis, caller.book, [keys.GAMES], count, below)
        # A token's games come in its own order, as if the first were the newest.
        own = (ids.time_prefix(len(listed) - place) + id for place, id in enumerate(listed))
        return [member for member in own if below is None or member < below][:count]

    def show(snapshot: Snapshot, member: str) -> View | None:
        game = snapshot.game(ids.id_in(member))
        if game is None or enabled not in (None, game.enabled) or currency not in (None, game.currency):
            return None
        is_shown = caller.player is None or (game.enabled and caller.may_play(game))
        return show_game(snapshot, caller, game) if is_shown else None

    listing = Listing("games", members, lambda member: keys.game(ids.id_in(member)), show)
    return page(request, listing, limit, cursor)


def list_versions(
    request: Request, id: str, up_to: int | None = None, limit: int = DEFAULT_LIMIT, cursor: str | None = None
) -> Reply:
    caller = request.caller
    latest = readable_game(catch_up_and_load(request, [keys.game(id)]), caller, id).version

    def members(count: int, below: str | None) -> list[str]:
        first = min(up_to or latest, latest if below is None else int(below) - 1)
        return [str(version) for version in range(first, 0, -1)[:count]]

    def document(member: str) -> str:
        return keys.game_version(id, int(member))

    def show(snapshot: Snapshot, member: str) -> View:
        return show_game(snapshot, caller, snapshot.need(document(member), Game))

    return page(request, Listing(f"versions of {id}", members, document, show), limit, cursor)
