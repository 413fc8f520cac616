"""Creates, plays and reads rounds: the players' moves, and the operator's commands on a round."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from blackjack.engine.commands import Command, Move, Open
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.round import Round
from blackjack.engine.views.view import View
from blackjack.service.access.hourly import UNLIMITED, Allowance
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.entries import show_entries
from blackjack.service.core.hosts import Host, SoloHost, TableHost, host_of
from blackjack.service.core.presenting import readable_round, show_round, show_round_events
from blackjack.service.core.refusal import not_found
from blackjack.service.play.game_choice import (
    NO_CHOICE,
    GameChoice,
    chosen_game,
    document_to_play,
    settle_choice,
    table_of_choice,
)
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.tournaments import Entry
from blackjack.store.snapshot import Snapshot


def open_solo(
    request: Request,
    opening: Open,
    moves: Sequence[Move],
    allowance: Allowance = UNLIMITED,
    choice: GameChoice = NO_CHOICE,
) -> Reply:
    caller = request.caller
    choice = settle_choice(caller, choice)

    def decide(commit: Commit) -> Effect:
        first = _opening_of_game(commit.snapshot, caller, opening, choice) if choice.game else opening
        if commit.snapshot.rules(first.ruleset) is None:
            raise not_found("rule set")
        host = SoloHost(account_of(commit, opening.player))
        return opened(commit, play(commit, caller, host, None, [first, *moves]), allowance)

    names = [keys.account(opening.player), document_to_play(choice, opening.ruleset), *allowance.names]
    return transact(
        request, names, decide, partial(present, caller), new_game=None if choice.game else opening
    )


def _opening_of_game(snapshot: Snapshot, caller: Caller, opening: Open, choice: GameChoice) -> Open:
    game = chosen_game(snapshot, caller, choice)
    if game.bank == "players":
        raise invalid(
            [Flaw("/game", "Players bank this game, so it has no solo rounds. Play it at a table.")]
        )
    return replace(opening, game=game.id, ruleset=game.ruleset, currency=game.currency)


def open_at_table(
    request: Request,
    table_id: str,
    opening: Open,
    moves: Sequence[Move],
    allowance: Allowance = UNLIMITED,
    choice: GameChoice = NO_CHOICE,
) -> Reply:
    def decide(commit: Commit) -> Effect:
        table = table_of_choice(commit.snapshot, request.caller, table_id, choice)
        last = commit.snapshot.round(table.round)
        joining = last is not None and last.is_open
        effect = play(commit, request.caller, TableHost(table), last if joining else None, [opening, *moves])
        return effect if joining else opened(commit, effect, allowance)

    names = [keys.table(table_id), keys.account(opening.player), *allowance.names]
    return transact(request, names, decide, partial(present, request.caller))


def command_round(request: Request, id: str, *commands: Command) -> Reply:
    """A player's move, or the operator's finish, void or forced timeout."""
    caller = request.caller

    def decide(commit: Commit) -> Effect:
        round = readable_round(commit.snapshot, caller, id)
        return play(commit, caller, host_of(commit.snapshot, round), round, commands)

    names = [keys.round(id), *caller.own_account]
    return transact(request, names, decide, partial(present_with_entry, request), move_in=id)


def get_round(request: Request, id: str) -> Reply:
    caller = request.caller
    snapshot = catch_up_and_load(request, [keys.round(id), *caller.own_account])
    return Reply(
        _with_entry(request, snapshot, show_round(snapshot, caller, readable_round(snapshot, caller, id)))
    )


def round_events(request: Request, id: str, after: int) -> Reply:
    caller = request.caller
    snapshot = catch_up_and_load(request, [keys.round(id), keys.round_log(id), *caller.own_account])
    events = show_round_events(snapshot, caller, id, after)
    return Reply({"data": [event for event in events if event["round"]]})


def play(
    commit: Commit, caller: Caller, host: Host, round: Round | None, commands: Sequence[Command]
) -> Effect:
    """Applies the commands.

    A refusal caused by the round's state includes the round, to save the client a read.
    """
    try:
        step = host.play(commit, round, commands)
    except Refusal as refusal:
        if round and refusal.code != "validation_failed":
            refusal.facts["round"] = show_round(commit.snapshot, caller, round)
        raise
    played = step.round or round
    assert played is not None
    return Effect(keys.round(played.id), 200, step.batch.seq)


def opened(commit: Commit, effect: Effect, allowance: Allowance) -> Effect:
    round = commit.snapshot.round(effect.id)
    if round and not round.cards_dealt:
        allowance.spend(commit)
    return replace(effect, status=201)


def present(caller: Caller, snapshot: Snapshot, effect: Effect) -> View:
    return show_round(snapshot, caller, readable_round(snapshot, caller, effect.id), effect.first_seq - 1)


def present_with_entry(request: Request, snapshot: Snapshot, effect: Effect) -> View:
    return _with_entry(request, snapshot, present(request.caller, snapshot, effect))


def _with_entry(request: Request, snapshot: Snapshot, view: View) -> View:
    """Adds the player's entry to the view of a tournament's round."""
    round = snapshot.round(view["id"]) if view["tournament"] else None
    if round and round.entry and (entry := snapshot.get(keys.entry(round.entry), Entry)):
        [view["entry"]] = show_entries(request, snapshot, [entry])
    return view
