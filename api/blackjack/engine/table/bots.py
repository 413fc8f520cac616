"""Seats bots, times their moves, and removes them. `bot_moves.py` chooses the moves."""

from blackjack.engine.bets.bet_limits import amount_flaws, nearest_bet
from blackjack.engine.commands import SeatBot
from blackjack.engine.draft import RoundDraft
from blackjack.engine.refusal import invalid
from blackjack.engine.round import Round
from blackjack.engine.rules import Rules
from blackjack.engine.table import seating
from blackjack.engine.table.draft import TableDraft
from blackjack.engine.table.state import Seat, Table

PAUSE_MS = 1000
"""How long a bot waits before it moves, so that people can follow the game."""


def seat_bot(draft: TableDraft, command: SeatBot) -> None:
    """Seats a bot. If it is seated already, only the fields that the command gives are changed."""
    rules, seat = draft.context.rules, draft.table.seat(command.player)
    bet = command.amount or nearest_bet(rules, (seat and seat.bot_bet) or 0)
    if flaws := list(amount_flaws(rules, bet, "/amount")):
        raise invalid(flaws)
    seating.join(draft, command, bot_bet=bet)


def can_be_beaten(rules: Rules) -> bool:
    """Whether people could beat a bot under these rules, at a table where players bank.

    A bot follows a fixed chart. A banker who chooses their own draws can exploit that, and so can a card
    counter.
    """
    return rules.banker_decides or rules.cut_card is not None


def with_minimum_bets(table: Table, rules: Rules) -> Table:
    """The same table, with each bot's bet lowered to the rule set's minimum."""
    if all(seat.bot_bet == rules.min_bet for seat in table.bots):
        return table
    lowered = table.working_copy()
    for seat in lowered.bots:
        seat.bot_bet = rules.min_bet
    return lowered


def next_move(table: Table, round: Round | None) -> tuple[Seat, int] | None:
    """The first bot that the round awaits, and when it moves."""
    if round is None or round.deadline is None or not (bots := table.bots):
        return None
    awaited = {player for player, _ in round.waiting_on()}
    at = round.clock_from + min(PAUSE_MS, (round.deadline - round.clock_from) // 2)
    return next(((seat, at) for seat in bots if seat.player in awaited), None)


def send_away(draft: TableDraft, had_company: bool, ended: RoundDraft | None = None) -> None:
    """Removes bots that cannot play on, once no dealt round needs them.

    `ended` is the round that this step ended, if any.
    """
    for seat in draft.table.bots:
        if draft.round_draft and draft.round_draft.round.is_dealt_to(seat.player):
            continue
        is_deserted = had_company and not draft.table.has_person
        if is_deserted or draft.is_suspended(seat.player) or (ended and _is_cleaned_out(ended, seat)):
            seating.leave(draft, seat, "left")


def _is_cleaned_out(ended: RoundDraft, seat: Seat) -> bool:
    """True if a bot that has just played cannot afford another bet.

    Other bots are not judged, since only a stake brings an external wallet's balance up to date.
    """
    if not ended.round.has_stake(seat.player):
        return False
    own = (movement for movement in ended.movements if movement.player == seat.player)
    gained = sum(-amount if kind == "stake" else amount for kind, _, amount in own)
    return ended.context.purse(seat.player).available + gained < nearest_bet(ended.rules, seat.bot_bet or 0)
