"""What a player may do now. The same list is offered to them and used to check their move."""

from typing import Literal, TypeAlias

from msgspec import Struct

from blackjack.engine.cards import PIPS, is_ace, total
from blackjack.engine.money import Purse, RemainingLimit
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import DEALER, Hand, Party, Round
from blackjack.engine.rules import Rules
from blackjack.engine.views.times import rfc3339

Obstacle: TypeAlias = Literal[
    "not_a_pair", "not_two_cards", "split_limit", "house_rule", "insufficient_funds", "loss_limit"
]

MOST_TURNS_BETTING = 1000
"""Every change of bet is kept as an event, so a round's size needs this bound."""
MOST_PARTIES = 50
"""The most players on one round's record.

Players who leave the table stay on the record, so the number of seats does not bound it.
"""


class Options(Struct, frozen=True):
    actions: list[str]
    hand: str | None = None
    costs: dict[str, int] = {}
    unavailable: dict[str, Obstacle] = {}
    even_money: list[int] = []
    """The boxes that may take even money."""


NO_OPTIONS = Options([])


def legal_actions(round: Round, rules: Rules, player: str, purse: Purse) -> Options:
    """What a player may do now. The player must be seated where the round is played."""
    if round.status == "playing":
        hand = round.active_hand()
        return _hand_options(round, rules, hand, purse) if hand and hand.player == player else NO_OPTIONS
    if round.status == "betting":
        return _betting_options(round, player, purse)
    if round.status == "insurance" and (player, None) in round.waiting_on():
        hands = round.hands_of(player)
        boxes = [hand.box for hand in hands if may_take_even_money(rules, hand)]
        return Options(["insure"], costs={"insure": sum(map(premium, hands))}, even_money=boxes)
    if round.status == "banker" and player == round.banker:
        return Options(["hit", "stand"], DEALER)
    return NO_OPTIONS


def premium(hand: Hand) -> int:
    """What it costs to insure the hand. A hand whose premium is 0 cannot be insured."""
    return hand.bet // 2


def may_take_even_money(rules: Rules, hand: Hand) -> bool:
    return hand.status == "blackjack" and rules.offers_even_money


def double_cost(rules: Rules, hand: Hand, purse: Purse) -> int:
    """What a double stakes when it names no amount."""
    return max(1, min(hand.bet, purse.stakeable)) if rules.double_for_less else hand.bet


def has_choice(round: Round, rules: Rules, hand: Hand) -> bool:
    """Whether the rules leave this hand anything but standing."""
    return total(hand.cards) < 21 and (_may_hit(rules, hand) or _split_obstacle(round, rules, hand) is None)


def require(action: str, round: Round, rules: Rules, player: str, purse: Purse) -> None:
    options = legal_actions(round, rules, player, purse)
    if action not in options.actions:
        raise _why_not(action, options, round, player, purse)


def is_shut_out(round: Round, player: str) -> bool:
    """True if a round that is taking bets has no room for a player who sat down after it opened."""
    party = round.party(player)
    if party is None:
        return len(round.parties) >= MOST_PARTIES
    return party.gone and _has_no_bet_changes_left(party)


def _has_no_bet_changes_left(party: Party) -> bool:
    """True if the player has used up their changes of bet in this round.

    Leaving counts as one, or a player who came and went would add to the round's log without end.
    """
    return party.turn + party.departures > MOST_TURNS_BETTING


def _betting_options(round: Round, player: str, purse: Purse) -> Options:
    if is_shut_out(round, player):
        return NO_OPTIONS
    party = round.party(player)
    no_changes_left = party is not None and _has_no_bet_changes_left(party)
    has_bets = bool(round.hands_of(player))
    # A suspended player may still take back what they have bet.
    may_bet = player != round.banker and not no_changes_left and (has_bets or not purse.suspended)
    if round.free_bet and has_bets:
        may_bet = False
    may_deal = not (has_bets and purse.suspended) and (has_bets or round.table is not None)
    if no_changes_left and party and party.ready:
        may_deal = False
    return Options(["bet"] * may_bet + ["deal"] * may_deal)


def _hand_options(round: Round, rules: Rules, hand: Hand, purse: Purse) -> Options:
    actions = ["hit", "stand"] if _may_hit(rules, hand) else ["stand"]
    costs: dict[str, int] = {}
    unavailable: dict[str, Obstacle] = {}
    for action, obstacle, cost in (
        ("double", _double_obstacle(rules, hand), double_cost(rules, hand, purse)),
        ("split", _split_obstacle(round, rules, hand), hand.bet),
    ):
        if obstacle:
            unavailable[action] = obstacle
        elif purse.available < cost:
            unavailable[action] = "insufficient_funds"
        elif purse.stakeable < cost:
            unavailable[action] = "loss_limit"
        else:
            actions.append(action)
            costs[action] = cost
    if _may_surrender(round, rules, hand):
        actions.append("surrender")
    return Options(actions, hand.id, costs, unavailable)


def _is_split_ace(hand: Hand) -> bool:
    return hand.split and is_ace(hand.cards[0])


def _may_hit(rules: Rules, hand: Hand) -> bool:
    return rules.hit_split_aces or not _is_split_ace(hand)


def _may_surrender(round: Round, rules: Rules, hand: Hand) -> bool:
    if rules.surrender == "none" or len(hand.cards) > 2 or hand.split:
        return False
    return not (rules.surrender == "early_no_ace" and is_ace(round.dealer[1]))


def _double_obstacle(rules: Rules, hand: Hand) -> Obstacle | None:
    if len(hand.cards) > 2 and not rules.double_after_hit:
        return "not_two_cards"
    if hand.split and not rules.double_after_split:
        return "house_rule"
    if _is_split_ace(hand) and not rules.double_split_aces:
        return "house_rule"
    return None if rules.doubles_on(total(hand.cards)) else "house_rule"


def _split_obstacle(round: Round, rules: Rules, hand: Hand) -> Obstacle | None:
    if len(hand.cards) > 2:
        return "not_two_cards"
    first, second = hand.cards
    if PIPS[first] != PIPS[second] or (rules.split_by == "rank" and first[0] != second[0]):
        return "not_a_pair"
    if sum(other.box == hand.box for other in round.hands_of(hand.player)) >= rules.max_split_hands:
        return "split_limit"
    if _is_split_ace(hand) and not rules.resplit_aces:
        return "house_rule"
    return None


_PHASES = {"bet": ("betting",), "deal": ("betting",), "insure": ("insurance",)}
_NEXT_STEP = {
    "betting": "The round is taking bets. Bet, then deal.",
    "insurance": "The dealer shows an ace, and insurance must be answered first.",
    "playing": "The cards are out and the hands are being played.",
    "banker": "The banker is playing the dealer's hand.",
    "settled": "The round has ended. Create a new one.",
    "voided": "The round is void and its stakes have been returned. Create a new one.",
}
_OBSTACLES = {
    "not_a_pair": "the cards are not a pair",
    "not_two_cards": "the hand has more than two cards",
    "split_limit": "the box has as many hands as the rules allow",
    "house_rule": "the house rules do not allow it here",
}


def wrong_phase(round: Round, action: str) -> Refusal:
    return Refusal("wrong_phase", f"You cannot {action} now. {_NEXT_STEP[round.status]}")


def not_seated() -> Refusal:
    return Refusal("not_seated", "You have no seat at this table. Join it first.")


def not_your_turn() -> Refusal:
    return Refusal("not_your_turn", "It is not your turn. Wait until waiting_on names you.")


def shut_out() -> Refusal:
    return Refusal("action_not_allowed", "This round has seen too much coming and going. Wait for the next.")


def suspended() -> Refusal:
    return Refusal("player_suspended", "This player is suspended and may not play. Wait until that ends.")


def require_within_limit(purse: Purse, stake: int, advice: str) -> None:
    """Refuses a stake that would pass a loss limit. The player's funds must already have been checked."""
    if purse.remaining_limit and stake > purse.remaining_limit.remaining:
        raise _over_limit(purse.remaining_limit, advice)


def _over_limit(remaining_limit: RemainingLimit, advice: str) -> Refusal:
    detail = f"Your loss limit lets you stake {remaining_limit.remaining} more units. {advice}"
    return Refusal(
        "loss_limit",
        detail,
        remaining=remaining_limit.remaining,
        resets_at=rfc3339(remaining_limit.resets_at),
    )


def _why_not(action: str, options: Options, round: Round, player: str, purse: Purse) -> Refusal:
    if round.status not in _PHASES.get(action, ("playing", "banker")):
        return wrong_phase(round, action)
    if round.status == "betting":
        return _why_not_while_betting(action, round, player, purse)
    if not options.actions:
        return not_your_turn()
    obstacle = options.unavailable.get(action, "house_rule")
    choices = f"Choose from: {', '.join(options.actions)}."
    if obstacle == "insufficient_funds":
        return Refusal("insufficient_funds", f"Your balance does not cover the stake to {action}. {choices}")
    if obstacle == "loss_limit" and purse.remaining_limit:
        return _over_limit(purse.remaining_limit, f"That is too little to {action}. {choices}")
    return Refusal("action_not_allowed", f"You cannot {action}: {_OBSTACLES[obstacle]}. {choices}")


def _why_not_while_betting(action: str, round: Round, player: str, purse: Purse) -> Refusal:
    if action == "bet" and player == round.banker:
        return Refusal(
            "action_not_allowed", "You hold the bank, and the banker places no bets. Await the deal."
        )
    if action == "deal" and round.table is None and not round.hands:
        return Refusal("no_bets", "There is nothing to deal to. Place a bet first.")
    if purse.suspended:
        return suspended()
    if round.free_bet:
        return Refusal("action_not_allowed", "A free bet cannot be changed or cleared. Go on to the deal.")
    if is_shut_out(round, player):
        return shut_out()
    return Refusal(
        "action_not_allowed", "You have changed your bets too often in this round. Go on to the deal."
    )
