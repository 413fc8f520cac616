"""Changes open tables: their settings, their invite codes, and their rules when their game changes."""

import itertools
from functools import partial
from typing import Any

from msgspec.structs import replace

from blackjack.engine.commands import ChangeSettings
from blackjack.engine.refusal import Refusal
from blackjack.engine.table.draft import table_closed
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.service.access.hourly import UNLIMITED, Allowance
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.hosts import TableHost
from blackjack.service.core.presenting import readable_table
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.play.tables import check_privacy, present_table, present_to_creator
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from blackjack.store.outbox import table_events
from blackjack.store.play import deadlines, invites, table_groups
from blackjack.store.saving import announce_table, save_group, save_table, schedule, schedule_now
from blackjack.store.snapshot import load

_MS_BETWEEN_VISITS = 5
"""Visits to a game's tables are spread out, so that thousands of them delay no player's clock."""


def update_table(request: Request, id: str, **changes: Any) -> Reply:
    caller = request.caller

    def decide(commit: Commit) -> Effect:
        table = readable_table(commit.snapshot, caller, id)
        _require_changeable(table)
        settings = replace(table.coming_settings, **changes)
        check_privacy(settings)
        if settings != table.coming_settings:
            table = TableHost(table).play(commit, None, [ChangeSettings(settings)]).host
            table_events.add_update_event(commit, table)
            if settings.overflow:
                save_group(commit, table)
                # An overflow table takes the change when it is next read, so have the sweeper read each.
                others = table_groups.overflow_tables_of(request.redis, caller.book, id)
                schedule_now(commit, [*map(keys.table, others)])
        return Effect(keys.table(id))

    return transact(request, [keys.table(id), keys.table_group(id)], decide, partial(present_table, caller))


def replace_invite_code(request: Request, id: str, allowance: Allowance = UNLIMITED) -> Reply:
    caller = request.caller

    def decide(commit: Commit) -> Effect:
        table = readable_table(commit.snapshot, caller, id)
        if not table.settings.private:
            raise Refusal("action_not_allowed", "Only a private table has a code. Share this one's id.")
        _require_changeable(table)
        if caller.player not in (None, table.owner):
            raise ServiceRefusal("forbidden", "Only the table's creator or the operator replaces its code.")
        allowance.spend(commit)
        table = replace(table, invite_code=invites.new_code())
        save_table(commit, table)
        if table.settings.overflow:
            save_group(commit, table)
            for other in table_groups.overflow_tables_of(request.redis, caller.book, id):
                announce_table(commit, other)
        commit.add_feed_event("table.invite_replaced", {"table": id})
        return Effect(keys.table(id))

    names = [keys.table(id), keys.table_group(id), *caller.own_account, *allowance.names]
    return transact(request, names, decide, partial(present_to_creator, caller))


def wake_tables_of_game(redis: Redis, book: Book, name: str) -> None:
    """Has the sweepers visit each table of a game that has new rules, so that an idle one takes them too.

    `name` is the game's document. It is safe to repeat.
    """
    commit = Commit(load(redis, book, [name]))
    _, game = keys.parse(name)
    visit_at = itertools.count(commit.snapshot.now, _MS_BETWEEN_VISITS)
    for members in inspection.index_pages(redis, book, keys.game_tables(game)):
        times = {keys.table(ids.TABLE + member): next(visit_at) for member in members}
        deadlines.bring_forward(redis, book, times)
    # If the game has changed again meanwhile, this commit fails and the deadline stays.
    commit.expect(name)
    schedule(commit, name, None)
    commit.send(redis)


def _require_changeable(table: Table) -> None:
    if table.status != "open":
        raise table_closed()
    if table.overflow_of:
        detail = f"This is an overflow table, which follows its first table. Change {table.overflow_of}."
        raise Refusal("action_not_allowed", detail)
