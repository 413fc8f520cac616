"""The host of the rounds at a shared table."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import CatchUp, ChangeSettings, Close, Command, Open
from blackjack.engine.round import Round
from blackjack.engine.step import Step, is_due
from blackjack.engine.table import bots
from blackjack.engine.table import step as table_game
from blackjack.engine.table.state import CHANGEABLE, Table, TableSettings
from blackjack.engine.table.suspension import suspended_parties
from blackjack.service.core.hosts.base import Host
from blackjack.service.core.hosts.bot_limits import with_bots_bets_capped
from blackjack.service.core.hosts.steps import engine_context, save_step
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import TableGroup, TableLogEntry
from blackjack.store.payment import Payment, Play
from blackjack.store.saving import save_table, schedule
from blackjack.store.snapshot import Snapshot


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

    def deadline(self, snapshot: Snapshot, round: Round | None) -> int | None:
        return _deadline_or_bot_move(
            self._table.deadline(round, snapshot.seats_kept_until), self._table, round
        )

    def is_due(self, snapshot: Snapshot, round: Round | None) -> bool:
        if round and round.id != self._table.round:
            # Nothing falls due on an earlier round, so it can be read even if the present one is damaged.
            return False
        if self._must_close(snapshot) or self._new_settings(snapshot):
            return True
        if self._is_behind_its_game(snapshot, round):
            return True
        if round and is_due(round, snapshot.now, snapshot.epoch):
            return True
        purse = partial(snapshot.purse, currency=self._table.settings.currency)
        if round and suspended_parties(round, purse):
            return True
        if any(purse(seat.player).suspended for seat in self._table.spare_bots(round)):
            return True
        deadline = self._table.deadline(round, snapshot.seats_kept_until)
        return deadline is not None and deadline <= snapshot.now

    def play(self, commit: Commit, round: Round | None, commands: Sequence[Command]) -> Step[Any]:
        table, snapshot = self._table, commit.snapshot
        round = round or snapshot.round(table.round)
        payment = Payment(table.settings.currency, Play(commands[0], table, round))
        commit.payments.append(payment)
        # A table's rounds must be in the order of their ids, so an id that is too old is not used.
        if commit.new_round_id and commit.new_round_id <= (table.round or ""):
            commit.new_round_id = None
        context = engine_context(commit, table.settings.ruleset, table.settings.currency, table.settings.game)
        if isinstance(commands[0], Open | CatchUp):
            commit.expect_same_pause()
        if isinstance(commands[0], CatchUp) and self._must_close(snapshot):
            commands = [Close(), *commands]
        elif isinstance(commands[0], CatchUp) and (settings := self._new_settings(snapshot)):
            commands = [ChangeSettings(settings), *commands]
        step = table_game.step(with_bots_bets_capped(snapshot, table), round, commands, context)
        if step.round:
            save_step(commit, step.round, step, payment)
        if step.round or step.host != table:
            save_table(commit, step.host, TableLogEntry(step.round.id if step.round else None, step.batch))
            deadline = _deadline_or_bot_move(step.deadline, step.host, step.round or round)
            schedule(commit, keys.table(table.id), deadline, before=self.deadline(snapshot, round))
        return step

    def save_carryover(self, commit: Commit, carryover: Carryover) -> None:
        if not self.is_closed:
            save_table(commit, replace(self._table, place=carryover))

    def _new_settings(self, snapshot: Snapshot) -> TableSettings | None:
        """The settings that an overflow table must take from its group, or None if it has them already."""
        table = self._table
        if table.status != "open":
            return None
        settings = table.coming_settings
        group = snapshot.get(keys.table_group(table.overflow_of), TableGroup) if table.overflow_of else None
        if group and group.settings:
            settings = settings.taking(CHANGEABLE, group.settings)
        return None if settings == table.coming_settings else settings

    def _is_behind_its_game(self, snapshot: Snapshot, round: Round | None) -> bool:
        """True between rounds, if the table's game has had new rules since the last one ended."""
        settings = self._table.settings
        if settings.game is None or self._table.status != "open" or (round and round.is_open):
            return False
        return snapshot.game_in_use(settings.game).ruleset != settings.ruleset

    def _must_close(self, snapshot: Snapshot) -> bool:
        """True for an open overflow table whose group's first table has been closed."""
        first = self._table.overflow_of
        return (
            first is not None
            and self._table.status == "open"
            and not snapshot.get(keys.table_group(first), TableGroup)
        )


def _deadline_or_bot_move(deadline: int | None, table: Table, round: Round | None) -> int | None:
    """The deadline, or the time of a bot's next move if that comes first."""
    move = bots.next_move(table, round)
    return min(deadline, move[1]) if deadline and move else deadline
