"""What a hint may depend on. It is read from a round as the caller sees it, so it holds no hidden card.

Cards are kept as sorted ranks: neither suit nor order changes a value, and more hints share a cache entry.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from blackjack.engine.cards import Card


@dataclass(frozen=True)
class Situation:
    """A player's decision on one hand. Cards are strings of ranks, such as `"6T"`."""

    hand: str
    up: str
    actions: tuple[str, ...]
    seen: str = ""
    """Every other card that the player can see."""
    split_rank: str | None = None
    """The card that the hand kept from its pair, if it came from a split."""
    box_hands: int = 1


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
    """The cards that the banker can see in hands that await nothing."""


def situation_of(view: Mapping[str, Any]) -> Situation | BankerSituation | None:
    """`None` unless the viewer has a hand to decide."""
    you = view["you"]
    if you is None or "stand" not in you["actions"]:
        return None
    return _banker_situation(view) if view["status"] == "banker" else _player_situation(view)


def _player_situation(view: Mapping[str, Any]) -> Situation:
    hands, you = view["hands"], view["you"]
    hand = next(hand for hand in hands if hand["id"] == you["hand"])
    box_hands = sum((other["player"], other["box"]) == (hand["player"], hand["box"]) for other in hands)
    return Situation(
        hand=_ranks(hand["cards"]),
        up=view["dealer"]["cards"][1][0],
        actions=tuple(you["actions"]),
        seen=_ranks(card for other in hands if other is not hand for card in other["cards"]),
        split_rank=hand["cards"][0][0] if box_hands > 1 else None,
        box_hands=box_hands,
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
        seen=_ranks(card for hand in hands if hand["status"] != "stood" for card in hand["cards"]),
    )


def _ranks(cards: Iterable[Card | None]) -> str:
    return "".join(sorted(card[0] for card in cards if card is not None))
