"""Where a round is played. A host runs the engine on a snapshot, and puts all that it did into a commit."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from blackjack.engine import solo
from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import CatchUp, Close, Command, Open
from blackjack.engine.draft import Context
from blackjack.engine.round import Round, Seed
from blackjack.engine.step import Step, is_due
from blackjack.engine.table import bots
from blackjack.engine.table import step as table_game
from blackjack.engine.table.state import Table
from blackjack.engine.table.suspension import suspended_parties
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets.passing import begin_passing_at, begin_passing_solo, pay_out, take_in
from blackjack.store.format import ids
from blackjack.store.format.records import Account, Posting, TableGroup, TableLogEntry
from blackjack.store.keys import Book
from blackjack.store.limits.allowances import clear_undealt_rounds
from blackjack.store.limits.losses import hold_to_limits
from blackjack.store.saving import save_account, save_round, save_table, schedule
from blackjack.store.snapshot import Snapshot

_draw_seed = partial(os.urandom, 32)


class Host(ABC):
    carryover: Carryover
    is_closed = False
    """It will never deal again, so it never changes."""

    @abstractmethod
    def has_player(self, player: str) -> bool:
        """Whether a player who may read its round is one of those who play here."""

    def has_kicked(self, player: str) -> bool:
        """Whether they stay only until the round ends, by the operator's word."""
        return False

    def has_bot(self, player: str | None) -> bool:
        """Whether this player sits here as a bot."""
        return False

    @abstractmethod
    def deadline(self, round: Round | None) -> int | None:
        """When a sweeper next has work here: the clock's, or a bot's."""

    @abstractmethod
    def is_due(self, snapshot: Snapshot, round: Round | None) -> bool:
        """Whether `CatchUp` has work to do."""

    @abstractmethod
    def play(self, commit: Commit, round: Round | None, commands: Sequence[Command]) -> Step[Any]:
        """`round` is the one that the commands name. Without it they go to the host itself."""

    @abstractmethod
    def save_carryover(self, commit: Commit, carryover: Carryover) -> None: ...


class SoloHost(Host):
    """A player's own account, where they play against the house."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self.carryover = account.solo.place
        self.is_closed = account.erasure is not None

    def has_player(self, player: str) -> bool:
        return player == self._account.player

    def deadline(self, round: Round | None) -> int | None:
        return round.deadline if round else None

    def is_due(self, snapshot: Snapshot, round: Round | None) -> bool:
        return round is not None and is_due(round, snapshot.now, snapshot.epoch)

    def play(self, commit: Commit, round: Round | None, commands: Sequence[Command]) -> Step[Any]:
        account, game = self._account, round or commands[0]
        assert isinstance(game, Round | Open)
        if game.currency in commit.snapshot.external_currencies:
            begin_passing_solo(commit, account.solo, game)
        step = solo.step(account.solo, round, commands, _context(commit, game.ruleset, game.currency))
        assert step.round is not None
        if step.host != account.solo:
            save_account(commit, replace(account, solo=step.host))
        _save_round(commit, step.round, step)
        schedule(commit, keys.round(step.round.id), step.deadline)
        return step

    def save_carryover(self, commit: Commit, carryover: Carryover) -> None:
        account = self._account
        save_account(commit, replace(account, solo=replace(account.solo, place=carryover)))


class TableHost(Host):
    def __init__(self, table: Table) -> None:
        self._table = table
        self.carryover = table.place
        self.is_closed = table.status == "closed"

    def has_player(self, player: str) -> bool:
        return self._table.seat(player) is not None

    def has_kicked(self, player: str) -> bool:
        seat = self._table.seat(player)
        return seat is not None and seat.kicked

    def has_bot(self, player: str | None) -> bool:
        seat = self._table.seat(player)
        return seat is not None and seat.is_bot

    def deadline(self, round: Round | None) -> int | None:
        return _with_bots(self._table.deadline(round), self._table, round)

    def is_due(self, snapshot: Snapshot, round: Round | None) -> bool:
        if round and round.id != self._table.round:
            # An earlier round owes nothing to the present one, and can be read even if that is damaged.
            return False
        if self._must_close(snapshot):
            return True
        if round and is_due(round, snapshot.now, snapshot.epoch):
            return True
        purse = partial(snapshot.purse, currency=self._table.settings.currency)
        if round and suspended_parties(round, purse):
            return True
        if any(purse(seat.player).suspended for seat in self._table.spare_bots(round)):
            return True
        deadline = self._table.deadline(round)
        return deadline is not None and deadline <= snapshot.now

    def play(self, commit: Commit, round: Round | None, commands: Sequence[Command]) -> Step[Any]:
        table, snapshot = self._table, commit.snapshot
        round = round or snapshot.round(table.round)
        if table.settings.currency in snapshot.external_currencies:
            begin_passing_at(commit, table, round, commands[0])
        context = _context(commit, table.settings.ruleset, table.settings.currency)
        if isinstance(commands[0], CatchUp) and self._must_close(snapshot):
            commands = [Close(), *commands]
        step = table_game.step(with_bots_bets_capped(snapshot, table), round, commands, context)
        if step.round:
            _save_round(commit, step.round, step)
        if step.round or step.host != table:
            save_table(commit, step.host, TableLogEntry(step.round.id if step.round else None, step.batch))
            deadline = _with_bots(step.deadline, step.host, step.round or round)
            schedule(commit, keys.table(table.id), deadline, before=self.deadline(round))
        return step

    def save_carryover(self, commit: Commit, carryover: Carryover) -> None:
        if not self.is_closed:
            save_table(commit, replace(self._table, place=carryover))

    def _must_close(self, snapshot: Snapshot) -> bool:
        """True for an open overflow table whose group's first table has been closed."""
        first = self._table.overflow_of
        return (
            first is not None
            and self._table.status == "open"
            and not snapshot.get(keys.table_group(first), TableGroup)
        )


def host_of(snapshot: Snapshot, round: Round) -> Host:
    if round.table:
        return TableHost(snapshot.need(keys.table(round.table), Table))
    return SoloHost(snapshot.need(keys.account(round.parties[0].player), Account))


def _host_of_round(snapshot: Snapshot, id: str) -> tuple[Host | None, Round | None]:
    round = snapshot.round(id)
    return (host_of(snapshot, round), round) if round else (None, None)


def _host_of_table(snapshot: Snapshot, id: str) -> tuple[Host | None, Round | None]:
    table = snapshot.table(id)
    return (TableHost(table), snapshot.round(table.round)) if table else (None, None)


def _host_of_account(snapshot: Snapshot, player: str) -> tuple[Host | None, Round | None]:
    account = snapshot.account(player)
    return (SoloHost(account) if account else None), None


HOST_FINDERS = {"round": _host_of_round, "table": _host_of_table, "player": _host_of_account}
"""How to find the host of each kind of document. Requests and the sweeper catch up every kind listed here."""
HOSTED = tuple(f"{kind}:" for kind in HOST_FINDERS)
"""Key prefixes of the documents that can have overdue deadlines."""


def host_named(snapshot: Snapshot, name: str) -> tuple[Host | None, Round | None]:
    """The host that a document is, or is played at, and the round: the named one, or a table's latest."""
    kind, id = keys.parse(name)
    find = HOST_FINDERS.get(kind)
    return find(snapshot, id) if find else (None, None)


def new_seed(snapshot: Snapshot) -> Seed:
    return Seed(_draw_seed(), snapshot.epoch)


def bots_bet_the_minimum(book: Book, table: Table) -> bool:
    """True for a live table where players bank. A banker has the edge, and could farm a bot's larger bets."""
    return book.live and table.settings.bank == "players"


def with_bots_bets_capped(snapshot: Snapshot, table: Table) -> Table:
    """Seating refuses a larger amount, but release 1.1.0 stored bots that have one."""
    if not bots_bet_the_minimum(snapshot.book, table):
        return table
    return bots.with_minimum_bets(table, snapshot.rules_in_use(table.settings.ruleset))


def _with_bots(deadline: int | None, table: Table, round: Round | None) -> int | None:
    move = bots.next_move(table, round)
    return min(deadline, move[1]) if deadline and move else deadline


def _context(commit: Commit, ruleset: str, currency: str) -> Context:
    snapshot, promised = commit.snapshot, commit.passing and commit.passing.funding.new_round
    return Context(
        now=snapshot.now,
        rules=snapshot.rules_in_use(ruleset),
        purse=lambda player: snapshot.purse(player, currency),
        epoch=snapshot.epoch,
        draw_seed=_draw_seed,
        new_round_id=lambda: promised or ids.new_round_id(snapshot.now_us),
        archived=snapshot.is_archived(ruleset),
    )


def _save_round(commit: Commit, round: Round, step: Step[Any]) -> None:
    before = commit.snapshot.round(round.id)
    # Betting ends with a deal, which uses the seed, or with a void, which shows it. Neither may commit on
    # another primary than the one that was read, because that one could still deal the same seed.
    commit.same_epoch = round.status != "betting" and (before is None or before.status == "betting")
    if round.cards_dealt and not (before and before.cards_dealt):
        clear_undealt_rounds(commit, round)
    hold_to_limits(commit, round, step.movements)
    if commit.passing:
        take_in(commit, commit.passing)
    for kind, player, amount in step.movements:
        commit.post(Posting(kind, player, amount, round.currency))
    if commit.passing:
        pay_out(commit, commit.passing, round, step.movements)
    for party in round.parties:
        earlier = before.party(party.player) if before else None
        if change := party.held - (earlier.held if earlier else 0):
            commit.change_in_play(party.player, round.currency, change)
    for player, best_win in step.best_wins.items():
        commit.require_headroom(player, round.currency, best_win)
    save_round(commit, round, step.batch, step.host.place.next_seed)
