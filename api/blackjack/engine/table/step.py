"""Applies commands to a shared table. Its rounds are played by the same `apply` as solo rounds."""

from collections.abc import Sequence

from msgspec.structs import replace

from blackjack.engine.commands import (
    CatchUp,
    ChangeSettings,
    Close,
    Command,
    Deal,
    Join,
    Kick,
    Leave,
    Move,
    Open,
    PlaceBets,
    SeatBot,
)
from blackjack.engine.draft import Context
from blackjack.engine.events import Batch, LeaveReason, TableClosed
from blackjack.engine.play.legal import is_shut_out, shut_out, wrong_phase
from blackjack.engine.play.quit_price import require_price
from blackjack.engine.round import Party, Round
from blackjack.engine.step import Step, apply, check_opening, check_seed_hash, open_round, require_enabled
from blackjack.engine.table import bank, bots, seating
from blackjack.engine.table.changes import change_settings
from blackjack.engine.table.draft import TableDraft
from blackjack.engine.table.state import Table
from blackjack.engine.table.suspension import sit_out_the_suspended


def step(table: Table, round: Round | None, commands: Sequence[Command], context: Context) -> Step[Table]:
    """Applies all the commands or raises a `Refusal`.

    `round` is the round that the commands name, or else the table's open or last one.
    """
    draft = TableDraft(table, round, context)
    was_open = bool(draft.open_round_draft)
    for command in commands:
        _apply(draft, command)
        seating.play_for_the_kicked(draft)
        was_open = was_open or isinstance(command, Open)
    if draft.open_round_draft:
        bots.send_away(draft, had_company=table.has_person)
    _tidy_up(draft, round_ended=was_open and not draft.open_round_draft, had_person=table.has_person)

    table, round_draft = draft.table, draft.round_draft
    batch = Batch(table.seq + 1, context.now, draft.events)
    table.seq += len(batch.events)
    if round_draft is None or round_draft.round == round:
        return Step(table, None, batch, [], {}, table.deadline(round, context.seats_kept_until))
    table.place = round_draft.carryover
    round = replace(round_draft.round, version=round_draft.round.version + 1, seq=table.seq)
    return Step(
        table,
        round,
        batch,
        round_draft.movements,
        round_draft.best_wins,
        table.deadline(round, context.seats_kept_until),
    )


def _apply(draft: TableDraft, command: Command) -> None:
    if isinstance(command, Join) and draft.table.status == "open" and not draft.table.seat(command.player):
        require_enabled(draft.context)
    match command:
        case Open():
            _open(draft, command)
        case SeatBot():
            bots.seat_bot(draft, command)
        case Join():
            seating.join(draft, command)
        case Leave():
            _leave(draft, command)
        case Kick():
            seating.kick(draft, draft.seat_of(command.player))
        case ChangeSettings():
            change_settings(draft, command.settings)
        case Close():
            _close(draft)
        case CatchUp():
            _catch_up(draft, command)
        case _:
            _play(draft, command)


def _play(draft: TableDraft, command: Command) -> None:
    assert draft.round_draft is not None
    if isinstance(command, PlaceBets | Deal):
        seat = draft.seat_of(command.player)
        if not draft.is_suspended(command.player):
            seating.come_back(draft, seat)
    elif isinstance(command, Move):
        draft.seat_of(command.player).timeouts = 0
    apply(draft.round_draft, command)
    if isinstance(command, PlaceBets):
        # Record this with each bet, because one player id can sit as a person and as a bot before a deal.
        draft.round_draft.party(command.player).bot = draft.seat_of(command.player).is_bot
    for player in draft.round_draft.timed_out:
        seat = draft.seat_of(player)
        if draft.round_draft.party(player).gone:
            seating.unseat(draft, seat, "quit")
        else:
            seating.count_timeout(draft, seat)
    draft.round_draft.timed_out.clear()


def _leave(draft: TableDraft, command: Leave) -> None:
    seat, round_draft = draft.seat_of(command.player), draft.open_round_draft
    now = command.now and command.round in (None, draft.table.round)
    if now and round_draft and command.min_net is not None and not seat.kicked:
        require_price(round_draft.round, round_draft.rules, command.player, command.min_net)
    seating.leave(draft, seat, "left", now)


def _open(draft: TableDraft, command: Open) -> None:
    """Opens the next round, or joins the one that is taking bets."""
    draft.require_open()
    seat = draft.seat_of(command.player)
    draft.require_unsuspended(command.player)
    seating.come_back(draft, seat)
    round_draft = draft.open_round_draft
    if round_draft is None:
        check_opening(command, draft.table.place.next_seed, draft.context)
        round_draft = draft.take_up(_new_round(draft, command))
        open_round(round_draft)
        seating.count_missed_round(draft)
    elif round_draft.round.in_play:
        raise wrong_phase(round_draft.round, "open a round")
    else:
        check_seed_hash(command, round_draft.round.seed)
    if command.client_seed:
        if is_shut_out(round_draft.round, command.player):
            raise shut_out()
        round_draft.admit(command.player).client_seed = command.client_seed


def _new_round(draft: TableDraft, command: Open) -> Round:
    table = draft.table
    banker = bank.choose_banker(draft) if table.settings.bank == "players" else None
    table.round = draft.context.new_round_id()
    return Round(
        id=table.round,
        ruleset=table.settings.ruleset,
        currency=table.settings.currency,
        table=table.id,
        banker=banker.player if banker else None,
        bank_limit=banker.bank_limit if banker else None,
        seed=table.place.next_seed,
        metadata=command.metadata,
        created_at=draft.context.now,
        parties=[
            Party(seat.player, seat.number, awaited=seat is not banker, bot=seat.is_bot)
            for seat in draft.present()
        ],
        game=table.settings.game,
    )


def _close(draft: TableDraft) -> None:
    if draft.table.status != "open":
        return
    draft.table.status = "closing"
    draft.table.invite_code = None
    if draft.open_round_draft:
        for seat in draft.table.seats:
            seating.leave_after_round(draft, seat, "closed")


def _catch_up(draft: TableDraft, command: CatchUp) -> None:
    table, now, kept_until = draft.table, draft.context.now, draft.context.seats_kept_until
    if round_draft := draft.open_round_draft:
        # A seed from another epoch voids the round instead, and must not be dealt.
        if round_draft.round.seed.epoch == draft.context.epoch:
            sit_out_the_suspended(round_draft)
        _play(draft, command)
    elif (closes_at := table.closes_at()) and closes_at <= now:
        _close(draft)
    elif table.emptied_at(kept_until) <= now:
        _unseat_everyone(draft, "idle")
    for seat in table.seats[:]:
        lost_at = seat.lost_at(kept_until)
        if lost_at is not None and lost_at <= now:
            seating.leave(draft, seat, "away")


def _tidy_up(draft: TableDraft, round_ended: bool, had_person: bool) -> None:
    table = draft.table
    if draft.open_round_draft:
        return
    if round_ended and draft.round_draft:
        table.idle_since = draft.context.now
        if draft.round_draft.round.status == "settled":
            bank.pass_bank(draft, draft.round_draft.round)
        seating.between_rounds(draft)
    if table.next_settings:
        change_settings(draft, table.next_settings)
    if table.status == "closing":
        _unseat_everyone(draft, "closed")
    _follow_game(draft)
    bots.send_away(draft, had_person or round_ended, ended=draft.round_draft if round_ended else None)
    if table.settings.bank == "players":
        bank.name_next_banker(draft)
    if table.status == "closing":
        table.status = "closed"
        draft.events.append(TableClosed())


def _follow_game(draft: TableDraft) -> None:
    """Switches the table to its game's current rules. No round may be open."""
    table, game = draft.table, draft.context.game
    if game is None or table.status != "open" or game.ruleset == table.settings.ruleset:
        return
    change_settings(draft, replace(table.settings, ruleset=game.ruleset))
    draft.context = replace(draft.context, rules=game.rules)
    if not game.takes_bots:
        for seat in table.bots:
            seating.leave(draft, seat, "left")


def _unseat_everyone(draft: TableDraft, reason: LeaveReason) -> None:
    for seat in draft.table.seats[:]:
        seating.unseat(draft, seat, reason)
