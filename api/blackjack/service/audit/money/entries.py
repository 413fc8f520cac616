"""Audits the money of tournaments' entries: each buy-in, prize and refund, and the house's part."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from blackjack.archive.writing.tournaments import StampedEntry
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Posting
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.history import inspection

_FROM_OR_TO_OUTSIDE = ("grant", "deposit", "withdrawal")


def check_money(scope: Scope, tournament: Tournament, entries: Sequence[StampedEntry]) -> Iterator[Finding]:
    """Checks that each entry's commits posted what it records. `check_ledger` finds any other row."""
    found = scope.ledger_reader().entries_of_rounds({each.entry.id: each.seqs for each in entries})
    gone = scope.last_expired().last_seq
    for entry, joined_seq, settled_seq in entries:
        name = keys.entry(entry.id)
        if entry.settled_at is not None and entry.refund != tournament.buy_in * tournament.is_cancelled:
            yield scope.fault(name, f"records a refund of {entry.refund}, which it was not due")
        for what, seq, due in (
            ("its buy-in", joined_seq, _postings(tournament, entry, stake=tournament.buy_in)),
            ("its settlement", settled_seq, _settlement(tournament, entry)),
        ):
            if (seq is not None and seq <= gone) or scope.is_being_erased(entry):
                continue
            try:
                rows = found[seq].rows() if seq else []
            except Unreadable as error:
                yield scope.fault(name, f"cannot be checked: {error}")
                continue
            own = [row for row in rows if row.posting.kind not in _FROM_OR_TO_OUTSIDE]
            if Counter(row.posting for row in own) != due or any(row.round != entry.id for row in own):
                posted = _described(Counter(row.posting for row in own))
                yield scope.fault(
                    name, f"has {posted} in the ledger for {what}, but is due {_described(due)}"
                )


def _settlement(tournament: Tournament, entry: Entry) -> Counter[Posting]:
    if entry.settled_at is None:
        return Counter()
    house = tournament.buy_in - entry.prize - entry.refund
    return _postings(tournament, entry, payout=entry.prize, refund=entry.refund, house=house)


def _postings(tournament: Tournament, entry: Entry, **amounts: int) -> Counter[Posting]:
    return Counter(
        Posting(kind, None if kind == "house" else entry.player, amount, tournament.currency)  # type: ignore[arg-type]
        for kind, amount in amounts.items()
        if amount
    )


def _described(postings: Counter[Posting]) -> str:
    return (
        ", ".join(f"{each.kind} {each.amount} {each.currency}" for each in postings.elements()) or "nothing"
    )


def entries_of(scope: Scope, player: str) -> list[tuple[Entry, Tournament]]:
    """The player's entries in Redis, with their tournaments. Raises `Unreadable` if one is damaged."""
    redis, book, found = scope.redis, scope.book, []
    for members in inspection.index_pages(redis, book, keys.player_entries(player)):
        stored = inspection.documents(redis, book, [keys.entry(ids.ENTRY + member) for member in members])
        entries = [codec.unpack_document(name, data, Entry) for name, data in stored.items() if data]
        stored = inspection.documents(redis, book, [keys.tournament(each.tournament) for each in entries])
        for entry in entries:
            if data := stored[name := keys.tournament(entry.tournament)]:
                found.append((entry, codec.unpack_document(name, data, Tournament)))
    return found


def read_entries(scope: Scope, wanted: Sequence[str]) -> dict[str, tuple[StampedEntry, Tournament] | None]:
    """Reads these entries from either store, by id. One that cannot be read maps to None."""
    redis, book = scope.redis, scope.book
    stored = inspection.documents(redis, book, [*map(keys.entry, wanted)])
    entries = inspection.readable(
        redis, book, [name for name, data in stored.items() if data], Entry
    ).values()
    names = [*{keys.tournament(entry.tournament) for entry, _ in entries}]
    tournaments = {each.id: each for each, _ in inspection.readable(redis, book, names, Tournament).values()}
    # Without the archive, a trimmed entry cannot be checked, so it counts as unreadable and not as missing.
    found: dict[str, tuple[StampedEntry, Tournament] | None] = {
        id: None for id in wanted if stored[keys.entry(id)] is not None or scope.is_partial
    }
    for entry, data in entries:
        if tournament := tournaments.get(entry.tournament):
            found[entry.id] = StampedEntry.of(entry, data, tournament), tournament
    trimmed = [id for id in wanted if found.get(id) is None]
    if trimmed and (history := scope.history()):
        tournament_of = cache(history.tournaments.tournament)
        for id, each in history.tournaments.entries(trimmed).items():
            if (tournament := tournament_of(each.entry.tournament)) and tournament.over_at is not None:
                found[id] = each, tournament
    return found
