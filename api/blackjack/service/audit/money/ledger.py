"""Audits the ledger: it has no gap, each row matches the record behind it, and the summaries agree."""

from collections.abc import Generator, Iterator, Sequence
from itertools import compress
from typing import TypeVar

from blackjack.service.audit.archive import DIFFERS
from blackjack.service.audit.money.entries import read_entries
from blackjack.service.audit.money.external_wallets import call_flaws
from blackjack.service.audit.money.summaries import Recount
from blackjack.service.audit.scope import Finding, Scope
from blackjack.service.history.ledger_reader import AnyEntry
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Stamp, Unreadable
from blackjack.store.format.records import Adjustment, Posting, RoundRecord, TransferRecord
from blackjack.store.history import inspection, ledger, trimming
from blackjack.store.history.ledger import Entry, Row

T = TypeVar("T")


def check_ledger(scope: Scope) -> Iterator[Finding]:
    redis, book = scope.redis, scope.book
    ledger_end = inspection.ledger_end(redis, book)
    if ledger_end.last_entry not in (None, ledger_end.head):
        found, head = (id.decode(errors="replace") for id in (ledger_end.last_entry or b"", ledger_end.head))
        yield scope.fault("ledger", f"ends with entry {found}, but the last commit wrote {head}")
    end, reached, time = int(ledger_end.head.partition(b"-")[0]), 0, 0
    recount = Recount()
    while reached < end:
        scope = scope.for_next_page()
        page = _Page(scope, [entry for entry in scope.ledger_page(reached) if entry.last_seq <= end], recount)
        gone = scope.last_expired()
        if gone.last_seq > reached:
            recount.start_after(gone.at, ledger.trimmed(redis, book), end)
            reached = gone.last_seq
            continue
        if not page.entries:
            yield scope.fault("ledger", f"is missing rows {reached + 1} to {end}")
            return
        for entry in page.entries:
            if entry.at < time:
                yield scope.fault(entry.name, "is dated before the one before it")
            yield from page.check(entry, reached)
            reached, time = entry.last_seq, entry.at
    yield from recount.compare(scope, ledger_end)


class _Page:
    """A page of ledger entries, with the rounds, transfers and adjustments that they refer to."""

    def __init__(self, scope: Scope, entries: Sequence[AnyEntry], recount: Recount) -> None:
        self.entries = entries
        self._scope, self._recount = scope, recount
        self._rows: dict[int, list[Row] | Unreadable] = {}
        rows: list[Row] = []
        for entry in entries:
            try:
                self._rows[entry.last_seq] = own = entry.rows()
                rows += own
            except Unreadable as error:
                self._rows[entry.last_seq] = error
        redis, book = scope.redis, scope.book
        paid_under = {row.round for row in rows if row.round}
        rounds = {id for id in paid_under if not id.startswith(ids.ENTRY)}
        self._entries = read_entries(scope, sorted(paid_under - rounds))
        referenced = {name for row in rows if (name := row.referenced)}
        players = {row.posting.player for row in rows if row.posting.player}
        names = [*map(keys.round, rounds), *referenced]
        # The other checks walk these indexes, so a round or a player missing from one would go unchecked.
        unlisted = inspection.absent_from(redis, book, keys.ROUNDS, [*map(ids.member, rounds)])
        self._unlisted_players = inspection.absent_from(
            redis, book, keys.PLAYERS, [*players - scope.being_erased]
        )
        self._documents = inspection.documents(redis, book, names)
        # Trimming deletes a round and its index member together, so only a round still in Redis counts.
        self._unlisted_rounds = [
            each for each in unlisted if self._documents.get(keys.round(ids.ROUND + each))
        ]
        self._copies: dict[int, list[Row] | None] = {}
        self._unarchived: set[str] = set()
        self._read_archive(referenced)

    def _read_archive(self, referenced: set[str]) -> None:
        scope, documents = self._scope, self._documents
        history = scope.history()
        if history is None:
            if scope.is_partial and referenced:
                dropped = trimming.was_dropped(scope.redis, scope.book, [*referenced])
                documents |= dict.fromkeys(compress(referenced, dropped), b"")
            return
        copied = scope.copied
        if in_both := [
            each for each in self.entries if type(each) is Entry and each.last_seq <= copied.ledger_seq
        ]:
            first = self._rows[in_both[0].last_seq]
            after, last_seq = (
                in_both[0].last_seq if isinstance(first, Unreadable) else first[0].seq - 1,
                in_both[-1].last_seq,
            )
            self._copies = dict.fromkeys(each.last_seq for each in in_both)
            for copy in history.entries(after, last_seq, last_seq - after + 1):
                self._copies[copy.last_seq] = copy.found if copy.is_whole else []
            self._unarchived = documents.keys() - history.holds(documents.keys(), copied.entry)
        documents |= history.trimmed_documents([name for name, data in documents.items() if data is None])

    def check(self, entry: AnyEntry, reached: int) -> Iterator[Finding]:
        scope, rows = self._scope, self._rows[entry.last_seq]
        if isinstance(rows, Unreadable):
            self._recount.give_up()
            yield scope.unreadable(rows)
            return
        scope.checked["ledger rows"] += len(rows)
        if rows[0].seq != reached + 1:
            self._recount.give_up()
            if rows[0].seq > reached:
                yield scope.fault("ledger", f"is missing rows {reached + 1} to {rows[0].seq - 1}")
            else:
                yield scope.fault(entry.name, f"repeats rows {rows[0].seq} to {reached}")
        copy = self._copies.get(entry.last_seq, rows)
        if copy != rows and not scope.is_being_erased(*(row.posting for row in rows)):
            yield scope.fault(entry.name, "is missing from the archive" if copy is None else DIFFERS)
        for flaw in self._flaws(entry, rows):
            yield scope.fault(entry.name, flaw)

    def _flaws(self, entry: AnyEntry, rows: list[Row]) -> Iterator[str]:
        in_round = []
        for row in rows:
            posting = row.posting
            if posting.player in self._unlisted_players:
                yield f"names {posting.player}, who is not among the players"
            if posting.kind == "grant":
                self._recount.add_grant(row)
                if self._scope.book.live:
                    yield "grants test money in a live book"
            elif posting.kind in ("deposit", "withdrawal") and not row.round:
                yield from self._transfer_flaws(entry, row)
            else:
                in_round.append(row)
        if in_round:
            yield from call_flaws(self._scope, in_round)
            if in_round[0].posting.kind == "adjustment":
                yield from self._adjustment_flaws(entry, in_round)
            elif (in_round[0].round or "").startswith(ids.ENTRY):
                yield from self._entry_flaws(entry, in_round[0].round or "")
            else:
                yield from self._round_flaws(entry, in_round[0].round or "")

    def _document_of(self, entry: AnyEntry, name: str, type: type[T]) -> Generator[str, None, T | None]:
        """Returns the entry's transfer or adjustment, or None if it cannot be read."""
        data = self._documents.get(name)
        try:
            return codec.unpack_document(name, data or b"", type)
        except Unreadable:
            self._recount.skip_day_of(entry.at)
            # `check_documents` reports a document that is there but damaged.
            if data is None:
                yield f"belongs to {name}, which is missing"
            return None

    def _transfer_flaws(self, entry: AnyEntry, row: Row) -> Iterator[str]:
        name = keys.transfer(row.reference or "")
        transfer = yield from self._document_of(entry, name, TransferRecord)
        if transfer is None:
            return
        self._recount.add_transfer(transfer)
        yield from self._unarchived_flaws(entry, name)
        incoming = transfer.direction == "in"
        asked = Posting(
            "deposit" if incoming else "withdrawal", transfer.player, transfer.amount, transfer.currency
        )
        if row.posting != asked and not self._scope.is_being_erased(asked):
            yield f"has {_described(row.posting)}, but {name} is {_described(asked)}"
        elif codec.stamps_of(self._documents[name] or b"") != [Stamp(entry.last_seq, row.balance_after or 0)]:
            yield f"is not the entry, or not the balance, that {name} records"

    def _adjustment_flaws(self, entry: AnyEntry, rows: list[Row]) -> Iterator[str]:
        """Checks an adjustment's rows: its own, and then at most a credit to an external wallet."""
        row, name = rows[0], keys.adjustment(rows[0].reference or "")
        adjustment = yield from self._document_of(entry, name, Adjustment)
        if adjustment is None:
            return
        self._recount.add_adjustment(adjustment)
        yield from self._unarchived_flaws(entry, name)
        asked = Posting("adjustment", adjustment.player, adjustment.amount, adjustment.currency)
        if row.posting != asked and not self._scope.is_being_erased(asked):
            yield f"has {_described(row.posting)}, but {name} is {_described(asked)}"
        elif row.round != adjustment.round or [each.posting.kind for each in rows[1:]] not in (
            [],
            ["withdrawal"],
        ):
            yield f"has another round than {name}, or rows that it does not explain"
        elif codec.stamps_of(self._documents[name] or b"") != [
            Stamp(entry.last_seq, rows[-1].balance_after or 0)
        ]:
            yield f"is not the entry, or not the balance, that {name} records"

    def _round_flaws(self, entry: AnyEntry, id: str) -> Iterator[str]:
        name = keys.round(id)
        data = self._documents.get(name)
        try:
            round = codec.unpack_document(name, data or b"", RoundRecord).round
        except Unreadable:
            self._recount.skip_day_of(entry.at)
            if data is None:
                yield f"belongs to {name}, which is missing"
            return
        seqs = [stamp.last_seq for stamp in codec.stamps_of(data or b"")]
        if entry.last_seq not in seqs:
            yield f"is not among the entries of {name}"
        elif entry.last_seq == seqs[-1] and round.status == "settled":
            self._recount.add_round(round)
            yield from self._unarchived_flaws(entry, name)
        if ids.member(id) in self._unlisted_rounds:
            yield f"belongs to {name}, which is not among the rounds"

    def _entry_flaws(self, entry: AnyEntry, id: str) -> Iterator[str]:
        """Checks that a ledger entry belongs to its tournament entry. `check_tournaments` checks amounts."""
        found = self._entries.get(id)
        if found is None:
            self._recount.skip_day_of(entry.at)
            if id not in self._entries:
                yield f"belongs to {keys.entry(id)}, which is missing"
        elif entry.last_seq not in found[0].seqs:
            yield f"is not among the ledger entries of {keys.entry(id)}"
        elif entry.last_seq == found[0].settled_seq:
            self._recount.add_entry(found[0].entry, found[1])

    def _unarchived_flaws(self, entry: AnyEntry, name: str) -> Iterator[str]:
        """Reports a round or a transfer that the archive lacks, though it has the last ledger entry."""
        is_copied = isinstance(entry, Entry) and entry.last_seq in self._copies
        if is_copied and self._scope.is_scanned and name in self._unarchived:
            yield f"belongs to {name}, which is missing from the archive"


def _described(posting: Posting) -> str:
    article = "an" if posting.kind == "adjustment" else "a"
    return f"{article} {posting.kind} of {posting.amount} {posting.currency} for {posting.player}"
