"""Plays solo rounds: one player against the house, with no table."""

from collections.abc import Sequence

from msgspec.structs import replace

from blackjack.engine.carryover import Carryover, shoe_key
from blackjack.engine.commands import Command, Open
from blackjack.engine.draft import Context, RoundDraft, RoundTerms
from blackjack.engine.events import Batch, Event
from blackjack.engine.play.legal import suspended
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Fact, Party, Round
from blackjack.engine.step import Step, apply, check_opening, open_round

MOST_OPEN_ROUNDS = 20
BET_MS = 15 * 60 * 1000
TURN_MS = 24 * 60 * 60 * 1000
MOST_SHOES = 64
SHOE_KEPT_DAYS = 30
"""How long a lasting shoe must go unused before another can replace it.

Otherwise a player could get rid of an unfavourable shoe at will.
"""


class Solo(Fact, frozen=True):
    place: Carryover
    """What carries over to the player's next round. The field's name is public, so it stays."""
    open_rounds: int = 0
    shoes_in_use: tuple[str, ...] = ()
    """The lasting shoes that have an open round, by `shoe_key`."""


def step(solo: Solo, round: Round | None, commands: Sequence[Command], context: Context) -> Step[Solo]:
    """Applies all the commands or raises a `Refusal`. Without a round, the first must be `Open`."""
    events: list[Event] = []
    if round is None:
        opening, *commands = commands
        assert isinstance(opening, Open)
        round = _new_round(solo, opening, context)
        if context.rules.cut_card and not round.free_bet:
            solo = _take_shoe(solo, shoe_key(round), context.now)
        draft = RoundDraft(round, solo.place, _terms(round), context, events)
        open_round(draft)
        open_rounds = solo.open_rounds + 1
    else:
        round = round.working_copy()
        draft = RoundDraft(round, solo.place, _terms(round), context, events)
        open_rounds = solo.open_rounds
    was_open = round.is_open
    for command in commands:
        apply(draft, command)
    batch = Batch(round.seq + 1, context.now, events)
    round.seq += len(events)
    round.version += 1
    shoes_in_use = solo.shoes_in_use
    if was_open and not round.is_open:
        open_rounds -= 1
        # A round from before its game had a cut card must not free the shoe that a later round is using.
        if context.rules.cut_card and not round.free_bet:
            shoes_in_use = tuple([key for key in shoes_in_use if key != shoe_key(round)])
    host = Solo(draft.carryover, open_rounds, shoes_in_use)
    return Step(host, round, batch, draft.movements, draft.best_wins, round.deadline)


def _terms(round: Round) -> RoundTerms:
    return RoundTerms({round.parties[0].player: 1}, BET_MS, TURN_MS)


def _take_shoe(solo: Solo, key: str, now: int) -> Solo:
    if key in solo.shoes_in_use:
        detail = "This game's shoe is in use by an open round. List them with status=open, and finish it."
        raise Refusal("too_many_open_rounds", detail)
    solo = replace(solo, shoes_in_use=(*solo.shoes_in_use, key))
    shoes = dict(solo.place.shoes)
    if len({*shoes, *solo.shoes_in_use}) <= MOST_SHOES:
        return solo
    dealt_at, idlest = min(
        (kept.dealt_at, key) for key, kept in shoes.items() if key not in solo.shoes_in_use
    )
    if now - dealt_at < SHOE_KEPT_DAYS * 24 * 60 * 60 * 1000:
        detail = (
            f"You have {MOST_SHOES} lasting shoes, each dealt from in the last {SHOE_KEPT_DAYS} days. "
            "Play one of those games, or one with no cut_card."
        )
        raise Refusal("too_many_open_rounds", detail)
    del shoes[idlest]
    return replace(solo, place=replace(solo.place, shoes=shoes))


def _new_round(solo: Solo, command: Open, context: Context) -> Round:
    if context.purse(command.player).suspended:
        raise suspended()
    check_opening(command, solo.place.next_seed, context)
    if solo.open_rounds >= MOST_OPEN_ROUNDS:
        detail = f"You have {MOST_OPEN_ROUNDS} open rounds. List them with status=open, and finish one."
        raise Refusal("too_many_open_rounds", detail)
    return Round(
        id=context.new_round_id(),
        ruleset=command.ruleset,
        currency=command.currency,
        table=None,
        banker=None,
        bank_limit=None,
        seed=solo.place.next_seed,
        metadata=command.metadata,
        created_at=context.now,
        parties=[Party(command.player, seat=1, awaited=True, client_seed=command.client_seed)],
        game=command.game,
        free_bet=command.free_stake,
    )
