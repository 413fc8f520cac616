"""Creates, reads, leaves and closes tables. Joining one is in `seats.py`."""

from functools import partial

from msgspec.structs import replace

from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import Close, Command, Join, Leave
from blackjack.engine.play.legal import suspended
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.step import archived, disabled
from blackjack.engine.table.state import Table, TableSettings
from blackjack.engine.views.view import View
from blackjack.service.access.hourly import UNLIMITED, Allowance
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.hosts import TableHost, new_seed
from blackjack.service.core.invitations import let_in
from blackjack.service.core.presenting import readable_table, show_round, show_table
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.play.game_choice import (
    NO_CHOICE,
    GameChoice,
    chosen_game,
    document_to_play,
    settle_choice,
)
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.play import invites, table_groups
from blackjack.store.saving import save_table, schedule, schedule_now
from blackjack.store.snapshot import Snapshot

_CHOSEN_BY_PLAYERS = ("name", "seats", "private", *GameChoice._fields)


def create_table(
    request: Request,
    settings: TableSettings,
    allowance: Allowance = UNLIMITED,
    choice: GameChoice = NO_CHOICE,
) -> Reply:
    caller = request.caller
    by_live_player = caller.book.live and caller.player is not None
    if by_live_player:
        _check_live_players_table(caller, settings)
    check_privacy(settings)
    choice = settle_choice(caller, choice)

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        if caller.player and snapshot.purse(caller.player, settings.currency).suspended:
            raise suspended()
        table = new_table(snapshot, _playable_settings(snapshot, caller, settings, choice))
        if by_live_player and table.settings.bank == "house":
            raise ServiceRefusal(
                "forbidden", "The house banks this game, so only the operator creates its tables."
            )
        if settings.private:
            table.invite_code, table.owner = invites.new_code(), caller.player
            if caller.player:
                let_in(commit, caller.player, table)
                schedule(commit, keys.table(table.id), table.deadline(None))
        allowance.spend(commit)
        save_table(commit, table)
        return Effect(keys.table(table.id), 201)

    names = [document_to_play(choice, settings.ruleset), *caller.own_account, *allowance.names]
    return transact(request, names, decide, partial(present_to_creator, caller))


def _check_live_players_table(caller: Caller, settings: TableSettings) -> None:
    """Refuses what a live player may not choose. A banker who set the clocks could collect forfeits."""
    if caller.token is None or caller.token.games is None:
        detail = (
            "In live mode tables are created with a key and no Player-Id, or with a token that has games."
        )
        raise ServiceRefusal("forbidden", detail)
    if not settings.private:
        raise ServiceRefusal(
            "forbidden", "In live mode a player creates only private tables. Send private: true."
        )
    usual = TableSettings()
    for name in TableSettings.__struct_fields__:
        if name not in _CHOSEN_BY_PLAYERS and getattr(settings, name) != getattr(usual, name):
            detail = f"In live mode a player sets only a table's name and seats. Leave {name} out."
            raise ServiceRefusal("forbidden", detail)


def _playable_settings(
    snapshot: Snapshot, caller: Caller, settings: TableSettings, choice: GameChoice
) -> TableSettings:
    """The settings with what the game fixes filled in. Refuses a game or rule set that takes no tables."""
    if choice.game:
        game = chosen_game(snapshot, caller, choice)
        if not game.enabled:
            raise disabled()
        return replace(settings, game=game.id, ruleset=game.ruleset, currency=game.currency, bank=game.bank)
    caller.require_may_play(settings)
    if snapshot.rules(settings.ruleset) is None:
        raise not_found("rule set")
    if snapshot.is_archived(settings.ruleset):
        raise archived()
    return settings


def check_privacy(settings: TableSettings) -> None:
    if settings.private and settings.listed:
        raise invalid([Flaw("/listed", "A private table is in no list but its players'. Leave listed out.")])


def new_table(snapshot: Snapshot, settings: TableSettings, overflow_of: str | None = None) -> Table:
    id = ids.new_table_id(snapshot.now_us)
    return Table(id, settings, Carryover(new_seed(snapshot)), snapshot.now, overflow_of=overflow_of)


def command_table(request: Request, id: str, command: Command) -> Reply:
    """A player's leave, or the operator's close."""
    caller = request.caller

    def decide(commit: Commit) -> Effect:
        table = readable_table(commit.snapshot, caller, id)
        seat = table.seat(caller.player)
        if (
            isinstance(command, Leave)
            and table.settings.private
            and seat
            and not (seat.kicked or seat.is_bot)
        ):
            # An account keeps only its latest invitations. Renew this one, so that the player can still see
            # the table after leaving it.
            let_in(commit, seat.player, table)
        try:
            TableHost(table).play(commit, None, [command])
        except Refusal as refusal:
            if refusal.code == "price_changed" and (round := commit.snapshot.round(table.round)):
                refusal.facts["round"] = show_round(commit.snapshot, caller, round)
            raise
        if isinstance(command, Close) and table.settings.overflow and table.status == "open":
            # An overflow table closes when it is next read. Have the sweeper read each, in case no request
            # does.
            schedule_now(
                commit, [*map(keys.table, table_groups.overflow_tables_of(request.redis, caller.book, id))]
            )
        return Effect(keys.table(id))

    return transact(request, [keys.table(id), *caller.own_account], decide, partial(present_table, caller))


def get_table(request: Request, id: str) -> Reply:
    caller, name = request.caller, keys.table(id)
    snapshot = catch_up_and_load(request, [name, *caller.own_account])
    return Reply(present_table(caller, snapshot, Effect(name)))


def check_join(caller: Caller, table: Table, command: Join) -> None:
    risks_real_money = caller.book.live and table.settings.bank == "players"
    if risks_real_money and command.bank_limit is None and table.seat(command.player) is None:
        detail = "Players bank at this table. Say the most that you will risk in a round, or 0 never to bank."
        raise invalid([Flaw("/bank_limit", detail)])


def present_to_creator(caller: Caller, snapshot: Snapshot, effect: Effect) -> View:
    """The table with its invite code, which its creator sees even without a seat."""
    table = readable_table(snapshot, caller, effect.id)
    return show_table(snapshot, caller, table) | {"invite_code": table.invite_code}


def present_table(caller: Caller, snapshot: Snapshot, effect: Effect) -> View:
    return show_table(snapshot, caller, readable_table(snapshot, caller, effect.id))
