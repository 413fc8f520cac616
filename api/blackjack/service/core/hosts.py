"""Where a round is played. A host runs the engine on a snapshot, and puts all that it did into a commit."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from blackjack.engine import solo
from blackjack.engine.carryover import Carryover, Stack
from blackjack.engine.commands import CatchUp, ChangeSettings, Close, Command, Open, TimeOut, Void
from blackjack.engine.draft import Context, GameTerms
from blackjack.engine.money import CHIPS, Purse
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
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.records import Account, TableGroup, TableLogEntry
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.keys import Book
from blackjack.store.limits.allowances import clear_undealt_rounds
from blackjack.store.limits.losses import hold_to_limits
from blackjack.store.payment import Payment, Play
from blackjack.store.play.tournaments import entry_of, save_entry
from blackjack.store.saving import save_account, save_round, save_table, schedule, schedule_solo_round
from blackjack.store.snapshot import Snapshot

CANCELLED = "The tournament was cancelled."
"""The `void_reason` of the rounds that were open."""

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

    def purse(self, snapshot: Snapshot, player: str, currency: str) -> Purse:
        """What the player can stake here."""
        return snapshot.purse(player, currency)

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
        if round and round.free_bet and round.is_open:
            grant = commit.snapshot.need(keys.free_bet(round.free_bet.grant), FreeBetGrant)
            context = replace(context, is_grant_live=grant.can_give_back(round.id, context.now))
        step = solo.step(account.solo, round, commands, context)
        assert step.round is not None
        if step.host != account.solo:
            save_account(commit, replace(account, solo=step.host))
        _save_round(commit, step.round, step, payment)
        schedule_solo_round(commit, step.round.id, step.deadline, self.deadline(commit.snapshot, round))
        return step

    def save_carryover(self, commit: Commit, carryover: Carryover) -> None:
        account = self._account
        save_account(commit, replace(account, solo=replace(account.solo, place=carryover)))


class EntryHost(Host):
    """A player's entry in a tournament, where they play solo rounds for its chips, from a shoe of its own."""

    def __init__(self, entry: Entry, tournament: Tournament) -> None:
        self._entry = entry
        self._tournament = tournament
        self.carryover = entry.solo.place
        self.is_closed = entry.settled_at is not None

    def has_player(self, player: str) -> bool:
        return player == self._entry.player

    def purse(self, snapshot: Snapshot, player: str, currency: str) -> Purse:
        return replace(
            snapshot.purse(player, currency), available=self._entry.chips, in_play=self._entry.in_play
        )

    def deadline(self, snapshot: Snapshot, round: Round | None) -> int | None:
        return round.deadline if round else None

    def is_due(self, snapshot: Snapshot, round: Round | None) -> bool:
        if round is None or not round.is_open:
            return False
        return self._tournament.has_ended(snapshot.now) or is_due(round, snapshot.now, snapshot.epoch)

    def play(self, commit: Commit, round: Round | None, commands: Sequence[Command]) -> Step[Any]:
        entry, tournament, snapshot = self._entry, self._tournament, commit.snapshot
        if round is None:
            commit.expect_same_pause()
        elif isinstance(commands[0], CatchUp) and tournament.has_ended(snapshot.now):
            commands = [self._ending(snapshot, round, commands[0])]
        # The tournament keeps its rules, whatever becomes of its game or of their rule set.
        context = replace(
            _context(commit, tournament.ruleset, CHIPS, game=None),
            purse=lambda player: self.purse(snapshot, player, CHIPS),
            archived=False,
        )
        # In test mode, the cards that were stacked for the player go to whichever solo round is dealt next.
        account = snapshot.need(keys.account(entry.player), Account)
        stack = account.solo.place.stack
        step = solo.step(_with_stack(entry.solo, stack), round, commands, context)
        if stack and step.host.place.stack is None:
            save_account(commit, replace(account, solo=_with_stack(account.solo, None)))
        after = step.round
        assert after is not None
        after.tournament, after.entry = tournament.id, entry.id
        is_deal = bool(after.cards_dealt and not (round and round.cards_dealt))
        entry = replace(
            entry,
            solo=_with_stack(step.host, None),
            in_play=after.parties[0].held,
            rounds_played=entry.rounds_played + is_deal,
            round=after.id if after.is_open else None,
        )
        payment = Payment(CHIPS, Play(commands[0], None, round), entry=entry)
        commit.payments.append(payment)
        _save_round(commit, after, step, payment)
        schedule_solo_round(commit, after.id, step.deadline, round.deadline if round else None)
        return step

    def save_carryover(self, commit: Commit, carryover: Carryover) -> None:
        save_entry(commit, replace(self._entry, solo=replace(self._entry.solo, place=carryover)))

    def _ending(self, snapshot: Snapshot, round: Round, catch_up: CatchUp) -> Command:
        """What ends a round that is still open when its tournament ends."""
        if round.status == "betting" and round.seed.epoch != snapshot.epoch:
            return catch_up  # This voids the round without revealing its seed.
        return Void(CANCELLED, force=True) if self._tournament.is_cancelled else TimeOut()


def _with_stack(state: solo.Solo, stack: Stack | None) -> solo.Solo:
    return replace(state, place=replace(state.place, stack=stack))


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
    # An ended round can outlast its entry, and is then only ever read.
    if round.entry and (round.is_open or snapshot.get(keys.entry(round.entry), Entry)):
        return _entry_host(snapshot, snapshot.need(keys.entry(round.entry), Entry))
    return SoloHost(snapshot.need(keys.account(round.parties[0].player), Account))


def _entry_host(snapshot: Snapshot, entry: Entry) -> Host:
    return EntryHost(entry, snapshot.need(keys.tournament(entry.tournament), Tournament))


def _host_of_round(snapshot: Snapshot, id: str) -> tuple[Host | None, Round | None]:
    round = snapshot.round(id)
    return (host_of(snapshot, round), round) if round else (None, None)


def _host_of_table(snapshot: Snapshot, id: str) -> tuple[Host | None, Round | None]:
    table = snapshot.table(id)
    return (TableHost(table), snapshot.round(table.round)) if table else (None, None)


def _host_of_account(snapshot: Snapshot, player: str) -> tuple[Host | None, Round | None]:
    account = snapshot.account(player)
    return (SoloHost(account) if account else None), None


def _host_of_entrant(snapshot: Snapshot, ids: str) -> tuple[Host | None, Round | None]:
    tournament, _, player = ids.partition(":")
    entry = entry_of(snapshot, tournament, player)
    return (_entry_host(snapshot, entry), snapshot.round(entry.round)) if entry else (None, None)


HOST_FINDERS = {
    "round": _host_of_round,
    "table": _host_of_table,
    "player": _host_of_account,
    "entrant": _host_of_entrant,
}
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
    assert payment.play is not None
    payment.play.after, payment.movements = round, step.movements
    payment.round_id, payment.table_id, payment.is_last = round.id, round.table, not round.is_open
    if round.tournament is None:
        _update_wallets(commit, before, round, step)
    save_round(commit, round, step.batch, step.host.place.next_seed)


def _update_wallets(commit: Commit, before: Round | None, round: Round, step: Step[Any]) -> None:
    """Keeps what the players have in play, and holds them to their loss limits and to the wallet limit."""
    hold_to_limits(commit, round, step.movements)
    for party in round.parties:
        earlier = before.party(party.player) if before else None
        if change := party.held - (earlier.held if earlier else 0):
            commit.change_in_play(party.player, round.currency, change)
    for player, best_win in step.best_wins.items():
        commit.require_headroom(player, round.currency, best_win)
