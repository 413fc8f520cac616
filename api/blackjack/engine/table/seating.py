"""Players joining a table, being marked as away, leaving and being kicked."""

from msgspec.structs import astuple

from blackjack.engine.bets.betting import take_back_bets
from blackjack.engine.commands import Join
from blackjack.engine.events import LeaveReason
from blackjack.engine.play.quitting import walk_out
from blackjack.engine.play.timeouts import decide_for
from blackjack.engine.refusal import Refusal
from blackjack.engine.table.draft import TableDraft
from blackjack.engine.table.state import Seat

TIMEOUTS_TO_GO_AWAY = 2


def join(draft: TableDraft, command: Join, bot_bet: int | None = None) -> None:
    draft.require_open()
    draft.require_unsuspended(command.player)
    seat = draft.table.seat(command.player)
    if seat is None:
        _sit_down(draft, command, bot_bet)
        return
    if seat.kicked:
        return
    before = astuple(seat)
    if seat.is_bot and bot_bet:
        seat.bot_bet = bot_bet
    if command.bank_limit is not None:
        seat.bank_limit = command.bank_limit
    if command.display_name is not None and draft.open_round_draft:
        seat.next_display_name = None if command.display_name == seat.display_name else command.display_name
    elif command.display_name is not None:
        seat.display_name = command.display_name
    seat.timeouts, seat.away_since, seat.leaving, seat.leave_reason = 0, None, False, None
    if astuple(seat) != before:
        draft.announce("updated", seat)


def leave(draft: TableDraft, seat: Seat, reason: LeaveReason, now: bool = False) -> None:
    """Takes a player from the table.

    One who has a stake in a dealt round leaves when it ends, or quits it if `now` is set.
    """
    round_draft = draft.open_round_draft
    party = round_draft.round.party(seat.player) if round_draft else None
    if not seat.is_bot and draft.table.headcount == 1:
        _take_back_bots_bets(draft)
    if round_draft and party and not party.gone and round_draft.round.status == "betting":
        walk_out(round_draft, party)
    elif round_draft and party and round_draft.round.has_stake(seat.player):
        if not now or seat.kicked:
            leave_after_round(draft, seat, reason)
            return
        walk_out(round_draft, party)
        reason = "quit"
    unseat(draft, seat, reason)


def kick(draft: TableDraft, seat: Seat) -> None:
    leave(draft, seat, "kicked")
    # Set the reason even if the player was already leaving, so that they cannot cancel it by joining again.
    seat.leave_reason = "kicked"


def play_for_the_kicked(draft: TableDraft) -> None:
    if draft.round_draft and (kicked := {seat.player for seat in draft.table.seats if seat.kicked}):
        decide_for(draft.round_draft, kicked)


def leave_after_round(draft: TableDraft, seat: Seat, reason: LeaveReason) -> None:
    if not seat.leaving:
        seat.leaving, seat.leave_reason = True, reason
        draft.announce("updated", seat)


def unseat(draft: TableDraft, seat: Seat, reason: LeaveReason) -> None:
    draft.table.seats.remove(seat)
    draft.announce("left", seat, reason)


def come_back(draft: TableDraft, seat: Seat) -> None:
    seat.timeouts = 0
    if seat.away:
        seat.away_since = None
        draft.announce("updated", seat)


def count_timeout(draft: TableDraft, seat: Seat) -> None:
    if seat.is_bot:
        return
    seat.timeouts += 1
    if seat.timeouts >= TIMEOUTS_TO_GO_AWAY and not seat.away:
        seat.away_since = draft.context.now
        draft.announce("updated", seat)


def count_missed_round(draft: TableDraft) -> None:
    """Counts a round that a suspended player sat out.

    They get no turns to time out on, and would otherwise keep a seat at a busy table for ever.
    """
    for seat in draft.table.seats:
        if draft.is_suspended(seat.player):
            count_timeout(draft, seat)


def between_rounds(draft: TableDraft) -> None:
    """Makes the changes to seats that were waiting for the round to end."""
    for seat in draft.table.seats[:]:
        if seat.leaving:
            unseat(draft, seat, seat.leave_reason or "left")
        elif seat.next_display_name is not None:
            seat.display_name, seat.next_display_name = seat.next_display_name, None
            draft.announce("updated", seat)


def _take_back_bots_bets(draft: TableDraft) -> None:
    """Takes back the bots' bets when the last person leaves, so that no round is dealt to bots alone."""
    if (round_draft := draft.open_round_draft) and round_draft.round.status == "betting":
        for party in round_draft.round.parties:
            if party.bot and party.player != round_draft.round.banker:
                take_back_bets(round_draft, party)


def _sit_down(draft: TableDraft, command: Join, bot_bet: int | None) -> None:
    table, round_draft = draft.table, draft.open_round_draft
    if round_draft and round_draft.round.has_stake(command.player):
        raise Refusal("wrong_phase", "You quit the round that is being played. Join again when it has ended.")
    bot = table.bot_to_replace(round_draft.round if round_draft else None)
    if bot and bot_bet is None and len(table.seats) == table.settings.seats:
        leave(draft, bot, "replaced")
    taken = {seat.number for seat in table.seats}
    number = next((number for number in range(1, table.settings.seats + 1) if number not in taken), None)
    if number is None:
        raise Refusal("table_full", "Every seat is taken. Watch until one is free, or join another table.")
    if not table.has_person:
        table.idle_since = draft.context.now
    if not table.seats:
        table.bank_due = (command.player, number)
    seat = Seat(number, command.player, command.display_name, command.bank_limit, bot_bet=bot_bet)
    table.seats = sorted([*table.seats, seat], key=lambda seat: seat.number)
    draft.announce("joined", seat)
