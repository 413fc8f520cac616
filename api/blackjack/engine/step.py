"""Applies one command to one round. Solo play and tables both use it."""

from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from blackjack.engine.bets.betting import place_bets
from blackjack.engine.commands import Act, CatchUp, Command, Deal, Finish, Insure, Move, Open, PlaceBets, Void
from blackjack.engine.draft import Context, RoundDraft, sort_in_play_order
from blackjack.engine.events import Batch, RoundOpened
from blackjack.engine.money import Movement
from blackjack.engine.play.dealing import ask_for_deal, go_on_if_all_ready, insure
from blackjack.engine.play.legal import require, wrong_phase
from blackjack.engine.play.playing import act
from blackjack.engine.play.settlement import void
from blackjack.engine.play.timeouts import give_time_back, play_out, time_out
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Round, Seed
from blackjack.engine.shoe.shuffle import seed_hash

HostState = TypeVar("HostState")


class Step(Struct, Generic[HostState], frozen=True):
    """The result of applying a request's commands. The state that was passed in is left unchanged."""

    host: HostState
    """The new state of where the round is played: a `Solo` or a `Table`."""
    round: Round | None
    """None if no round changed."""
    batch: Batch
    movements: list[Movement]
    best_wins: dict[str, int]
    deadline: int | None
    """When the clock next needs to look at this round or table."""


def archived() -> Refusal:
    return Refusal("ruleset_archived", "This rule set is archived and takes no new rounds. Choose another.")


def disabled() -> Refusal:
    return Refusal("game_disabled", "This game is disabled and takes no new rounds. Choose another.")


def require_enabled(context: Context) -> None:
    if context.game and not context.game.enabled:
        raise disabled()


def check_opening(command: Open, seed: Seed, context: Context) -> None:
    if context.pause and context.pause.holds_at(context.now):
        raise context.pause.refusal()
    if context.archived:
        raise archived()
    require_enabled(context)
    check_seed_hash(command, seed)


def check_seed_hash(command: Open, seed: Seed) -> None:
    if command.server_seed_hash and command.server_seed_hash != seed_hash(seed.text):
        detail = "That is not the server seed hash on show. Read it again, and choose a new client seed."
        raise Refusal("seed_changed", detail)


def open_round(draft: RoundDraft) -> None:
    """Starts a round that was made with its host's next seed."""
    draft.carryover = replace(draft.carryover, next_seed=Seed(draft.context.draw_seed(), draft.context.epoch))
    # A free bet has a fresh shoe. Otherwise it could be spent to get through a lasting shoe's bad cards.
    if not draft.round.free_bet:
        if draft.round.game:
            draft.carryover = draft.carryover.with_shoe_to_suit(draft.round, draft.rules)
        if draft.rules.cut_card:
            draft.round.shoe = draft.carryover.shoe_for(draft.round)
    sort_in_play_order(draft.round)
    draft.events.append(RoundOpened(draft.round.banker))
    draft.start_clock(draft.terms.bet_ms)


def is_due(round: Round, now: int, epoch: str) -> bool:
    """Whether `CatchUp` has work to do on this round."""
    if round.deadline is None:
        return False
    return round.deadline <= now or (round.status == "betting" and round.seed.epoch != epoch)


def apply(draft: RoundDraft, command: Command) -> None:
    round = draft.round
    if isinstance(command, Move):
        _move(draft, command)
    elif isinstance(command, CatchUp):
        _catch_up(draft, command)
    elif not round.is_open:
        raise wrong_phase(round, "end the round")
    elif isinstance(command, Void):
        if round.in_play and not command.force:
            raise Refusal("wrong_phase", "The cards are out. Finish the round, or void it with force: true.")
        round.void_reason = command.reason
        void(draft, "operator")
    elif isinstance(command, Finish):
        play_out(draft)
    else:
        time_out(draft)


def _move(draft: RoundDraft, move: Move) -> None:
    round = draft.round
    _check_turn(round, move)
    verb = move.action if isinstance(move, Act) else _VERBS[type(move)]
    require(verb, round, draft.rules, move.player, draft.context.purse(move.player))
    party = draft.admit(move.player)
    party.turn += 1
    if isinstance(move, Act):
        act(draft, move.action, "player", move.amount)
    elif isinstance(move, PlaceBets):
        party.client_seed = move.client_seed or party.client_seed
        place_bets(draft, party, move)
    elif isinstance(move, Deal):
        party.client_seed = move.client_seed or party.client_seed
        ask_for_deal(draft, party, "player")
        go_on_if_all_ready(draft)
    elif isinstance(move, Insure):
        insure(draft, party, move)
        go_on_if_all_ready(draft)


_VERBS: dict[type[Move], str] = {PlaceBets: "bet", Deal: "deal", Insure: "insure"}


def _check_turn(round: Round, move: Move) -> None:
    if move.turn is not None:
        party = round.party(move.player)
        turn = party.turn if party else 1
        if move.turn != turn:
            raise Refusal("stale_turn", f"Your turn is now {turn}. Look at the round again before you move.")
    if isinstance(move, Act) and move.hand and all(move.hand != hand for _, hand in round.waiting_on()):
        raise Refusal("stale_turn", "That hand is not in turn. Look at the round again before you move.")


def _catch_up(draft: RoundDraft, command: CatchUp) -> None:
    round, context = draft.round, draft.context
    if round.status == "betting" and round.seed.epoch != context.epoch:
        void(draft, "restarted")
    elif round.deadline is not None:
        give_time_back(draft, command.outages)
        if is_due(round, context.now, context.epoch):
            time_out(draft)
