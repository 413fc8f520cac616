"""Applying again what became of grants of free bets: revocations, and bets that a wallet has settled.

With the service's own balances, a lost round takes its winnings with it, so its bet can be played again. An
external wallet keeps what it was paid, so there the bet must stay used.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from blackjack.archive import schema
from blackjack.archive.queries.free_bets import rounds_that_used_bets
from blackjack.archive.writing.free_bets import grant_of
from blackjack.service.archiver.reapplying.lost import Lost
from blackjack.service.core.accounts import account_of
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets.wallets import currencies_of
from blackjack.store.format import ids
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.records import RoundRecord
from blackjack.store.history import erasures, inspection, trimming
from blackjack.store.outbox.link import read_link
from blackjack.store.play.free_bets import announce_grant, save_grant
from blackjack.store.saving import save_account


def reapply_free_bets(lost: Lost) -> None:
    external = currencies_of(lost.stores.redis, lost.book) if lost.went_back else []
    for rows in lost.pages(schema.free_bets):
        copies = [*map(grant_of, rows)]
        played = _played_since_mark(lost, [each.reference for each in copies if each.currency in external])
        for copy in copies:
            round_ids = played[copy.reference]
            if round_ids or copy.revoked_at is not None:
                names = [keys.free_bet(copy.reference), keys.account(copy.player), keys.game(copy.game)]
                lost.commit(names, partial(_apply_again, lost, copy, round_ids))


def _played_since_mark(lost: Lost, references: Sequence[str]) -> dict[str, set[str]]:
    """The rounds that used a bet of each grant, less any that Redis may have trimmed."""
    played = defaultdict[str, set[str]](set)
    if references:
        link = read_link(lost.stores.redis, lost.book)
        of_grants = partial(rounds_that_used_bets, book=lost.book.id, references=references)
        for row in lost.stores.database.ask(
            partial(of_grants, rewinds=lost.rewinds, after=link.mark if link else 0)
        ):
            played[row.free_bet].add(row.id)
    return played


def _apply_again(lost: Lost, copy: FreeBetGrant, round_ids: set[str], commit: Commit) -> bool:
    """`round_ids` are the rounds that SQL saw use a bet of the grant."""
    stored = commit.snapshot.get(keys.free_bet(copy.reference), FreeBetGrant)
    before = stored or (_as_granted(lost, copy, commit) if round_ids else None)
    if before is None or before.created_at != copy.created_at:
        return False
    grant = _with_lost_rounds(before, _uncounted(lost, before, round_ids))
    if copy.revoked_at is not None and grant.status_at(commit.snapshot.now) == "live":
        grant = replace(grant, revoked_at=copy.revoked_at)
    if grant == before:
        return False
    grant = save_grant(commit, grant)
    if grant.revoked_at != before.revoked_at:
        announce_grant(commit, "free_bet.revoked", grant)
    return True


def _as_granted(lost: Lost, copy: FreeBetGrant, commit: Commit) -> FreeBetGrant | None:
    """Brings back a grant that was itself lost. Otherwise the operator would send it again, all unused."""
    [was_trimmed] = trimming.was_dropped(lost.stores.redis, lost.book, [keys.free_bet(copy.reference)])
    account, game = commit.snapshot.account(copy.player), commit.snapshot.game(copy.game)
    if was_trimmed or erasures.is_alias(copy.player) or (account and account.erasure):
        return None
    if game is None or (game.currency, game.bank) != (copy.currency, "house"):
        return None
    save_account(commit, account_of(commit, copy.player))
    return replace(copy, used=0, open_rounds=[], cost=0, revoked_at=None, lost_rounds=[])


def _uncounted(lost: Lost, grant: FreeBetGrant, round_ids: set[str]) -> list[str]:
    """The rounds that the grant does not count yet. If one ends meanwhile, the commit conflicts."""
    # An older round belongs to an earlier grant with this reference, which a rewind lost.
    ours = [id for id in round_ids if ids.milliseconds_of(ids.member(id)) >= grant.created_at]
    found = inspection.readable(lost.stores.redis, lost.book, [*map(keys.round, ours)], RoundRecord)
    counted = [record.round.id for record, _ in found.values() if record.round.uses_up_free_bet]
    return sorted(set(ours).difference(counted, grant.lost_rounds))


def _with_lost_rounds(grant: FreeBetGrant, round_ids: Sequence[str]) -> FreeBetGrant:
    """Counts those rounds' bets as used, as far as the grant has bets left.

    It may have too few, if play went on while SQL did not answer.
    """
    still_open = [id for id in round_ids if id in grant.open_rounds]
    left = grant.count - grant.used - len(grant.open_rounds)
    ended = [id for id in round_ids if id not in still_open][:left]
    return replace(grant, used=grant.used + len(ended), lost_rounds=[*grant.lost_rounds, *still_open, *ended])
