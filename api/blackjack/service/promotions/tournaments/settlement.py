"""Ends a tournament: plays out its open rounds, fixes its ranks, and pays each prize or refund.

The tournament's deadline drives this, in short turns of small commits. Everything that has been done is in
the documents, so any worker can take the next turn, and two that take the same turn do no harm: an entry is
paid in the commit that marks it as settled.
"""

import logging
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from blackjack.engine.carryover import Carryover
from blackjack.engine.solo import Solo
from blackjack.pacing import batches
from blackjack.redis_client import Redis
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Caller, Request
from blackjack.service.core.entries import prize_of
from blackjack.service.funding.step import post_payouts
from blackjack.service.promotions.tournaments.events import add_payment_event, add_tournament_event
from blackjack.service.promotions.tournaments.money import pay_prize, refund_buy_in
from blackjack.service.promotions.tournaments.prizes import amounts_of, share_out
from blackjack.service.transaction import catch_up_and_load
from blackjack.store import keys
from blackjack.store.commit import CLOCK, Commit
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Account, RoundRecord
from blackjack.store.format.tournaments import Entry, Stage, Totals, Tournament
from blackjack.store.keys import Book
from blackjack.store.play.deadlines import LEASE_MS
from blackjack.store.play.standings import Standings
from blackjack.store.play.tournaments import (
    bar_as_suspended,
    count_entrants,
    entry_ids,
    save_entry,
    save_progress,
    save_tournament,
)
from blackjack.store.saving import schedule
from blackjack.store.snapshot import Snapshot, load

log = logging.getLogger(__name__)

ENTRIES_A_PAGE = 50
"""A sweeper waits for a turn before it fires other deadlines, so a turn takes only a page of each stage."""
MOST_CHECKED_IN_A_TURN = 500
"""How many entries a turn looks at for open rounds and suspensions."""
RETRY_DAMAGED_MS = 10 * 60 * 1000

_Change: TypeAlias = Callable[[Commit, Tournament, Entry], bool]
"""Adds a change of the entry to the commit, or returns False if none is needed."""


def take_turn(redis: Redis, book: Book, name: str) -> None:
    """Does the next part of the settlement of the tournament with this document, and schedules the rest."""
    request = Request(redis, Caller(book))
    # If Redis has gone back, this waits until what was decided about the tournament is applied again.
    epoch = catch_up_and_load(request, []).epoch
    while _advance(request, name, epoch):
        pass


def _advance(request: Request, name: str, epoch: str) -> bool:
    """Deals with a page of entries. True if that began another stage, with which the turn goes on."""
    commit = Commit(load(request.redis, request.caller.book, [name]), CLOCK)
    before, now = commit.snapshot.get(name, Tournament), commit.snapshot.now
    if commit.snapshot.epoch != epoch:
        return False  # The deadline falls due again when its lease runs out.
    if before is None or before.over_at is not None or not before.has_ended(now):
        schedule(commit, name, before.ends_at if before and before.over_at is None else None)
        commit.send(request.redis)
        return False

    progress = before if before.stage == "open" else _take_page(request, before)
    commit = Commit(load(request.redis, request.caller.book, [name]), CLOCK)
    now = commit.snapshot.now
    if commit.snapshot.get(name, Tournament) != before:
        return False  # Whoever changed it has scheduled the next turn.
    # Another epoch may have lost some of the page's commits, so the page must not count as done there.
    if commit.snapshot.epoch != epoch:
        return False
    commit.same_epoch = True
    has_more = before.done < progress.done < _entrants(request, before)
    if has_more or progress.has_skipped:
        save_progress(commit, progress if has_more else replace(before, done=0, has_skipped=False))
        schedule(commit, name, now if has_more else now + RETRY_DAMAGED_MS)
        commit.send(request.redis)
        return False
    after = _next_stage(request, commit, before)
    save_tournament(commit, after)
    schedule(commit, name, now + LEASE_MS if after.over_at is None else None)
    return commit.send(request.redis) and after.over_at is None


def _next_stage(request: Request, commit: Commit, tournament: Tournament) -> Tournament:
    if tournament.stage == "open":
        # Joins and moves that read the tournament before its end cannot commit after this.
        return replace(tournament, stage="closing")
    if tournament.stage == "closing":
        return _with_ranks_fixed(request, tournament)
    if tournament.stage == "refunding":
        totals = Totals(_entrants(request, tournament), ranked=0)
        return replace(tournament, stage="cancelled", totals=totals, over_at=commit.snapshot.now)
    finished = replace(tournament, stage="finished", over_at=commit.snapshot.now)
    add_tournament_event(request.redis, commit, "tournament.finished", finished)
    return finished


def _with_ranks_fixed(request: Request, tournament: Tournament) -> Tournament:
    """No round is open by now, and barring an entry rewrites the tournament, so the standings are final."""
    standings = Standings(request.redis, request.caller.book, tournament.id)
    totals = Totals(_entrants(request, tournament), standings.count_ranked())
    amounts = amounts_of(tournament.prizes, tournament.buy_in * totals.entrants)
    ties = Counter(-each.score for each in standings.starting_at(0, len(amounts) + 1).standings)
    if ties:
        # Those who tie for the last prize may reach far beyond the places that were read.
        ties[min(ties)] = standings.count_with(min(ties))
    return replace(tournament, stage="paying", done=0, awards=share_out(amounts, ties.items()), totals=totals)


def _entrants(request: Request, tournament: Tournament) -> int:
    return count_entrants(request.redis, request.caller.book, [tournament.id])[0]


def _take_page(request: Request, tournament: Tournament) -> Tournament:
    """Deals with the stage's next entries, and returns the tournament with that progress.

    A damaged entry is passed over, so that it keeps nobody else from their prize or refund. The stage does
    not end until it is repaired, so no ranks are fixed on chips that cannot be checked.
    """
    changes, has_skipped = _CHANGES_OF[tournament.stage](request, tournament), tournament.has_skipped
    for id, change in changes.items():
        try:
            if change:
                _change_entry(request, id, tournament.stage, change)
        except Unreadable as error:
            log.error(
                "An entry of %s in book %s is not settled: %s", tournament.id, request.caller.book.id, error
            )
            has_skipped = True
    return replace(tournament, done=tournament.done + len(changes), has_skipped=has_skipped)


def _entries_to_close(request: Request, tournament: Tournament) -> Mapping[str, _Change | None]:
    """The next entries, each with its change or None. Few need a change, so it may read several pages."""
    changes: dict[str, _Change | None] = {}
    for ids in batches(_next_entries(request, tournament, MOST_CHECKED_IN_A_TURN), ENTRIES_A_PAGE):
        snapshot = load(request.redis, request.caller.book, [keys.entry(id) for id in ids])
        for id in ids:
            changes[id] = _bar_if_suspended
            with suppress(Unreadable):
                entry = snapshot.need(keys.entry(id), Entry)
                if not (entry.round or _must_be_barred(snapshot, tournament, entry)):
                    changes[id] = None
        if sum(map(bool, changes.values())) >= ENTRIES_A_PAGE:
            break
    return changes


def _entries_to_pay(request: Request, tournament: Tournament) -> Mapping[str, _Change | None]:
    """The next page of entries in the order of the standings, so that the winners are paid first."""
    standings = Standings(request.redis, request.caller.book, tournament.id, with_unranked=True)
    page = standings.starting_at(tournament.done, ENTRIES_A_PAGE).standings
    return {standing.entry: partial(_pay, standing.rank) for standing in page}


def _entries_to_refund(request: Request, tournament: Tournament) -> Mapping[str, _Change | None]:
    return dict.fromkeys(_next_entries(request, tournament, ENTRIES_A_PAGE), _refund)


_CHANGES_OF = {"closing": _entries_to_close, "paying": _entries_to_pay, "refunding": _entries_to_refund}
"""For each stage, the function that lists its next page of entries by id, each with the change to make."""


def _next_entries(request: Request, tournament: Tournament, count: int) -> list[str]:
    return entry_ids(request.redis, request.caller.book, tournament.id, tournament.done, count)


def _change_entry(request: Request, id: str, stage: Stage, change: _Change) -> None:
    """Ends the entry's open round, and then commits the change, if the tournament is still at that stage."""
    name = keys.entry(id)
    for _ in Attempts():
        snapshot = load(request.redis, request.caller.book, [name, keys.debited(id)])
        entry = snapshot.need(name, Entry)
        tournament = snapshot.need(keys.tournament(entry.tournament), Tournament)
        if entry.settled_at is not None or tournament.stage != stage:
            return
        if entry.round:
            # A round is overdue once its tournament has ended, so catching up ends it.
            round_name = keys.round(entry.round)
            catch_up_and_load(request, [round_name]).need(round_name, RoundRecord)
            continue
        commit = Commit(snapshot, CLOCK)
        if not change(commit, tournament, entry):
            return
        post_payouts(commit)
        if commit.send(request.redis):
            return


def _must_be_barred(snapshot: Snapshot, tournament: Tournament, entry: Entry) -> bool:
    """A suspension that held at the end counts, even if it has run out before the settlement gets here."""
    account = snapshot.need(keys.account(entry.player), Account)
    return entry.is_ranked and account.suspension_at(tournament.ends_at) is not None


def _bar_if_suspended(commit: Commit, tournament: Tournament, entry: Entry) -> bool:
    if not _must_be_barred(commit.snapshot, tournament, entry):
        return False
    bar_as_suspended(commit, tournament, entry)
    return True


def _pay(rank: int | None, commit: Commit, tournament: Tournament, entry: Entry) -> bool:
    entry = replace(_settled(commit, entry), rank=rank, prize=prize_of(entry, tournament) or 0)
    save_entry(commit, entry)
    pay_prize(commit, tournament, entry)
    if entry.prize:
        add_payment_event(commit, "tournament.prize_paid", tournament, entry, amount=entry.prize, rank=rank)
    return True


def _refund(commit: Commit, tournament: Tournament, entry: Entry) -> bool:
    entry = replace(_settled(commit, entry), refund=tournament.buy_in)
    save_entry(commit, entry)
    refund_buy_in(commit, tournament, entry)
    if entry.refund:
        add_payment_event(commit, "tournament.refunded", tournament, entry, amount=entry.refund)
    return True


def _settled(commit: Commit, entry: Entry) -> Entry:
    """The entry will never deal again, so it keeps no shoe, and only the hash of its next seed."""
    seed = entry.solo.place.next_seed.sealed()
    return replace(entry, solo=Solo(Carryover(seed)), settled_at=commit.snapshot.now)
