"""The working copy of a round that a step changes, with the events and movements of money made so far."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from msgspec import Struct

from blackjack.engine.cards import Card
from blackjack.engine.carryover import Carryover
from blackjack.engine.events import Event
from blackjack.engine.money import Movement, MovementKind, Purse
from blackjack.engine.pause import Pause
from blackjack.engine.round import Party, Round
from blackjack.engine.rules import Rules
from blackjack.engine.shoe.shuffle import NO_DISCARDS, cards_to_deal, stacked

MOST_SEATS = 7


class GameTerms(Struct, frozen=True):
    """A game as it is now, which may differ from what an open round is played under."""

    ruleset: str
    rules: Rules
    enabled: bool = True
    takes_bots: bool = True


class Context(Struct, frozen=True):
    """Everything that a step takes from the world outside."""

    now: int
    """Milliseconds since 1970, like every time in the engine."""
    rules: Rules
    purse: Callable[[str], Purse]
    """A player's wallet in the game's currency."""
    epoch: str
    draw_seed: Callable[[], bytes]
    new_round_id: Callable[[], str]
    archived: bool = False
    """Whether the rule set takes no new rounds."""
    pause: Pause | None = None
    """The latest pause for maintenance, which may be over."""
    game: GameTerms | None = None
    """The game of the table, or of the solo round that is opening."""
    is_grant_live: bool = True
    """False if the round's free bet cannot be given back, as when it has expired or been revoked."""

    @property
    def seats_kept_until(self) -> int:
        return self.pause.seats_kept_until(self.now) if self.pause else 0


class RoundTerms(Struct, frozen=True):
    """What a round takes from its host: who is seated, and how long they may think."""

    seats: Mapping[str, int]
    bet_ms: int
    turn_ms: int
    quit_on_timeout: bool = False


class RoundDraft:
    def __init__(
        self, round: Round, carryover: Carryover, terms: RoundTerms, context: Context, events: list[Event]
    ) -> None:
        self.round = round
        self.carryover = carryover
        self.terms = terms
        self.context = context
        self.rules = context.rules
        self.events = events
        self.movements: list[Movement] = []
        self.best_wins: dict[str, int] = {}
        """For each player who raised their bets, the most that those could win."""
        self.timed_out: list[str] = []
        self._shoe: Iterator[Card] | None = None

    def draw(self) -> Card:
        round = self.round
        if self._shoe is None:
            client_seeds = [seed for _, seed in round.client_seeds()]
            discards = round.shoe.discards if round.shoe else NO_DISCARDS
            shoe = cards_to_deal(round.seed.text, client_seeds, self.rules.decks, discards)
            if round.stack is not None:
                shoe = stacked(round.stack, shoe)
            self._shoe = islice(shoe, round.cards_dealt, None)
        round.cards_dealt += 1
        return next(self._shoe)

    def party(self, player: str) -> Party:
        party = self.round.party(player)
        assert party is not None
        return party

    def admit(self, player: str) -> Party:
        """A seated player's record in this round. It is created if they sat down after the round opened."""
        round = self.round
        party = round.party(player)
        if party is not None and not party.gone:
            return party
        if party is None:
            party = Party(player, seat=0)
            round.parties.append(party)
        party.seat, party.gone = self.terms.seats[player], False
        sort_in_play_order(round)
        return party

    def hold(self, party: Party, amount: int) -> None:
        party.held += amount
        self.movements.append(Movement("stake", party.player, amount))

    def hold_exactly(self, party: Party, amount: int) -> None:
        """Stakes or refunds the difference, so that the round holds just this much of the player's money."""
        if amount > party.held:
            self.hold(party, amount - party.held)
        else:
            self.give("refund", party, party.held - amount)
            party.held = amount

    def give(self, kind: MovementKind, party: Party, amount: int) -> None:
        if amount:
            self.movements.append(Movement(kind, party.player, amount))

    def start_clock(self, duration_ms: int) -> None:
        self.round.clock_from = self.context.now
        self.round.deadline = self.context.now + duration_ms


def sort_in_play_order(round: Round) -> None:
    """Sorts the round's players clockwise, starting from the seat after the banker's."""
    banker = round.party(round.banker)
    first_seat = banker.seat + 1 if banker else 1
    round.parties.sort(key=lambda party: (party.seat - first_seat) % MOST_SEATS)
