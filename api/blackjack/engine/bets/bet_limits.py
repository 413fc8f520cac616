"""Checks a player's bets against the rule set's limits and the boxes available."""

from collections.abc import Iterator

from blackjack.engine.carryover import Wager
from blackjack.engine.draft import RoundDraft
from blackjack.engine.refusal import Flaw
from blackjack.engine.rules import Rules


def bet_flaws(draft: RoundDraft, wager: Wager, lone_amount: bool) -> Iterator[Flaw]:
    """`lone_amount` says that the request gave `amount` rather than `bets`, so that flaws point there."""
    rules = draft.rules
    boxes: set[int] = set()
    for index, bet in enumerate(wager.bets):
        pointer = "" if lone_amount else f"/bets/{index}"
        yield from amount_flaws(rules, bet.amount, f"{pointer}/amount")
        if bet.box > rules.max_boxes:
            yield Flaw(f"{pointer}/box", _boxes(rules.max_boxes))
        elif bet.box in boxes:
            yield Flaw(f"{pointer}/box", f"Box {bet.box} has two bets. Give each box one.")
        boxes.add(bet.box)


def amount_flaws(rules: Rules, amount: int, pointer: str) -> Iterator[Flaw]:
    if not rules.min_bet <= amount <= rules.max_bet or amount % rules.bet_step:
        yield Flaw(pointer, _range(rules.min_bet, rules.max_bet, rules.bet_step))


def nearest_bet(rules: Rules, amount: int) -> int:
    """The largest bet that the rules allow up to `amount`, or else the minimum."""
    capped = min(amount, rules.max_bet)
    return max(capped - capped % rules.bet_step, rules.min_bet)


def side_bet_flaws(draft: RoundDraft, player: str, wager: Wager) -> Iterator[Flaw]:
    rules = draft.rules
    if wager.side_bets and not wager.bets:
        yield Flaw("/side_bets", "A side bet needs a main bet. Place one with it.")
        return
    seen: set[tuple[str, str, int]] = set()
    for index, bet in enumerate(wager.side_bets):
        pointer = f"/side_bets/{index}"
        if bet.type not in rules.side_bets:
            offered = ", ".join(rules.side_bets) or "no side bets"
            yield Flaw(f"{pointer}/type", f"This rule set offers {offered}.")
        elif not rules.bet_step <= bet.amount <= rules.max_side_bet or bet.amount % rules.bet_step:
            yield Flaw(f"{pointer}/amount", _range(rules.bet_step, rules.max_side_bet, rules.bet_step))
        if not takes_side_bets(draft, bet.on):
            yield Flaw(f"{pointer}/on", "Name yourself or another seated player, never the banker.")
        elif bet.box > rules.max_boxes:
            yield Flaw(f"{pointer}/box", _boxes(rules.max_boxes))
        elif bet.on == player and all(own.box != bet.box for own in wager.bets):
            yield Flaw(f"{pointer}/box", f"You have no bet on box {bet.box}. Name a box that you bet on.")
        if (bet.type, bet.on, bet.box) in seen:
            yield Flaw(pointer, "This side bet is given twice. Give it once, with the whole amount.")
        seen.add((bet.type, bet.on, bet.box))


def takes_side_bets(draft: RoundDraft, player: str) -> bool:
    return player in draft.terms.seats and player != draft.round.banker


def _range(least: int, most: int, step: int) -> str:
    return f"Bet from {least} to {most} units, in steps of {step}."


def _boxes(most: int) -> str:
    return "This rule set allows only box 1." if most == 1 else f"This rule set allows boxes 1 to {most}."
