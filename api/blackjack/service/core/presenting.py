"""Builds the view of a round or a table that one caller may see, from a snapshot."""

from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.engine.views.event_view import batch_view
from blackjack.engine.views.view import View, Viewer, round_view, table_view
from blackjack.service.core.caller import Caller
from blackjack.service.core.hosts import Host, host_of
from blackjack.service.core.refusal import not_found
from blackjack.store import keys
from blackjack.store.format.records import Actor, TableGroup
from blackjack.store.play.tournaments import tournament_of
from blackjack.store.snapshot import Snapshot


def readable_round(snapshot: Snapshot, caller: Caller, id: str) -> Round:
    round = snapshot.round(id)
    if round is None or not caller.may_read(snapshot, round):
        raise not_found("round")
    return round


def readable_table(snapshot: Snapshot, caller: Caller, id: str) -> Table:
    table = snapshot.table(id)
    if table is None or not caller.may_see(snapshot, table):
        raise not_found("table")
    return table


def viewing_player(host: Host, caller: Caller) -> str | None:
    """The player whose view the caller gets, or None for a spectator's.

    Only the service plays a bot. A token or a `Player-Id` with the bot's id must not see its face-down card.
    """
    return None if host.has_bot(caller.player) and not caller.is_bot else caller.player


def show_round(snapshot: Snapshot, caller: Caller, round: Round, events_after: int | None = None) -> View:
    host = host_of(snapshot, round)
    player = viewing_player(host, caller)
    if player is None:
        viewer = Viewer(snapshot.now, snapshot.book.live)
    else:
        viewer = Viewer(
            snapshot.now,
            snapshot.book.live,
            player,
            host.purse(snapshot, player, round.currency),
            seated=host.has_player(player),
            may_play=caller.may_play(tournament_of(snapshot, round) or round),
            kicked=host.has_kicked(player),
        )
    events = [] if events_after is None else _events(snapshot, round, player, events_after)
    return round_view(round, snapshot.rules_in_use(round.ruleset), host.carryover.next_seed, viewer, events)


def show_round_events(snapshot: Snapshot, caller: Caller, id: str, after: int) -> list[View]:
    """A round's events as the caller may see them.

    They include any events of its table that the same steps caused.
    """
    round = readable_round(snapshot, caller, id)
    return _events(snapshot, round, viewing_player(host_of(snapshot, round), caller), after)


def _events(snapshot: Snapshot, round: Round, viewer: str | None, after: int) -> list[View]:
    batches = snapshot.round_log(round.id, after)
    return [event for batch in batches for event in batch_view(batch, round.id, viewer, after)]


def show_table(snapshot: Snapshot, caller: Caller, table: Table) -> View:
    round = snapshot.round(table.round)
    shown = show_round(snapshot, caller, round) if round else None
    view = table_view(table, shown, snapshot.book.live, _invite_code(snapshot, caller, table))
    if caller.player is None and table.status == "closing":
        view["closing"] = True
    return view


def _invite_code(snapshot: Snapshot, caller: Caller, table: Table) -> str | None:
    """A private table's code, if the caller is the operator or a person who sits there."""
    if not table.settings.private or table.status != "open":
        return None
    seat = table.seat(caller.player)
    if caller.player and (seat is None or seat.kicked or seat.is_bot):
        return None
    if table.overflow_of is None:
        return table.invite_code
    group = snapshot.get(keys.table_group(table.overflow_of), TableGroup)
    return group.invite_code if group else None


def actor_view(actor: Actor, key_name: str | None) -> View:
    request_id = "req_" + actor.request.hex() if actor.request else None
    return {
        "type": actor.type,
        "key": actor.key,
        "key_name": key_name,
        "name": actor.name,
        "player": actor.player,
        "request_id": request_id,
    }
