"""The money that a decision wants moved, before any source of funds has been asked for it."""

from collections.abc import Sequence

from msgspec import Struct

from blackjack.engine.commands import Act, Command, Insure
from blackjack.engine.money import Movement
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.store.format.records import CallReason, Purpose
from blackjack.store.format.tournaments import Entry


class Play(Struct):
    """The step of the engine that caused a payment."""

    command: Command
    """The first of the step's commands."""
    table: Table | None
    """The table as it was read, or None in a solo game."""
    before: Round | None
    """The round as it was read."""
    after: Round | None = None
    """The round as the step left it. None if the step was refused, or changed no round."""


class Payment(Struct):
    """Stakes and payouts in one currency, which one source of funds will post to the commit.

    A decision adds its payment to the commit before it checks any funds, and fills in the movements
    afterwards. If the decision is refused, the source can then tell whose balance it relied on.
    """

    currency: str
    play: Play | None = None
    """None for money that moves with no step of the engine."""
    movements: Sequence[Movement] = ()
    round_id: str | None = None
    """What the money is for: a round, or an id that stands in for one. None if nothing is to be posted."""
    table_id: str | None = None
    is_last: bool = False
    """Whether no more money will move under `round_id`."""
    purpose: Purpose | None = None
    """What to tell an external wallet, if there is no `play` to work it out from."""
    identity: str | None = None
    """Names a payment with no `play`. If Redis loses it and it is made again, its credit has the same id."""
    payers: dict[str, str | None] = {}
    """Those who are owed a closing credit though nothing is debited for them, each with their session."""
    entry: Entry | None = None
    """For a tournament's round, the entry after the step. Its chips have yet to be updated."""

    def purpose_of_debit(self, player: str) -> Purpose | None:
        if not (self.play and (round := self.play.after)):
            return self.purpose
        reason = "cover" if player == round.banker else _reason_for_staking(self.play.command)
        return purpose_in(round, reason)

    def purpose_of_credit(self) -> Purpose | None:
        if not (self.play and (round := self.play.after)):
            return self.purpose
        return purpose_in(round, "payout" if round.status == "settled" else "refund")


def purpose_in(round: Round, reason: CallReason) -> Purpose:
    free = round.free_bet
    return Purpose(reason, round.game, round.ruleset, free_bet=free.grant if free else None)


def _reason_for_staking(command: Command) -> CallReason:
    if isinstance(command, Act):
        return "double" if command.action == "double" else "split"
    return "insurance" if isinstance(command, Insure) else "bet"
