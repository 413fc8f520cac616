"""Adds a tournament's events to a commit, for the feed."""

from blackjack.redis_client import Redis
from blackjack.service.promotions.tournaments.views import tournament_view
from blackjack.store.commit import Commit
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.play.tournaments import count_entrants


def add_tournament_event(redis: Redis, commit: Commit, type: str, tournament: Tournament) -> None:
    snapshot = commit.snapshot
    [entrants] = count_entrants(redis, snapshot.book, [tournament.id])
    commit.add_feed_event(type, tournament_view(tournament, entrants, snapshot.now, snapshot.book.live))


def add_disqualified_event(commit: Commit, entry: Entry) -> None:
    data = {"tournament": entry.tournament, "entry": entry.id}
    commit.add_feed_event("tournament.disqualified", data, entry.player, {"reason": entry.reason})


def add_payment_event(
    commit: Commit, type: str, tournament: Tournament, entry: Entry, **facts: int | None
) -> None:
    data = {"tournament": tournament.id, "entry": entry.id, "currency": tournament.currency}
    commit.add_feed_event(type, data | facts, entry.player)
