"""Ejecting a suspended or excluded player: revoking their tokens, and kicking them from every table.

Each table takes a commit of its own. So the commit that suspends the player also sets a deadline, which is
removed after the last kick. If the request does not get that far, a sweeper finishes the work.
"""

from contextlib import suppress
from itertools import chain, islice

from msgspec.structs import replace

from blackjack.engine.commands import Kick
from blackjack.engine.table.state import Table
from blackjack.service.core.caller import Request
from blackjack.service.core.hosts import TableHost
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Account
from blackjack.store.history import inspection
from blackjack.store.play.deadlines import LEASE_MS
from blackjack.store.saving import save_revocation, schedule
from blackjack.store.snapshot import Snapshot, load


class _NoKickNeeded(Exception):
    """The player has left the table, has been kicked from it already, or may play again."""


def begin(commit: Commit, player: str) -> None:
    """Revokes the player's tokens, in the commit that suspends or excludes them. Call `finish` afterwards."""
    save_revocation(commit, commit.snapshot.need(keys.account(player), Account))
    schedule(commit, keys.ejection(player), commit.snapshot.now + LEASE_MS)


def finish(request: Request, player: str, most_tables: int | None = None) -> None:
    """Kicks the player from their tables, if an ejection is under way. It is safe to repeat.

    The deadline stays if they sit at more than `most_tables`. It also stays if a table is damaged, and then
    `Unreadable` is raised once the other tables are done.
    """
    redis, book, deadline = request.redis, request.caller.book, keys.ejection(player)
    if inspection.absent_from(redis, book, keys.DEADLINES, [deadline]):
        return
    # The credit sender delivers any refunds, so that a slow wallet cannot hold up the next kick.
    request = replace(request, idempotency_key=None, wallets=None)
    snapshot = load(redis, book, [keys.account(player)])
    seats = chain.from_iterable(inspection.index_pages(redis, book, keys.player_tables(player)))
    damage = None
    for member in islice(seats, most_tables):
        try:
            _kick(request, ids.TABLE + member, player)
        except Unreadable as error:
            damage = error
    if damage:
        raise damage
    if next(seats, None) is None:
        # The account is looked at so that this commit fails if the player has been ejected again since.
        snapshot.account(player)
        commit = Commit(snapshot)
        schedule(commit, deadline, None)
        commit.send(redis)


def _kick(request: Request, id: str, player: str) -> None:
    def decide(commit: Commit) -> Effect:
        table = commit.snapshot.table(id)
        seat = table.seat(player) if table else None
        if table is None or seat is None or seat.kicked or not _is_kept_out(commit.snapshot, player, table):
            raise _NoKickNeeded
        TableHost(table).play(commit, None, [Kick(player)])
        return Effect(keys.table(id))

    with suppress(_NoKickNeeded):
        transact(request, [keys.table(id)], decide, lambda *_: {})


def _is_kept_out(snapshot: Snapshot, player: str, table: Table) -> bool:
    """Whether the player may not keep their seat.

    A seated player can be banned or being erased only if that was applied again after Redis went back.
    """
    account = snapshot.need(keys.account(player), Account)
    return bool(
        account.suspension_at(snapshot.now) or account.erasure or table.group_id in account.banned_from
    )
