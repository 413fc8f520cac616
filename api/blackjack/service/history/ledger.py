"""Listing a book's ledger rows for its operator, with filters and paging."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.pacing import batches
from blackjack.service.core.caller import Request
from blackjack.service.core.load_from_archive import load_from_archive, trimmed_history
from blackjack.service.history.adjustments import adjustments_of_round
from blackjack.service.history.ledger_reader import AnyEntry, LedgerReader
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT
from blackjack.store import keys
from blackjack.store.format import codec, ids, tournaments
from blackjack.store.format.records import RoundRecord
from blackjack.store.history import inspection
from blackjack.store.history.ledger import Entry, Row
from blackjack.store.outbox.link import read_link

if TYPE_CHECKING:
    from blackjack.archive.queries.trimmed import TrimmedHistory

_Reader: TypeAlias = "LedgerReader[TrimmedHistory]"
_ABOVE_EVERY_SEQ = 2**53


class LedgerFilter(NamedTuple):
    after: int = 0
    limit: int = DEFAULT_LIMIT
    player: str | None = None
    round: str | None = None
    since: int = 0
    until: int | None = None
    order: Literal["asc", "desc"] = "asc"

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
    """Reads one page. A missing or damaged entry is an error, so that a client never skips a row."""
    # The count of rewinds is read before the rows, so that it includes no rewind that came after them.
    link = read_link(request.redis, request.caller.book)
    reader = LedgerReader(request.redis, request.caller.book, lambda: trimmed_history(request))
    rows = _newest_first(reader, wanted) if wanted.order == "desc" else _oldest_first(request, reader, wanted)
    data = [_row_view(row) for row in islice(rows, wanted.limit)]
    return {"data": data, "rewinds": link.rewinds if link else 0}


def _oldest_first(request: Request, reader: _Reader, wanted: LedgerFilter) -> Iterator[Row]:
    rows = (
        _rows(reader, wanted)
        if wanted.round is None
        else _rows_of_round(request, reader, wanted.round, wanted)
    )
    if wanted.round is None and wanted.player is None:
        rows = _without_gaps(reader, rows, reached=None if wanted.since else wanted.after)
    in_time = takewhile(lambda row: wanted.reaches(row.at), rows)
    return filter(wanted.admits, in_time)


def _newest_first(reader: _Reader, wanted: LedgerFilter) -> Iterator[Row]:
    assert wanted.player is not None
    highest = wanted.after - 1 if wanted.after else _ABOVE_EVERY_SEQ
    if wanted.until is not None:
        too_late = LedgerFilter(limit=1, player=wanted.player, since=max(wanted.until + 1, 0))
        if first := next(filter(too_late.admits, _rows(reader, too_late)), None):
            highest = min(highest, first.seq - 1)
    return takewhile(
        lambda row: row.at >= wanted.since, _rows_down_from(reader, highest, wanted.limit, wanted.player)
    )


def _rows_down_from(reader: _Reader, highest: int, count: int, player: str) -> Iterator[Row]:
    # One more than the count, because the first entry's rows may all have been on the page before.
    entries, trimmed_seq, archive = reader.page_backwards(highest, count + 1, player)
    for entry in entries:
        yield from (
            row for row in reversed(entry.rows()) if row.seq <= highest and row.posting.player == player
        )
    if archive:
        yield from archive.ledger_backwards(min(highest, trimmed_seq), count, player)


def _rows(reader: _Reader, wanted: LedgerFilter) -> Iterator[Row]:
    after = wanted.after
    while True:
        # One more than the limit, because the first entry's rows may all have been on the page before.
        entries, trimmed_seq, archive = reader.page(after, wanted.limit + 1, wanted.player, wanted.since)
        if archive:
            yield from archive.ledger(after, trimmed_seq, wanted.limit, wanted.player, wanted.since)
            after = trimmed_seq
        # If some of the entries were trimmed after they were read, too few are left, so read Redis again.
        if not entries or entries[0].last_seq > after:
            break
    yield from _unpacked(entries, wanted)


def _rows_of_round(request: Request, reader: _Reader, id: str, wanted: LedgerFilter) -> Iterator[Row]:
    """The ledger rows of a round and its adjustments, or of an entry in a tournament."""
    is_entry = id.startswith(ids.ENTRY)
    name = keys.entry(id) if is_entry else keys.round(id)
    data = inspection.documents(request.redis, request.caller.book, [name])[name]
    if data is None:
        data = load_from_archive(request, [name]).get(name)
    if data is None:
        return
    codec.unpack_document(name, data, tournaments.Entry if is_entry else RoundRecord)
    own = [stamp.last_seq for stamp in codec.stamps_of(data)]
    seqs = [
        seq
        for seq in (*own, *sorted(() if is_entry else adjustments_of_round(request, id)))
        if seq > wanted.after
    ]
    for some in batches(seqs, max(wanted.limit + 1, DEFAULT_LIMIT)):
        entries = reader.entries_of_rounds({id: some}).values()
        yield from _unpacked((entry for entry in entries if not _has_expired(reader, entry)), wanted)


def _has_expired(reader: _Reader, entry: AnyEntry) -> bool:
    is_missing = isinstance(entry, Entry) and not entry.fields
    return is_missing and entry.last_seq <= reader.last_expired().last_seq


def _unpacked(entries: Iterable[AnyEntry], wanted: LedgerFilter) -> Iterator[Row]:
    return (
        row for entry in takewhile(lambda entry: wanted.reaches(entry.at), entries) for row in entry.rows()
    )


def _without_gaps(reader: _Reader, rows: Iterator[Row], reached: int | None) -> Iterator[Row]:
    for row in rows:
        before = row.seq - 1
        if reached is not None and before > reached and before > reader.last_expired().last_seq:
            raise codec.Unreadable(f"ledger entry {before}", "is missing")
        reached = row.seq
        yield row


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
        case "adjustment":
            return "house", wallet
        case "house":
            return (round, "house") if posting.amount > 0 else ("house", round)
