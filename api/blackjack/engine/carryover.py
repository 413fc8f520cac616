"""What carries over from one round to the next, for a solo player or for a table."""

from msgspec.structs import replace

from blackjack.engine.cards import Card
from blackjack.engine.round import Fact, Round, Seed, Shoe, SideBet
from blackjack.engine.rules import Rules
from blackjack.engine.shoe.lasting_shoe import FIRST_SHOE, fresh_shoe_after, shoe_after

WAGERS_REMEMBERED = 64


class Bet(Fact, frozen=True):
    box: int
    amount: int


class Wager(Fact, frozen=True):
    """All that one player bets before a deal."""

    bets: list[Bet]
    side_bets: list[SideBet]


class Stack(Fact, frozen=True):
    """Test mode: the cards chosen for the next deal. The shuffle gives the rest."""

    hands: list[list[Card | None]]
    dealer: list[Card | None]
    draws: list[Card | None]

    def in_dealing_order(self, boxes: int) -> list[Card | None]:
        pairs = [*(self.hands + [[]] * boxes)[:boxes], self.dealer]
        return [pair[nth] if nth < len(pair) else None for nth in (0, 1) for pair in pairs] + self.draws


class KeptShoe(Fact, frozen=True):
    shoe: Shoe
    dealt_at: int
    """When the last round that took cards from it ended."""
    decks_and_cut: tuple[int, int | None] | None = None
    """The shoe's decks and cut card. Only a game's shoe has them, since only a game's rules can change."""


class Carryover(Fact, frozen=True):
    next_seed: Seed
    stack: Stack | None = None
    last_wagers: dict[str, Wager] = {}
    shoes: dict[str, KeptShoe] = {}
    """The lasting shoes, by `shoe_key`."""

    def last_wager(self, round: Round, player: str) -> Wager | None:
        return self.last_wagers.get(_wager_key(round, player))

    def after_deal(self, round: Round) -> "Carryover":
        """The carryover after a deal: the stacked cards are cleared, and the bets are kept for repeating.

        A free bet is not kept.
        """
        if round.free_bet:
            return replace(self, stack=None)
        wagers = dict(self.last_wagers)
        for party in round.parties:
            wager = wager_of(round, party.player)
            if wager.bets:
                key = _wager_key(round, party.player)
                wagers.pop(key, None)
                wagers[key] = wager
        while len(wagers) > WAGERS_REMEMBERED:
            del wagers[next(iter(wagers))]
        return replace(self, stack=None, last_wagers=wagers)

    def shoe_for(self, round: Round) -> Shoe:
        kept = self.shoes.get(shoe_key(round))
        return kept.shoe if kept else FIRST_SHOE

    def with_shoe_to_suit(self, round: Round, rules: Rules) -> "Carryover":
        """The carryover as a game's round opens: its shoe starts afresh if the decks or the cut changed."""
        key, wanted = shoe_key(round), (rules.decks, rules.cut_card)
        kept = self.shoes.get(key)
        if kept is None or kept.decks_and_cut == wanted:
            return self
        fresh = KeptShoe(fresh_shoe_after(kept.shoe), kept.dealt_at, wanted)
        return replace(self, shoes=self.shoes | {key: fresh})

    def after_discarding(self, round: Round, rules: Rules, now: int) -> "Carryover":
        """The carryover once a round has ended or been voided: its cards are gone from the lasting shoe."""
        if round.shoe is None or rules.cut_card is None or not round.cards_dealt:
            return self
        cards = round.dealer + [card for hand in round.hands for card in hand.cards]
        decks_and_cut = (rules.decks, rules.cut_card) if round.game else None
        kept = KeptShoe(shoe_after(round.shoe, cards, rules.cut_card), now, decks_and_cut)
        return replace(self, shoes=self.shoes | {shoe_key(round): kept})


def shoe_key(round: Round) -> str:
    """The key of the round's lasting shoe.

    A game has a shoe of its own, which it keeps when its rule set changes.
    """
    return f"game:{round.game}" if round.game else f"{round.ruleset} {round.currency}"


def wager_of(round: Round, player: str) -> Wager:
    """What the player has bet.

    Valid only until play starts, since doubles, splits and insurance add to it.
    """
    return Wager(
        [Bet(hand.box, hand.bet) for hand in round.hands if hand.player == player],
        [side_bet for side_bet in round.side_bets if side_bet.player == player],
    )


def _wager_key(round: Round, player: str) -> str:
    return f"{shoe_key(round)} {player}"
