"""Sitting down, going away and getting up."""

from msgspec.structs import astuple

from blackjack.engine.commands import Join
from blackjack.engine.quitting import walk_out
from blackjack.engine.refusal import Refusal
from blackjack.engine.table.sitting import Sitting
from blackjack.engine.table.state import Seat

TIMEOUTS_TO_GO_AWAY = 2


def join(sitting: Sitting, command: Join) -> None:
    sitting.require_open()
    seat = sitting.table.seat(command.player)
    if seat is None:
        _sit_down(sitting, command)
        return
    before = astuple(seat)
    if command.bank_limit is not None:
        seat.bank_limit = command.bank_limit
    if command.display_name is not None and sitting.open_scene:
        seat.next_display_name = command.display_name
    elif command.display_name is not None:
        seat.display_name = command.display_name
    seat.timeouts, seat.away_since, seat.leaving = 0, None, False
    if astuple(seat) != before:
        sitting.announce("updated", seat)


def leave(sitting: Sitting, seat: Seat, now: bool) -> None:
    scene = sitting.open_scene
    party = scene.round.party(seat.player) if scene else None
    if scene and party and scene.round.status == "betting":
        walk_out(scene, party)
    elif scene and party and scene.round.has_stake(seat.player):
        if not now:
            leave_after_round(sitting, seat)
            return
        walk_out(scene, party)
    unseat(sitting, seat)


def leave_after_round(sitting: Sitting, seat: Seat) -> None:
    if not seat.leaving:
        seat.leaving = True
        sitting.announce("updated", seat)


def unseat(sitting: Sitting, seat: Seat) -> None:
    sitting.table.seats.remove(seat)
    sitting.announce("left", seat)


def come_back(sitting: Sitting, seat: Seat) -> None:
    seat.timeouts = 0
    if seat.away:
        seat.away_since = None
        sitting.announce("updated", seat)


def count_timeout(sitting: Sitting, seat: Seat) -> None:
    seat.timeouts += 1
    if seat.timeouts >= TIMEOUTS_TO_GO_AWAY and not seat.away:
        seat.away_since = sitting.context.now
        sitting.announce("updated", seat)


def between_rounds(sitting: Sitting) -> None:
    """Carries out what was waiting for the round to end."""
    for seat in sitting.table.seats[:]:
        if seat.leaving:
            unseat(sitting, seat)
        elif seat.next_display_name is not None:
            seat.display_name, seat.next_display_name = seat.next_display_name, None
            sitting.announce("updated", seat)


def _sit_down(sitting: Sitting, command: Join) -> None:
    table, scene = sitting.table, sitting.open_scene
    if scene and scene.round.has_stake(command.player):
        raise Refusal("wrong_phase", "You quit the round that is being played. Join again when it has ended.")
    taken = {seat.number for seat in table.seats}
    number = next((number for number in range(1, table.settings.seats + 1) if number not in taken), None)
    if number is None:
        raise Refusal("table_full", "Every seat is taken. Watch until one is free, or join another table.")
    if not table.seats:
        table.idle_since = sitting.context.now
        table.bank_due = (command.player, number)
    seat = Seat(number, command.player, command.display_name, command.bank_limit)
    table.seats = sorted([*table.seats, seat], key=lambda seat: seat.number)
    sitting.announce("joined", seat)
