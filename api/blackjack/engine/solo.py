"""One player against the house."""

from collections.abc import Sequence

from blackjack.engine.commands import Command, Open
from blackjack.engine.events import Batch, Event
from blackjack.engine.legal import suspended
from blackjack.engine.place import Place
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Fact, Party, Round
from blackjack.engine.scene import Context, Scene, Setting
from blackjack.engine.step import Step, apply, check_opening, open_round

MOST_OPEN_ROUNDS = 20
BET_MS = 15 * 60 * 1000
TURN_MS = 24 * 60 * 60 * 1000


class Solo(Fact, frozen=True):
    place: Place
    open_rounds: int = 0


def step(solo: Solo, round: Round | None, commands: Sequence[Command], context: Context) -> Step[Solo]:
    """Applies all the commands or raises a `Refusal`. Without a round, the first must be `Open`."""
    events: list[Event] = []
    open_rounds = solo.open_rounds
    if round is None:
        opening, *commands = commands
        assert isinstance(opening, Open)
        round = _new_round(solo, opening, context)
        scene = Scene(round, solo.place, _setting(round), context, events)
        open_round(scene)
        open_rounds += 1
    else:
        round = round.working_copy()
        scene = Scene(round, solo.place, _setting(round), context, events)
    was_open = round.is_open
    for command in commands:
        apply(scene, command)
    batch = Batch(round.seq + 1, context.now, events)
    round.seq += len(events)
    round.version += 1
    host = Solo(scene.place, open_rounds - 1 if was_open and not round.is_open else open_rounds)
    return Step(host, round, batch, scene.transfers, scene.best_wins, round.deadline)


def _setting(round: Round) -> Setting:
    return Setting({round.parties[0].player: 1}, BET_MS, TURN_MS)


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
    )
