"""Reads the parts of a round's JSON that the fairness check needs, and ignores the rest."""

from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct

from blackjack.engine.round import Shoe
from blackjack.engine.shoe.shuffle import ALGORITHM, DISCARDS_ALGORITHM

ShownCard: TypeAlias = Annotated[str, Meta(pattern=r"\A[A2-9TJQK][SHDC]\Z")]
Digest: TypeAlias = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]


class Unproven(Exception):
    """The fairness check failed. The message tells a player why."""


class ShownCards(Struct):
    cards: list[ShownCard]
    total: int
    hard_total: int


class ShownHand(ShownCards):
    id: str
    player: str
    box: int
    split_from: str | None


class ShownEvent(Struct):
    type: str
    hand: str | None = None
    new_hand: str | None = None
    card: ShownCard | None = None


class ShownResult(Struct):
    player: str


class ClientSeed(Struct):
    player: str
    seed: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,64}\Z")]


class ShownShoe(Struct):
    number: Annotated[int, Meta(ge=1)]
    cut_card: int
    cards_left: int
    discards: Annotated[str, Meta(pattern=r"\A[0-8]{52}\Z")]

    @property
    def kept(self) -> Shoe:
        return Shoe(self.number, self.discards)


class Fairness(Struct):
    algorithm: str
    decks: Annotated[int, Meta(ge=1, le=8)]
    server_seed_hash: Digest
    server_seed: Digest | None
    client_seeds: list[ClientSeed]


class Claim(Struct):
    id: str
    status: str
    dealer: ShownCards
    hands: list[ShownHand]
    results: list[ShownResult]
    fairness: Fairness
    events: list[ShownEvent] = []
    shoe: ShownShoe | None = None
    table: str | None = None
    ruleset: str = ""
    currency: str = ""
    created_at: str = ""
    livemode: bool = False
    end_reason: str | None = None
    game: str | None = None
    free_bet: str | None = None


def read_claim(document: Any) -> Claim:
    if not (isinstance(document, dict) and "fairness" in document):
        raise Unproven(_what_it_is_instead(document))
    status, fairness = document.get("status"), document["fairness"]
    if status in ("betting", "insurance", "playing", "banker"):
        raise Unproven(
            f"This round is still open ({status}), so its seed is secret. Save it again once it has ended."
        )
    if status not in ("settled", "voided"):
        raise Unproven("This is no ended round: its status is neither settled nor voided.")
    algorithm = fairness.get("algorithm") if isinstance(fairness, dict) else None
    if algorithm == "stacked":
        raise Unproven("This round was stacked: its cards were chosen for a test, so no seed gives them.")
    if algorithm not in (ALGORITHM, DISCARDS_ALGORITHM):
        known = f"{ALGORITHM} or {DISCARDS_ALGORITHM}"
        raise Unproven(f"This round's fairness.algorithm is not {known}, the ones that this release knows.")
    try:
        claim = msgspec.convert(document, Claim)
    except msgspec.ValidationError as error:
        raise Unproven(f"This is not an ended round as the service gives one: {error}.") from None
    if claim.fairness.server_seed is None and not _was_voided_by_a_restart(claim):
        raise Unproven(
            "Its $.fairness.server_seed is null. Only a round that a restart voided before the deal has none."
        )
    return claim


def _was_voided_by_a_restart(claim: Claim) -> bool:
    has_cards = any(hand.cards for hand in (claim.dealer, *claim.hands))
    return claim.status == "voided" and claim.end_reason == "restarted" and not has_cards


def _what_it_is_instead(document: Any) -> str:
    match document:
        case {"code": str(code), "detail": str(detail)}:
            return f"This is an error from the service, not a round. It says {code}: {detail[:300]}"
        case {"seats": _, "round": _}:
            return "This is a table, not a round. Take its round out first: jq .round"
        case {"table": {"round": _}}:
            return "These are a table's events, not a round. Take its round out first: jq .table.round"
        case {"data": [{"fairness": _}, *_]}:
            return "This is a list of rounds. Take one out first: jq '.data[0]'"
        case [{"fairness": _}, *_]:
            return "This is a list of rounds. Take one out first: jq '.[0]'"
        case {"hands": _}:
            return "This round has lost its fairness field. Save the whole answer of GET /v1/rounds/{id}."
        case dict() if not document:
            return "This is empty. Save the answer of GET /v1/rounds/{id} in it."
    return "This is JSON, but not a round. Save the whole answer of GET /v1/rounds/{id}."
