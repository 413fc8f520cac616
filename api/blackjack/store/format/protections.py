"""Dating each change to a player's protections, and merging two copies of them by those dates.

After Redis goes back, SQL may have changes that Redis lost, and staff may already have made newer ones in
Redis. Each protection is therefore dated by itself, and the later change wins, whether it set the protection
or lifted it. Merging is safe to repeat, and the order of the copies does not matter.
"""

from typing import Any

from msgspec.structs import replace

from blackjack.engine.bets.loss_limits import PERIODS, LossLimits
from blackjack.store.format.records import Protections

SUSPENSION, EXCLUSION, TOKENS, BAN, LIMIT = "suspension", "exclusion", "tokens", "ban", "limit"
"""The kinds of protection. The name of a ban adds its table, and that of a limit its currency and period."""
MOST_LIFTED = 50
"""How many lifted bans and removed limits keep their dates, since each makes the account longer."""


def ban(table: str) -> str:
    return f"{BAN} {table}"


def limit(currency: str, period: str) -> str:
    return f"{LIMIT} {currency} {period}"


def in_force(protections: Protections, now: int) -> dict[str, Any]:
    """Each protection that the player has, by name."""
    named: dict[str, Any] = {
        SUSPENSION: protections.suspension,
        EXCLUSION: protections.exclusion,
        TOKENS: protections.token_generation,
    }
    named |= {ban(table): True for table in protections.banned_from}
    for currency, limits in protections.limits.items():
        named |= {limit(currency, period): each for period, each in limits.in_force(now).items()}
    return {name: value for name, value in named.items() if value}


def differences(before: Protections, after: Protections, now: int) -> list[str]:
    """The names of the protections that were set, changed or lifted."""
    old, new = in_force(before, now), in_force(after, now)
    return [name for name in old | new if old.get(name) != new.get(name)]


def kind_of(name: str) -> str:
    return name.partition(" ")[0]


def dates_after(before: Protections, after: Protections, now: int) -> dict[str, int]:
    """The `changed_at` to store with a change. A change that comes from a merge keeps its own date."""
    dates = dict(before.changed_at)
    for name in differences(before, after, now):
        # Adding 1 keeps the order of changes if Redis's clock has gone back.
        dates[name] = max(now, dates.get(name, 0) + 1)
    dates |= {name: at for name, at in after.changed_at.items() if at > before.changed_at.get(name, 0)}
    held = in_force(after, now)
    lifted = [name for name in dates if kind_of(name) in (BAN, LIMIT) and name not in held]
    for name in sorted(lifted, key=dates.__getitem__)[:-MOST_LIFTED]:
        del dates[name]
    return dates


def merged(ours: Protections, copy: Protections, now: int) -> Protections:
    """Our protections, with whatever the copy has that is later. Erasures are left to the caller."""
    held, copied = in_force(ours, now), in_force(copy, now)
    result = ours
    for name in copied | copy.changed_at:
        our_date, its_date = ours.changed_at.get(name, 0), copy.changed_at.get(name, 0)
        # Releases before 1.2 kept no dates. With neither side dated, the protection stands.
        if its_date > our_date or (its_date == our_date == 0 and name not in held):
            result = _with(result, copy, name, now)
            if its_date:
                result = replace(result, changed_at=result.changed_at | {name: its_date})
    # An exclusion can only be lengthened, so the longer one stands, whichever came later.
    for exclusion in (ours.exclusion, copy.exclusion):
        if exclusion and (result.exclusion is None or exclusion.outlasts(result.exclusion)):
            result = replace(result, exclusion=exclusion)
    return result


def _with(ours: Protections, copy: Protections, name: str, now: int) -> Protections:
    """Our protections, with the named one as the copy has it."""
    kind, _, subject = name.partition(" ")
    if kind == SUSPENSION:
        return replace(ours, suspension=copy.suspension)
    if kind == EXCLUSION:
        return replace(ours, exclusion=copy.exclusion)
    if kind == TOKENS:
        return replace(ours, token_generation=max(copy.token_generation, ours.token_generation + 1))
    if kind == BAN:
        if (subject in copy.banned_from) == (subject in ours.banned_from):
            return ours
        others = [table for table in ours.banned_from if table != subject]
        return replace(ours, banned_from=[*others, subject] if subject in copy.banned_from else others)
    currency, _, period = subject.partition(" ")
    return _with_limit(ours, copy, currency, period, now)


def _with_limit(ours: Protections, copy: Protections, currency: str, period: str, now: int) -> Protections:
    """Our protections, with one loss limit as the copy has it.

    Our count of the player's losses is kept, because the rounds that Redis lost no longer count.
    """
    held = ours.limits.get(currency) or LossLimits.starting(now)
    copied = copy.limits[currency].limits if currency in copy.limits else {}
    limits = {
        each: found for each in PERIODS if (found := (copied if each == period else held.limits).get(each))
    }
    if limits == held.limits:
        return ours
    return replace(ours, limits=ours.limits | {currency: replace(held, limits=limits)})
