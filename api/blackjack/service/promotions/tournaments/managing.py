"""What an operator does to a tournament: create it, cancel it, disqualify an entrant, or end a test early."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from blackjack.engine.commands import Finish
from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.step import disabled
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.entries import show_entries
from blackjack.service.core.hosts import EntryHost
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.promotions.tournaments import settlement
from blackjack.service.promotions.tournaments.events import add_disqualified_event, add_tournament_event
from blackjack.service.promotions.tournaments.reading import get_tournament, present, readable_tournament
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.games import Game
from blackjack.store.format.tournaments import Entry, Prize, Tournament
from blackjack.store.play.deadlines import LEASE_MS
from blackjack.store.play.tournaments import count_open, entry_of, require_fewer, save_entry, save_tournament
from blackjack.store.saving import schedule
from blackjack.store.snapshot import Snapshot

MOST_OPEN_TOURNAMENTS = 1000
MOST_PRIZES = 1000
MOST_ROUNDS = 10_000


class NewTournament(NamedTuple):
    id: str
    name: str
    game: str
    buy_in: int
    stack: int
    rounds: int
    ends_at: int
    prizes: list[Prize]
    starts_at: int | None = None
    max_entrants: int | None = None


def create_tournament(request: Request, new: NewTournament) -> Reply:
    name = keys.tournament(new.id)

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        earlier = snapshot.get(name, Tournament)
        if earlier and _is_same(earlier, new):
            return Effect(name)
        if earlier or name in snapshot.archived:
            raise ServiceRefusal("tournament_exists", "Another tournament has this id. Use a new one.")
        game = snapshot.game(new.game)
        if game is None:
            raise not_found("game")
        if flaws := list(_flaws(snapshot, new, game)):
            raise invalid(flaws)
        if not game.enabled:
            raise disabled()
        if count_open(request.redis, snapshot.book) >= MOST_OPEN_TOURNAMENTS:
            detail = (
                f"{MOST_OPEN_TOURNAMENTS} tournaments are not over, which is the most. Cancel one, or wait."
            )
            raise ServiceRefusal("too_many_tournaments", detail)
        require_fewer(commit, keys.OPEN_TOURNAMENTS, MOST_OPEN_TOURNAMENTS)
        given = new._asdict()
        given["starts_at"] = snapshot.now if new.starts_at is None else new.starts_at
        tournament = Tournament(
            **given, ruleset=game.ruleset, currency=game.currency, created_at=snapshot.now
        )
        save_tournament(commit, tournament)
        schedule(commit, name, tournament.ends_at)
        add_tournament_event(request.redis, commit, "tournament.created", tournament)
        return Effect(name, 201)

    return transact(request, [name, keys.game(new.game)], decide, partial(present, request))


def _is_same(earlier: Tournament, new: NewTournament) -> bool:
    if new.starts_at is None:
        new = new._replace(starts_at=earlier.created_at)
    return all(getattr(earlier, field) == given for field, given in new._asdict().items())


def _flaws(snapshot: Snapshot, new: NewTournament, game: Game) -> Iterator[Flaw]:
    if game.bank != "house":
        yield Flaw("/game", "Players bank this game. Choose one that the house banks.")
    if new.stack < (min_bet := snapshot.rules_in_use(game.ruleset).min_bet):
        yield Flaw("/stack", f"The game's minimum bet is {min_bet}. Give at least that many chips.")
    if new.ends_at <= snapshot.now:
        yield Flaw("/ends_at", "Give a time in the future.")


def cancel(request: Request, id: str) -> Reply:
    def decide(commit: Commit) -> Effect:
        tournament = readable_tournament(commit.snapshot, request.caller, id)
        if not tournament.is_cancelled:
            _require_ranks_not_fixed(tournament)
            tournament = replace(tournament, stage="refunding", done=0, has_skipped=False)
            _hand_to_settlement(commit, tournament)
            add_tournament_event(request.redis, commit, "tournament.cancelled", tournament)
        return Effect(keys.tournament(id))

    return _settle_then_reply(request, id, transact(request, [keys.tournament(id)], decide, lambda *_: {}))


def end_now(request: Request, id: str) -> Reply:
    def decide(commit: Commit) -> Effect:
        tournament, now = readable_tournament(commit.snapshot, request.caller, id), commit.snapshot.now
        if tournament.is_cancelled:
            raise _cancelled()
        if not tournament.has_ended(now):
            starts_at = min(tournament.starts_at, now)
            _hand_to_settlement(
                commit, replace(tournament, starts_at=starts_at, ends_at=now, stage="closing")
            )
        return Effect(keys.tournament(id))

    return _settle_then_reply(request, id, transact(request, [keys.tournament(id)], decide, lambda *_: {}))


def _hand_to_settlement(commit: Commit, tournament: Tournament) -> None:
    """Saves the tournament with a deadline, so that a sweeper settles it if this request fails to."""
    save_tournament(commit, tournament)
    schedule(commit, keys.tournament(tournament.id), commit.snapshot.now + LEASE_MS)


def _settle_then_reply(request: Request, id: str, reply: Reply) -> Reply:
    """Takes one turn of the settlement before answering, which is all that a small tournament needs."""
    settlement.take_turn(request.redis, request.caller.book, keys.tournament(id))
    return replace(reply, body=get_tournament(request, id).body)


def disqualify(request: Request, id: str, player: str, reason: str) -> Reply:
    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        tournament = readable_tournament(snapshot, request.caller, id)
        if tournament.is_cancelled:
            raise _cancelled()
        _require_ranks_not_fixed(tournament)
        entry = entry_of(snapshot, id, player)
        if entry is None:
            raise ServiceRefusal("not_entered", "This player has not joined the tournament. Check the id.")
        if entry.barred != "disqualified":
            entry = replace(entry, barred="disqualified", reason=reason)
            if round := snapshot.round(entry.round):
                EntryHost(entry, tournament).play(commit, round, [Finish()])
            else:
                save_entry(commit, entry)
            # Rewriting the tournament stops a commit that would fix the ranks with this entry among them.
            save_tournament(commit, tournament)
            add_disqualified_event(commit, entry)
        return Effect(keys.entry(entry.id))

    def show(snapshot: Snapshot, effect: Effect) -> View:
        return show_entries(request, snapshot, [snapshot.need(effect.resource, Entry)])[0]

    return transact(request, [keys.tournament(id), keys.entrant(id, player)], decide, show)


def _require_ranks_not_fixed(tournament: Tournament) -> None:
    if tournament.awards is not None:
        raise ServiceRefusal("tournament_ended", "The ranks and prizes are fixed, and cannot be changed.")


def _cancelled() -> ServiceRefusal:
    return ServiceRefusal("tournament_ended", "This tournament is cancelled, and cannot be changed.")
