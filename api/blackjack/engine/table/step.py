"""Commands applied to a table. Its rounds are played by the same `apply` as solo ones."""

from collections.abc import Sequence

from msgspec.structs import replace

from blackjack.engine.commands import CatchUp, Close, Command, Deal, Join, Leave, Move, Open, PlaceBets
from blackjack.engine.events import Batch, TableClosed
from blackjack.engine.legal import wrong_phase
from blackjack.engine.round import Party, Round
from blackjack.engine.scene import Context
from blackjack.engine.step import Step, apply, check_opening, check_seed_hash, open_round
from blackjack.engine.table import bank, seating
from blackjack.engine.table.sitting import Sitting
from blackjack.engine.table.state import IDLE_MS, Table


def step(table: Table, round: Round | None, commands: Sequence[Command], context: Context) -> Step[Table]:
    """Applies all the commands or raises a `Refusal`. `round` is the one they name, or else the table's."""
    sitting = Sitting(table, round, context)
    was_open = bool(sitting.open_scene)
    for command in commands:
        _apply(sitting, command)
        was_open = was_open or isinstance(command, Open)
    _tidy_up(sitting, round_ended=was_open and not sitting.open_scene)

    table, scene = sitting.table, sitting.scene
    batch = Batch(table.seq + 1, context.now, sitting.events)
    table.seq += len(batch.events)
    if scene is None or scene.round == round:
        return Step(table, None, batch, [], {}, table.deadline(round))
    table.place = scene.place
    round = replace(scene.round, version=scene.round.version + 1, seq=table.seq)
    return Step(table, round, batch, scene.transfers, scene.best_wins, table.deadline(round))


def _apply(sitting: Sitting, command: Command) -> None:
    match command:
        case Open():
            _open(sitting, command)
        case Join():
            seating.join(sitting, command)
        case Leave():
            seating.leave(sitting, sitting.seat_of(command.player), command.now)
        case Close():
            _close(sitting)
        case CatchUp():
            _catch_up(sitting, command)
        case _:
            _play(sitting, command)


def _play(sitting: Sitting, command: Command) -> None:
    assert sitting.scene is not None
    if isinstance(command, PlaceBets | Deal):
        seating.come_back(sitting, sitting.seat_of(command.player))
    elif isinstance(command, Move):
        sitting.seat_of(command.player).timeouts = 0
    apply(sitting.scene, command)
    for player in sitting.scene.timed_out:
        seat = sitting.seat_of(player)
        if sitting.scene.party(player).gone:
            seating.unseat(sitting, seat)
        else:
            seating.count_timeout(sitting, seat)
    sitting.scene.timed_out.clear()


def _open(sitting: Sitting, command: Open) -> None:
    """Opens the next round, or joins the one that is taking bets."""
    sitting.require_open()
    seating.come_back(sitting, sitting.seat_of(command.player))
    scene = sitting.open_scene
    if scene is None:
        check_opening(command, sitting.table.place.next_seed, sitting.context)
        scene = sitting.stage(_new_round(sitting, command))
        open_round(scene)
    elif scene.round.in_play:
        raise wrong_phase(scene.round, "open a round")
    else:
        check_seed_hash(command, scene.round.seed)
    if command.client_seed:
        scene.admit(command.player).client_seed = command.client_seed


def _new_round(sitting: Sitting, command: Open) -> Round:
    table = sitting.table
    banker = bank.choose_banker(sitting) if table.settings.bank == "players" else None
    table.round = sitting.context.new_round_id()
    return Round(
        id=table.round,
        ruleset=table.settings.ruleset,
        currency=table.settings.currency,
        table=table.id,
        banker=banker.player if banker else None,
        bank_limit=banker.bank_limit if banker else None,
        seed=table.place.next_seed,
        metadata=command.metadata,
        created_at=sitting.context.now,
        parties=[
            Party(seat.player, seat.number, awaited=seat is not banker)
            for seat in table.seats
            if not seat.away
        ],
    )


def _close(sitting: Sitting) -> None:
    if sitting.table.status != "open":
        return
    sitting.table.status = "closing"
    if sitting.open_scene:
        for seat in sitting.table.seats:
            seating.leave_after_round(sitting, seat)


def _catch_up(sitting: Sitting, command: CatchUp) -> None:
    table, now = sitting.table, sitting.context.now
    if sitting.open_scene:
        _play(sitting, command)
    elif table.idle_since + IDLE_MS <= now:
        _unseat_everyone(sitting)
    for seat in table.seats[:]:
        lost_at = seat.lost_at()
        if lost_at is not None and lost_at <= now:
            seating.leave(sitting, seat, now=False)


def _tidy_up(sitting: Sitting, round_ended: bool) -> None:
    table = sitting.table
    if sitting.open_scene:
        return
    if round_ended and sitting.scene:
        table.idle_since = sitting.context.now
        if sitting.scene.round.status == "settled":
            bank.pass_bank(sitting, sitting.scene.round)
        seating.between_rounds(sitting)
    if table.status == "closing":
        _unseat_everyone(sitting)
    if table.settings.bank == "players":
        bank.name_next_banker(sitting)
    if table.status == "closing":
        table.status = "closed"
        sitting.events.append(TableClosed())


def _unseat_everyone(sitting: Sitting) -> None:
    for seat in sitting.table.seats[:]:
        seating.unseat(sitting, seat)
