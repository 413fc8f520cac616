"""Pauses a book's play for maintenance, shows the pause, and ends it."""

from functools import partial

from msgspec.structs import replace

from blackjack.engine.pause import Pause
from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Reply, Request
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import CLOCK, Commit
from blackjack.store.keys import Book
from blackjack.store.play import pauses
from blackjack.store.saving import schedule
from blackjack.store.snapshot import Snapshot, load


def pause_play(request: Request, message: str | None = None, until: int | None = None) -> Reply:
    """Begins a pause, or gives the present one a new message and end."""

    def decide(commit: Commit) -> Effect:
        now = commit.snapshot.now
        if until is not None and until <= now:
            raise invalid([Flaw("/until", "Give a time in the future, or none to pause until you end it.")])
        _report_if_over(commit)
        present = _present_pause(commit.snapshot)
        pause = Pause(present.since if present else now, until, message)
        if pause != present:
            pauses.save_pause(commit, pause)
            commit.add_feed_event("maintenance.started", _terms(pause))
        return Effect(keys.MAINTENANCE)

    return transact(request, [keys.MAINTENANCE], decide, partial(_show, request))


def resume_play(request: Request) -> Reply:
    def decide(commit: Commit) -> Effect:
        if pause := _present_pause(commit.snapshot):
            _end(commit, replace(pause, until=commit.snapshot.now))
        return Effect(keys.MAINTENANCE)

    return transact(request, [keys.MAINTENANCE], decide, partial(_show, request))


def get_maintenance(request: Request) -> Reply:
    snapshot = catch_up_and_load(request, [keys.MAINTENANCE, *request.caller.own_account])
    return Reply(_show(request, snapshot, Effect(keys.MAINTENANCE)))


def report_end(redis: Redis, book: Book, name: str) -> None:
    """Tells the feed of a pause that has reached its `until`. Play resumes then without waiting for this."""
    commit = Commit(load(redis, book, [name]), CLOCK)
    if not _report_if_over(commit):
        pause = _present_pause(commit.snapshot)
        commit.expect(name)
        schedule(commit, name, pause.until if pause else None)
    commit.send(redis)


def _present_pause(snapshot: Snapshot) -> Pause | None:
    pause = snapshot.get(keys.MAINTENANCE, Pause)
    return pause if pause and pause.holds_at(snapshot.now) else None


def _report_if_over(commit: Commit) -> bool:
    pause = commit.snapshot.get(keys.MAINTENANCE, Pause)
    if pause is None or pause.is_end_reported or pause.holds_at(commit.snapshot.now):
        return False
    _end(commit, pause)
    return True


def _end(commit: Commit, pause: Pause) -> None:
    # The message is dropped, because every read of the book brings this document.
    pauses.save_pause(commit, replace(pause, message=None, is_end_reported=True))
    commit.add_feed_event("maintenance.ended", _terms(pause))


def _terms(pause: Pause) -> View:
    until = None if pause.until is None else rfc3339(pause.until)
    return {"message": pause.message, "since": rfc3339(pause.since), "until": until}


def _show(request: Request, snapshot: Snapshot, _: Effect) -> View:
    pause = _present_pause(snapshot)
    terms = _terms(pause) if pause else {"message": None, "since": None, "until": None}
    view = {"paused": pause is not None, "livemode": snapshot.book.live, **terms}
    if request.caller.player is None:
        # Counted after the pause was read, so that during a pause the count can only fall.
        view["open_rounds"] = pauses.count_open_rounds(request.redis, snapshot.book)
    return view
