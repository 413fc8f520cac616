"""Saving an adjustment, finding those of a round, and the form in which the API and the feed show one."""

from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import codec
from blackjack.store.format.records import Account, Adjustment, Change
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from blackjack.store.saving import save_account, tally


def save_adjustment(commit: Commit, adjustment: Adjustment) -> None:
    name = keys.adjustment(adjustment.reference)
    commit.round, commit.reference = adjustment.round, adjustment.reference
    commit.put(name, adjustment, stamped=True)
    commit.write("ZADD", keys.round_adjustments(adjustment.round), 0, adjustment.reference)
    # The account is rewritten so that an erasure, which needs an empty wallet, cannot race this commit.
    save_account(commit, commit.snapshot.need(keys.account(adjustment.player), Account))
    tally(commit, figures_of_adjustment(adjustment))
    commit.add_to_outbox(Change(name))


def figures_of_adjustment(adjustment: Adjustment) -> dict[str, int]:
    """What an adjustment adds to the summary."""
    return {f"{adjustment.currency} {adjustment.ruleset} adjustments": adjustment.amount}


def of_round(redis: Redis, book: Book, round_id: str) -> dict[int, str]:
    """The references of the round's adjustments that are still in Redis, by the seq of their ledger entry."""
    found: dict[int, str] = {}
    for references in inspection.index_pages(redis, book, keys.round_adjustments(round_id)):
        for name, data in inspection.documents(redis, book, [*map(keys.adjustment, references)]).items():
            if data is not None:
                reference = codec.unpack_document(name, data, Adjustment).reference
                found |= {stamp.last_seq: reference for stamp in codec.stamps_of(data)}
    return found


def adjustment_view(adjustment: Adjustment, livemode: bool) -> View:
    return {
        "reference": adjustment.reference,
        "livemode": livemode,
        "round": adjustment.round,
        "player": adjustment.player,
        "amount": adjustment.amount,
        "currency": adjustment.currency,
        "game": adjustment.game,
        "ruleset": adjustment.ruleset,
        "reason": adjustment.reason,
        "created_at": rfc3339(adjustment.created_at),
    }
