"""What a player does in a tournament: join it, and open its rounds. Their moves are like any round's."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import Move, Open
from blackjack.engine.money import CHIPS, WALLET_LIMIT
from blackjack.engine.play.legal import suspended
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.solo import Solo
from blackjack.engine.views.times import rfc3339
from blackjack.service.access.hourly import UNLIMITED, Allowance
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.hosts import EntryHost, new_seed
from blackjack.service.core.presenting import show_round
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.play import rounds
from blackjack.service.play.game_choice import NO_CHOICE, GameChoice
from blackjack.service.promotions.tournaments.money import take_buy_in
from blackjack.service.promotions.tournaments.reading import names_to_show, playable_tournament, present
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.play.tournaments import count_entrants, entry_of, require_fewer, save_entry
from blackjack.store.saving import save_account
from blackjack.store.snapshot import Snapshot

MOST_ENTRANTS = 1_000_000


def join(request: Request, id: str, display_name: str | None = None) -> Reply:
    caller, player = request.caller, request.player
    if caller.token and caller.token.display_name is not None:
        display_name = caller.token.display_name

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        tournament = playable_tournament(snapshot, caller, id)
        if entry_of(snapshot, id, player):
            return Effect(keys.tournament(id))
        _require_not_ended(tournament, snapshot.now)
        account = account_of(commit, player)
        if account.suspension_at(snapshot.now):
            raise suspended()
        if (pause := snapshot.pause) and pause.holds_at(snapshot.now):
            raise pause.refusal()
        commit.expect_same_pause()
        entrants = _take_place(request, commit, tournament)
        # An external wallet may have been debited under an id already, in an earlier attempt.
        entry_id = commit.new_round_id or ids.new_entry_id(snapshot.now_us)
        solo = Solo(Carryover(new_seed(snapshot)))
        entry = Entry(entry_id, id, player, display_name, snapshot.now, solo, tournament.stack)
        take_buy_in(commit, tournament, entry, entrants)
        save_entry(commit, entry)
        # Rewriting the account stops the commit of an erasure that has not seen this entry.
        save_account(commit, account)
        data = {"tournament": id, "entry": entry.id, "buy_in": tournament.buy_in}
        personal = {"display_name": display_name}
        commit.add_feed_event("tournament.joined", data | {"currency": tournament.currency}, player, personal)
        return Effect(keys.tournament(id), 201)

    names = [*names_to_show(caller, id), keys.account(player)]
    return transact(request, names, decide, partial(present, request))


def _take_place(request: Request, commit: Commit, tournament: Tournament) -> int:
    """Refuses if the tournament is full. Returns how many entrants it has with this one.

    The commit counts the entries itself, so two joins conflict only over the last place.
    """
    # A prize can be the whole pool, so the pool must fit in a wallet.
    most = min(tournament.max_entrants or MOST_ENTRANTS, WALLET_LIMIT // max(tournament.buy_in, 1))
    [entrants] = count_entrants(request.redis, request.caller.book, [tournament.id])
    if entrants >= most:
        raise ServiceRefusal("tournament_full", f"This tournament has all its {most} entrants. Join another.")
    require_fewer(commit, keys.tournament_entries(tournament.id), most)
    return entrants + 1


def open_round(
    request: Request,
    id: str,
    opening: Open,
    moves: Sequence[Move],
    allowance: Allowance = UNLIMITED,
    choice: GameChoice = NO_CHOICE,
) -> Reply:
    caller = request.caller

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        tournament = playable_tournament(snapshot, caller, id)
        _require_same_game(tournament, choice)
        entry = _entry_that_may_play(request, snapshot, tournament)
        first = replace(opening, game=tournament.game, ruleset=tournament.ruleset, currency=CHIPS)
        effect = rounds.play(commit, caller, EntryHost(entry, tournament), None, [first, *moves])
        return rounds.opened(commit, effect, allowance)

    names = [*names_to_show(caller, id), *caller.own_account, *allowance.names]
    return transact(request, names, decide, partial(rounds.present_with_entry, request))


def _require_same_game(tournament: Tournament, choice: GameChoice) -> None:
    for field, given, own in (
        ("game", choice.game, tournament.game),
        ("ruleset", choice.ruleset, tournament.ruleset),
    ):
        if given not in (None, own):
            raise invalid([Flaw(f"/{field}", f"This tournament's {field} is {own}. Leave it out.")])


def _entry_that_may_play(request: Request, snapshot: Snapshot, tournament: Tournament) -> Entry:
    _require_not_ended(tournament, snapshot.now)
    entry = entry_of(snapshot, tournament.id, request.player)
    if entry is None:
        raise ServiceRefusal("not_entered", "You have not joined this tournament. Join it first.")
    if entry.barred:
        raise ServiceRefusal("disqualified", "You have been disqualified from this tournament.")
    if snapshot.now < tournament.starts_at:
        detail = f"This tournament starts at {rfc3339(tournament.starts_at)}. Play then."
        raise ServiceRefusal("tournament_not_started", detail)
    if entry.rounds_played >= tournament.rounds:
        detail = f"All your {tournament.rounds} rounds have been dealt. Follow the standings until the end."
        raise ServiceRefusal("no_rounds_left", detail)
    if round := snapshot.round(entry.round):
        detail = "You have an open round in this tournament. Finish it first."
        raise Refusal("too_many_open_rounds", detail, round=show_round(snapshot, request.caller, round))
    if entry.chips < (min_bet := snapshot.rules_in_use(tournament.ruleset).min_bet):
        detail = f"Your {entry.chips} chips do not cover the minimum bet of {min_bet}. You keep your rank."
        raise Refusal("insufficient_funds", detail)
    return entry


def _require_not_ended(tournament: Tournament, now: int) -> None:
    if tournament.has_ended(now):
        what = "is cancelled" if tournament.is_cancelled else "has ended"
        raise ServiceRefusal("tournament_ended", f"This tournament {what}. Choose another.")
