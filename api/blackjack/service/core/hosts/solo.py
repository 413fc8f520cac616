"""The host of a player's solo rounds against the house."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from blackjack.engine import solo
from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import Command, Open
from blackjack.engine.round import Round
from blackjack.engine.step import Step, is_due
from blackjack.service.core.hosts.base import Host
from blackjack.service.core.hosts.steps import engine_context, save_step
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.records import Account
from blackjack.store.payment import Payment, Play
from blackjack.store.saving import save_account, schedule_solo_round
from blackjack.store.snapshot import Snapshot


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
        context = engine_context(commit, game.ruleset, game.currency, None if round else game.game)
        if round and round.free_bet and round.is_open:
            grant = commit.snapshot.need(keys.free_bet(round.free_bet.grant), FreeBetGrant)
            context = replace(context, is_grant_live=grant.can_give_back(round.id, context.now))
        step = solo.step(account.solo, round, commands, context)
        assert step.round is not None
        if step.host != account.solo:
            save_account(commit, replace(account, solo=step.host))
        save_step(commit, step.round, step, payment)
        schedule_solo_round(commit, step.round.id, step.deadline, self.deadline(commit.snapshot, round))
        return step

    def save_carryover(self, commit: Commit, carryover: Carryover) -> None:
        account = self._account
        save_account(commit, replace(account, solo=replace(account.solo, place=carryover)))
