"""The state of a round, hidden cards included. Callers see it only through `views/view.py`.

Every record here is stored by position. Add a field at the end, with a default, and never reorder.
"""

from typing import Final, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from blackjack.engine.cards import Card
from blackjack.engine.shoe.shuffle import seed_hash

DEALER: Final = "dealer"
"""The id of the dealer's hand."""
INSURANCE: Final = "insurance"
SEALED: Final = "sealed"

Status: TypeAlias = Literal["betting", "insurance", "playing", "banker", "settled", "voided"]
HandStatus: TypeAlias = Literal[
    "waiting", "active", "stood", "blackjack", "bust", "surrendered", "forfeited", "charlie", "even_money"
]
Outcome: TypeAlias = Literal[
    "blackjack", "win", "push", "lose", "bust", "surrender", "forfeit", "refund", "even_money"
]
EndReason: TypeAlias = Literal[
    "played", "banker_quit", "no_bets", "expired", "banker_left", "operator", "restarted"
]


class Record(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A part of the game's state."""


class Fact(Struct, array_like=True, forbid_unknown_fields=True, gc=False, frozen=True):
    """A part of the game's state that is replaced, never changed."""


class Seed(Fact, frozen=True):
    secret: bytes
    epoch: str
    """The storage epoch in which the seed was drawn.

    In any other epoch, it may have been revealed already.
    """

    @property
    def text(self) -> str:
        return self.secret.hex()

    @property
    def hash(self) -> str:
        return self.text if self.epoch == SEALED else seed_hash(self.text)

    def sealed(self) -> "Seed":
        """A copy that keeps only the hash, for a seed that will never be dealt or revealed."""
        return Seed(bytes.fromhex(self.hash), SEALED)


class Shoe(Fact, frozen=True):
    """A lasting shoe, between two rounds."""

    number: int
    discards: str
    """A digit for each card of an unshuffled deck: how many copies have gone."""


class Result(Fact, frozen=True):
    outcome: Outcome
    staked: int
    returned: int


class SideBet(Fact, frozen=True):
    """A side bet on one box. Insurance is stored as a side bet too."""

    type: str
    player: str
    on: str
    box: int
    amount: int
    result: Result | None = None


class FreeStake(Fact, frozen=True):
    """A free bet that is the main bet of a solo round. It lies on the round's first hand."""

    grant: str
    amount: int
    won: int | None = None
    """What it won for the player. This and `given_back` are None until the round ends."""
    given_back: bool | None = None


class Hand(Record):
    id: str
    player: str
    box: int
    bet: int
    cards: list[Card]
    status: HandStatus = "waiting"
    doubled: bool = False
    split: bool = False
    """Whether the hand is either half of a split."""
    split_from: str | None = None
    hidden: bool = False
    """Whether only the hand's owner sees its first card."""
    result: Result | None = None
    doubled_short_by: int = 0
    """For a hand doubled for less than its bet, the difference."""

    @property
    def initial_bet(self) -> int:
        """The box's main bet when it was dealt. 0 for a hand that a split made."""
        if self.split_from:
            return 0
        return (self.bet + self.doubled_short_by) // 2 if self.doubled else self.bet


class Party(Record):
    """One player's part in a round. The banker has one too."""

    player: str
    seat: int
    turn: int = 1
    awaited: bool = False
    """Whether the betting or insurance phase is waiting for this player."""
    ready: bool = False
    """Whether the player has asked for the deal, or answered insurance."""
    gone: bool = False
    client_seed: str | None = None
    held: int = 0
    """How much of the player's money the round holds: their stakes, or the banker's cover."""
    net: int | None = None
    departures: int = 0
    """How many times the player has left the table before the deal."""
    bot: bool = False
    rake: int = 0
    """What the house took from the player's win. `net` is what was left."""


class Round(Record):
    id: str
    ruleset: str
    currency: str
    table: str | None
    banker: str | None
    bank_limit: int | None
    seed: Seed
    metadata: dict[str, str]
    created_at: int
    parties: list[Party]
    """The players in play order, so the banker is last."""
    hands: list[Hand] = []
    side_bets: list[SideBet] = []
    dealer: list[Card] = []
    """The hole card, the up card, then draws."""
    status: Status = "betting"
    version: int = 0
    seq: int = 0
    """The number of the round's latest event."""
    hands_made: int = 0
    stack: list[Card | None] | None = None
    """In test mode, the cards chosen for each place in the shoe."""
    cards_dealt: int = 0
    peeked: bool = False
    hole_shown: bool = False
    clock_from: int = 0
    deadline: int | None = None
    ended_at: int | None = None
    end_reason: EndReason | None = None
    void_reason: str | None = None
    shoe: Shoe | None = None
    """The lasting shoe that the round is dealt from, as it was before the deal."""
    game: str | None = None
    """The id of the game, if the round is of one. `ruleset` is what the game played when the round opened."""
    tournament: str | None = None
    entry: str | None = None
    """In a tournament, the id of the entry whose chips and shoe the round is played from."""
    free_bet: FreeStake | None = None
    """The first hand's `bet` includes it. Every result, net and hold leaves it out, as it is not money."""

    @property
    def is_open(self) -> bool:
        return self.ended_at is None

    @property
    def in_play(self) -> bool:
        return self.ended_at is None and self.status != "betting"

    @property
    def withholds_seed(self) -> bool:
        """True if a restart voided the round, whose seed must then stay secret.

        A primary that was replaced may still have the round open, and deal it.
        """
        return self.end_reason == "restarted"

    @property
    def free_amount(self) -> int:
        return self.free_bet.amount if self.free_bet else 0

    @property
    def uses_up_free_bet(self) -> bool:
        """True once the round's free bet has been won or lost."""
        result = self.hands[0].result if self.free_bet and self.status == "settled" else None
        return result is not None and result.outcome != "push"

    @property
    def rake(self) -> int:
        return sum(party.rake for party in self.parties)

    def party(self, player: str | None) -> Party | None:
        for party in self.parties:
            if party.player == player:
                return party
        return None

    def hands_of(self, player: str) -> list[Hand]:
        return [hand for hand in self.hands if hand.player == player]

    def results_of(self, player: str) -> list[Result]:
        """The results of a player's hands and side bets, once the round has ended."""
        stakes: list[Hand | SideBet] = [*self.hands, *self.side_bets]
        return [stake.result for stake in stakes if stake.player == player and stake.result]

    def has_stake(self, player: str) -> bool:
        return player == self.banker or any(hand.player == player for hand in self.hands)

    def is_dealt_to(self, player: str) -> bool:
        """True if the player has a stake in the round, and the cards are out."""
        return self.in_play and self.has_stake(player)

    def takes_part(self, party: Party) -> bool:
        """True if the round counts as one of the player's: they have a stake in it, or may yet place one."""
        if self.table is None or (self.status == "betting" and not party.gone):
            return True
        return self.has_stake(party.player)

    def active_hand(self) -> Hand | None:
        for hand in self.hands:
            if hand.status == "active":
                return hand
        return None

    def waiting_on(self) -> list[tuple[str, str | None]]:
        """Each player who owes a decision, and the hand that it is about."""
        if self.status == "playing" and (hand := self.active_hand()):
            return [(hand.player, hand.id)]
        if self.status == "banker" and self.banker:
            return [(self.banker, DEALER)]
        if not self.is_open:
            return []
        return [(party.player, None) for party in self.parties if party.awaited and not party.ready]

    def client_seeds(self) -> list[tuple[str, str]]:
        """Each player's id and client seed, in seat order."""
        given = [(party.seat, party.player, party.client_seed) for party in self.parties if party.client_seed]
        return [(player, seed) for _, player, seed in sorted(given)]

    def new_hand_id(self) -> str:
        self.hands_made += 1
        return f"h{self.hands_made}"

    def working_copy(self) -> "Round":
        copy = replace(self)
        copy.parties = [replace(party) for party in self.parties]
        copy.hands = [replace(hand) for hand in self.hands]
        for hand in copy.hands:
            hand.cards = hand.cards[:]
        copy.side_bets = self.side_bets[:]
        copy.dealer = self.dealer[:]
        return copy
