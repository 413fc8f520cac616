"""Applying players' lost protections again, and asking again for their erasures."""

import logging
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from blackjack.archive import schema
from blackjack.archive.queries.lost_rows import Row
from blackjack.service.archiver.reapplying.lost import Lost
from blackjack.service.core.accounts import account_of
from blackjack.service.history.personal_data.erasure import LEAST_WAIT_SECONDS, begin_erasure
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import codec, protections
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.protections import BAN, EXCLUSION, SUSPENSION, TOKENS
from blackjack.store.format.records import Account, Erasure, Protections
from blackjack.store.history import erasures, inspection
from blackjack.store.saving import announce_ban, save_account, schedule_now

log = logging.getLogger(__name__)


def reapply_protections(lost: Lost) -> None:
    for rows in lost.pages(schema.protections):
        copies = _readable(lost, rows)
        if copies:
            names = [keys.account(player) for player in copies]
            names += [keys.account(copy.erasure.alias) for copy in copies.values() if copy.erasure]
            lost.commit(names, partial(_merge_all, lost, copies))


def _readable(lost: Lost, rows: Sequence[Row]) -> dict[str, Protections]:
    copies = {}
    for row in rows:
        try:
            if not erasures.is_alias(row.player_id):
                name = f"the copy of the protections of player number {row.player}"
                copies[row.player_id] = codec.unpack_document(name, row.document, Protections)
        except Unreadable as error:
            log.error("Not applied again in book %s: %s", lost.book.id, error)
    return copies


def _merge_all(lost: Lost, copies: dict[str, Protections], commit: Commit) -> bool:
    has_written = False
    for player, copy in copies.items():
        try:
            account = commit.snapshot.account(player)
        except Unreadable as error:
            log.error("Not applied again in book %s: %s", lost.book.id, error)
            continue
        if account or (lost.went_back and _needs_an_account(copy, commit.snapshot.now)):
            has_written |= _merge(lost, commit, player, account, copy)
    return has_written


def _needs_an_account(copy: Protections, now: int) -> bool:
    """A player whom Redis does not know has no tokens to revoke."""
    return bool(copy.erasure or protections.in_force(copy, now).keys() - {TOKENS})


def _merge(lost: Lost, commit: Commit, player: str, account: Account | None, copy: Protections) -> bool:
    """Returns whether anything was written."""
    snapshot, before = commit.snapshot, account.protections if account else Protections()
    is_erased = copy.erasure and snapshot.stored[keys.account(copy.erasure.alias)] is not None
    if before.erasure or is_erased:
        return False
    after = protections.merged(before, copy, snapshot.now)
    if after == before and not copy.erasure:
        return False
    account = account_of(commit, player).with_protections(after)
    save_account(commit, account)
    changes = {*map(protections.kind_of, protections.differences(before, after, snapshot.now))}
    if copy.erasure and erase_again(lost, commit, account, copy.erasure):
        return True
    if changes & {TOKENS, BAN}:
        announce_ban(commit, player)
    # A ban, and a suspension that came with a revocation, also took the player's seats.
    if BAN in changes or (TOKENS in changes and changes & {SUSPENSION, EXCLUSION}):
        _eject(lost, commit, player)
    if changes:
        commit.add_feed_event("player.reapplied", {"changes": sorted(changes)}, player)
    return True


def erase_again(lost: Lost, commit: Commit, account: Account, erasure: Erasure) -> bool:
    """False if the player has been suspended or excluded since, which the erasure would undo.

    The erasure counts as asked for now, so that it also waits for whatever the player has done meanwhile.
    """
    now, dates = commit.snapshot.now, account.changed_at
    for name, suspension in ((SUSPENSION, account.suspension), (EXCLUSION, account.exclusion)):
        if suspension and suspension.holds_at(now) and dates.get(name, 0) > erasure.asked_at:
            log.error(
                "The erasure of %s in book %s was lost. It is not repeated, because of a later %s",
                erasure.alias,
                commit.snapshot.book.id,
                name,
            )
            return False
    after = max(erasure.after, now + LEAST_WAIT_SECONDS * 1000)
    begin_erasure(commit, account, replace(erasure, asked_at=now, after=after))
    _eject(lost, commit, account.player)
    commit.add_feed_event("player.reapplied", {"changes": ["erasure"]}, account.player)
    return True


def _eject(lost: Lost, commit: Commit, player: str) -> None:
    """The commit must write the account. Taking a seat rewrites that too, so no new seat is missed."""
    if inspection.exists(lost.stores.redis, lost.book, keys.player_tables(player)):
        schedule_now(commit, [keys.ejection(player)])
