"""Placing, changing and taking back bets, with the banker's cover."""

from blackjack.engine.bets.bet_limits import bet_flaws, side_bet_flaws, takes_side_bets
from blackjack.engine.bets.cover import best_win, best_win_of_bet, best_win_of_side_bets, largest_bet_covered
from blackjack.engine.carryover import Bet, Wager, wager_of
from blackjack.engine.commands import PlaceBets
from blackjack.engine.draft import RoundDraft
from blackjack.engine.events import BetsPlaced
from blackjack.engine.money import WALLET_LIMIT
from blackjack.engine.play.legal import require_within_limit, suspended
from blackjack.engine.refusal import Refusal, invalid
from blackjack.engine.round import Hand, Party, SideBet


def place_bets(draft: RoundDraft, party: Party, command: PlaceBets) -> None:
    wager = _wager_asked_for(draft, command)
    assert not draft.round.free_bet or wager.bets == [Bet(1, draft.round.free_amount)]
    flaws = [
        # A free bet was held to the limits when it was granted, and stands even if they have changed since.
        *(() if draft.round.free_bet else bet_flaws(draft, wager, lone_amount=command.amount is not None)),
        *side_bet_flaws(draft, party.player, wager),
    ]
    if flaws:
        raise invalid(flaws)
    if wager.bets:
        _check_funds(draft, party, wager)
    _replace_wager(draft, party, wager)
    party.ready = False


def take_back_bets(draft: RoundDraft, party: Party) -> None:
    if party.held:
        _replace_wager(draft, party, Wager([], []))


def _wager_asked_for(draft: RoundDraft, command: PlaceBets) -> Wager:
    player = command.player
    side_bets = [
        SideBet(bet.type, player, bet.on or player, bet.box, bet.amount) for bet in command.side_bets or ()
    ]
    if not command.repeat:
        return Wager(
            [Bet(1, command.amount)] if command.amount is not None else command.bets or [], side_bets
        )
    last = draft.carryover.last_wager(draft.round, player)
    if last is None:
        detail = "You have no earlier round here of this game, or rule set and currency. Send amount or bets."
        raise Refusal("nothing_to_repeat", detail)
    if command.side_bets is None:
        side_bets = [bet for bet in last.side_bets if takes_side_bets(draft, bet.on)]
    return Wager(last.bets, side_bets)


def _stake(draft: RoundDraft, wager: Wager) -> int:
    """How much of the player's own money the wager takes. A free bet takes none."""
    placed = sum(bet.amount for bet in wager.bets) + sum(bet.amount for bet in wager.side_bets)
    return placed - draft.round.free_amount


def _check_funds(draft: RoundDraft, party: Party, wager: Wager) -> None:
    purse = draft.context.purse(party.player)
    if purse.suspended:
        raise suspended()
    stake, funds = _stake(draft, wager), purse.available + party.held
    if stake and stake > funds:
        raise Refusal(
            "insufficient_funds",
            f"These bets need {stake} units and you have {funds}. Bet less, or add funds.",
        )
    require_within_limit(purse, stake - party.held, "Bet less, or wait until resets_at.")
    win = best_win(draft.rules, wager)
    win_before = best_win(draft.rules, wager_of(draft.round, party.player)) if party.held else 0
    if win <= win_before:
        return
    if purse.held_here + win > WALLET_LIMIT:
        detail = (
            f"A win could take what is in play past {WALLET_LIMIT} units. Bet less, or end other rounds."
            if purse.is_external
            else f"A win could take this wallet past {WALLET_LIMIT} units. Bet less, or transfer some out."
        )
        raise Refusal("balance_limit", detail)
    draft.best_wins[party.player] = win
    if draft.round.banker:
        _check_cover(draft, draft.party(draft.round.banker), wager, win_before)


def _check_cover(draft: RoundDraft, banker: Party, wager: Wager, cover_before: int) -> None:
    purse = draft.context.purse(banker.player)
    bank = banker.held + (0 if purse.suspended else purse.stakeable)
    if draft.round.bank_limit is not None:
        bank = min(bank, draft.round.bank_limit)
    room = bank - (banker.held - cover_before)
    if best_win(draft.rules, wager) > room:
        most = largest_bet_covered(draft.rules, room - best_win_of_side_bets(draft.rules, wager.side_bets))
        advice = f"Bet at most {most} units." if most else "Drop any side bets, or sit this round out."
        raise Refusal("bank_cannot_cover", f"The bank cannot cover these bets. {advice}", max_amount=most)


def _replace_wager(draft: RoundDraft, party: Party, wager: Wager) -> None:
    round, player = draft.round, party.player
    ids = {hand.box: hand.id for hand in round.hands_of(player)}
    hands = [
        Hand(ids.get(bet.box) or round.new_hand_id(), player, bet.box, bet.amount, [])
        for bet in sorted(wager.bets, key=lambda bet: bet.box)
    ]
    round.hands = [
        hand for each in round.parties for hand in (hands if each is party else round.hands_of(each.player))
    ]
    round.side_bets = [bet for bet in round.side_bets if bet.player != player] + wager.side_bets
    draft.hold_exactly(party, _stake(draft, wager))
    if round.banker:
        cover = sum(best_win_of_bet(draft.rules, hand.bet) for hand in round.hands)
        cover += best_win_of_side_bets(draft.rules, round.side_bets)
        draft.hold_exactly(draft.party(round.banker), cover)
    draft.events.append(
        BetsPlaced(player, [(hand.id, hand.box, hand.bet) for hand in hands], wager.side_bets)
    )
