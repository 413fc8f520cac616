"""The host of the rounds that a player plays in a tournament."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from blackjack.engine import solo
from blackjack.engine.carryover import Carryover, Stack
from blackjack.engine.commands import CatchUp, Command, TimeOut, Void
from blackjack.engine.money import CHIPS, Purse
from blackjack.engine.round import Round
from blackjack.engine.step import Step, is_due
from blackjack.service.core.hosts.base import Host
from blackjack.service.core.hosts.steps import engine_context, save_step
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Account
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.payment import Payment, Play
from blackjack.store.play.tournaments import save_entry
from blackjack.store.saving import save_account, schedule_solo_round
from blackjack.store.snapshot import Snapshot

CANCELLED = "The tournament was cancelled."
"""The `void_reason` of the rounds that were open."""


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
            engine_context(commit, tournament.ruleset, CHIPS, game=None),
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
        save_step(commit, after, step, payment)
        schedule_solo_round(commit, after.id, step.deadline, round.deadline if round else None)
        return step

    def save_carryover(self, commit: Commit, carryover: Carryover) -> None:
        save_entry(commit, replace(self._entry, solo=replace(self._entry.solo, place=carryover)))

    def _ending(self, snapshot: Snapshot, round: Round, catch_up: CatchUp) -> Command:
        """The command that ends a round which is still open when its tournament ends."""
        if round.status == "betting" and round.seed.epoch != snapshot.epoch:
            return catch_up  # This voids the round without revealing its seed.
        return Void(CANCELLED, force=True) if self._tournament.is_cancelled else TimeOut()


def _with_stack(state: solo.Solo, stack: Stack | None) -> solo.Solo:
    return replace(state, place=replace(state.place, stack=stack))
