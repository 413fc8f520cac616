"""Saving grants of free bets, finding a player's, and the form in which the API and the feed show one."""

from msgspec.structs import replace

from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.records import Change
from blackjack.store.keys import Book


def member_of(created_at: int, reference: str) -> str:
    """How a grant appears in an index."""
    return ids.time_prefix(created_at * 1000) + reference


def grant_links(grant: FreeBetGrant) -> list[str]:
    return [keys.game(grant.game)]


def index_scores(grant: FreeBetGrant) -> dict[str, int | None]:
    """The grant's score in each of its indexes. None for an index that must not list it."""
    is_live = grant.status_at(grant.changed_at) == "live"
    return {
        keys.FREE_BETS: 0,
        keys.player_free_bets(grant.player): 0,
        keys.live_free_bets(grant.player): grant.expires_at if is_live else None,
        keys.ENDING_FREE_BETS: grant.final_at,
    }


def save_grant(commit: Commit, grant: FreeBetGrant) -> FreeBetGrant:
    name, member = keys.free_bet(grant.reference), member_of(grant.created_at, grant.reference)
    before = commit.snapshot.get(name, FreeBetGrant)
    if before is None:
        commit.reference = grant.reference
    grant = replace(grant, changed_at=commit.snapshot.now)
    commit.put(name, grant, grant_links(grant))
    scores_before = index_scores(before) if before else {}
    for index, score in index_scores(grant).items():
        if score == scores_before.get(index):
            continue
        if score is None:
            commit.write("ZREM", index, member)
        else:
            commit.write("ZADD", index, score, member)
    commit.add_to_outbox(Change(name))
    return grant


def revoke_grant(commit: Commit, grant: FreeBetGrant) -> None:
    """Takes back the bets that are left. A grant that is no longer live stays as it is."""
    now = commit.snapshot.now
    if grant.status_at(now) == "live":
        announce_grant(commit, "free_bet.revoked", save_grant(commit, replace(grant, revoked_at=now)))


def announce_grant(commit: Commit, type: str, grant: FreeBetGrant) -> None:
    data = grant_view(grant, commit.snapshot.now, commit.snapshot.book.live)
    commit.add_feed_event(type, data, data.pop("player"))


def live_members(redis: Redis, book: Book, player: str, now: int) -> list[str]:
    """The player's live grants, the soonest to expire first."""
    found = redis.call("ZRANGE", book.key(keys.live_free_bets(player)), f"({now}", "+inf", "BYSCORE")
    return [member.decode() for member in found]


def ended_before(redis: Redis, book: Book, time: int, skip: int, count: int) -> list[str]:
    """Grants that have been spent, expired or revoked since before that time, and have no open round."""
    index = book.key(keys.ENDING_FREE_BETS)
    found = redis.call("ZRANGE", index, "-inf", f"({time}", "BYSCORE", "LIMIT", skip, count)
    return [member.decode() for member in found]


def name_of(member: str) -> str:
    return keys.free_bet(ids.id_in(member))


def grant_view(grant: FreeBetGrant, now: int, livemode: bool) -> View:
    """The grant as the operator sees it."""
    return own_grant_view(grant, now) | {
        "reference": grant.reference,
        "livemode": livemode,
        "player": grant.player,
        "promotion": grant.promotion,
        "status": grant.status_at(now),
        "used": grant.used,
        "open_rounds": grant.open_rounds,
        "cost": grant.cost,
        "created_at": rfc3339(grant.created_at),
        "revoked_at": None if grant.revoked_at is None else rfc3339(grant.revoked_at),
    }


def own_grant_view(grant: FreeBetGrant, now: int) -> View:
    """The grant as its player sees it."""
    return {
        "id": grant.reference,
        "game": grant.game,
        "currency": grant.currency,
        "amount": grant.amount,
        "count": grant.count,
        "remaining": grant.remaining_at(now),
        "expires_at": rfc3339(grant.expires_at),
    }
