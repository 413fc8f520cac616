"""The ledger as an operator reads it: oldest first, and the same under every filter however it is paged."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.pacing import batches
from blackjack.service.core.caller import Request
from blackjack.service.core.load_from_archive import load_from_archive, trimmed_history
from blackjack.service.history.lists import DEFAULT_LIMIT
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import RoundRecord
from blackjack.store.history import inspection, ledger
from blackjack.store.history.ledger import Entry, Row
from blackjack.store.outbox.link import read_link


class LedgerFilter(NamedTuple):
    after: int = 0
    limit: int = DEFAULT_LIMIT
    player: str | None = None
    round: str | None = None
    since: int = 0
    until: int | None = None

    def reaches(self, time: int) -> bool:
        return self.until is None or time <= self.until

    def admits(self, row: Row) -> bool:
        return (
            row.seq > self.after
            and row.at >= self.since
            and self.player in (None, row.posting.player)
            and self.round in (None, row.round)
        )


def read_ledger(request: Request, wanted: LedgerFilter) -> View:
    """An entry that is missing or cannot be read fails the page: a follower must not be led past it."""
    # First, so that a page never claims a rewind that came after its rows were read.
    link = read_link(request.redis, request.caller.book)
    rows = _rows(request, wanted) if wanted.round is None else _rows_of_round(request, wanted.round, wanted)
    if wanted.round is None and wanted.player is None:
        rows = _without_gaps(request, rows, reached=None if wanted.since else wanted.after)
    in_time = takewhile(lambda row: wanted.reaches(row.at), rows)
    data = [_row_view(row) for row in islice(filter(wanted.admits, in_time), wanted.limit)]
    return {"data": data, "rewinds": link.rewinds if link else 0}


def _rows(request: Request, wanted: LedgerFilter) -> Iterator[Row]:
    redis, book, after = request.redis, request.caller.book, wanted.after
    while True:
        # Each entry gives a row, but for the first, whose rows may all have been read.
        entries = ledger.page(redis, book, after, wanted.limit + 1, wanted.player, wanted.since)
        trimmed = ledger.trimmed(redis, book)
        if trimmed.last_seq > after and trimmed.at >= wanted.since and (link := read_link(redis, book)):
            history = trimmed_history(request, link)
            yield from history.ledger(after, trimmed.last_seq, wanted.limit, wanted.player, wanted.since)
            after = trimmed.last_seq
        # Otherwise trimming has overtaken the page, and left it too short.
        if not entries or entries[0].last_seq > after:
            break
    yield from _unpacked(entries, wanted)


def _rows_of_round(request: Request, id: str, wanted: LedgerFilter) -> Iterator[Row]:
    redis, book, name = request.redis, request.caller.book, keys.round(id)
    data = inspection.documents(redis, book, [name])[name]
    if data is None:
        data = load_from_archive(request, [name]).get(name)
    if data is None:
        return
    codec.unpack_document(name, data, RoundRecord)
    seqs = [stamp.last_seq for stamp in codec.stamps_of(data) if stamp.last_seq > wanted.after]
    for some in batches(seqs, max(wanted.limit + 1, DEFAULT_LIMIT)):
        entries = ledger.entries_at(redis, book, some)
        trimmed = 0 if all(entry.fields for entry in entries) else ledger.trimmed(redis, book).last_seq
        gone = [entry.last_seq for entry in entries if entry.last_seq <= trimmed]
        if gone and (link := read_link(redis, book)):
            history = trimmed_history(request, link)
            archived = history.ledger_of_rounds([id], trimmed)
            for seq in gone:
                # A new player's first opening may post only their grant, which is a row of no round.
                if (
                    seq not in archived
                    and seq > _let_go(request)
                    and not _is_grant(history.ledger(seq - 1, seq, 1))
                ):
                    raise codec.Unreadable(f"ledger entry {seq}", "is missing")
                yield from archived.get(seq, ())
        yield from _unpacked(entries[len(gone) :], wanted)


def _is_grant(rows: Iterable[Row]) -> bool:
    return [row.posting.kind for row in rows] == ["grant"]


def _unpacked(entries: Iterable[Entry], wanted: LedgerFilter) -> Iterator[Row]:
    return (
        row for entry in takewhile(lambda entry: wanted.reaches(entry.at), entries) for row in entry.rows()
    )


def _without_gaps(request: Request, rows: Iterator[Row], reached: int | None) -> Iterator[Row]:
    for row in rows:
        before = row.seq - 1
        if reached is not None and before > reached and before > _let_go(request):
            raise codec.Unreadable(f"ledger entry {before}", "is missing")
        reached = row.seq
        yield row


def _let_go(request: Request) -> int:
    """The last row that neither store is meant to have."""
    redis, book = request.redis, request.caller.book
    if link := read_link(redis, book):
        return trimmed_history(request, link).expired().last_seq
    return ledger.trimmed(redis, book).last_seq


def _row_view(row: Row) -> View:
    posting = row.posting
    source, destination = _accounts(row)
    return {
        "seq": row.seq,
        "at": rfc3339(row.at),
        "kind": posting.kind,
        "from": source,
        "to": destination,
        "amount": abs(posting.amount),
        "currency": posting.currency,
        "player": posting.player,
        "balance_after": row.balance_after,
        "round": row.round,
        "reference": row.reference,
    }


def _accounts(row: Row) -> tuple[str, str]:
    posting = row.posting
    wallet, round = f"player:{posting.player}", f"round:{row.round}"
    match posting.kind:
        case "grant" | "deposit":
            return "outside", wallet
        case "withdrawal":
            return wallet, "outside"
        case "stake":
            return wallet, round
        case "payout" | "refund":
            return round, wallet
        case "house":
            return (round, "house") if posting.amount > 0 else ("house", round)
