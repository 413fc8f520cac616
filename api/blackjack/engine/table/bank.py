"""Chooses which player is the banker, and passes the bank on after each round."""

from blackjack.engine.bets.cover import best_win_of_bet
from blackjack.engine.draft import MOST_SEATS
from blackjack.engine.events import BankPassed
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Round
from blackjack.engine.table.draft import TableDraft
from blackjack.engine.table.state import Seat


def choose_banker(draft: TableDraft) -> Seat:
    """Chooses the banker of a round that is opening."""
    table = draft.table
    if len(draft.present()) < 2:
        raise Refusal("not_enough_players", "A round needs a banker and one more player. Wait for another.")
    for seat in _in_line(draft):
        purse = draft.context.purse(seat.player)
        if _is_willing(draft, seat) and not purse.suspended and purse.stakeable >= _least_cover(draft):
            table.bank_due = (seat.player, seat.number)
            _name_banker(draft, seat.player)
            return seat
    detail = "Nobody here can cover a minimum bet as banker. Someone needs more funds or a higher bank_limit."
    raise Refusal("not_enough_players", detail)


def pass_bank(draft: TableDraft, round: Round) -> None:
    """Passes the bank counterclockwise after a played round, so the last player to act banks next."""
    party = round.party(round.hands[-1].player)
    assert party is not None
    draft.table.bank_due = (party.player, party.seat)


def name_next_banker(draft: TableDraft) -> None:
    """Names the likely next banker, between rounds.

    Funds are checked only when the round opens, because a wallet can change with no event at the table.
    """
    line = _in_line(draft)
    likeliest = [seat for seat in line if _is_willing(draft, seat)] or line
    _name_banker(draft, likeliest[0].player if likeliest else None)


def _name_banker(draft: TableDraft, player: str | None) -> None:
    if draft.table.banker != player:
        draft.table.banker = player
        draft.events.append(BankPassed(player))


def _in_line(draft: TableDraft) -> list[Seat]:
    """Everyone seated, counterclockwise from the player whose turn it is to bank."""
    table = draft.table
    if table.bank_due is None:
        return []
    player, left_seat = table.bank_due
    seat = table.seat(player)
    start = seat.number if seat else left_seat - 1
    return sorted(table.seats, key=lambda seat: (start - seat.number) % MOST_SEATS)


def _is_willing(draft: TableDraft, seat: Seat) -> bool:
    return not seat.away and (seat.bank_limit is None or seat.bank_limit >= _least_cover(draft))


def _least_cover(draft: TableDraft) -> int:
    rules = draft.context.rules
    return best_win_of_bet(rules, rules.min_bet)
