"""The input to a hint. It is read from the caller's view of a round, so it holds no hidden card.

Cards are kept as sorted ranks: neither suit nor order changes a value, and more hints share a cache entry.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from blackjack.engine.cards import DECK, Card


@dataclass(frozen=True)
class Situation:
    """A player's decision on one hand. Cards are strings of ranks, such as `"6T"`."""

    hand: str
    up: str
    actions: tuple[str, ...]
    seen: str = ""
    """Every other card that the player can see, and the discards of a lasting shoe."""
    split_rank: str | None = None
    """The card that the hand kept from its pair, if it came from a split."""
    box_hands: int = 1
    first_in_box: bool = True
    double_share: float = 1.0
    """What a double would stake, in bets of the hand."""
    surrender_share: float = 0.5
    """What a surrender would return, which rounding can make less than half."""
    shoes: int = 1
    """How many shoes the cards come from: one, and one more for each that the round has run out."""
    is_free: bool = False
    """True if the hand's bet is a free bet."""


@dataclass(frozen=True, order=True)
class Rival:
    """A hand that awaits comparison with the banker's."""

    shown: str
    stake: int
    has_hidden_card: bool = False


@dataclass(frozen=True)
class BankerSituation:
    """A banker's decision on the dealer's hand."""

    hand: str
    rivals: tuple[Rival, ...]
    seen: str = ""
    """The cards that the banker can see in hands already decided, and the discards of a lasting shoe."""
    shoes: int = 1


def situation_of(view: Mapping[str, Any]) -> Situation | BankerSituation | None:
    """The viewer's situation, or None unless they have a hand to decide."""
    you = view["you"]
    if you is None or "stand" not in you["actions"]:
        return None
    return _banker_situation(view) if view["status"] == "banker" else _player_situation(view)


def _player_situation(view: Mapping[str, Any]) -> Situation:
    hands, you = view["hands"], view["you"]
    hand = next(hand for hand in hands if hand["id"] == you["hand"])
    box = [other for other in hands if (other["player"], other["box"]) == (hand["player"], hand["box"])]
    bet = hand["bet"]
    return Situation(
        hand=_ranks(hand["cards"]),
        up=view["dealer"]["cards"][1][0],
        actions=tuple(you["actions"]),
        seen=_seen(view, (other for other in hands if other is not hand)),
        split_rank=hand["cards"][0][0] if len(box) > 1 else None,
        box_hands=len(box),
        first_in_box=hand is box[0],
        double_share=you["costs"].get("double", bet) / bet,
        surrender_share=bet // 2 / bet if "surrender" in you["actions"] else 0.5,
        shoes=_shoes(view),
        is_free=bool(view.get("free_stake")) and view["free_stake"]["hand"] == hand["id"],
    )


def _banker_situation(view: Mapping[str, Any]) -> BankerSituation:
    hands = view["hands"]
    rivals = (
        Rival(_ranks(hand["cards"]), hand["bet"], None in hand["cards"])
        for hand in hands
        if hand["status"] == "stood"
    )
    return BankerSituation(
        hand=_ranks(view["dealer"]["cards"]),
        rivals=tuple(sorted(rivals)),
        seen=_seen(view, (hand for hand in hands if hand["status"] != "stood")),
        shoes=_shoes(view),
    )


def _seen(view: Mapping[str, Any], hands: Iterable[Mapping[str, Any]]) -> str:
    return _ranks([*_discards(view), *(card for hand in hands for card in hand["cards"])])


def _shoes(view: Mapping[str, Any]) -> int:
    gone = len(_discards(view)) + sum(len(hand["cards"]) for hand in (view["dealer"], *view["hands"]))
    decks: int = view["fairness"]["decks"]
    return 1 + gone // (len(DECK) * decks)


def _discards(view: Mapping[str, Any]) -> list[Card]:
    # A view that an earlier release made has no `shoe`.
    if not (shoe := view.get("shoe")):
        return []
    return [card for card, copies in zip(DECK, shoe["discards"], strict=True) for _ in range(int(copies))]


def _ranks(cards: Iterable[Card | None]) -> str:
    return "".join(sorted(card[0] for card in cards if card is not None))
