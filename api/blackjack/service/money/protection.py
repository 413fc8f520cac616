"""Keeping a player out of play, or within a limit: suspensions, exclusions and loss limits."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from msgspec.structs import replace

from blackjack.engine.bets.loss_limits import LossLimits, Period
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.views.times import rfc3339
from blackjack.redis_client import Unavailable
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.money import ejection
from blackjack.service.money.players import limits_view, present_to_operator
from blackjack.service.transaction import Effect, Unread, catch_up_and_load, transact_reading_more
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids, protections
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Account, Suspension
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.history import indexes
from blackjack.store.limits.losses import forget_limits, save_limits
from blackjack.store.play.tournaments import bar_as_suspended, open_entries
from blackjack.store.saving import confirm_protections, save_account, schedule

TABLES_WOKEN = 200
"""How many of a suspended player's tables are told at once. Any others notice when they are next read."""
TABLES_KICKED_FROM = 50
"""How many tables an ejected player leaves before the answer. A sweeper sees to the rest within seconds."""
MOST_CURRENCIES = 100


def suspend(
    request: Request, player: str, until: int | None = None, reason: str | None = None, eject: bool = False
) -> Reply:
    def change(commit: Commit, account: Account) -> None:
        now = commit.snapshot.now
        _require_future(until, now, "or none to suspend until lifted")
        suspension = Suspension(now, until, reason)
        save_account(commit, replace(account, suspension=suspension))
        _add_event(commit, "player.suspended", player, suspension, firm=False)

    return _keep_out(request, player, change, eject)


def lift_suspension(request: Request, player: str) -> Reply:
    def change(commit: Commit, account: Account) -> None:
        save_account(commit, replace(account, suspension=None))
        confirm_protections(commit, player, [protections.SUSPENSION])
        now = commit.snapshot.now
        if not (account.suspension and account.suspension.holds_at(now)):
            return
        # An excluded player is not reported as reinstated, since the operator might then welcome them back.
        if exclusion := account.exclusion_at(now):
            _add_event(commit, "player.suspended", player, exclusion, firm=True)
        else:
            commit.add_feed_event("player.reinstated", {}, player)

    return _change_account(request, player, change)


def exclude(
    request: Request, player: str, until: int | None, reason: str | None, eject: bool = False
) -> Reply:
    """Excludes the player until that time, or for ever if `until` is None."""

    def change(commit: Commit, account: Account) -> None:
        now = commit.snapshot.now
        _require_future(until, now, "or forever: true")
        exclusion = Suspension(now, until, reason)
        if earlier := account.exclusion_at(now):
            if earlier.outlasts(exclusion):
                raise _excluded(earlier, "An exclusion can only be lengthened.")
            exclusion = Suspension(earlier.since, until, earlier.reason if reason is None else reason)
        save_account(commit, replace(account, exclusion=exclusion))
        if exclusion != earlier:
            _add_event(commit, "player.excluded", player, exclusion, firm=True)

    return _keep_out(request, player, change, eject)


def require_not_excluded(account: Account, now: int, advice: str) -> None:
    if exclusion := account.exclusion_at(now):
        raise _excluded(exclusion, advice)


def set_limits(request: Request, player: str, currency: str, amounts: Mapping[Period, int | None]) -> Reply:
    """Sets a player's loss limits in one currency.

    An amount of None removes that period's limit. A period that is left out stays as it is.
    """

    def change(commit: Commit, account: Account) -> None:
        now = commit.snapshot.now
        before = account.limits.get(currency) or LossLimits.starting(now)
        after = before.changed(amounts, now)
        confirm_protections(commit, player, [protections.limit(currency, period) for period in amounts])
        if after.in_force(now) == before.in_force(now):
            return
        if currency not in account.limits and len(account.limits) >= MOST_CURRENCIES:
            _make_room(commit, account)
        save_limits(commit, player, currency, after)
        shown = limits_view(commit.snapshot, player, currency, after)
        commit.add_feed_event("player.limits_changed", {"currency": currency, "limits": shown}, player)

    return _change_account(request, player, change)


def _make_room(commit: Commit, account: Account) -> None:
    now = commit.snapshot.now
    unused = [currency for currency, limits in account.limits.items() if not limits.in_force(now)]
    if not unused:
        detail = f"A player can have limits in {MOST_CURRENCIES} currencies. Remove all those of one first."
        raise invalid([Flaw("/currency", detail)])
    forget_limits(commit, account.player, unused[:1])


def _require_future(until: int | None, now: int, otherwise: str) -> None:
    if until is not None and until <= now:
        raise invalid([Flaw("/until", f"Give a time in the future, {otherwise}.")])


def _excluded(exclusion: Suspension, advice: str) -> Refusal:
    how_long = "for ever" if exclusion.until is None else f"until {rfc3339(exclusion.until)}"
    return ServiceRefusal("player_excluded", f"This player is excluded {how_long}. {advice}")


def _keep_out(request: Request, player: str, change: Callable[[Commit, Account], None], eject: bool) -> Reply:
    seats = indexes.members(
        request.redis, request.caller.book, [keys.player_tables(player)], TABLES_WOKEN, None
    )

    def change_and_wake_tables(commit: Commit, account: Account) -> None:
        _bar_from_prizes(request, commit, player)
        change(commit, account)
        # An ejection visits every table anyway.
        for member in () if eject else seats:
            schedule(commit, keys.table(ids.TABLE + member), commit.snapshot.now)
        if eject:
            ejection.begin(commit, player)

    reply = _change_account(request, player, change_and_wake_tables)
    if eject:
        # The suspension stands whatever happens here, and a sweeper makes any kicks that are left.
        with suppress(Refusal, Unavailable, Unreadable):
            ejection.finish(request, player, TABLES_KICKED_FROM)
            name = keys.account(player)
            return replace(reply, body=present_to_operator(catch_up_and_load(request, [name]), Effect(name)))
    return reply


def _bar_from_prizes(request: Request, commit: Commit, player: str) -> None:
    """Takes the player out of each tournament that has ended, and whose ranks are not yet fixed.

    Its settlement looks for suspensions itself, but may have passed the player's entry already. The commit
    relies on the tournaments that are still open too, so it conflicts if one of them ends meanwhile.
    """
    snapshot, entries = commit.snapshot, open_entries(request.redis, request.caller.book, player)
    names = [*map(keys.tournament, entries), *map(keys.entry, entries.values())]
    if not snapshot.stored.keys() >= {*names}:
        raise Unread(names)
    for id, entry_id in entries.items():
        # Damage to a tournament must not stop a suspension.
        with suppress(Unreadable):
            tournament = snapshot.need(keys.tournament(id), Tournament)
            if (
                tournament.stage == "closing"
                and (entry := snapshot.need(keys.entry(entry_id), Entry)).is_ranked
            ):
                bar_as_suspended(commit, tournament, entry)


def _change_account(request: Request, player: str, change: Callable[[Commit, Account], None]) -> Reply:
    name = keys.account(player)

    def decide(commit: Commit) -> Effect:
        change(commit, account_of(commit, player))
        return Effect(name)

    return transact_reading_more(request, [name], decide, present_to_operator)


def _add_event(commit: Commit, type: str, player: str, suspension: Suspension, firm: bool) -> None:
    until = None if suspension.until is None else rfc3339(suspension.until)
    terms = {"since": rfc3339(suspension.since), "until": until, "firm": firm}
    commit.add_feed_event(type, terms, player, personal={"reason": suspension.reason})
