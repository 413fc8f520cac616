"""The steps of a rebuild for external wallets: their settings, and the calls that they may still be owed."""

from collections.abc import Iterable, Sequence
from functools import partial

from blackjack.archive.wallets import copies, lost_rounds, recovered
from blackjack.engine.round import Round
from blackjack.engine.views.times import rfc3339
from blackjack.service.archiver.wallets import listing, owed
from blackjack.service.archiver.wallets.owed import WalletFacts
from blackjack.service.archiver.wallets.queueing import queue_calls
from blackjack.service.rebuild.rebuild import NotRebuilt, Rebuild
from blackjack.store.external_wallets import postings, wallets
from blackjack.store.format.records import ExternalWallet, WalletCall
from blackjack.store.history.ledger import Row
from blackjack.store.snapshot import load


def restore_wallets(rebuild: Rebuild) -> None:
    """Each wallet comes back paused, since SQL has none of its secrets."""
    book = rebuild.book.id
    restored = [*rebuild.database.ask(partial(copies.wallets_of, book=book)).values()]
    if not restored:
        return
    credit_key = rebuild.database.ask(partial(copies.credit_key, book=book))
    if credit_key is None:
        raise NotRebuilt(
            "The archive has its wallets, but not the key without which rounds could be paid twice."
        )
    with rebuild.commit([]) as commit:
        wallets.restore_wallets(commit, credit_key, restored)
    rebuild.restored["external wallets"] += len(restored)
    for wallet in restored:
        rebuild.left_to_do += _left_to_do(wallet, rebuild.last_commit_at)


def _left_to_do(wallet: ExternalWallet, last_commit_at: int | None) -> list[str]:
    currency = wallet.currency
    if wallet.detached:
        return []
    to_do = [
        f"Rotate the {currency} wallet's secret with POST /v1/wallets/{currency}/rotate, and give it the "
        f"new one. Until then nobody can bet {currency}, and its refunds and winnings wait."
    ]
    if wallet.missing_headers:
        to_do.append(
            f"Set the {currency} wallet's headers again with POST /v1/wallets, or it goes on waiting: "
            f"{', '.join(wallet.missing_headers)}."
        )
    if last_commit_at is not None:
        to_do.append(
            f"Once the {currency} wallet has no call pending, reconcile it with the ledger from shortly "
            f"before {rfc3339(last_commit_at)}. You may have to give back a debit that "
            "is not in the ledger, even if its round has been refunded. The last section of "
            "docs/integrating/wallet.md says which debits, and how much."
        )
    return to_do


def record_payers(rebuild: Rebuild, round: Round, rows: Sequence[Row]) -> None:
    """Records who paid for an open round, so that its refund sends each a closing credit, even of 0."""
    payers = [row.posting.player for row in rows if row.posting.kind == "deposit" and row.posting.player]
    if round.free_bet and round.currency in wallets.currencies_of(rebuild.redis, rebuild.book):
        payers.append(round.parties[0].player)
    if not payers:
        return
    with rebuild.commit([]) as commit:
        postings.record_payers(commit, round.currency, round.id, dict.fromkeys(payers))
    if external := commit.snapshot.external:
        [money] = rebuild.database.ask(partial(lost_rounds.money_of, book=rebuild.book.id, ids=[round.id]))
        _save_owed_calls(rebuild, owed.refunds_already_reduced(money, WalletFacts(external.salt, 0)))


def resend_recent_calls(rebuild: Rebuild) -> None:
    """A credit or a rollback in SQL may not have been delivered. Its id makes it safe to send again."""
    if external := load(rebuild.redis, rebuild.book, []).external:
        for calls in listing.in_rebuild(rebuild.stores, rebuild.source, external.salt):
            _save_owed_calls(rebuild, calls)
    if due := sum(queue_calls(rebuild.stores, rebuild.book)):
        rebuild.restored["wallet calls to send again"] += due


def _save_owed_calls(rebuild: Rebuild, owed_calls: Iterable[WalletCall]) -> None:
    if calls := [*owed_calls]:
        with rebuild.database.writing() as connection:
            recovered.add(connection, rebuild.book.id, calls, rebuild.now)
