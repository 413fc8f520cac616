"""Who holds the bank, and how it passes."""

from blackjack.engine.cover import best_win_of_bet
from blackjack.engine.events import BankPassed
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Round
from blackjack.engine.scene import MOST_SEATS
from blackjack.engine.table.sitting import Sitting
from blackjack.engine.table.state import Seat


def choose_banker(sitting: Sitting) -> Seat:
    """For a round that is opening."""
    table = sitting.table
    if sum(not seat.away for seat in table.seats) < 2:
        raise Refusal("not_enough_players", "A round needs a banker and one more player. Wait for another.")
    for seat in _in_line(sitting):
        purse = sitting.context.purse(seat.player)
        if _is_willing(sitting, seat) and not purse.suspended and purse.available >= _least_cover(sitting):
            table.bank_due = (seat.player, seat.number)
            _name_banker(sitting, seat.player)
            return seat
    detail = "Nobody here can cover a minimum bet as banker. Someone needs more funds or a higher bank_limit."
    raise Refusal("not_enough_players", detail)


def pass_bank(sitting: Sitting, round: Round) -> None:
    """After a played round. Counterclockwise is against play order, so the last to play is next."""
    party = round.party(round.hands[-1].player)
    assert party is not None
    sitting.table.bank_due = (party.player, party.seat)


def name_next_banker(sitting: Sitting) -> None:
    """Between rounds. Wallets change with no event, so funds count only when the round opens."""
    line = _in_line(sitting)
    likeliest = [seat for seat in line if _is_willing(sitting, seat)] or line
    _name_banker(sitting, likeliest[0].player if likeliest else None)


def _name_banker(sitting: Sitting, player: str | None) -> None:
    if sitting.table.banker != player:
        sitting.table.banker = player
        sitting.events.append(BankPassed(player))


def _in_line(sitting: Sitting) -> list[Seat]:
    """Everyone seated, counterclockwise from the one whose turn it is."""
    table = sitting.table
    if table.bank_due is None:
        return []
    player, left_seat = table.bank_due
    seat = table.seat(player)
    start = seat.number if seat else left_seat - 1
    return sorted(table.seats, key=lambda seat: (start - seat.number) % MOST_SEATS)


def _is_willing(sitting: Sitting, seat: Seat) -> bool:
    return not seat.away and (seat.bank_limit is None or seat.bank_limit >= _least_cover(sitting))


def _least_cover(sitting: Sitting) -> int:
    rules = sitting.context.rules
    return best_win_of_bet(rules, rules.min_bet)
