"""Finding a player a seat, at a table or in its family, and putting them out of it."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from blackjack.engine.commands import Join, Kick
from blackjack.engine.refusal import Refusal
from blackjack.engine.step import archived
from blackjack.engine.table.state import Table
from blackjack.service.access.hourly import UNLIMITED, Allowance
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.hosts import TableHost
from blackjack.service.core.presenting import readable_table
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.money.players import account_of
from blackjack.service.play.tables import check_join, new_table, present_table
from blackjack.service.transaction import Attempts, Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.history import inspection
from blackjack.store.play import table_groups
from blackjack.store.saving import announce_ban, save_account, save_table
from blackjack.store.snapshot import Snapshot

MOST_OVERFLOW_TABLES = 10_000
MOST_BANS = 100
"""Of one player, whose account keeps them."""


class _Unread(Exception):
    """The decision turns on tables of the family that the snapshot lacks, or shows as they no longer are."""

    def __init__(self, *tables: str) -> None:
        self.names = [*map(keys.table, tables)]


def join(request: Request, id: str, command: Join, allowance: Allowance = UNLIMITED) -> Reply:
    caller = request.caller
    if caller.token and caller.token.display_name is not None:
        command = replace(command, display_name=caller.token.display_name)

    def decide(commit: Commit) -> Effect:
        table = readable_table(commit.snapshot, caller, id)
        if table.has_family and table.status == "open":
            table = _choose_table(request, commit, table)
            if table.status != "open":
                return Effect(keys.table(table.id))  # Theirs is closing, and they have a round to finish.
        check_join(caller, table, command)
        account_of(commit, command.player)
        if TableHost(table).play(commit, None, [command]).batch.events:
            allowance.spend(commit)
        return Effect(keys.table(table.id))

    return _transact(request, [keys.table(id), *caller.own_account, *allowance.names], decide)


def kick(request: Request, id: str, player: str, ban: bool | None) -> Reply:
    """From whichever table of the family they sit at. With `ban` either way, they need no seat."""

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        named = readable_table(snapshot, request.caller, id)
        table = table_of(request, snapshot, named, player)
        if table is None and ban is None:
            detail = "This player has no seat at this table. To keep them from taking one, send ban: true."
            raise Refusal("not_seated", detail)
        if table:
            TableHost(table).play(commit, None, [Kick(player)])
        if ban:
            _ban(request, commit, named.family, player)
        elif ban is not None:
            _lift_ban(commit, named.family, player)
        return Effect(keys.table(id))

    return _transact(request, [keys.table(id), keys.account(player)], decide)


def table_of(request: Request, snapshot: Snapshot, named: Table, player: str) -> Table | None:
    """The table at which they sit: the named one, or another of its family."""
    if named.seat(player):
        return named
    if not named.has_family:
        return None
    # So that the commit fails if they sit down meanwhile.
    snapshot.account(player)
    seated_at = table_groups.survey(request.redis, snapshot.book, named.family, player).seated_at
    return _with_seat_of(snapshot, seated_at, player) if seated_at else None


def _transact(request: Request, names: Sequence[str], decide: Callable[[Commit], Effect]) -> Reply:
    wanted, attempts = [*names], iter(Attempts())
    while True:
        next(attempts)
        try:
            return transact(request, wanted, decide, partial(present_table, request.caller))
        except _Unread as unread:
            wanted = [*names, *unread.names]


def _with_seat_of(snapshot: Snapshot, id: str, player: str) -> Table:
    table = snapshot.table(id)
    if table is None or table.seat(player) is None:
        raise _Unread(id)
    return table


def _choose_table(request: Request, commit: Commit, named: Table) -> Table:
    """Their own, if they have a seat in the family. Otherwise a twin that they named, or the best one."""
    snapshot, player = commit.snapshot, request.player
    if named.overflow_of or named.seat(player):
        return table_of(request, snapshot, named, player) or named
    # One more than the twins already read, any of which may turn out not to take them.
    count = sum(keys.parse(name)[0] == "table" for name in snapshot.stored)
    survey = table_groups.survey(request.redis, snapshot.book, named.id, player, count)
    if survey.seated_at:
        return _with_seat_of(snapshot, survey.seated_at, player)

    def rank(table: Table) -> int:
        round = snapshot.round(table.round)
        has_quit = round is not None and round.is_open and round.has_stake(player)
        return table_groups.FULL if has_quit else table_groups.rank(table, round)

    for tried, id in enumerate(survey.with_room, 1):
        if keys.table(id) not in snapshot.stored:
            raise _Unread(*survey.with_room[:tried])
        if (twin := snapshot.table(id)) and rank(twin) < table_groups.FULL:
            return min(named, twin, key=rank)
    return named if rank(named) < table_groups.FULL else _new_twin(commit, named, survey.twins)


def _new_twin(commit: Commit, first: Table, twins: int) -> Table:
    if twins >= MOST_OVERFLOW_TABLES:
        raise Refusal(
            "table_full", f"This table and its {MOST_OVERFLOW_TABLES} twins are full. Join another."
        )
    if commit.snapshot.is_archived(first.settings.ruleset):
        raise archived()
    twin = new_table(commit.snapshot, replace(first.settings, overflow=False), overflow_of=first.id)
    # Writing the first table too keeps two newcomers from making a twin each, and a close from missing one.
    save_table(commit, first)
    save_table(commit, twin)
    return twin


def _ban(request: Request, commit: Commit, family: str, player: str) -> None:
    account = account_of(commit, player)
    bans = account.banned_from
    if family in bans:
        return
    if len(bans) >= MOST_BANS:
        bans = _still_open(request, bans)
    if len(bans) >= MOST_BANS:
        detail = f"This player is banned from {MOST_BANS} open tables. Lift a ban, or suspend them."
        raise ServiceRefusal("too_many_bans", detail)
    save_account(commit, replace(account, banned_from=[*bans, family]))
    announce_ban(commit, player)
    commit.tell_feed("player.banned", {"table": family}, player)


def _still_open(request: Request, tables: list[str]) -> list[str]:
    found = inspection.readable(request.redis, request.caller.book, [*map(keys.table, tables)], Table)
    return [table.id for table, _ in found.values() if table.status != "closed"]


def _lift_ban(commit: Commit, family: str, player: str) -> None:
    account = commit.snapshot.account(player)
    if account and family in account.banned_from:
        save_account(commit, replace(account, banned_from=[id for id in account.banned_from if id != family]))
        commit.tell_feed("player.unbanned", {"table": family}, player)
