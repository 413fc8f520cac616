"""Restoring the grants of free bets that are still live. The bet of a round that was open is given back."""

from msgspec.structs import replace

from blackjack.archive.queries.free_bets import FreeBets, Played
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.store import keys
from blackjack.store.external_wallets.wallets import currencies_of
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.outbox.link import read_link
from blackjack.store.play.free_bets import grant_links, index_scores, member_of, save_grant
from blackjack.store.rebuilding.writing import Writes

AT_ONCE = 1000


def restore_free_bets(rebuild: Rebuild) -> None:
    """A grant that has ended stays in SQL alone, as if it had been trimmed, unless a round may need it."""
    link, writes = read_link(rebuild.redis, rebuild.book), Writes(rebuild.redis, rebuild.book)
    assert link is not None
    archived = FreeBets(rebuild.database, rebuild.book, link)
    paid_in: set[str] = set()
    for page in archived.pages(AT_ONCE):
        # A grant is copied as it is when the archiver reads it, so it may count rounds that SQL never got.
        recent = {grant.reference for _, grant in page if grant.changed_at >= (rebuild.last_commit_at or 0)}
        played = archived.played(recent)
        changed = []
        for _, copy in page:
            used, cost = copy.used - copy.used_in_lost_rounds, copy.cost
            if copy.reference in recent:
                used, cost = played.get(copy.reference, Played())
            grant = replace(copy, open_rounds=[], used=used + len(copy.lost_rounds), cost=cost)
            is_live = grant.status_at(rebuild.now) == "live"
            rebuild.restored["grants of free bets"] += is_live
            if is_live or grant != copy or grant.reference in recent:
                _put_back(writes, copy)
            changed += [grant] if grant != copy else []
            paid_in |= {grant.currency} if grant.cost else set()
        writes.send()
        for grant in changed:
            with rebuild.commit([keys.free_bet(grant.reference)]) as commit:
                save_grant(commit, grant)
    # Winnings may be the only money in a currency, which must then not get an external wallet.
    for currency in paid_in.difference(currencies_of(rebuild.redis, rebuild.book)):
        writes.mark_funded(currency)
    writes.send()


def _put_back(writes: Writes, grant: FreeBetGrant) -> None:
    writes.put(keys.free_bet(grant.reference), grant, grant_links(grant))
    for index, score in index_scores(grant).items():
        if score is not None:
            writes.index(index, member_of(grant.created_at, grant.reference), score)
