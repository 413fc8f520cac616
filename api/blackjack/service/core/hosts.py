"""Where a round is played. A host runs the engine on a snapshot, and puts all that it did into a commit."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from blackjack.engine import solo
from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import CatchUp, ChangeSettings, Close, Command, Open
from blackjack.engine.draft import Context, GameTerms
from blackjack.engine.money import Purse
from blackjack.engine.round import Round, Seed
from blackjack.engine.rules import Rules
from blackjack.engine.step import Step, is_due
from blackjack.engine.table import bots
from blackjack.engine.table import step as table_game
from blackjack.engine.table.state import CHANGEABLE, Table, TableSettings
from blackjack.engine.table.suspension import suspended_parties
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.format.records import Account, TableGroup, TableLogEntry
from blackjack.store.keys import Book
from blackjack.store.limits.allowances import clear_undealt_rounds
from blackjack.store.limits.losses import hold_to_limits
from blackjack.store.payment import Payment, Play
from blackjack.store.saving import save_account, save_round, save_table, schedule
from blackjack.store.snapshot import Snapshot

_draw_seed = partial(os.urandom, 32)


class Host(ABC):
    carryover: Carryover
    is_closed = False
    """True if the host will never deal again, and so never changes."""

    @abstractmethod
    def has_player(self, player: str) -> bool:
        """Whether a player who may read its round is one of those who play here."""

    def has_kicked(self, player: str) -> bool:
        """Whether the operator has kicked this player, who stays only until the round ends."""
        return False

    def has_bot(self, player: str | None) -> bool:
        """Whether this player sits here as a bot."""
        return False

    @abstractmethod
    def deadline(self, snapshot: Snapshot, round: Round | None) -> int | None:
        """When a sweeper next has work here: a timeout, or a bot's move."""

    @abstractmethod
    def is_due(self, snapshot: Snapshot, round: Round | None) -> bool:
        """Whether `CatchUp` has work to do."""

    @abstractmethod
    def play(self, commit: Commit, round: Round | None, commands: Sequence[Command]) -> Step[Any]:
        """Runs the commands on `round`, or without one on the host itself.

        The step's stakes and payouts go into `commit.payments`, for the funding step to post.
        """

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

    def deadline(self, snapshot: Snapshot, round: Round | None) -> int | None:
        return round.deadline if round else None

    def is_due(self, snapshot: Snapshot, round: Round | None) -> bool:
        return round is not None and is_due(round, snapshot.now, snapshot.epoch)

    def play(self, commit: Commit, round: Round | None, commands: Sequence[Command]) -> Step[Any]:
        account, game = self._account, round or commands[0]
        assert isinstance(game, Round | Open)
        payment = Payment(game.currency, Play(commands[0], None, round))
        commit.payments.append(payment)
        # A lasting shoe's rounds must be in the order of their ids, so an id that is too old is not used.
        if (id := commit.new_round_id) and any(
            kept.dealt_at >= ids.milliseconds_of(ids.member(id)) for kept in self.carryover.shoes.values()
        ):
            commit.new_round_id = None
        if round is None:
            commit.expect_same_pause()
        # Only an opening reads the game. After that a round needs nothing but its own rule set.
        context = _context(commit, game.ruleset, game.currency, None if round else game.game)
        step = solo.step(account.solo, round, commands, context)
        assert step.round is not None
        if step.host != account.solo:
            save_account(commit, replace(account, solo=step.host))
        _save_round(commit, step.round, step, payment)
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

    def deadline(self, snapshot: Snapshot, round: Round | None) -> int | None:
        return _with_bots(self._table.deadline(round, snapshot.seats_kept_until), self._table, round)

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
        context = _context(commit, table.settings.ruleset, table.settings.currency, table.settings.game)
        if isinstance(commands[0], Open | CatchUp):
            commit.expect_same_pause()
        if isinstance(commands[0], CatchUp) and self._must_close(snapshot):
            commands = [Close(), *commands]
        elif isinstance(commands[0], CatchUp) and (settings := self._new_settings(snapshot)):
            commands = [ChangeSettings(settings), *commands]
        step = table_game.step(with_bots_bets_capped(snapshot, table), round, commands, context)
        if step.round:
            _save_round(commit, step.round, step, payment)
        if step.round or step.host != table:
            save_table(commit, step.host, TableLogEntry(step.round.id if step.round else None, step.batch))
            deadline = _with_bots(step.deadline, step.host, step.round or round)
            schedule(commit, keys.table(table.id), deadline, before=self.deadline(snapshot, round))
        return step

    def save_carryover(self, commit: Commit, carryover: Carryover) -> None:
        if not self.is_closed:
            save_table(commit, replace(self._table, place=carryover))

    def _new_settings(self, snapshot: Snapshot) -> TableSettings | None:
        """The settings for the next round, if what the table follows has changed and it has yet to notice."""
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


def bots_can_be_beaten(book: Book, bank: str, rules: Rules) -> bool:
    """True if people could outplay a bot for the operator's real money."""
    return book.live and bank == "players" and bots.can_be_beaten(rules)


def with_bots_bets_capped(snapshot: Snapshot, table: Table) -> Table:
    """Seating refuses a larger amount, but release 1.1.0 stored bots that have one."""
    if not bots_bet_the_minimum(snapshot.book, table):
        return table
    return bots.with_minimum_bets(table, snapshot.rules_in_use(table.settings.ruleset))


def _with_bots(deadline: int | None, table: Table, round: Round | None) -> int | None:
    move = bots.next_move(table, round)
    return min(deadline, move[1]) if deadline and move else deadline


def _game_terms(snapshot: Snapshot, id: str) -> GameTerms:
    game = snapshot.game_in_use(id)
    rules = snapshot.rules_in_use(game.ruleset)
    takes_bots = not (game.favours_bettors or bots_can_be_beaten(snapshot.book, game.bank, rules))
    return GameTerms(game.ruleset, rules, game.enabled, takes_bots)


def _context(commit: Commit, ruleset: str, currency: str, game: str | None) -> Context:
    snapshot = commit.snapshot
    purses: dict[str, Purse] = {}

    def purse(player: str) -> Purse:
        # The engine asks several times in a step, and the snapshot cannot change meanwhile.
        if player not in purses:
            purses[player] = snapshot.purse(player, currency)
        return purses[player]

    return Context(
        now=snapshot.now,
        rules=snapshot.rules_in_use(ruleset),
        purse=purse,
        epoch=snapshot.epoch,
        draw_seed=_draw_seed,
        new_round_id=lambda: commit.new_round_id or ids.new_round_id(snapshot.now_us),
        pause=snapshot.pause,
        # A game is stopped by disabling it. Otherwise the lobby could show one that nobody can play.
        archived=game is None and snapshot.is_archived(ruleset),
        game=_game_terms(snapshot, game) if game else None,
    )


def _save_round(commit: Commit, round: Round, step: Step[Any], payment: Payment) -> None:
    before = commit.snapshot.round(round.id)
    if round.id == commit.new_round_id:
        # Lists find a round by the time in its id, so the two must agree.
        round.created_at = ids.milliseconds_of(ids.member(round.id))
    # Betting ends with a deal, which uses the seed, or with a void, which shows it. Neither may commit on
    # another primary than the one that was read, because that one could still deal the same seed.
    commit.same_epoch = round.status != "betting" and (before is None or before.status == "betting")
    if round.cards_dealt and not (before and before.cards_dealt):
        clear_undealt_rounds(commit, round)
    hold_to_limits(commit, round, step.movements)
    assert payment.play is not None
    payment.play.after, payment.movements = round, step.movements
    payment.round_id, payment.table_id, payment.is_last = round.id, round.table, not round.is_open
    for party in round.parties:
        earlier = before.party(party.player) if before else None
        if change := party.held - (earlier.held if earlier else 0):
            commit.change_in_play(party.player, round.currency, change)
    for player, best_win in step.best_wins.items():
        commit.require_headroom(player, round.currency, best_win)
    save_round(commit, round, step.batch, step.host.place.next_seed)
