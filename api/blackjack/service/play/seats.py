"""Seats a player at a table or in its table group, and kicks and bans players."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

from msgspec.structs import replace

from blackjack.engine.commands import Join, Kick
from blackjack.engine.refusal import Refusal
from blackjack.engine.step import archived
from blackjack.engine.table.state import Table
from blackjack.service.access.hourly import UNLIMITED, Allowance
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.hosts import TableHost
from blackjack.service.core.invitations import let_in, shut_out
from blackjack.service.core.presenting import readable_table
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.play.tables import check_join, new_table, present_table
from blackjack.service.transaction import Effect, Unread, transact_reading_more
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import protections
from blackjack.store.history import inspection
from blackjack.store.play import invites, table_groups
from blackjack.store.saving import announce_ban, confirm_protections, save_account, save_table
from blackjack.store.snapshot import Snapshot

MOST_OVERFLOW_TABLES = 10_000
MOST_BANS = 100
"""The most tables that one player can be banned from. The bans are stored in the player's account."""


def join(request: Request, id: str, command: Join, allowance: Allowance = UNLIMITED) -> Reply:
    caller = request.caller

    def decide(commit: Commit) -> Effect:
        return _seat(request, commit, readable_table(commit.snapshot, caller, id), command, allowance)

    return _transact(request, [*_names_to_join(id), *caller.own_account, *allowance.names], decide)


def join_by_code(request: Request, typed: str, command: Join, allowance: Allowance = UNLIMITED) -> Reply:
    caller, code = request.caller, invites.normalised(typed)
    found = invites.look_up(request.redis, caller.book, request.player, code)
    named = _names_to_join(found.table) if found.table else []

    # The refusals wait for `decide`, so that a repeat is answered even if its code has since been replaced.
    def decide(commit: Commit) -> Effect:
        if found.wait_seconds:
            detail = (
                f"A player may try {invites.WRONG_CODES_AN_HOUR} wrong codes an hour. "
                f"Try again in {ceil(found.wait_seconds / 60)} min."
            )
            raise ServiceRefusal("rate_limited", detail, retry_after=found.wait_seconds)
        table = commit.snapshot.table(found.table) if found.table else None
        if table is None or table.invite_code != code or caller.is_banned(commit.snapshot, table):
            raise ServiceRefusal("not_found", "No table has this code. Check it, or ask for the latest one.")
        let_in(commit, request.player, table)
        caller.require_token_allows(commit.snapshot, named, None)
        return _seat(request, commit, table, command, allowance)

    return _transact(request, [*named, *caller.own_account, *allowance.names], decide)


def _names_to_join(id: str) -> list[str]:
    """The documents to read for a join. The group's has the invite code for a new overflow table."""
    return [keys.table(id), keys.table_group(id)]


def _seat(request: Request, commit: Commit, table: Table, command: Join, allowance: Allowance) -> Effect:
    caller = request.caller
    if caller.token and caller.token.display_name is not None:
        command = replace(command, display_name=caller.token.display_name)
    if table.is_in_group and table.status == "open":
        table = _choose_table(request, commit, table)
        if table.status != "open":
            return Effect(keys.table(table.id))  # The player is finishing a round at a closing table.
    check_join(caller, table, command)
    account_of(commit, command.player)
    if TableHost(table).play(commit, None, [command]).batch.events:
        allowance.spend(commit)
    return Effect(keys.table(table.id))


def kick(request: Request, id: str, player: str, ban: bool | None) -> Reply:
    """Removes the player from whichever table of the group they sit at. To set `ban`, they need no seat."""

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        named = readable_table(snapshot, request.caller, id)
        table = table_of(request, snapshot, named, player)
        if table is None and ban is None:
            detail = "This player has no seat at this table. To keep them from taking one, send ban: true."
            raise Refusal("not_seated", detail)
        if table:
            TableHost(table).play(commit, None, [Kick(player)])
        if table or ban:
            shut_out(commit, player, named)
        if ban:
            _ban(request, commit, named.group_id, player)
        elif ban is not None:
            _lift_ban(commit, named.group_id, player)
        return Effect(keys.table(id))

    return _transact(request, [keys.table(id), keys.account(player)], decide)


def table_of(request: Request, snapshot: Snapshot, named: Table, player: str) -> Table | None:
    """The table at which the player sits: the named one, or another of its group."""
    if named.seat(player):
        return named
    if not named.is_in_group:
        return None
    # Read the account, so that the commit fails if the player sits down meanwhile.
    snapshot.account(player)
    seated_at = table_groups.survey(request.redis, snapshot.book, named.group_id, player).seated_at
    return _with_seat_of(snapshot, seated_at, player) if seated_at else None


def _transact(request: Request, names: Sequence[str], decide: Callable[[Commit], Effect]) -> Reply:
    return transact_reading_more(request, names, decide, partial(present_table, request.caller))


def _with_seat_of(snapshot: Snapshot, id: str, player: str) -> Table:
    table = snapshot.table(id)
    if table is None or table.seat(player) is None:
        raise Unread([keys.table(id)])
    return table


def _choose_table(request: Request, commit: Commit, named: Table) -> Table:
    """The table of the group where the player sits, or else the overflow table named, or else the fullest."""
    snapshot, player = commit.snapshot, request.player
    if named.overflow_of or named.seat(player):
        return table_of(request, snapshot, named, player) or named
    # Ask for one more overflow table than was read so far, since each of those may have no seat to give.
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
            raise Unread(map(keys.table, survey.with_room[:tried]))
        if (overflow_table := snapshot.table(id)) and rank(overflow_table) < table_groups.FULL:
            return min(named, overflow_table, key=rank)
    return (
        named
        if rank(named) < table_groups.FULL
        else _new_overflow_table(commit, named, survey.overflow_count)
    )


def _new_overflow_table(commit: Commit, first: Table, overflow_count: int) -> Table:
    if overflow_count >= MOST_OVERFLOW_TABLES:
        raise Refusal(
            "table_full", f"This table and its {MOST_OVERFLOW_TABLES} overflow tables are full. Join another."
        )
    if first.settings.game is None and commit.snapshot.is_archived(first.settings.ruleset):
        raise archived()
    overflow_table = new_table(
        commit.snapshot, replace(first.coming_settings, overflow=False), overflow_of=first.id
    )
    # The first table is written too, so that this commit conflicts with any other that adds a table to the
    # group or closes it.
    save_table(commit, first)
    save_table(commit, overflow_table)
    return overflow_table


def _ban(request: Request, commit: Commit, group_id: str, player: str) -> None:
    account = account_of(commit, player)
    bans = account.banned_from
    if group_id in bans:
        confirm_protections(commit, player, [protections.ban(group_id)])
        return
    if len(bans) >= MOST_BANS:
        bans = _still_open(request, bans)
    if len(bans) >= MOST_BANS:
        detail = f"This player is banned from {MOST_BANS} open tables. Lift a ban, or suspend them."
        raise ServiceRefusal("too_many_bans", detail)
    save_account(commit, replace(account, banned_from=[*bans, group_id]))
    announce_ban(commit, player)
    commit.add_feed_event("player.banned", {"table": group_id}, player)


def _still_open(request: Request, tables: list[str]) -> list[str]:
    found = inspection.readable(request.redis, request.caller.book, [*map(keys.table, tables)], Table)
    return [table.id for table, _ in found.values() if table.status != "closed"]


def _lift_ban(commit: Commit, group_id: str, player: str) -> None:
    account = commit.snapshot.account(player)
    if account and group_id in account.banned_from:
        save_account(
            commit, replace(account, banned_from=[id for id in account.banned_from if id != group_id])
        )
        commit.add_feed_event("player.unbanned", {"table": group_id}, player)
